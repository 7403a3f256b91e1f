'use strict';
// The Readable class: argument handling and properties in front of a ReadSide.

const { Buffer } = require('../buffer/class');
const { callableClass } = require('../internal/define');
const { methodNotImplemented } = require('../internal/errors');
const { Stream, addMembers, invalidChunk, viewAsBuffer } = require('./base');
const { Lifecycle, lifecycleMembers } = require('./lifecycle');
const { ReadSide } = require('./read-side');

/** @typedef {import('node:stream').Readable} Self */
/** @typedef {(...args: unknown[]) => void} Listener */

const emitter = Stream.prototype;

/**
 * @this {import('./state').OwnStream & Self}
 * @param {import('node:stream').DuplexOptions} [options]
 */
function setUpReadable(options) {
  const life = this._writableState?.life ?? new Lifecycle(this, options);
  /** @type {ReadSide} */
  this._readableState = new ReadSide(this, life, options, false);
  Reflect.apply(Stream, this, [options]);
  life.begin(options);
}

/** @param {Self} stream */
function watchReadable(stream) {
  const side = stream._readableState;
  if (side.endEmitted || side.readableListening) return;
  side.readableListening = side.needReadable = true;
  side.flowing = side.emittedReadable = false;
  if (side.length > 0 || side.endUnnoticed) side.announceSoon();
  side.endUnnoticed = false;
  if (side.length === 0 && !side.reading) process.nextTick(() => stream.read(0));
}

/**
 * Returns to the mode that the remaining listeners imply. It waits a tick, so that a once()
 * listener which adds itself again does not start the flow in between.
 * @param {Self} stream
 */
function reviewListeners(stream) {
  const side = stream._readableState;
  side.readableListening = stream.listenerCount('readable') > 0;
  if (side.resumeScheduled && side.paused === false) side.flowing = true;
  else if (side.dataListening) stream.resume();
  else if (!side.readableListening) side.flowing = null;
}

/** @type {ThisType<Self> & Record<string | symbol, unknown>} */
const members = {
  _read() {
    throw methodNotImplemented('_read()');
  },

  /**
   * @param {import('./state').Chunk | null} chunk
   * @param {BufferEncoding} [encoding]
   */
  push(chunk, encoding) {
    const side = this._readableState;
    if (chunk === null) {
      side.reading = false;
      side.pushEnd();
      return false;
    }
    if (side.objectMode) return side.append(chunk, !encoding);
    let undecoded = true;
    if (typeof chunk === 'string') {
      encoding ||= side.defaultEncoding;
      if (encoding === side.encoding) undecoded = false;
      else chunk = Buffer.from(chunk, encoding);
    } else if (!(chunk instanceof Buffer)) {
      if (chunk === undefined) return side.appendNothing();
      if (!ArrayBuffer.isView(chunk)) {
        side.life.fail(invalidChunk(chunk));
        return false;
      }
      chunk = viewAsBuffer(chunk);
    }
    return chunk.length === 0 ? side.appendNothing() : side.append(chunk, undecoded);
  },

  /**
   * @param {import('./state').Chunk | null} chunk
   * @param {BufferEncoding} [encoding]
   */
  unshift(chunk, encoding) {
    const side = this._readableState;
    if (chunk === null) {
      side.reading = false;
      side.pushEnd();
      return false;
    }
    if (side.objectMode) return side.prepend(chunk);
    if (typeof chunk === 'string') {
      encoding ||= side.defaultEncoding;
      if (encoding !== side.encoding) {
        chunk = Buffer.from(chunk, encoding);
        if (side.encoding) chunk = chunk.toString(side.encoding);
      }
    } else if (ArrayBuffer.isView(chunk)) {
      if (!(chunk instanceof Buffer)) chunk = viewAsBuffer(chunk);
    } else if (chunk !== undefined) {
      side.life.fail(invalidChunk(chunk));
      return false;
    }
    return chunk?.length > 0 ? side.prepend(chunk) : side.hasRoom();
  },

  /** @param {number} [size] */
  read(size) {
    if (size === undefined) return this._readableState.read(NaN);
    return this._readableState.read(Number.isInteger(size) ? size : parseInt(String(size), 10));
  },

  /** @param {BufferEncoding} encoding */
  setEncoding(encoding) {
    this._readableState.decodeAs(encoding);
    return this;
  },

  isPaused() {
    const side = this._readableState;
    return side.paused === true || side.flowing === false;
  },

  pause() {
    const side = this._readableState;
    if (side.life.destroyed) return this;
    if (side.flowing !== false) {
      side.flowing = false;
      this.emit('pause');
    }
    side.paused = true;
    return this;
  },

  resume() {
    const side = this._readableState;
    if (!side.life.destroyed) side.resume();
    return this;
  },

  /**
   * @param {string | symbol} name
   * @param {Listener} listener
   */
  on(name, listener) {
    emitter.on.call(this, name, listener);
    if (name === 'data') {
      const side = this._readableState;
      side.dataListening = true;
      side.readableListening ||= this.listenerCount('readable') > 0;
      if (side.flowing !== false) this.resume();
    } else if (name === 'readable') {
      watchReadable(this);
    }
    return this;
  },

  /**
   * @param {string | symbol} name
   * @param {Listener} listener
   */
  removeListener(name, listener) {
    emitter.removeListener.call(this, name, listener);
    if (name === 'readable') process.nextTick(reviewListeners, this);
    else if (name === 'data') this._readableState.dataListening &&= this.listenerCount(name) > 0;
    return this;
  },

  /** @param {[name?: string | symbol]} args */
  removeAllListeners(...args) {
    Reflect.apply(emitter.removeAllListeners, this, args);
    if (args[0] === 'readable' || args[0] === undefined) process.nextTick(reviewListeners, this);
    return this;
  },

  /**
   * @param {NodeJS.WritableStream} destination
   * @param {{ end?: boolean }} [options]
   */
  pipe(destination, options) {
    return require('./pipe').pipe(this, destination, options);
  },

  /** @param {NodeJS.WritableStream} [destination] */
  unpipe(destination) {
    if (this._readableState.pipes.length > 0) require('./pipe').unpipe(this, destination);
    return this;
  },

  /** @param {NodeJS.ReadableStream} source */
  wrap(source) {
    return require('./from').wrap(this, source);
  },

  /** @param {{ destroyOnReturn?: boolean }} [options] */
  iterator(options) {
    return require('./iterate').iterate(Readable, this, options);
  },

  [Symbol.asyncIterator]() {
    return require('./iterate').iterate(Readable, this);
  },

  get readable() {
    const side = this._readableState;
    if (!side || side.readable === false || side.endEmitted) return false;
    return !side.life.destroyed && !side.life.errorEmitted;
  },

  set readable(value) {
    if (this._readableState) this._readableState.readable = Boolean(value);
  },

  get readableAborted() {
    const { readable, life, endEmitted } = this._readableState;
    return readable !== false && (life.destroyed || life.errored !== null) && !endEmitted;
  },

  get readableBuffer() {
    return this._readableState?.buffer.slice(this._readableState.bufferIndex);
  },

  get readableDidRead() {
    return this._readableState.dataEmitted;
  },

  get readableEncoding() {
    return this._readableState?.encoding ?? null;
  },

  get readableEnded() {
    return this._readableState?.endEmitted ?? false;
  },

  get readableFlowing() {
    return this._readableState.flowing;
  },

  set readableFlowing(value) {
    if (this._readableState) this._readableState.flowing = value;
  },

  get readableHighWaterMark() {
    return this._readableState.highWaterMark;
  },

  get readableLength() {
    return this._readableState.length;
  },

  get readableObjectMode() {
    return this._readableState?.objectMode ?? false;
  },
};
members.addListener = members.on;
members.off = members.removeListener;

/** The operators that give a stream of results. */
const STREAMING_OPERATORS = ['drop', 'filter', 'flatMap', 'map', 'take'];

for (const name of /** @type {const} */ ([
  'compose',
  'drop',
  'every',
  'filter',
  'find',
  'flatMap',
  'forEach',
  'map',
  'reduce',
  'some',
  'take',
  'toArray',
])) {
  members[name] = function (/** @type {unknown[]} */ ...args) {
    const result = Reflect.apply(require('./operators')[name], undefined, [this, ...args]);
    return STREAMING_OPERATORS.includes(name)
      ? require('./from').readableFrom(Readable, result)
      : result;
  };
}

/** @type {typeof import('node:stream').Readable} */
const Readable = /** @type {never} */ (
  callableClass(class Readable extends Stream {}, /** @type {() => void} */ (setUpReadable))
);
addMembers(Readable.prototype, members);
addMembers(Readable.prototype, lifecycleMembers);

/** @type {Record<string, (source: unknown, options?: object) => unknown>} */
const converters = {
  from: (iterable, options) => require('./from').readableFrom(Readable, iterable, options),
  fromWeb: (stream, options) =>
    require('./web-adapters').readableFromWeb(Readable, stream, options),
  toWeb: (stream, options) => require('./web-adapters').readableToWeb(stream, options),
  wrap: (source, options) => require('./from').wrapInReadable(Readable, source, options),
};
Object.assign(Readable, converters, { ReadableState: ReadSide });

module.exports = { Readable };
