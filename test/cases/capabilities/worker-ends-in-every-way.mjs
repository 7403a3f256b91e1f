// How a worker's end is reported, and that nothing of it runs or stays open afterwards.
import { once } from 'node:events';
import { fstatSync } from 'node:fs';
import thread from './fixtures/thread.js';

async function report(name, main, options) {
  const worker = thread(main, options);
  const heard = [];
  worker.on('message', (message) => heard.push(message === 'halt' ? !worker.terminate() : message));
  worker.on('error', (error) => heard.push(error.code ?? `${error}`, error.cause?.message));
  console.log(name, await new Promise((resolve) => worker.on('exit', resolve)), heard);
}

await report('exit within a promise', ({ parentPort }) => {
  process.on('exit', (code) => parentPort.postMessage(code));
  try {
    new Promise(() => process.exit(3));
  } finally {
    parentPort.postMessage('too late');
  }
});
await report('rejection', () => void Promise.reject(new Error('a', { cause: new Error('b') })));
await report('handler throws', () => {
  process.on('uncaughtException', () => null.x);
  throw new Error('first');
});
await report('endless microtasks', ({ parentPort }) => {
  parentPort.postMessage('halt');
  (async () => {
    for (;;) await new Promise(queueMicrotask).catch(() => {});
  })();
});
await report('handles, jobs and a worker', ({ parentPort, Worker }) => {
  const server = require('node:net').createServer();
  server.listen(0, '127.0.0.1', () => {
    require('node:net')
      .connect(server.address().port, '127.0.0.1')
      .write(Buffer.alloc(1 << 22));
    new Worker('for (;;);', { eval: true }).on('online', () => {
      require('node:zlib').gzip(Buffer.alloc(1 << 18), () => {});
      parentPort.postMessage('halt');
    });
  });
});
const hoard = () => {
  for (const all = []; ;) all.push(new Array(1000).fill(0));
};
await report('full heap', hoard, {
  resourceLimits: { maxOldGenerationSizeMb: 8, maxYoungGenerationSizeMb: 1 },
});
await report(
  'full stack',
  () =>
    (function deeper() {
      deeper();
    })(),
  { resourceLimits: { stackSizeMb: 0.5 } },
);

const busy = thread(() => {
  for (;;);
});
await once(busy, 'online');
console.log(
  Object.keys(await busy.cpuUsage()),
  (await busy.getHeapStatistics()).used_heap_size > 0,
);
await busy.terminate();
console.log(await busy.cpuUsage().catch((error) => error.code));

const opener = thread(({ parentPort }) =>
  parentPort.postMessage(require('node:fs').openSync('/dev/null')),
);
const [[fd]] = await Promise.all([once(opener, 'message'), once(opener, 'exit')]);
try {
  fstatSync(fd);
} catch (error) {
  console.log('its file:', error.code);
}
thread(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)).on('online', () =>
  process.exit(5),
);
