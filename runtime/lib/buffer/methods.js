'use strict';
// Buffer.prototype, on a class that constructs as quickly as a Uint8Array does.

const binding = require('../../bind/buffer');
const { checkInteger } = require('../internal/validate');
const { NAMES, UTF16LE, UTF8, encodingNumber } = require('./encodings');

const errors = () => require('../internal/errors');
const bufferErrors = () => require('./errors');

const MAX_LENGTH = 0x7fffffff;
const settings = { inspectMaxBytes: 50 };

const typedArrayName = /** @type {(this: unknown) => string | undefined} */ (
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array).prototype, Symbol.toStringTag)
    ?.get
);

/** @type {(value: unknown) => value is Uint8Array} */
const isUint8Array = (value) => typedArrayName.call(value) === 'Uint8Array';

/** @type {(value: unknown, name: string) => void} */
function checkUint8Array(value, name) {
  if (typedArrayName.call(value) !== 'Uint8Array') throw bufferErrors().notBytes(name, value);
}

/** @type {(value: any, name: string, max?: number) => number} */
function checkedOffset(value, name, max = Number.MAX_SAFE_INTEGER) {
  if (value !== value >>> 0 || value > max) checkInteger(value, name, 0, max);
  return value;
}

/** @type {(value: any, name: string) => number} */
function coercedOffset(value, name) {
  const offset = Number.isFinite(+value) ? Math.floor(value) : 0;
  if (offset < 0) throw errors().outOfRange(name, '>= 0', offset);
  return offset;
}

/** @type {(text: Uint8Array, word: any, from: any, encoding: any, forward: boolean) => number} */
function search(text, word, from, encoding, forward) {
  if (typeof from === 'string') [from, encoding] = [undefined, from];
  const { length } = text;
  from = Math.trunc(from);
  if (Number.isNaN(from)) from = forward ? 0 : length;
  if (from < 0) from += length;
  let even = false;
  if (typeof word === 'number') {
    word &= 255;
  } else if (typeof word === 'string' || isUint8Array(word)) {
    const number = encodingNumber(encoding);
    even = number === UTF16LE;
    if (typeof word === 'string') word = binding.encode(word, number);
  } else {
    throw errors().invalidArgType('value', ['number', 'string', 'Buffer', 'Uint8Array'], word);
  }
  if (from < 0 && !forward && word.length !== 0) return -1;
  return binding.search(text, word, from < 0 ? 0 : from > length ? length : from, forward, even);
}

/** @type {<T extends Uint8Array>(bytes: T, size: number) => T} */
function swap(bytes, size) {
  if (bytes.length % size !== 0) {
    const message = `Buffer size must be a multiple of ${size * 8}-bits`;
    throw errors().nodeError(RangeError, 'ERR_INVALID_BUFFER_SIZE', message);
  }
  binding.swap(bytes, size);
  return bytes;
}

const { fill, subarray } = Uint8Array.prototype;

/** Its constructor is Uint8Array's own, so no JavaScript runs to make one. @type {any} */
const Bytes = class Buffer extends Uint8Array {};

/** @type {ThisType<Buffer> & Record<string | symbol, (...args: any[]) => unknown>} */
const methods = {
  /** @type {(this: Buffer, encoding?: string, start?: any, end?: any) => string} */
  toString(encoding, start, end) {
    if (encoding === undefined && start === undefined && end === undefined) {
      return binding.decode(this, UTF8, 0);
    }
    const { length } = this;
    start = start > 0 ? Math.trunc(start) : 0;
    end = end === undefined || end > length ? length : Math.trunc(end) || 0;
    return end <= start ? '' : binding.decode(this, encodingNumber(encoding), start, end - start);
  },

  write(text, offset, length, encoding) {
    if (length === undefined && typeof offset === 'string') [offset, encoding] = [0, offset];
    else if (typeof length === 'string') [length, encoding] = [undefined, length];
    offset = offset === undefined ? 0 : checkedOffset(offset, 'offset', this.length);
    let room = this.length - offset;
    if (length !== undefined && checkedOffset(length, 'length', this.length) < room) room = length;
    if (typeof text !== 'string') {
      throw errors().nodeError(TypeError, 'ERR_INVALID_ARG_TYPE', 'argument must be a string');
    }
    return binding.write(text, encoding ? encodingNumber(encoding) : UTF8, this, offset, room);
  },

  copy(target, offset = 0, start = 0, end = undefined) {
    if (end === undefined) end = this.length;
    if (!ArrayBuffer.isView(target)) throw bufferErrors().notBytes('target', target);
    if (offset !== offset >>> 0) offset = coercedOffset(offset, 'targetStart');
    if (start !== start >>> 0) start = coercedOffset(start, 'sourceStart');
    if (end !== end >>> 0) end = coercedOffset(end, 'sourceEnd');
    const size = this.byteLength;
    if (start > size) throw errors().outOfRange('sourceStart', `>= 0 && <= ${size}`, start);
    const length = Math.min(end - start, size - start, target.byteLength - offset);
    if (length <= 0) return 0;
    binding.copy(this, start, target, offset, length);
    return length;
  },

  fill(value, start, end, encoding) {
    if (typeof value === 'string') {
      if (typeof start === 'string') [start, end, encoding] = [0, undefined, start];
      else if (typeof end === 'string') [end, encoding] = [undefined, end];
      if (encoding != null && typeof encoding !== 'string') {
        throw errors().invalidArgType('encoding', 'string', encoding);
      }
    }
    const pattern =
      typeof value === 'string'
        ? binding.encode(value, encodingNumber(encoding || undefined))
        : value;
    start = start === undefined ? 0 : checkedOffset(start, 'offset');
    end = end === undefined ? this.length : checkedOffset(end, 'end', this.length);
    if (start >= end) return this;
    if (value === '' || !ArrayBuffer.isView(pattern))
      return fill.call(this, value & 255, start, end);
    if (pattern.byteLength === 0) throw errors().invalidArgValue('value', value);
    binding.repeat(subarray.call(this, start, end), pattern);
    return this;
  },

  equals(other) {
    checkUint8Array(other, 'otherBuffer');
    return this.length === other.length && binding.compare(this, other) === 0;
  },

  compare(target, targetStart = 0, targetEnd = target?.length, start = 0, end = undefined) {
    checkUint8Array(target, 'target');
    if (end === undefined) end = this.length;
    if (arguments.length === 1) return binding.compare(this, target);
    checkedOffset(targetStart, 'targetStart');
    checkedOffset(targetEnd, 'targetEnd', target.length);
    checkedOffset(start, 'sourceStart');
    checkedOffset(end, 'sourceEnd', this.length);
    return binding.compare(
      subarray.call(this, start, end),
      subarray.call(target, targetStart, targetEnd),
    );
  },

  indexOf(value, from, encoding) {
    return search(this, value, from, encoding, true);
  },
  lastIndexOf(value, from, encoding) {
    return search(this, value, from, encoding, false);
  },
  includes(value, from, encoding) {
    return search(this, value, from, encoding, true) !== -1;
  },

  subarray,
  slice: subarray,

  swap16() {
    return swap(this, 2);
  },
  swap32() {
    return swap(this, 4);
  },
  swap64() {
    return swap(this, 8);
  },

  toJSON() {
    return { type: 'Buffer', data: Array.from(this) };
  },

  inspect(_depth, options) {
    return require('./inspect').inspectBuffer(this, settings.inspectMaxBytes, options);
  },
};
methods.toLocaleString = methods.toString;
methods[Symbol.for('nodejs.util.inspect.custom')] = methods.inspect;

// Undocumented, but parsers such as busboy call them.
NAMES.forEach((name, encoding) => {
  const stem = encoding === UTF16LE ? 'ucs2' : name;
  methods[`${stem}Slice`] = /** @this {Buffer} */ function (start = 0, end = undefined) {
    end ??= this.length;
    if (start < 0 || end > this.length) throw bufferErrors().outOfBounds();
    return end <= start ? '' : binding.decode(this, encoding, start, end - start);
  };
  methods[`${stem}Write`] = /** @this {Buffer} */ function (text, offset = 0, length = Infinity) {
    if (offset < 0 || offset > this.length) throw bufferErrors().outOfBounds('offset');
    if (length < 0 || (length !== Infinity && length > this.length - offset))
      throw bufferErrors().outOfBounds('length');
    return binding.write(text, encoding, this, offset, Math.min(length, this.length - offset));
  };
});

binding.addNumberMethods(Bytes.prototype);
Object.assign(Bytes.prototype, methods);
Object.defineProperties(Bytes.prototype, {
  parent: {
    enumerable: true,
    get() {
      return this instanceof Bytes ? this.buffer : undefined;
    },
  },
  offset: {
    enumerable: true,
    get() {
      return this instanceof Bytes ? this.byteOffset : undefined;
    },
  },
});

module.exports = { Bytes, MAX_LENGTH, checkUint8Array, checkedOffset, settings };
