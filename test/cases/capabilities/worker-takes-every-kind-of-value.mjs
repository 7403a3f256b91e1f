// Each kind of value that can cross to a worker and back, and what cannot.
import { createSecretKey } from 'node:crypto';
import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { markAsUncloneable, markAsUntransferable } from 'node:worker_threads';
import thread from './fixtures/thread.js';

const worker = thread(({ parentPort }) =>
  parentPort.on('message', ([value, moved]) => parentPort.postMessage(value, moved)),
);
async function echo(value, moved = []) {
  worker.postMessage([value, moved], moved);
  return (await once(worker, 'message'))[0];
}

const bytes = new ArrayBuffer(4, { maxByteLength: 8 });
const sparse = Object.assign([1, , undefined], { 9: -0, name: 'ż\ud800' });
const views = [new DataView(bytes, 1, 2), new Uint16Array(bytes, 2, 1)];
const copy = await echo({
  sparse,
  views,
  big: [-(2n ** 70n), Object(1n)],
  own: new (class A {
    a = 1;
  })(),
});
console.log(copy.sparse, copy.big, copy.own, copy.views[0].buffer === copy.views[1].buffer);
const error = await echo(new RangeError('far', { cause: new DOMException('why', 'AbortError') }));
console.log(`${error}`, error.cause.name, error.cause.code);
console.log(await (await echo(new File(['hi'], 'a.txt'))).text());
console.log((await echo(createSecretKey('key'))).export().toString());
const empty = new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
console.log((await echo(empty)) instanceof WebAssembly.Module);

const stream = ReadableStream.from(['a', 'b']);
console.log(await Array.fromAsync(await echo(stream, [stream])));
const file = await open(import.meta.filename);
const returned = await echo(file, [file]);
console.log(file.fd, (await returned.readFile('utf8')).slice(0, 7), await returned.close());

const { port1, port2 } = new MessageChannel();
const [kept, secret, spared] = [new ArrayBuffer(1), {}, new ArrayBuffer(1)];
markAsUntransferable(kept);
markAsUncloneable(secret);
for (const args of [
  [port2],
  [0, [port1]],
  [0, [port2, port2]],
  [0, [kept]],
  [secret, [spared, port2]],
]) {
  try {
    port1.postMessage(...args);
  } catch (refusal) {
    console.log(refusal.message);
  }
}
port1.postMessage(spared.byteLength);
console.log(await once(port2, 'message'));

const cell = new BigInt64Array(new SharedArrayBuffer(8));
const waits = [Infinity, 1].map((timeout) => Atomics.waitAsync(cell, 0, 0n, timeout).value);
console.log(await waits[1], Atomics.notify(await echo(cell), 0), await waits[0]);
await worker.terminate();
