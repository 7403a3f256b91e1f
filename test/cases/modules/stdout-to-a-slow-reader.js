// A full pipe does not stop the writer's loop, and pushes back through write() and 'drain'.
const { fork } = require('node:child_process');
const { once } = require('node:events');
const { AsyncLocalStorage } = require('node:async_hooks');

const LINE = `${'x'.repeat(1023)}\n`;
const writers = {
  console() {
    for (let i = 0; i < 2000; i++) console.log(LINE.slice(0, -1));
    setImmediate(() => process.send('the loop turns'));
  },
  stream() {
    const store = new AsyncLocalStorage();
    const stdout = process.stdout.setEncoding('utf8').ref();
    const events = [];
    stdout.on('drain', () => events.push('drain'));
    const room = store.run('mine', () =>
      stdout.write(LINE.repeat(2000), (error) =>
        process.send([...events, error, store.getStore()]),
      ),
    );
    setImmediate(() => process.send([room, stdout.writableNeedDrain, stdout.writableLength > 0]));
  },
  broken() {
    process.stdout.on('error', (error) => process.send(/EPIPE|ECONNRESET/.test(error.code)));
    process.stdout.write(LINE.repeat(2000));
    setImmediate(() => process.send('waiting'));
  },
};

async function main() {
  for (const name of Object.keys(writers)) {
    const child = fork(__filename, [name], { stdio: ['ignore', 'pipe', 'inherit', 'ipc'] });
    child.on('message', (message) => console.log(name, message));
    await once(child, 'message');
    let size = 0;
    if (name === 'broken') child.stdout.destroy();
    else child.stdout.on('data', (chunk) => (size += chunk.length));
    console.log(name, await once(child, 'close'), size);
  }
}

if (process.send) writers[process.argv[2]]();
else main();
