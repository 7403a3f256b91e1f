'use strict';
// finished(): one callback for however a stream ends.

const { captureScope, runInScope } = require('../async_hooks/scope');
const { abortError, invalidArgType } = require('../internal/errors');
const validate = require('../internal/validate');
const { prematureClose } = require('./errors');
const status = require('./status');

/** @import { Streamish } from './state' */
/** @typedef {(this: Streamish, error?: NodeJS.ErrnoException) => void} Outcome */
/** @typedef {import('node:stream').FinishedOptions} Options */

/** Holds a callback until it is called once or cancelled, and the listeners that may call it. */
class Watch {
  /** @type {[emitter: Streamish, name: string, listener: Outcome][]} */
  listeners = [];
  scope = captureScope('STREAM_END_OF_STREAM');
  /** @type {AbortSignal | undefined} */
  signal;

  /**
   * @param {Streamish} stream
   * @param {Outcome} callback
   */
  constructor(stream, callback) {
    this.stream = stream;
    /** @type {Outcome | null} */
    this.callback = callback;
  }

  /**
   * @param {Streamish} emitter
   * @param {string} name
   * @param {Outcome} listener
   */
  listen(emitter, name, listener) {
    this.listeners.push([emitter, name, listener]);
    emitter.on(name, listener);
  }

  /** @param {AbortSignal} signal */
  abortOn(signal) {
    this.signal = signal;
    if (signal.aborted) process.nextTick(() => this.handleEvent());
    else signal.addEventListener('abort', this);
  }

  handleEvent() {
    this.unlisten();
    this.report(abortError(this.signal));
  }

  /**
   * The listeners stay, so that a late 'error' does not become an uncaught exception.
   * @param {unknown} [error]
   */
  report(error) {
    const callback = this.callback;
    if (!callback) return;
    this.callback = null;
    this.signal?.removeEventListener('abort', this);
    runInScope(this.scope, callback, this.stream, error === undefined ? [] : [error]);
  }

  unlisten() {
    for (const [emitter, name, listener] of this.listeners) emitter.removeListener(name, listener);
  }

  cancel() {
    this.callback = null;
    this.signal?.removeEventListener('abort', this);
    this.unlisten();
  }
}

/** Watches the sides of a Node stream that were asked for. */
class SideWatch extends Watch {
  /**
   * @param {Streamish} stream
   * @param {Options} options
   * @param {Outcome} callback
   */
  constructor(stream, options, callback) {
    super(stream, callback);
    const [reads, writes] = [status.canRead(stream), status.canWrite(stream)];
    this.watchesReading = options.readable ?? reads;
    this.watchesWriting = options.writable ?? writes;
    this.awaitsEnd = this.watchesReading && !status.readToEnd(stream, true);
    this.awaitsFinish = this.watchesWriting && !status.writtenToEnd(stream);
    /** Waiting for 'close', where one is sure to come, means that resources have been released. */
    this.awaitsClose =
      this.watchesReading === reads && this.watchesWriting === writes && promisesClose(stream);

    const onClose = () => this.report(this.verdict());
    if (hasClosed(stream)) {
      process.nextTick((/** @type {unknown} */ verdict) => this.report(verdict), this.verdict());
      return;
    }
    const onFinish = () => {
      this.awaitsFinish = false;
      this.sideDone(this.awaitsEnd, stream.readable && !this.watchesReading);
    };
    const onEnd = () => {
      this.awaitsEnd = false;
      this.sideDone(this.awaitsFinish, stream.writable && !this.watchesWriting);
    };

    if (stream.setHeader && typeof stream.abort === 'function') {
      if (!this.awaitsClose) this.listen(stream, 'abort', onClose);
    } else if (this.watchesWriting && !stream._writableState) {
      // A bare Stream never emits 'finish'.
      const onStop = () => stream.writable || onFinish();
      this.listen(stream, 'end', onStop);
      this.listen(stream, 'close', onStop);
    }
    if (!this.awaitsClose && typeof stream.aborted === 'boolean') {
      this.listen(stream, 'aborted', onClose);
    }
    this.listen(stream, 'end', onEnd);
    this.listen(stream, 'finish', onFinish);
    if (options.error !== false) this.listen(stream, 'error', (error) => this.report(error));
    this.listen(stream, 'close', onClose);

    if (this.hasNothingLeft()) process.nextTick(() => this.report(this.failure()));
  }

  failure() {
    const error = status.errorOf(this.stream);
    return error && typeof error !== 'boolean' ? error : undefined;
  }

  /**
   * @param {boolean} awaitsOther
   * @param {boolean} otherStaysOpen The other side is unwatched and will hold off 'close'.
   */
  sideDone(awaitsOther, otherStaysOpen) {
    if (this.stream.destroyed) this.awaitsClose = false;
    if (!awaitsOther && (otherStaysOpen || !this.awaitsClose)) this.report();
  }

  /** The error, if any, for a stream that has closed. */
  verdict() {
    const stream = this.stream;
    const isPausable = typeof stream.pause === 'function' && typeof stream.resume === 'function';
    const cutShort =
      (this.awaitsEnd && isPausable && status.canRead(stream) && !status.readToEnd(stream, true)) ||
      (this.awaitsFinish && !status.writtenToEnd(stream));
    return this.failure() ?? (cutShort ? prematureClose() : undefined);
  }

  /** Whether the events that would report the outcome have already been emitted. */
  hasNothingLeft() {
    const stream = this.stream;
    const { _readableState: reading, _writableState: writing } = stream;
    if (reading?.errorEmitted || writing?.errorEmitted) return !this.awaitsClose;
    if (!this.watchesReading && (!this.awaitsClose || status.isReadable(stream))) {
      const over = status.writtenToEnd(stream) || status.isWritable(stream) === false;
      if (over && !writing?.pendingcb) return true;
    }
    if (!this.watchesWriting && (!this.awaitsClose || status.isWritable(stream))) {
      if (status.readToEnd(stream, true) || status.isReadable(stream) === false) return true;
    }
    return Boolean(reading && stream.req && stream.aborted);
  }
}

/** @param {Streamish} stream */
function promisesClose(stream) {
  const side = stream._writableState ?? stream._readableState;
  if (side) return Boolean(side.autoDestroy && side.emitClose) && side.closed === false;
  // An outgoing HTTP message has no such state, but always closes.
  return typeof stream._closed === 'boolean';
}

/** @param {Streamish} stream */
function hasClosed(stream) {
  if (typeof stream.closed === 'boolean') return stream.closed;
  return Boolean(stream._writableState?.closed || stream._readableState?.closed || stream._closed);
}

/**
 * @param {Streamish} stream
 * @param {Options | Outcome | null | undefined} options
 * @param {Outcome} [callback]
 * @returns {() => void} Cancels the callback and removes the listeners.
 */
function finished(stream, options, callback) {
  if (arguments.length === 2) return finished(stream, null, /** @type {Outcome} */ (options));
  const settings = /** @type {Options} */ (options ?? {});
  validate.checkObject(settings, 'options');
  validate.checkFunction(callback, 'callback');
  validate.checkSignal(settings.signal, 'options.signal');

  /** @type {Watch} */
  let watch;
  if (status.isNodeStream(stream)) {
    watch = new SideWatch(stream, settings, callback);
  } else if (status.isWebStream(stream)) {
    watch = new Watch(stream, callback);
    /** @param {unknown} [error] */
    const reportSoon = (error) => process.nextTick(() => watch.report(error));
    require('./web-state').whenClosed(stream).then(reportSoon, reportSoon);
  } else {
    throw invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  }
  if (settings.signal && !hasClosed(stream)) watch.abortOn(settings.signal);
  return () => watch.cancel();
}

module.exports = { finished };
