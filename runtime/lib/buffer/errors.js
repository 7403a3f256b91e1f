'use strict';
// Buffer's errors. The first three are made on behalf of bind/buffer/numbers.c.

const { invalidArgType, nodeError, outOfRange } = require('../internal/errors');

/** @type {(name: string, value: unknown, min: number, max: number) => Error} */
function badNumber(name, value, min, max) {
  if (typeof value !== 'number') return invalidArgType(name, 'number', value);
  if (Math.floor(value) !== value) return outOfRange(name, 'an integer', value);
  return max < 0 ? outOfBounds() : outOfRange(name, `>= ${min} and <= ${max}`, value);
}

/** @type {(offset: unknown, last?: number) => Error} */
const badOffset = (offset, last) =>
  offset === undefined && last !== undefined
    ? outOfBounds()
    : badNumber('offset', offset, 0, last ?? 0);

/** @param {unknown} size */
const badSize = (size) => badNumber('byteLength', size, 1, 6);

/** @type {(value: unknown, size: number, signed: boolean) => Error} */
function badValue(value, size, signed) {
  if (size === 8 && typeof value !== 'bigint') return invalidArgType('value', 'bigint', value);
  const bits = size * 8 - Number(signed);
  const n = size === 8 ? 'n' : '';
  const limit = `2${n} ** ${bits}${n}`;
  const range =
    size > 4
      ? `>= ${signed ? `-(${limit})` : `0${n}`} and < ${limit}`
      : `>= ${signed ? -(2 ** bits) : 0} and <= ${2 ** bits - 1}`;
  return outOfRange('value', range, size === 8 ? value : Number(value));
}

/** @param {string} [name] */
function outOfBounds(name) {
  const message = name
    ? `"${name}" is outside of buffer bounds`
    : 'Attempt to access memory outside buffer bounds';
  return nodeError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', message);
}

/** @type {(name: string, value: unknown) => Error} */
const notBytes = (name, value) => invalidArgType(name, ['Buffer', 'Uint8Array'], value);

module.exports = { badOffset, badSize, badValue, notBytes, outOfBounds };
