// On a terminal, readline decodes keys, edits the line, completes and keeps a history.
const readline = require('node:readline');
const { PassThrough } = require('node:stream');
process.env.TERM = 'xterm';

const keys = new PassThrough();
readline.emitKeypressEvents(keys);
keys.on('keypress', (text, { name, ctrl, meta, shift }) =>
  console.log(JSON.stringify([text, name, ctrl, meta, shift])),
);
for (const chunk of ['aZ\x01\r\x7f😀', '\x1b[', 'A\x1b[1;5C\x1b[3~\x1bOP\x1bb\x1b[Z'])
  keys.write(chunk);

(async () => {
  await new Promise(setImmediate);
  const input = new PassThrough();
  const output = new PassThrough();
  const completer = (line) => [['alpha', 'alpine'].filter((word) => word.startsWith(line)), line];
  const editor = readline.promises.createInterface({ input, output, terminal: true, completer });
  editor
    .on('line', (line) => console.log('line', line))
    .on('close', () => console.log('close', editor.history));
  const typed = [
    'one two\x17three\r',
    'bc\x01a\x05d\x1b[D\x7f\r',
    'x 世界\x1bb\x0b\x01\x19\r',
    'a\t',
    '\r',
    'o\x1b[A!\r',
  ];
  for (const text of typed) {
    input.write(text);
    await new Promise(setImmediate);
  }
  output.read();
  const answer = editor.question('Name? ');
  input.write('世a\r');
  console.log(await answer, JSON.stringify(String(output.read())));
  console.log(
    await editor.question('', { signal: AbortSignal.abort() }).catch((error) => error.name),
  );
  input.write('\x04');
})();
