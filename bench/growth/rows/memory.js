'use strict';

// N clients do something N times each, so that a leak grows 100 times.
const leak = (size, action) => ({
  size,
  memory: 'heapUsed',
  prepare: (n) => () => {
    for (let i = 0; i < n * n; i++) action(i);
  },
});

const lastingKey = {};

module.exports = {
  'dropped-timeout-signals': leak(25, () => AbortSignal.timeout(600_000)),
  'iterator-helpers': leak(40, () => [[1]].values().map(String).filter(Boolean).toArray()),
  'slices-as-keys': leak(15, (index) => ({ [`.${index}`.padEnd(2000).slice(1)]: 1 })),
  'weak-map-owners': leak(30, () => {
    const owner = { cache: new WeakMap() };
    owner.cache.set(lastingKey, { owner });
  }),
  // N buffers of N MiB that are never written take no real memory.
  'untouched-buffers': {
    size: 1,
    memory: 'rss',
    prepare: (n) => () => Array.from({ length: n }, () => Buffer.alloc(n << 20)),
  },
};
