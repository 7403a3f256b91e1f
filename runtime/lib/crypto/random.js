'use strict';
// Random values, from the kernel.

const { fillRandom } = require('../../bind/secret');
const { Buffer } = require('../buffer/class');
const validate = require('../internal/validate');
const { isBytes } = require('./bytes');

const errors = () => require('../internal/errors');

const MAX_SIZE = 2 ** 31 - 1;
const MAX_RANGE = 2 ** 48 - 1;

/** Small requests share one system call. */
const reserve = Buffer.alloc(1024);
let used = reserve.length;

/**
 * Returns where in the reserve the bytes are.
 * @param {number} count
 */
function take(count) {
  if (used + count > reserve.length) {
    fillRandom(undefined, reserve, 0, reserve.length);
    used = 0;
  }
  return (used += count) - count;
}

/** @type {(done: ((error: unknown) => void) | undefined, target: any, offset?: number, size?: number) => void} */
function fill(done, target, offset = 0, size) {
  if (!isBytes(target))
    throw errors().invalidArgType('buf', ['ArrayBuffer', 'ArrayBufferView'], target);
  const unit = Object(target).BYTES_PER_ELEMENT ?? 1;
  validate.checkNumber(offset, 'offset', 0, target.byteLength / unit);
  const start = Math.trunc(offset) * unit;
  if (size !== undefined) validate.checkNumber(size, 'size', 0, MAX_SIZE);
  const length = size === undefined ? target.byteLength - start : Math.trunc(size) * unit;
  if (start + length > target.byteLength)
    throw errors().outOfRange('size + offset', `<= ${target.byteLength}`, start + length);
  fillRandom(done, target, start, length);
}

/** @type {<T>(target: T, offset?: number, size?: number) => T} */
function randomFillSync(target, offset, size) {
  fill(undefined, target, offset, size);
  return target;
}

/** @type {(target: unknown, ...rest: any[]) => void} */
function randomFill(target, ...rest) {
  const callback = rest.pop();
  validate.checkFunction(callback, 'callback');
  fill((error) => (error ? callback(error) : callback(null, target)), target, rest[0], rest[1]);
}

/** @type {(size: number, callback?: Function) => any} */
function randomBytes(size, callback) {
  validate.checkNumber(size, 'size', 0, MAX_SIZE);
  const bytes = Buffer.allocUnsafe(size);
  return callback === undefined ? randomFillSync(bytes) : randomFill(bytes, callback);
}

/** @type {(min: any, max?: any, callback?: Function) => number | undefined} */
function randomInt(min, max, callback) {
  const hasMin = max !== undefined && typeof max !== 'function';
  if (!hasMin) [min, max, callback] = [0, min, max];
  if (callback !== undefined) validate.checkFunction(callback, 'callback');
  if (!Number.isSafeInteger(min)) throw errors().invalidArgType('min', 'a safe integer', min);
  if (!Number.isSafeInteger(max)) throw errors().invalidArgType('max', 'a safe integer', max);
  if (max <= min) throw errors().outOfRange('max', `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range > MAX_RANGE)
    throw errors().outOfRange(hasMin ? 'max - min' : 'max', `<= ${MAX_RANGE}`, range);
  // Draws past the last whole multiple of the range would favour small results.
  let draw;
  do draw = reserve.readUIntBE(take(6), 6);
  while (draw >= 2 ** 48 - (2 ** 48 % range));
  if (callback === undefined) return min + (draw % range);
  process.nextTick(callback, undefined, min + (draw % range));
  return undefined;
}

/** @type {(version: 4 | 7, options?: { disableEntropyCache?: boolean }) => string} */
function uuid(version, options) {
  if (options !== undefined) {
    validate.checkObject(options, 'options');
    validate.checkBoolean(options.disableEntropyCache ?? false, 'options.disableEntropyCache');
    if (options.disableEntropyCache) used = reserve.length;
  }
  const at = take(16);
  if (version === 7) reserve.writeUIntBE(Date.now(), at, 6);
  reserve[at + 6] = (reserve[at + 6] & 0x0f) | (version << 4);
  reserve[at + 8] = (reserve[at + 8] & 0x3f) | 0x80;
  const hex = reserve.toString('hex', at, at + 16);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}

/** @param {object} [options] */
const randomUUID = (options) => uuid(4, options);
/** @param {object} [options] */
const randomUUIDv7 = (options) => uuid(7, options);

/** @param {any} array */
function getRandomValues(array) {
  if (!ArrayBuffer.isView(array) || !/int/i.test(Reflect.get(array, Symbol.toStringTag))) {
    const { DOMException } = require('../web/dom-exception');
    throw new DOMException(
      'The data argument must be an integer-type TypedArray',
      'TypeMismatchError',
    );
  }
  if (array.byteLength > 65536) {
    throw new (require('../web/dom-exception').QuotaExceededError)(
      'The requested length exceeds 65,536 bytes',
    );
  }
  return randomFillSync(array);
}

module.exports = {
  getRandomValues,
  randomBytes,
  randomFill,
  randomFillSync,
  randomInt,
  randomUUID,
  randomUUIDv7,
};
