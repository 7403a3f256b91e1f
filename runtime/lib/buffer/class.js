'use strict';
// Globals: Buffer
// The Buffer class. No Buffer shares a pool: allocating one directly is quicker on this engine.

const binding = require('../../bind/buffer');
const { UTF8, encodingNumber, findEncoding, isEncoding } = require('./encodings');
const { Bytes, MAX_LENGTH, checkUint8Array, checkedOffset } = require('./methods');

const ZERO_FILLS = require('../main/settings').options.has('--zero-fill-buffers');

const errors = () => require('../internal/errors');
const bufferErrors = () => require('./errors');
const types = () => require('../util/types');

/** @type {(value: unknown) => value is ArrayBufferLike} */
const isMemory = (value) => types().isAnyArrayBuffer(value);

/** @type {(value: any, encodingOrOffset?: any, length?: number) => globalThis.Buffer} */
function Buffer(value, encodingOrOffset, length) {
  if (typeof value !== 'number') return from(value, encodingOrOffset, length);
  if (typeof encodingOrOffset === 'string')
    throw errors().invalidArgType('string', 'string', value);
  return alloc(value);
}

/** @param {number} size */
function checkedSize(size) {
  if (typeof size === 'number' && size >= 0 && size <= MAX_LENGTH) return size | 0;
  if (typeof size !== 'number') throw errors().invalidArgType('size', 'number', size);
  throw errors().outOfRange('size', `>= 0 && <= ${MAX_LENGTH}`, size);
}

/** @type {(size: number, fill?: any, encoding?: BufferEncoding) => globalThis.Buffer} */
function alloc(size, fill, encoding) {
  const buffer = new Bytes(checkedSize(size));
  return fill && size > 0 ? buffer.fill(fill, 0, buffer.length, encoding) : buffer;
}

/** @param {number} size */
const allocUnsafe = (size) =>
  ZERO_FILLS ? new Bytes(checkedSize(size)) : binding.allocate(checkedSize(size));

/** @type {(memory: ArrayBufferLike, offset?: any, length?: any) => globalThis.Buffer} */
function overMemory(memory, offset, length) {
  offset = +offset || 0;
  const room = memory.byteLength - offset;
  if (room < 0) throw bufferErrors().outOfBounds('offset');
  if (length === undefined) return new Bytes(memory, offset);
  if (length > room) throw bufferErrors().outOfBounds('length');
  return new Bytes(memory, offset, length > 0 ? +length : 0);
}

/** @type {(value: any, encodingOrOffset?: any, length?: number) => globalThis.Buffer} */
function from(value, encodingOrOffset, length) {
  if (typeof value === 'string') {
    if (!encodingOrOffset || encodingOrOffset === 'utf8') return binding.encode(value, UTF8);
    const named = typeof encodingOrOffset === 'string';
    return binding.encode(value, named ? encodingNumber(encodingOrOffset) : UTF8);
  }
  if (typeof value === 'object' && value !== null) {
    if (value instanceof Uint8Array || Array.isArray(value)) return new Bytes(value);
    if (isMemory(value)) return overMemory(value, encodingOrOffset, length);
    const inner = value.valueOf?.();
    if (
      inner != null &&
      inner !== value &&
      (typeof inner === 'string' || typeof inner === 'object')
    ) {
      return from(inner, encodingOrOffset, length);
    }
    if (value.length !== undefined || isMemory(value.buffer)) {
      const { length: count } = /** @type {{ length?: unknown }} */ (value);
      const copy = new Bytes(typeof count === 'number' && count > 0 ? count : 0);
      if (copy.length > 0) copy.set(value);
      return copy;
    }
    if (value.type === 'Buffer' && Array.isArray(value.data)) return new Bytes(value.data);
    const text = value[Symbol.toPrimitive]?.('string');
    if (typeof text === 'string') return from(text, encodingOrOffset);
  }
  const accepted = ['string', 'Buffer', 'ArrayBuffer', 'Array', 'Array-like Object'];
  throw errors().invalidArgType('first argument', accepted, value);
}

/** @type {(list: Uint8Array[], length?: number) => globalThis.Buffer} */
function concat(list, length) {
  if (!Array.isArray(list)) throw errors().invalidArgType('list', 'Array', list);
  let total = 0;
  for (let i = 0; i < list.length; i++) {
    if (!(list[i] instanceof Uint8Array)) checkUint8Array(list[i], `list[${i}]`);
    total += list[i].byteLength;
  }
  if (length !== undefined && list.length > 0) total = checkedOffset(length, 'length');
  const whole = binding.allocate(checkedSize(total));
  let offset = 0;
  for (let i = 0; i < list.length && offset < total; i++) {
    const size = Math.min(list[i].byteLength, total - offset);
    binding.copy(list[i], 0, whole, offset, size);
    offset += size;
  }
  return offset < total ? whole.fill(0, offset) : whole;
}

/** @type {(value: string | ArrayBufferView | ArrayBufferLike, encoding?: string) => number} */
function byteLength(value, encoding) {
  if (typeof value === 'string') {
    if (!encoding || encoding === 'utf8') return binding.measure(value, UTF8);
    return binding.measure(value, findEncoding(encoding) ?? UTF8);
  }
  if (ArrayBuffer.isView(value) || isMemory(value)) return value.byteLength;
  throw errors().invalidArgType('string', ['string', 'Buffer', 'ArrayBuffer'], value);
}

/** @type {(view: NodeJS.TypedArray, offset?: number, length?: number) => globalThis.Buffer} */
function copyBytesFrom(view, offset = 0, length = view?.length) {
  if (!types().isTypedArray(view)) throw errors().invalidArgType('view', 'TypedArray', view);
  const part = view.subarray(
    checkedOffset(offset, 'offset'),
    offset + checkedOffset(length, 'length'),
  );
  return new Bytes(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
}

/** @type {(a: Uint8Array, b: Uint8Array) => number} */
function compare(a, b) {
  checkUint8Array(a, 'buf1');
  checkUint8Array(b, 'buf2');
  return binding.compare(a, b);
}

Object.assign(Buffer, {
  prototype: Bytes.prototype,
  poolSize: 65536,
  from,
  copyBytesFrom,
  of: (/** @type {number[]} */ ...bytes) => new Bytes(bytes),
  alloc,
  allocUnsafe,
  allocUnsafeSlow: allocUnsafe,
  isBuffer: (/** @type {unknown} */ value) => value instanceof Bytes,
  compare,
  isEncoding,
  concat,
  byteLength,
});
Object.defineProperty(Buffer, Symbol.species, { value: Bytes, configurable: true });
Object.setPrototypeOf(Buffer, Uint8Array);
Bytes.prototype.constructor = Buffer;

module.exports = { Buffer: /** @type {BufferConstructor} */ (/** @type {unknown} */ (Buffer)) };
