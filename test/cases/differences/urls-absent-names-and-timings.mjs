// Spellings of one URL, named imports of what may be absent, moved buffers and resource timings.
import { Http2ServerRequest, connect } from 'node:http2';
import { Worker, receiveMessageOnPort } from 'node:worker_threads';
import { scratch } from './fixtures/tools.js';

const root = scratch({ 'd/a.mjs': 'export default import.meta.url;' });
const tails = ['/d\\a.mjs', '/d/%2e%2e/d/a.mjs', '/d/a.mjs?', '/d/a.mjs?x y#z', '/d/a.mjs/'];
for (const specifier of [...tails.map((tail) => root + tail), `//far${root}/d/a.mjs`]) {
  const loading = import(specifier).then((module) => module.default.replace(root, ''));
  console.log(await loading.catch(({ code }) => code));
}

console.log({} instanceof Http2ServerRequest, [connect, Worker].length);
const { port1, port2 } = new MessageChannel();
port1.postMessage(1);
console.log(receiveMessageOnPort(port2));

const before = process.memoryUsage();
const moved = new ArrayBuffer(8e6).transfer(16e6);
const cloned = structuredClone(moved, { transfer: [moved] });
const after = process.memoryUsage();
console.log(cloned.byteLength, Math.abs(after.heapUsed - before.heapUsed) < 4e6);

const timing = { startTime: 1, endTime: 3, encodedBodySize: 5, finalConnectionTimingInfo: null };
performance.markResourceTiming(timing, 'http://a.test/', 'fetch', globalThis, '', {}, 200);
const [entry] = performance.getEntriesByType('resource');
console.log(entry.name, entry.duration, entry.transferSize, entry.responseStatus);
