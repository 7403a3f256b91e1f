'use strict';

/**
 * @param {unknown} Type The `this` of Array.fromAsync.
 * @param {Partial<AsyncIterable<unknown> & Iterable<unknown>> & ArrayLike<unknown>} items
 * @param {(value: unknown, index: number) => unknown} [map]
 * @param {unknown} [thisArg]
 */
async function fromAsync(Type, items, map, thisArg) {
  if (map !== undefined && typeof map !== 'function') {
    throw new TypeError(`${String(map)} is not a function`);
  }
  const isIterable = (items[Symbol.asyncIterator] ?? items[Symbol.iterator]) != null;
  const source = isIterable ? items : Array.prototype.values.call(items);
  const result = typeof Type === 'function' && Type.prototype ? Reflect.construct(Type, []) : [];
  let count = 0;
  for await (const value of /** @type {AsyncIterable<unknown>} */ (source)) {
    result[count] = map ? await map.call(thisArg, value, count) : value;
    count++;
  }
  result.length = count;
  return result;
}

module.exports = { fromAsync };
