// A module can be posted to a worker, and terminate() stops a loop inside it.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';

const bytes = readFileSync(new URL('fixtures/features.wasm', import.meta.url));
const worker = new Worker(
  `const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
  const js = { call: (action) => action(), pair() {}, tag: WebAssembly.JSTag };
  const wasm = new WebAssembly.Instance(workerData, { js }).exports;
  wasm.keep(wasm.memory.buffer);
  WebAssembly.compile(new Uint8Array(8)).catch(() => {});
  wasm.catchJs(() => {
    parentPort.postMessage(wasm.lanes(2));
    wasm.spin();
  });`,
  { eval: true, workerData: await WebAssembly.compile(bytes) },
);
console.log(await once(worker, 'message'), await worker.terminate());
