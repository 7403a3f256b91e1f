'use strict';
// The data that node:crypto takes and gives.

const { Buffer } = require('../buffer/class');
const { findEncoding } = require('../buffer/encodings');

const errors = () => require('../internal/errors');

/** @type {(value: unknown) => value is ArrayBufferView | ArrayBufferLike} */
const isBytes = (value) =>
  ArrayBuffer.isView(value) || value instanceof ArrayBuffer || value instanceof SharedArrayBuffer;

const BINARY_TYPES = ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'];

/**
 * A Buffer over the same memory, or of the string.
 * @type {(value: unknown, name: string, encoding?: any) => globalThis.Buffer}
 */
function toBuffer(value, name, encoding) {
  if (typeof value === 'string')
    return Buffer.from(value, encoding === 'buffer' ? undefined : encoding);
  if (Buffer.isBuffer(value)) return value;
  if (ArrayBuffer.isView(value))
    return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  if (isBytes(value)) return Buffer.from(/** @type {ArrayBufferLike} */ (value));
  throw errors().invalidArgType(name, ['string', ...BINARY_TYPES], value);
}

/**
 * What `update` is given. A string in UTF-8 stays one, to save a copy.
 * @type {(data: unknown, encoding?: unknown) => string | ArrayBufferView}
 */
function toChunk(data, encoding) {
  if (ArrayBuffer.isView(data)) return data;
  if (typeof data !== 'string')
    throw errors().invalidArgType('data', ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  return encoding && findEncoding(encoding) ? toBuffer(data, 'data', encoding) : data;
}

/** @type {(bytes: globalThis.Buffer, encoding?: any) => any} */
const encoded = (bytes, encoding) =>
  encoding && encoding !== 'buffer' ? bytes.toString(encoding) : bytes;

/** @type {(bytes: Uint8Array, length: number) => globalThis.Buffer} */
const padStart = (bytes, length) =>
  Buffer.concat([Buffer.alloc(Math.max(0, length - bytes.length)), bytes]);

/** @type {(code: string, message: string, Type?: ErrorConstructor) => Error} */
const cryptoError = (code, message, Type = Error) =>
  errors().nodeError(Type, `ERR_CRYPTO_${code}`, message);

module.exports = { BINARY_TYPES, cryptoError, encoded, isBytes, padStart, toBuffer, toChunk };
