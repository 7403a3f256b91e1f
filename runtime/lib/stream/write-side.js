'use strict';
// The writing half of a stream, which is its `_writableState`: one write is with the sink at a
// time and the rest wait in a backlog. The fields that have no comment are named as packages expect.

const { Buffer } = require('../buffer/class');
const { nodeError, unknownEncoding } = require('../internal/errors');
const { getDefaultHighWaterMark, highWaterMarkOption } = require('./base');
const { alreadyDestroyed, calledTwice } = require('./errors');
const { Side } = require('./lifecycle');

/** @import { Callback } from './state' */
/** @typedef {{ chunk: import('./state').Chunk, encoding: BufferEncoding, callback: Callback | null }} Write */

class WriteSide extends Side {
  /** @type {import('node:stream').Duplex} */
  #stream;
  objectMode = false;
  decodeStrings = true;
  /** @type {BufferEncoding} */
  defaultEncoding = 'utf8';
  length = 0;
  corked = 0;
  needDrain = false;
  writing = false;
  /** Inside `_write` or `_final`: the program must not be called back before it has returned. */
  sync = true;
  /** The size of the write that is with the sink. */
  writelen = 0;
  /** @type {Callback | null} Its callback. */
  writecb = null;
  /** @type {Callback | null} What the sink is given to call; made for the first write. */
  onwrite = null;
  /** How many writes, `_final` calls and 'finish' events have yet to complete. */
  pendingcb = 0;
  /** @type {Write[] | null} Null rather than empty. It starts at `backlogIndex`. */
  backlog = null;
  backlogIndex = 0;
  feeding = false;
  /** @type {{ callback: Callback | null, count: number } | null} Writes to confirm on a tick. */
  callbackBatch = null;
  /** Whether any such tick is scheduled. */
  confirming = false;
  /** @type {Callback[] | null} The callbacks given to end(). */
  endCallbacks = null;
  ending = false;
  ended = false;
  finalCalled = false;
  prefinished = false;
  finished = false;
  /** @type {boolean | undefined} False when the side has been switched off. */
  writable;

  /**
   * @param {import('node:stream').Writable} stream
   * @param {import('./lifecycle').Lifecycle} life
   * @param {import('node:stream').DuplexOptions | undefined} options
   * @param {boolean} isDuplex
   */
  constructor(stream, life, options, isDuplex) {
    super(life);
    this.#stream = /** @type {import('node:stream').Duplex} */ (stream);
    if (!options) {
      this.highWaterMark = getDefaultHighWaterMark(false);
      return;
    }
    if (options.objectMode || (isDuplex && options.writableObjectMode)) this.objectMode = true;
    const markName = isDuplex ? 'writableHighWaterMark' : 'highWaterMark';
    this.highWaterMark = highWaterMarkOption(options, markName, this.objectMode);
    if (options.decodeStrings === false) this.decodeStrings = false;
    if (options.defaultEncoding) this.encodeAs(options.defaultEncoding);
    const { write, writev, final } = options;
    if (typeof write === 'function') stream._write = write;
    if (typeof writev === 'function') stream._writev = writev;
    if (typeof final === 'function') stream._final = final;
  }

  getBuffer() {
    return this.backlog?.slice(this.backlogIndex) ?? [];
  }

  get buffered() {
    return this.getBuffer();
  }

  get bufferedRequestCount() {
    return this.backlog ? this.backlog.length - this.backlogIndex : 0;
  }

  /** @param {BufferEncoding} encoding */
  encodeAs(encoding) {
    if (!Buffer.isEncoding(encoding)) throw unknownEncoding(encoding);
    this.defaultEncoding = encoding;
  }

  afterConstruct() {
    if (!this.writing) this.feed();
    if (this.ending) this.finishWriting(false);
  }

  beforeDestroy() {
    if (!this.life.destroyed && (this.backlog || this.endCallbacks)) {
      process.nextTick(() => this.rejectWaiting());
    }
  }

  undestroy() {
    this.finalCalled = this.prefinished = false;
    this.ending = this.ended = this.finished = this.writable === false;
  }

  /**
   * @param {import('./state').Chunk} chunk
   * @param {BufferEncoding} encoding
   * @param {Callback | null} callback
   * @returns {boolean | Error} Whether more is welcome, or why the write was refused.
   */
  write(chunk, encoding, callback) {
    const life = this.life;
    if (this.ending || life.destroyed) return this.refuse(callback);
    const size = this.objectMode ? 1 : chunk.length;
    this.pendingcb++;
    this.length += size;
    if (this.writing || this.corked > 0 || life.errored || !life.constructed) {
      (this.backlog ??= []).push({ chunk, encoding, callback });
    } else {
      this.#stream._write(chunk, encoding, this.beginWrite(size, callback));
      this.sync = false;
    }
    if (this.length < this.highWaterMark || this.length === 0) {
      return !life.destroyed && !life.errored;
    }
    this.needDrain = true;
    return false;
  }

  /** @param {Callback | null} callback */
  refuse(callback) {
    const error = this.ending
      ? nodeError(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end')
      : alreadyDestroyed('write');
    if (callback) process.nextTick(callback, error);
    this.life.fail(error, true);
    return error;
  }

  /**
   * Records the write that the sink is about to get, and returns the callback to give it.
   * @param {number} size
   * @param {Callback | null} callback
   */
  beginWrite(size, callback) {
    this.writelen = size;
    this.writecb = callback;
    this.writing = this.sync = true;
    return (this.onwrite ??= this.written.bind(this));
  }

  /** @param {Error | null} [error] */
  written(error) {
    if (!this.writing) return this.life.fail(calledTwice());
    const { sync, writecb: callback } = this;
    this.writing = false;
    this.writecb = null;
    this.length -= this.writelen;
    this.writelen = 0;
    if (error) {
      this.life.errored ||= error;
      if (sync) process.nextTick(() => this.writeFailed(error, callback));
      else this.writeFailed(error, callback);
      return;
    }
    if (this.backlog) this.feed();
    if (sync) this.confirmSoon(callback);
    else this.confirm(callback, 1);
  }

  /**
   * @param {Error} error
   * @param {Callback | null} callback
   */
  writeFailed(error, callback) {
    this.pendingcb--;
    callback?.(error);
    this.rejectWaiting();
    this.life.fail(error);
  }

  /**
   * Schedules a tick only if its effect could be observed; equal callbacks in a row share one.
   * @param {Callback | null} callback
   */
  confirmSoon(callback) {
    if (callback === null) {
      // Node takes the tick for objects in any case.
      const noticed =
        this.objectMode || (this.needDrain && this.length === 0) || this.life.destroyed;
      if (noticed && !this.confirming) {
        this.confirming = true;
        process.nextTick(() => this.confirm(null, 1));
      } else {
        this.pendingcb--;
        if (this.ending) this.finishWriting(true);
      }
    } else if (this.callbackBatch?.callback === callback) {
      this.callbackBatch.count++;
    } else {
      const callbackBatch = (this.callbackBatch = { callback, count: 1 });
      this.confirming = true;
      process.nextTick(() => {
        this.callbackBatch = null;
        this.confirm(callback, callbackBatch.count);
      });
    }
  }

  /**
   * @param {Callback | null} callback
   * @param {number} count
   */
  confirm(callback, count) {
    this.confirming = false;
    if (this.needDrain && this.length === 0 && !this.ending && !this.life.destroyed) {
      this.needDrain = false;
      this.#stream.emit('drain');
    }
    for (; count > 0; count--) {
      this.pendingcb--;
      callback?.(null);
    }
    if (this.life.destroyed) this.rejectWaiting();
    if (this.ending) this.finishWriting(true);
  }

  /** Hands the backlog to the sink: all at once if it has `_writev`, else until it is busy. */
  feed() {
    const life = this.life;
    if (!this.backlog || this.feeding || this.corked > 0) return;
    if (life.destroyed || !life.constructed) return;
    this.feeding = true;
    if (this.#stream._writev && this.bufferedRequestCount > 1) this.feedBatch();
    else
      do this.feedOne(this.backlog);
      while (this.backlog && !this.writing);
    this.feeding = false;
  }

  /** @param {Write[]} backlog */
  feedOne(backlog) {
    const { chunk, encoding, callback } = backlog[this.backlogIndex++];
    if (this.backlogIndex * 2 >= backlog.length) {
      this.backlog = this.backlogIndex < backlog.length ? backlog.slice(this.backlogIndex) : null;
      this.backlogIndex = 0;
    }
    const done = this.beginWrite(this.objectMode ? 1 : chunk.length, callback);
    if (this.life.destroyed) done(alreadyDestroyed('write'));
    else this.#stream._write(chunk, encoding, done);
    this.sync = false;
  }

  feedBatch() {
    const batch = this.takeBacklog();
    /** @type {Callback[]} */
    const callbacks = [];
    let allBuffers = true;
    for (let i = 0; i < batch.length; i++) {
      const { encoding, callback } = batch[i];
      if (callback) callbacks.push(callback);
      if (/** @type {string} */ (encoding) !== 'buffer') allBuffers = false;
    }
    /** @type {Callback | null} */
    const callAll = callbacks.length > 0 ? (error) => callbacks.forEach((f) => f(error)) : null;
    this.pendingcb -= batch.length - 1;
    Reflect.set(batch, 'allBuffers', allBuffers);
    this.#stream._writev?.(batch, this.beginWrite(this.length, callAll));
    this.sync = false;
  }

  takeBacklog() {
    const writes = this.backlogIndex === 0 && this.backlog ? this.backlog : this.getBuffer();
    this.backlog = null;
    this.backlogIndex = 0;
    return writes;
  }

  /** Fails the callbacks of the writes and end() calls that are still waiting. */
  rejectWaiting() {
    if (this.writing) return;
    const life = this.life;
    for (const { chunk, callback } of this.takeBacklog()) {
      this.length -= this.objectMode ? 1 : chunk.length;
      callback?.(life.errored ?? alreadyDestroyed('write'));
    }
    if (this.endCallbacks) this.answerEnd(life.errored ?? alreadyDestroyed('end'));
  }

  /** @param {Error | null} error */
  answerEnd(error) {
    const callbacks = this.endCallbacks;
    this.endCallbacks = null;
    callbacks?.forEach((callback) => callback(error));
  }

  /**
   * @param {Error | null} refusal Why the last chunk was refused, if it was.
   * @param {Callback | null} callback
   */
  end(refusal, callback) {
    const life = this.life;
    if (!refusal && !this.ending && !life.errored) {
      this.ending = true;
      this.finishWriting(true);
      this.ended = true;
    } else if (!refusal && callback) {
      const message = 'Cannot call end after a stream was finished';
      if (this.finished) refusal = nodeError(Error, 'ERR_STREAM_ALREADY_FINISHED', message);
      else if (life.destroyed) refusal = alreadyDestroyed('end');
    }
    if (!callback) return;
    const error = refusal ?? life.errored;
    if (error || this.finished) process.nextTick(callback, error);
    else (this.endCallbacks ??= []).push(callback);
  }

  /** Whether end() has been called, all is written, and nothing has gone wrong. */
  mayFinish() {
    if (!this.ending || this.finished || this.writing || this.backlog || this.length) return false;
    const { constructed, destroyed, errored, errorEmitted, closeEmitted } = this.life;
    return constructed && !destroyed && !errored && !errorEmitted && !closeEmitted;
  }

  /**
   * Takes the next step toward 'finish', if there is one to take.
   * @param {boolean} later Whether 'finish' itself has to wait for a tick.
   */
  finishWriting(later) {
    if (!this.mayFinish()) return;
    if (!this.finalCalled && !this.prefinished) this.runFinal();
    if (this.pendingcb !== 0) return;
    this.pendingcb++;
    const attempt = () => (this.mayFinish() ? this.finish() : this.pendingcb--);
    if (later) process.nextTick(attempt);
    else attempt();
  }

  runFinal() {
    const stream = this.#stream;
    this.finalCalled = true;
    if (typeof stream._final !== 'function') {
      this.prefinished = true;
      stream.emit('prefinish');
      return;
    }
    this.sync = true;
    this.pendingcb++;
    try {
      stream._final((error) => this.finalDone(error));
    } catch (error) {
      this.finalDone(/** @type {Error} */ (error));
    }
    this.sync = false;
  }

  /** @param {Error | null} [error] */
  finalDone(error) {
    if (this.prefinished) return this.life.fail(error ?? calledTwice());
    this.pendingcb--;
    if (error) {
      this.answerEnd(error);
      this.life.fail(error, this.sync);
    } else if (this.mayFinish()) {
      this.prefinished = true;
      this.#stream.emit('prefinish');
      this.pendingcb++;
      process.nextTick(() => this.finish());
    }
  }

  finish() {
    const stream = this.#stream;
    this.pendingcb--;
    this.finished = true;
    if (this.endCallbacks) this.answerEnd(null);
    stream.emit('finish');
    if (!this.life.autoDestroy) return;
    const reading = stream._readableState;
    if (!reading || reading.endEmitted || reading.readable === false) stream.destroy();
  }
}

module.exports = { WriteSide };
