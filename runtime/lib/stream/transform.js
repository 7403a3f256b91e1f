'use strict';
// Transform and PassThrough: duplexes whose output is made from their input.

const { callableClass } = require('../internal/define');
const { methodNotImplemented } = require('../internal/errors');
const { addMembers } = require('./base');
const { Duplex, setUpDuplex } = require('./duplex');

/** @import { Callback } from './state' */

/** The callback of a write whose output filled the queue; the next `_read` calls it. */
const heldWrite = Symbol('held write');

/** @typedef {import('node:stream').Transform & { [heldWrite]?: Callback | null }} Self */

/**
 * @this {Self}
 * @param {import('node:stream').TransformOptions} [options]
 */
function setUpTransform(options) {
  Reflect.apply(setUpDuplex, this, [options]);
  const reading = this._readableState;
  // Output is pushed from writes, never from inside _read, so it can be delivered at once.
  reading.sync = false;
  // A stream that is to hold no output should hold no input either, unless told to.
  if (reading.highWaterMark === 0 && !options?.writableHighWaterMark) {
    this._writableState.highWaterMark = 0;
  }
  /** @type {Callback | null} */
  this[heldWrite] = null;
  if (typeof options?.transform === 'function') this._transform = options.transform;
  if (typeof options?.flush === 'function') this._flush = options.flush;
  this.on('prefinish', flushAfterOwnFinal);
}

/**
 * Runs `_flush` and ends the output.
 * @this {Self}
 * @param {Callback} callback
 */
function flushOutput(callback) {
  /** @type {import('node:stream').TransformCallback} */
  const flushed = (error, last) => {
    if (error) return callback(error);
    if (last !== undefined && last !== null) this.push(last);
    this.push(null);
    callback();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(flushed);
  else flushed();
}

/**
 * A subclass with a `_final` of its own still needs its output ended.
 * @this {Self}
 */
function flushAfterOwnFinal() {
  if (this._final !== flushOutput) flushOutput.call(this, (error) => error && this.destroy(error));
}

/** @type {ThisType<Self> & Record<string, unknown>} */
const members = {
  _final: flushOutput,

  _transform() {
    throw methodNotImplemented('_transform()');
  },

  /**
   * @param {unknown} chunk
   * @param {BufferEncoding} encoding
   * @param {Callback} callback
   */
  _write(chunk, encoding, callback) {
    const reading = this._readableState;
    const queuedBefore = reading.length;
    this._transform(chunk, encoding, (error, output) => {
      if (error) return callback(error);
      if (output !== undefined && output !== null) this.push(output);
      // A transform that has ended its output gets a tick to emit that before the next write.
      if (reading.ended) return process.nextTick(callback);
      const filled = reading.length !== queuedBefore && reading.length >= reading.highWaterMark;
      if (filled && !this._writableState.ended) this[heldWrite] = callback;
      else callback();
    });
  },

  _read() {
    const callback = this[heldWrite];
    if (!callback) return;
    this[heldWrite] = null;
    callback();
  },
};

const Transform = callableClass(
  class Transform extends Duplex {},
  /** @type {() => void} */ (setUpTransform),
);
addMembers(Transform.prototype, members);

/**
 * @this {Self}
 * @param {import('node:stream').TransformOptions} [options]
 */
function setUpPassThrough(options) {
  Reflect.apply(setUpTransform, this, [options]);
}

const PassThrough = callableClass(
  class PassThrough extends Transform {},
  /** @type {() => void} */ (setUpPassThrough),
);
addMembers(PassThrough.prototype, {
  /** @type {Self['_transform']} */
  _transform(chunk, _encoding, callback) {
    callback(null, chunk);
  },
});

module.exports =
  /** @type {Pick<typeof import('node:stream'), 'Transform' | 'PassThrough'>} */
  (/** @type {unknown} */ ({ Transform, PassThrough }));
