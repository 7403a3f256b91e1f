'use strict';
// The Writable class: argument handling and properties in front of a WriteSide.

const { Buffer } = require('../buffer/class');
const { callableClass } = require('../internal/define');
const { methodNotImplemented, nodeError, unknownEncoding } = require('../internal/errors');
const { Stream, addMembers, invalidChunk, viewAsBuffer } = require('./base');
const { nullChunk } = require('./errors');
const { Lifecycle, lifecycleMembers } = require('./lifecycle');
const { WriteSide } = require('./write-side');

/** @import { Callback } from './state' */
/** @typedef {import('node:stream').Writable} Self */

const BYTES = /** @type {BufferEncoding} */ ('buffer');

/**
 * @this {import('./state').OwnStream & Self}
 * @param {import('node:stream').DuplexOptions} [options]
 */
function setUpWritable(options) {
  const life = this._readableState?.life ?? new Lifecycle(this, options);
  /** @type {WriteSide} */
  this._writableState = new WriteSide(this, life, options, false);
  Reflect.apply(Stream, this, [options]);
  life.begin(options);
}

/**
 * Checks a chunk, and writes it in the form that the sink expects.
 * @param {WriteSide} side
 * @param {import('./state').Chunk} chunk
 * @param {BufferEncoding | null | undefined} encoding
 * @param {Callback | null} callback
 */
function submit(side, chunk, encoding, callback) {
  if (chunk === null) throw nullChunk();
  if (side.objectMode) return side.write(chunk, /** @type {BufferEncoding} */ (encoding), callback);
  if (!encoding) encoding = side.defaultEncoding;
  else if (encoding !== BYTES && !Buffer.isEncoding(encoding)) throw unknownEncoding(encoding);
  if (typeof chunk === 'string') {
    if (!side.decodeStrings) return side.write(chunk, encoding, callback);
    chunk = Buffer.from(chunk, encoding);
  } else if (!(chunk instanceof Buffer)) {
    if (!ArrayBuffer.isView(chunk)) throw invalidChunk(chunk);
    chunk = viewAsBuffer(chunk);
  }
  return side.write(chunk, BYTES, callback);
}

/**
 * Duplex takes these too, since it can have only Readable for a parent.
 * @type {ThisType<Self> & Record<string, unknown>}
 */
const writableMembers = {
  /**
   * @param {unknown} chunk
   * @param {BufferEncoding} encoding
   * @param {Callback} callback
   */
  _write(chunk, encoding, callback) {
    if (!this._writev) throw methodNotImplemented('_write()');
    this._writev([{ chunk, encoding }], callback);
  },

  _writev: null,

  /**
   * @param {import('./state').Chunk} chunk
   * @param {BufferEncoding | Callback} [encoding]
   * @param {Callback} [callback]
   */
  write(chunk, encoding, callback) {
    const side = this._writableState;
    if (typeof encoding === 'function') return submit(side, chunk, null, encoding) === true;
    return submit(side, chunk, encoding, typeof callback === 'function' ? callback : null) === true;
  },

  /**
   * @param {import('./state').Chunk | Callback | null} [chunk]
   * @param {BufferEncoding | Callback | null} [encoding]
   * @param {Callback} [callback]
   */
  end(chunk, encoding, callback) {
    if (typeof chunk === 'function') {
      callback = chunk;
      chunk = encoding = null;
    } else if (typeof encoding === 'function') {
      callback = encoding;
      encoding = null;
    }
    const side = this._writableState;
    const outcome = chunk === null || chunk === undefined || submit(side, chunk, encoding, null);
    if (side.corked > 0) {
      side.corked = 1;
      this.uncork();
    }
    const refusal = typeof outcome === 'boolean' ? null : outcome;
    side.end(refusal, typeof callback === 'function' ? callback : null);
    return this;
  },

  cork() {
    this._writableState.corked++;
  },

  uncork() {
    const side = this._writableState;
    if (side.corked > 0 && --side.corked === 0 && !side.writing) side.feed();
  },

  /** @param {BufferEncoding} encoding */
  setDefaultEncoding(encoding) {
    const name = typeof encoding === 'string' ? encoding.toLowerCase() : encoding;
    this._writableState.encodeAs(/** @type {BufferEncoding} */ (name));
    return this;
  },

  get writable() {
    const side = this._writableState;
    if (!side || side.writable === false || side.ending || side.ended) return false;
    return !side.life.destroyed && !side.life.errored;
  },

  set writable(value) {
    if (this._writableState) this._writableState.writable = Boolean(value);
  },

  get writableBuffer() {
    return this._writableState?.getBuffer();
  },

  get writableCorked() {
    return this._writableState?.corked ?? 0;
  },

  get writableEnded() {
    return this._writableState?.ending ?? false;
  },

  get writableFinished() {
    return this._writableState?.finished ?? false;
  },

  get writableHighWaterMark() {
    return this._writableState?.highWaterMark;
  },

  get writableLength() {
    return this._writableState?.length;
  },

  get writableNeedDrain() {
    const side = this._writableState;
    return side ? side.needDrain && !side.ending && !side.life.destroyed : false;
  },

  get writableObjectMode() {
    return this._writableState?.objectMode ?? false;
  },

  get writableAborted() {
    const { writable, life, finished } = this._writableState;
    return writable !== false && (life.destroyed || life.errored !== null) && !finished;
  },
};

/** @type {typeof import('node:stream').Writable} */
const Writable = /** @type {never} */ (
  callableClass(class Writable extends Stream {}, /** @type {() => void} */ (setUpWritable))
);
addMembers(Writable.prototype, writableMembers);
addMembers(Writable.prototype, lifecycleMembers);

addMembers(Writable.prototype, {
  /** @this {Self} */
  pipe() {
    const error = nodeError(Error, 'ERR_STREAM_CANNOT_PIPE', 'Cannot pipe, not readable');
    this._writableState.life.fail(error);
  },
});

// A Duplex is a Writable, though not by descent.
Object.defineProperty(Writable, Symbol.hasInstance, {
  /** @param {Partial<Self> | null | undefined} object */
  value(object) {
    if (Function.prototype[Symbol.hasInstance].call(this, object)) return true;
    return this === Writable && object?._writableState instanceof WriteSide;
  },
});

/** @type {Record<string, (stream: unknown, options?: object) => unknown>} */
const converters = {
  fromWeb: (stream, options) =>
    require('./web-adapters').writableFromWeb(Writable, stream, options),
  toWeb: (stream) => require('./web-adapters').writableToWeb(stream),
};
Object.assign(Writable, converters, { WritableState: WriteSide });

module.exports = { Writable, writableMembers };
