'use strict';

// A received message. Most requests have no body and most programs read few of their headers, so
// the stream's state and every view of the fields are made on first use.

const { HEAD_VERSION_SHIFT, mergeFields } = require('../../bind/http');
const { callableClass } = require('../internal/define');
const { Readable } = require('../stream/classes');
const { shareFields } = require('./rules');

/** @typedef {IncomingMessage} Incoming */
/** @typedef {import('node:net').Socket & { _paused?: boolean }} Socket */
/** @typedef {import('../../bind/http').Packed} Packed */

// What has become of a body while there was no stream state to record it.
const UNFINISHED = 0;
const EMPTY = 1;
const CLOSED = EMPTY | 2;

class IncomingMessage extends Readable {
  /** @type {Socket | null} */ socket = null;
  httpVersionMajor = 1;
  httpVersionMinor = 1;
  httpVersion = '1.1';
  complete = false;
  aborted = false;
  upgrade = false;
  joinDuplicateHeaders = false;
  url = '';
  /** @type {string | null} */ method = null;
  /** @type {number | null} */ statusCode = null;
  /** @type {string | null} */ statusMessage = null;
  /** @type {Packed} */ _packedHeaders = '';
  /** @type {Packed} */ _packedTrailers = '';
  /** @type {Record<string, string | string[]> | null} */ _mergedHeaders = null;
  /** @type {AbortController | null} */ _aborter = null;
  /** @type {object | undefined} Made by the first listener. */ _events;
  _hasState = false;
  _bodyStage = UNFINISHED;
  _consuming = false;
  _dumped = false;

  get connection() {
    return this.socket;
  }

  set connection(socket) {
    this.socket = socket;
  }

  get headers() {
    if (this._mergedHeaders !== null) return this._mergedHeaders;
    const headers = mergeFields(this._packedHeaders, this.joinDuplicateHeaders);
    if (this.socket !== null || isInstance(this)) this._mergedHeaders = headers;
    return headers;
  }

  set headers(headers) {
    this._mergedHeaders = headers;
  }

  get signal() {
    if (this._aborter) return this._aborter.signal;
    const aborter = new AbortController();
    if (isInstance(this)) this._aborter = aborter;
    if (this.aborted) aborter.abort();
    return aborter.signal;
  }

  /**
   * @param {number} msecs
   * @param {() => void} [callback]
   */
  setTimeout(msecs, callback) {
    if (callback) this.on('timeout', callback);
    this.socket?.setTimeout(msecs);
    return this;
  }

  _read() {
    if (!this._consuming) {
      this._readableState.readingMore = false;
      this._consuming = true;
    }
    resumeSocket(this.socket);
  }

  /**
   * @param {Error | null} error
   * @param {(error?: Error | null) => void} done
   */
  _destroy(error, done) {
    if (!this.readableEnded || !this.complete) {
      this.aborted = true;
      this.emit('aborted');
      this._aborter?.abort();
      if (this.socket && !this.socket.destroyed) this.socket.destroy(error ?? undefined);
    }
    if (!this.aborted && !error) done();
    else process.nextTick(() => done(this.listenerCount('error') > 0 ? error : null));
  }

  /**
   * Mocking libraries fill in a message with this.
   * @param {string[]} list Names and values.
   * @param {number} count
   */
  _addHeaderLines(list, count) {
    const packed = list.slice(0, count).join('\n');
    if (this.complete) this._packedTrailers = packed;
    else this._packedHeaders = packed;
  }

  /**
   * Merges one field into `fields`, by the rules for a repeat.
   * @param {string} name
   * @param {string} value
   * @param {Record<string, string | string[]>} fields
   */
  _addHeaderLine(name, value, fields) {
    const key = name.toLowerCase();
    const earlier = fields[key];
    if (key === 'set-cookie') fields[key] = [earlier ?? [], [value]].flat();
    else if (typeof earlier !== 'string') fields[key] = value;
    else
      fields[key] = mergeFields([key, earlier, key, value].join('\n'), this.joinDuplicateHeaders)[
        key
      ];
  }

  /** For a message without a body: its stream has ended and closed, with no events. */
  _dumpAndCloseReadable() {
    this._dumped = true;
    this._bodyStage = CLOSED;
    if (this._hasState) markClosed(this._readableState);
  }

  /** Throws away the body, which nobody is going to read. */
  _dump() {
    if (this._dumped) return;
    this._dumped = true;
    const side = this._readableState;
    if (side.ended && side.length === 0) side.endSoon();
    else this.removeAllListeners('data').resume();
  }
}

/**
 * Express derives prototypes from this class, so nothing may be cached on a prototype.
 * @param {IncomingMessage} message
 */
const isInstance = (message) => Object.hasOwn(message, 'socket');

/** @param {Socket | null} socket */
function resumeSocket(socket) {
  if (socket?.readableFlowing === false && !socket._paused) socket.resume();
}

/** @param {IncomingMessage} message */
function makeState(message) {
  Reflect.apply(Readable, message, [{ highWaterMark: message.socket?.readableHighWaterMark }]);
  const side = message._readableState;
  // No reading ahead: a first `_read` has to mean that the program wants the body.
  side.readingMore = true;
  if (message._bodyStage === EMPTY) {
    message.push(null);
  } else if (message._bodyStage === CLOSED) {
    markClosed(side);
  }
  return side;
}

/** @param {IncomingMessage['_readableState']} side */
function markClosed(side) {
  side.ended = side.endEmitted = true;
  side.life.destroyed = side.life.closed = side.life.closeEmitted = true;
}

/** @param {Packed} packed */
const unpack = (packed) => (packed === '' ? [] : packed.replace(/\n$/, '').split('\n'));

/** @param {Packed} packed */
function distinct(packed) {
  /** @type {Record<string, string[]>} */
  const fields = Object.create(null);
  const list = unpack(packed);
  for (let i = 0; i < list.length; i += 2) (fields[list[i].toLowerCase()] ??= []).push(list[i + 1]);
  return fields;
}

/**
 * @param {string} name
 * @param {(message: IncomingMessage) => unknown} make
 * @param {boolean} [needsEnd] The value can change until the message is complete.
 */
function defineOnFirstUse(name, make, needsEnd) {
  Object.defineProperty(IncomingMessage.prototype, name, {
    configurable: true,
    get() {
      if (!isInstance(this)) return undefined;
      return needsEnd && !this.complete ? make(this) : (this[name] = make(this));
    },
    set(value) {
      if (name === '_readableState') this._hasState = true;
      Object.defineProperty(this, name, {
        value,
        writable: true,
        enumerable: true,
        configurable: true,
      });
    },
  });
}

/**
 * @this {IncomingMessage}
 * @param {Socket | null} [socket]
 */
function setUpIncoming(socket) {
  this.socket = /** @type {Socket} */ (socket);
}

/**
 * @param {IncomingMessage} message
 * @param {number} flags From the parser.
 */
function setVersion(message, flags) {
  const tenths = flags >> HEAD_VERSION_SHIFT;
  message.httpVersionMajor = Math.trunc(tenths / 10);
  message.httpVersionMinor = tenths % 10;
  message.httpVersion = `${message.httpVersionMajor}.${message.httpVersionMinor}`;
}

/**
 * @param {IncomingMessage} message
 * @param {Packed | undefined} trailers
 */
function completeMessage(message, trailers) {
  if (trailers !== undefined) message._packedTrailers = trailers;
  message.complete = true;
  if (message._hasState) message.push(null);
  else message._bodyStage |= EMPTY;
}

/**
 * Ends and closes a complete message that has no stream state.
 * @param {IncomingMessage} message
 */
function closeUnread(message) {
  if (message._events === undefined) {
    message._bodyStage = CLOSED;
  } else if (message._bodyStage !== CLOSED) {
    message._bodyStage = UNFINISHED;
    message._readableState.ended = true;
    message._readableState.end();
  }
}

shareFields(IncomingMessage);
const Exported = callableClass(IncomingMessage, setUpIncoming);
for (const name of ['connection', 'headers', 'signal']) {
  Object.defineProperty(IncomingMessage.prototype, name, { enumerable: false });
}
defineOnFirstUse('_readableState', makeState);
defineOnFirstUse('client', (message) => message.socket);
defineOnFirstUse('rawHeaders', (message) => unpack(message._packedHeaders));
defineOnFirstUse('headersDistinct', (message) => distinct(message._packedHeaders));
defineOnFirstUse('rawTrailers', (message) => unpack(message._packedTrailers), true);
defineOnFirstUse('trailersDistinct', (message) => distinct(message._packedTrailers), true);
defineOnFirstUse('trailers', (m) => mergeFields(m._packedTrailers, m.joinDuplicateHeaders), true);

module.exports = {
  IncomingMessage: Exported,
  QuickIncoming: /** @type {typeof Exported} */ (/** @type {unknown} */ (setUpIncoming)),
  completeMessage,
  resumeSocket,
  closeUnread,
  setVersion,
};
