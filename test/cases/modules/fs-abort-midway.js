// An abort stops readFile and writeFile between pieces, and without one they are whole.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'case-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));
const file = path.join(folder, 'file');
const openFiles = () => fs.readdirSync('/proc/self/fd').length;
const outcome = (promise) => promise.catch((error) => [error.name, error.code, error.cause]);

(async () => {
  const { signal } = new AbortController();
  const text = 'é'.repeat(700_001);
  await fs.promises.writeFile(file, text, { signal, flush: true });
  await fs.promises.appendFile(file, new Uint16Array([0x6261]), { signal });
  console.log((await fs.promises.readFile(file, { signal, encoding: 'utf8' })) === `${text}ab`);
  console.log((await fs.promises.readFile('/proc/self/status', { signal })).includes('Pid:'));
  console.log(await outcome(fs.promises.readFile(folder, { signal })));
  console.log(await outcome(fs.promises.readFile(`${file}s`, { signal })));

  const before = openFiles();
  const controller = new AbortController();
  const writing = fs.promises.writeFile(file, Buffer.alloc(8e6), { signal: controller.signal });
  const reading = outcome(fs.promises.readFile(process.execPath, { signal: controller.signal }));
  controller.abort('enough');
  console.log(await outcome(writing), await reading, fs.statSync(file).size, openFiles() - before);
})();
