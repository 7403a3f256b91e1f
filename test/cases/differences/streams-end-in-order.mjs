// The last events of a stream, when it is listened to late, piped twice, or destroyed as it ends.
import { Readable, Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';

async function watch(stream, action) {
  const log = [];
  const note = (word) => (error) => log.push(error?.code ?? word);
  for (const name of ['end', 'finish', 'close', 'pause', 'resume']) stream.on(name, note(name));
  action(stream, note);
  for (let turn = 0; turn < 6; turn++) await setImmediate();
  console.log(log.join(' '));
}
const source = () => new Readable({ read() {}, autoDestroy: false });
const sink = (options) => new Writable({ write: (_chunk, _encoding, done) => done(), ...options });

for (const before of [() => {}, (stream) => stream.read(), (stream) => stream.resume()]) {
  await watch(source(), (stream, note) => {
    stream.push(null);
    before(stream);
    stream.on('readable', note('readable'));
  });
}
await watch(source(), (stream) => {
  stream.pipe(sink({ highWaterMark: 1, write: (...args) => process.nextTick(args[2]) }));
  stream.pipe(sink());
  stream.push('ab');
  stream.push(null);
});
await watch(sink({ objectMode: true }), (stream, note) => {
  stream.write(1);
  stream.destroy().end(note('ended'));
});
