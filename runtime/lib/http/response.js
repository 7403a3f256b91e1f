'use strict';

const { isObserved, responseBegan } = require('../../bind/observer');
const { isFieldValue } = require('../../bind/http');
const { channel } = require('../diagnostics_channel');
const { callableClass } = require('../internal/define');
const { invalidArgValue, nodeError } = require('../internal/errors');
const validate = require('../internal/validate');
const { OutgoingMessage, setUpOutgoing } = require('./outgoing');
const output = require('./output');
const rules = require('./rules');
const { STATUS_CODES } = require('./status');

/** @typedef {ServerResponse} Response */
/** @typedef {import('./incoming').Incoming} Incoming */
/** @typedef {import('./outgoing').Socket} Socket */
/** @typedef {import('./output').Callback} Callback */

const created = channel('http.server.response.created');
const OK_LINE = 'HTTP/1.1 200 OK\r\n';
const LINK = /^<[^>\r\n]*>(?:\s*;\s*[^;"\s]+(?:="[^"]*")?)*$/;

class ServerResponse extends OutgoingMessage {
  /** @type {Incoming | undefined} */ req;
  /** @type {string | undefined} */ statusMessage;
  statusCode = 200;
  sendDate = true;
  _maxRequestsPerSocket = 0;
  _expect_continue = false;
  _sent100 = false;

  /** @param {Socket} socket */
  assignSocket(socket) {
    if (socket._httpMessage) {
      const message = 'ServerResponse has an already assigned socket';
      throw nodeError(Error, 'ERR_HTTP_SOCKET_ASSIGNED', message);
    }
    socket._httpMessage = this;
    // A server's connection watches its socket once, on behalf of every response.
    if (this._link === null) socket.on('close', closeCurrentResponse);
    this.socket = socket;
    this.emit('socket', socket);
    output.flush(this);
  }

  /** @param {Socket} socket */
  detachSocket(socket) {
    socket.removeListener('close', closeCurrentResponse);
    socket._httpMessage = this.socket = null;
  }

  /**
   * @param {number} statusCode
   * @param {object | Callback | null} [headers]
   * @param {Callback} [callback]
   */
  writeInformation(statusCode, headers, callback) {
    if (this._header) throw rules.headersSent('write');
    validate.checkInteger(statusCode, 'statusCode', 100, 199);
    if (statusCode === 101) throw invalidStatus(statusCode);
    let head = `HTTP/1.1 ${statusCode} ${STATUS_CODES[statusCode] ?? 'unknown'}\r\n`;
    if (typeof headers === 'function') {
      callback = /** @type {Callback} */ (headers);
    } else if (headers) {
      for (const [name, value] of rules.pairsOf(headers)) {
        rules.validateHeaderName(name);
        rules.validateHeaderValue(name, value, this._relaxed);
        head += `${name}: ${value}\r\n`;
      }
    }
    output.sendRaw(this, `${head}\r\n`, 'latin1', callback);
  }

  /** @param {Callback} [callback] */
  writeContinue(callback) {
    this.writeInformation(100, null, callback);
    this._sent100 = true;
  }

  /** @param {Callback} [callback] */
  writeProcessing(callback) {
    this.writeInformation(102, null, callback);
  }

  /**
   * @param {Record<string, string | string[]>} hints
   * @param {Callback} [callback]
   */
  writeEarlyHints(hints, callback) {
    validate.checkObject(hints, 'hints');
    const { link, ...others } = hints;
    const links = [link ?? []].flat();
    if (links.length === 0) return;
    if (!links.every((entry) => LINK.test(entry))) {
      const reason = 'must be an array or string of format "</styles.css>; rel=preload; as=style"';
      throw invalidArgValue('hints', link, reason);
    }
    this.writeInformation(103, { Link: links.join(', '), ...others }, callback);
  }

  _implicitHeader() {
    this.writeHead(this.statusCode);
  }

  /**
   * @param {number} statusCode
   * @param {string | object} [reason]
   * @param {object} [headers]
   */
  writeHead(statusCode, reason, headers) {
    if (this._header) throw rules.headersSent('write');
    const code = statusCode | 0;
    if (code < 100 || code > 999) throw invalidStatus(statusCode);
    if (typeof reason === 'string') this.statusMessage = reason;
    else headers ??= reason;
    const text = (this.statusMessage ||= STATUS_CODES[code] ?? 'unknown');
    if (this.statusCode !== code) this.statusCode = code;
    if (headers && this._fields !== null) {
      overrideHeaders(this, headers);
      headers = undefined;
    }
    let line = OK_LINE;
    if (code !== 200 || text !== 'OK') {
      if (!isFieldValue(`${text}`)) throw rules.invalidCharacter('statusMessage');
      if (code === 204 || code === 304 || code < 200) this._hasBody = false;
      line = `HTTP/1.1 ${code} ${text}\r\n`;
    }
    // The client may or may not send the body that it has not been asked for.
    if (this._expect_continue && !this._sent100) this.shouldKeepAlive = false;
    if (isObserved) responseBegan(rules.observed.get(this) ?? 0);
    this._storeHeader(line, headers);
    return this;
  }
}

/** @param {unknown} statusCode */
function invalidStatus(statusCode) {
  const shown =
    typeof statusCode === 'object' ? require('../util').inspect(statusCode) : statusCode;
  return nodeError(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${shown}`);
}

/**
 * @param {ServerResponse} response
 * @param {object} headers A list may repeat a name.
 */
function overrideHeaders(response, headers) {
  if (Array.isArray(headers)) {
    const pairs = rules.pairsOf(headers).filter(([name]) => name);
    for (const [name] of pairs) response._fields?.delete(name);
    for (const [name, value] of pairs) response.appendHeader(name, value);
  } else {
    const names = Object.keys(headers);
    for (let i = 0; i < names.length; i++) {
      const name = names[i];
      if (name) response.setHeader(name, /** @type {Record<string, unknown>} */ (headers)[name]);
    }
  }
}

/** @this {Socket} */
function closeCurrentResponse() {
  if (this._httpMessage) output.close(this._httpMessage);
}

/**
 * @this {ServerResponse}
 * @param {Incoming} request
 * @param {Parameters<typeof setUpOutgoing>[0]} [options]
 */
function setUpResponse(request, options) {
  if (options !== undefined) setUpOutgoing.call(this, options);
  this.req = request;
  if (request.method === 'HEAD') this._hasBody = false;
  if (request.httpVersionMinor < 1 || request.httpVersionMajor < 1) {
    this.useChunkedEncodingByDefault = /\bchunked\b/i.test(`${request.headers.te}`);
    this.shouldKeepAlive = false;
  }
  if (created.hasSubscribers) created.publish({ request, response: this });
}

rules.shareFields(ServerResponse);

const Exported = callableClass(ServerResponse, setUpResponse);

module.exports = {
  ServerResponse: Exported,
  QuickResponse: /** @type {typeof Exported} */ (/** @type {unknown} */ (setUpResponse)),
};
