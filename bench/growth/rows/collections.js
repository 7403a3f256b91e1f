'use strict';

const list = (length, make) => Array.from({ length }, (_, index) => make(index));

const keys = (make) => ({
  size: 3000,
  prepare: (n) => () => new Set(list(n, make)).size === n,
});

// Small, since Node too moves every element of a large array.
const queue = (fill, take) => ({
  size: 1000,
  prepare: (n) => () =>
    list(20, () => fill(n)).every((array) => {
      let sum = 0;
      while (array.length > 0) sum += take(array);
      return sum === n;
    }),
});
const ones = (n) => list(n, () => 1);
const shift = (array) => array.shift();

function unshifted(n) {
  const array = [];
  while (array.length < n) array.unshift(1);
  return array;
}

function filledBackwards(n) {
  const array = new Array(n);
  while (n > 0) array[--n] = 1;
  return array;
}

// These have the same hash under h * 263 + c, and so has every row of them.
const BLOCKS = ['ba', 'a\u0168'];
const collidingKey = (index) => list(14, (bit) => BLOCKS[(index >> bit) & 1]).join('');

module.exports = {
  'array-shift': queue(ones, shift),
  'array-splice': queue(ones, (array) => array.splice(0, 1)[0]),
  'array-unshift': queue(unshifted, (array) => array.pop()),
  'array-filled-backwards': queue(filledBackwards, shift),
  // Packed pairs and address prefixes differ only in their high bits.
  'bigint-keys': keys((index) => BigInt(index) << 32n),
  'double-keys': keys((index) => index + index / 2 ** 32),
  'colliding-json-keys': {
    size: 1500,
    prepare(n) {
      const body = `{${list(n, (index) => `"${collidingKey(index)}":0`)}}`;
      return () => Object.keys(JSON.parse(body)).length === n;
    },
  },
  // A cache is asked many times for the same query or file's text.
  'long-map-key': {
    size: 2000,
    prepare(n) {
      const key = 'k'.repeat(10 * n);
      const cache = new Map([[key, true]]);
      return () => list(n, () => cache.get(key)).every(Boolean);
    },
  },
  'map-as-lru': {
    size: 1000,
    prepare: (n) => () => {
      const cache = new Map(list(n, (index) => [index, index]));
      for (let i = 0; i < n; i++) cache.set(n + i, i).delete(cache.keys().next().value);
      return cache.keys().next().value === n;
    },
  },
  'weak-maps-on-one-key': {
    size: 2000,
    prepare: (n) => () =>
      list(n, () => new WeakMap().set(list, 1)).every((map) => map.delete(list)),
  },
  // Large enough for the collector to run at both sizes.
  'registry-unregister': {
    size: 20_000,
    prepare: (n) => () => {
      const registry = new FinalizationRegistry(() => {});
      const objects = list(n, () => ({}));
      for (const object of objects) registry.register(object, 0, object);
      return objects.every((object) => registry.unregister(object));
    },
  },
};
