// Values serialize to V8's own bytes, and come back whole.
const v8 = require('node:v8');
const cycle = { 1: 'index' };
cycle.self = cycle;
const values = [
  undefined,
  null,
  true,
  -5,
  2 ** 31,
  -0,
  0n,
  -(2n ** 70n),
  'é',
  ['世'],
  [1, , 3],
  Object.assign([1], { x: 2 }),
  cycle,
  new Map([[1, new Set(['a'])]]),
  new Date(5),
  /a/giu,
  Buffer.from('hi'),
  Uint16Array.of(1),
  new ArrayBuffer(1),
  Object('s'),
];
for (const value of values)
  console.log(v8.serialize(value).toString('hex'), v8.deserialize(v8.serialize(value)));
const error = v8.deserialize(v8.serialize(new RangeError('far', { cause: 1 })));
console.log(error instanceof RangeError, error.message, error.cause);
for (const attempt of [
  () => v8.serialize(() => 1),
  () => v8.deserialize(Buffer.from('ff0f41ffffff7f', 'hex')),
]) {
  try {
    attempt();
  } catch (failure) {
    console.log(failure.message);
  }
}
const heap = v8.getHeapStatistics();
console.log(heap.used_heap_size > 0 && heap.used_heap_size < heap.heap_size_limit);
