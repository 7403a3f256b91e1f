'use strict';

// A message being sent: its headers, and the stream interface to its body.

const binding = require('../../bind/http');
const { callableClass } = require('../internal/define');
const { invalidArgType, methodNotImplemented, nodeError } = require('../internal/errors');
const { checkString } = require('../internal/validate');
const { Stream, getDefaultHighWaterMark } = require('../stream/base');
const output = require('./output');
const rules = require('./rules');

const { Fields, formatHead, isFieldValue, utf8Length } = binding;

/** @typedef {OutgoingMessage} Outgoing */
/** @typedef {import('node:net').Socket & { _httpMessage?: Outgoing | null, _opensTunnel?: boolean, parser?: object | null }} Socket */
/** @typedef {import('./output').Chunk} Chunk */
/** @typedef {import('./output').Callback} Callback */

class OutgoingMessage extends Stream {
  /** @type {Socket | null} */ socket = null;
  writable = true;
  destroyed = false;
  finished = false;
  sendDate = false;
  chunkedEncoding = false;
  shouldKeepAlive = true;
  useChunkedEncodingByDefault = true;
  maxRequestsOnConnectionReached = false;
  strictContentLength = false;
  /** The size of what waits for a socket. */
  outputSize = 0;
  /** @type {import('./output').Write[] | null} */ _waiting = null;
  /** @type {import('./output').Write[] | null} This tick's part of a chunked body. */ _batch =
    null;
  _batchBytes = 0;
  /** @type {import('./connection').Connection | null} Set by a server. */ _link = null;
  /** @type {binding.Fields | null} */ _fields = null;
  /** @type {Set<string> | null} */ _uniqueHeaders = null;
  /** @type {string | null} The head, once it can no longer change. */ _header = null;
  /** @type {object | undefined} Made by the first listener. */ _events;
  _headerSent = false;
  /** The connection ends with this message. */
  _last = false;
  _hasBody = true;
  _refusesBody = false;
  /** The values of fields may hold control characters. */
  _relaxed = false;
  /** The head does not take the encoding of the body. */
  _latin1Head = false;
  /** @type {number | null} */ _contentLength = null;
  _bodyBytes = 0;
  _trailer = '';
  _removedConnection = false;
  _removedContLen = false;
  _removedTE = false;
  _keepAliveTimeout = 0;
  _corks = 0;
  _needDrain = false;
  _flushed = false;
  _closed = false;
  /** @type {number | undefined} */ _highWaterMark;
  /** @type {Error | null | undefined} */ _errored = null;
  /** @type {Callback[] | null} */ _endCallbacks = null;

  get connection() {
    return this.socket;
  }

  set connection(socket) {
    this.socket = socket;
  }

  get outputData() {
    return this._waiting ?? [];
  }

  get errored() {
    return this._errored;
  }

  get closed() {
    return this._closed;
  }

  get headersSent() {
    return Boolean(this._header);
  }

  get writableEnded() {
    return this.finished;
  }

  get writableFinished() {
    return this._flushed;
  }

  get writableObjectMode() {
    return false;
  }

  get writableLength() {
    const batch = this._batchBytes;
    const framed = batch > 0 ? `${batch.toString(16)}\r\n\r\n`.length + batch : 0;
    return this.outputSize + framed + (this.socket?.writableLength ?? 0);
  }

  get writableHighWaterMark() {
    return this.socket?.writableHighWaterMark ?? this._highWaterMark ?? getDefaultHighWaterMark();
  }

  get writableCorked() {
    return this._corks;
  }

  get writableNeedDrain() {
    return this._needDrain && !this.destroyed && !this.finished;
  }

  /** @param {Map<string, unknown> | Headers} headers */
  setHeaders(headers) {
    if (this._header) throw rules.headersSent('set');
    if (typeof headers?.keys !== 'function' || typeof headers.get !== 'function') {
      throw invalidArgType('headers', ['Headers', 'Map'], headers);
    }
    const cookies = [];
    for (const [name, value] of headers) {
      if (name === 'set-cookie') cookies.push(value);
      else this.setHeader(name, value);
    }
    return cookies.length > 0 ? this.setHeader('set-cookie', cookies.flat()) : this;
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  appendHeader(name, value) {
    if (this._header) throw rules.headersSent('append');
    const fields = this._fields;
    const earlier = fields?.get(name);
    if (!fields || earlier === undefined) return this.setHeader(name, value);
    rules.validateHeaderValue(name, value, this._relaxed);
    const key = name.toLowerCase();
    const spelling = fields.names().find((other) => other.toLowerCase() === key) ?? name;
    fields.set(spelling, [earlier, value].flat(), this._relaxed);
    return this;
  }

  /** @param {string} name */
  hasHeader(name) {
    if (typeof name !== 'string') checkString(name, 'name');
    return this._fields?.get(name) !== undefined;
  }

  getRawHeaderNames() {
    return this._fields?.names() ?? [];
  }

  getHeaderNames() {
    return this._fields?.names().map((name) => name.toLowerCase()) ?? [];
  }

  getHeaders() {
    const headers = Object.create(null);
    for (const name of this._fields?.names() ?? []) {
      headers[name.toLowerCase()] = this._fields?.get(name);
    }
    return headers;
  }

  /** @param {string} name */
  removeHeader(name) {
    checkString(name, 'name');
    if (this._header) throw rules.headersSent('remove');
    const key = name.toLowerCase();
    if (key === 'connection') this._removedConnection = true;
    else if (key === 'content-length') this._removedContLen = true;
    else if (key === 'transfer-encoding') this._removedTE = true;
    else if (key === 'date') this.sendDate = false;
    this._fields?.delete(name);
  }

  /** @param {object} headers */
  addTrailers(headers) {
    let text = '';
    for (const [name, given] of rules.pairsOf(headers)) {
      rules.validateHeaderName(name, 'Trailer name');
      const values = [given].flat().map(String);
      for (const value of this._uniqueHeaders?.has(name.toLowerCase())
        ? [values.join('; ')]
        : values) {
        if (!isFieldValue(value, this._relaxed))
          throw rules.invalidCharacter('trailer content', name);
        text += `${name}: ${value}\r\n`;
      }
    }
    this._trailer = text;
  }

  _implicitHeader() {
    throw methodNotImplemented('_implicitHeader()');
  }

  /**
   * @param {string} startLine
   * @param {object | null} [headers] Sent as they are, in place of those that were set.
   */
  _storeHeader(startLine, headers) {
    let fields = headers ? listFields(this, headers) : this._fields;
    if (fields && this._uniqueHeaders)
      fields = joinUnique(this, headers ?? entriesOf(fields), this._uniqueHeaders);
    this._header = formatHead(this, startLine, fields);
  }

  flushHeaders() {
    if (!this._header) this._implicitHeader();
    output.send(this, '', 'latin1');
  }

  /**
   * @param {Chunk} chunk
   * @param {BufferEncoding | Callback | null} [encoding]
   * @param {Callback} [callback]
   * @returns {boolean}
   */
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') {
      callback = encoding;
      encoding = null;
    }
    checkChunk(chunk);
    if (this.finished || this.destroyed) return output.refuseWrite(this, callback);
    if (!this._header) this._implicitHeader();
    const welcome = output.sendBody(this, chunk, encoding, callback);
    if (!welcome) this._needDrain = true;
    return welcome;
  }

  /**
   * @param {Chunk | Callback | null} [chunk]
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
    if (this.finished) {
      output.endAgain(this, chunk, callback);
      return this;
    }
    if (!chunk) chunk = '';
    else if (typeof chunk !== 'string') checkChunk(chunk);
    if (!this._header) {
      if (typeof chunk !== 'string') this._contentLength = chunk.byteLength;
      else this._contentLength = encoding ? Buffer.byteLength(chunk, encoding) : utf8Length(chunk);
      this._implicitHeader();
    }
    if (typeof callback === 'function') this._endCallbacks = [callback];
    const link = this._link;
    if (!link || !link.sendWhole(this, chunk, encoding)) output.sendEnd(this, chunk, encoding);
    this.finished = true;
    if ((this._events || !link) && this._waiting === null && this.socket) this._finish();
    return this;
  }

  /** The whole message has been handed to the socket. */
  _finish() {
    this.emit('prefinish');
  }

  cork() {
    this._corks++;
    this.socket?.cork();
  }

  uncork() {
    if (this._corks === 0) return;
    this._corks--;
    this.socket?.uncork();
  }

  /**
   * @param {number} msecs
   * @param {() => void} [callback]
   */
  setTimeout(msecs, callback) {
    if (callback) this.on('timeout', callback);
    if (this.socket) this.socket.setTimeout(msecs);
    else this.once('socket', (socket) => socket.setTimeout(msecs));
    return this;
  }

  /** @param {Error} [error] */
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this._errored = error;
    if (this.socket) {
      this.socket.destroy(error);
    } else {
      this.once('socket', (socket) => socket.destroy(error));
      process.nextTick(output.close, this);
    }
    return this;
  }

  /** @returns {never} */
  pipe() {
    const error = nodeError(Error, 'ERR_STREAM_CANNOT_PIPE', 'Cannot pipe, not readable');
    return /** @type {never} */ (void this.emit('error', error));
  }

  /** @param {Error} error */
  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  }
}

/** @param {unknown} chunk */
function checkChunk(chunk) {
  if (typeof chunk === 'string' || chunk instanceof Uint8Array) return;
  if (chunk !== null) throw invalidArgType('chunk', ['string', 'Buffer', 'Uint8Array'], chunk);
  throw nodeError(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream');
}

/**
 * @param {OutgoingMessage} message
 * @param {object} headers
 */
function listFields(message, headers) {
  const fields = new Fields();
  if (Array.isArray(headers)) {
    for (const [name, value] of rules.pairsOf(headers)) {
      if (!fields.add(name, value, message._relaxed)) rules.refuseField(name, value);
    }
    return fields;
  }
  const names = Object.keys(headers);
  for (let i = 0; i < names.length; i++) {
    const value = /** @type {Record<string, unknown>} */ (headers)[names[i]];
    if (!fields.add(names[i], value) && !fields.add(names[i], value, message._relaxed))
      rules.refuseField(names[i], value);
  }
  return fields;
}

/** @param {binding.Fields} fields */
const entriesOf = (fields) => fields.names().map((name) => [name, fields.get(name)]);

/**
 * @param {OutgoingMessage} message
 * @param {object} headers
 * @param {Set<string>} unique The names that may have only one line.
 */
function joinUnique(message, headers, unique) {
  return listFields(
    message,
    rules.pairsOf(headers).map(([name, value]) => {
      const joins = Array.isArray(value) && unique.has(name.toLowerCase());
      return [name, joins ? value.join('; ') : value];
    }),
  );
}

/**
 * @this {OutgoingMessage}
 * @param {{ highWaterMark?: number, rejectNonStandardBodyWrites?: boolean }} [options]
 */
function setUpOutgoing(options) {
  if (options?.highWaterMark !== undefined) this._highWaterMark = options.highWaterMark;
  if (options?.rejectNonStandardBodyWrites) this._refusesBody = true;
}

OutgoingMessage.prototype.setHeader = binding.makeSetHeader(rules.headersSent, rules.refuseField);
OutgoingMessage.prototype.getHeader = binding.makeGetHeader((name) => checkString(name, 'name'));
rules.shareFields(OutgoingMessage);

module.exports = { OutgoingMessage: callableClass(OutgoingMessage, setUpOutgoing), setUpOutgoing };
