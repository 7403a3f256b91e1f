'use strict';

// One connection to a server: requests come in from the parser, and responses go out in order.

const binding = require('../../bind/http');
const { isObserved, requestBegan } = require('../../bind/observer');
const { StreamHandle } = require('../../bind/stream');
const { nodeError, systemError } = require('../internal/errors');
const { channel } = require('../diagnostics_channel');
const { Socket } = require('../net/socket');
const timers = require('../../bind/timers');
const { completeMessage, resumeSocket, closeUnread, setVersion } = require('./incoming');
const output = require('./output');
const { connectionReset, createParser, isRelaxed, observed } = require('./rules');
const { STATUS_CODES } = require('./status');

/** @typedef {import('./incoming').Incoming} Incoming */
/** @typedef {import('./response').Response} Response */
/** @typedef {import('./server').HttpServer} Server */
/**
 * @typedef {import('./outgoing').Socket & import('./incoming').Socket & {
 *   _handle?: object | null, _idle?: object | null,  parser?: object | null,
 * }} ServedSocket
 */

const { BODY_FOLLOWS, BODY_IS_UPGRADE, HEAD_HAS_EXPECT, HEAD_HAS_HOST, HEAD_KEEP_ALIVE } = binding;
const { HEAD_UPGRADE, HEAD_VERSION_SHIFT, writeMessage } = binding;
const { finish } = output;

/** Reading stops while this many pipelined requests wait for an earlier response. */
const MAX_WAITING_RESPONSES = 128;
/** A longer body goes through the socket, which queues it without a copy. */
const MAX_DIRECT_LENGTH = 64 * 1024;
const USUAL_HEAD = (11 << HEAD_VERSION_SHIFT) | HEAD_KEEP_ALIVE | HEAD_HAS_HOST;
const started = channel('http.server.request.start');
const finished = channel('http.server.response.finish');
const plainWrite = Socket.prototype.write;

/** @type {Record<string, number | undefined>} */
const STATUS_OF_FAULT = {
  HPE_HEADER_OVERFLOW: 431,
  HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
  ERR_HTTP_REQUEST_TIMEOUT: 408,
};

class Connection {
  /** @type {Incoming | null} The request being parsed. */ request = null;
  /** @type {Response | null} The response that has the socket. */ response = null;
  /** @type {Response[]} Those that follow it. */ waiting = [];
  /** @type {StreamHandle | null} Set while the parser reads straight from it. */ handle = null;
  /** Input is left with the socket until the responses have caught up. */
  held = false;
  /** @type {NodeJS.Timeout | null} */ idleTimer = null;
  /** The socket's own timeout is counting the keep-alive time. */
  timeoutBorrowed = false;
  /** @type {import('./upgrade-stream').UpgradeStream | null} */ upgradeStream = null;
  heldMs = 0;
  failed = false;
  requestCount = 0;

  /**
   * @param {Server} server
   * @param {ServedSocket} socket
   */
  constructor(server, socket) {
    this.server = server;
    this.socket = socket;
    this.parser = createParser(this, true, server);
    /** @type {Record<string, (argument: never) => void>} Removed on an upgrade. */
    this.listeners = {
      data: (/** @type {Buffer} */ chunk) => this.parser.execute(chunk),
      end: () => this.inputEnded(),
      close: () => this.closed(),
      error: (/** @type {Error} */ error) => this.onError(error),
      drain: () => output.drained(this.response),
      timeout: () => this.timedOut(),
      // Whoever else listens for the bytes has to get them.
      newListener: (name) => (name === 'data' || name === 'readable') && this.stopConsuming(),
    };
    Reflect.set(socket, 'server', server);
    socket.parser = this.parser;
    socket._httpMessage = null;
    socket.setEncoding = refuseEncoding;
    if (server.timeout) socket.setTimeout?.(server.timeout);
    for (const name in this.listeners)
      socket.on(name, /** @type {() => void} */ (this.listeners[name]));
    const handle = socket._handle;
    if (
      handle instanceof StreamHandle &&
      socket.readableLength === 0 &&
      socket.listenerCount('data') === 1
    ) {
      this.parser.consume((this.handle = handle));
    }
    server._links.add(this);
  }

  stopConsuming() {
    this.parser.consume();
    // From here on the socket's own buffer sets the pace, and it believes that it is reading.
    this.handle?.readStart();
    this.handle = null;
  }

  /**
   * @param {number} flags
   * @param {string} method
   * @param {string} url
   * @param {string} fields
   */
  onHead(flags, method, url, fields) {
    const server = this.server;
    const request = (this.request = new server._Request(this.socket));
    request.method = method;
    request.url = url;
    request._packedHeaders = fields;
    if (this.timeoutBorrowed) this.returnTimeout();
    if (flags !== USUAL_HEAD || server._hasRareOptions || server.maxRequestsPerSocket) {
      return this.receiveSpecialRequest(request, flags);
    }
    // A subscriber may replace `emit` while the response is being made.
    const response = this.respondTo(request, flags);
    server.emit('request', request, response);
    return BODY_FOLLOWS;
  }

  /**
   * @param {Incoming} request
   * @param {number} flags
   */
  respondTo(request, flags) {
    const server = this.server;
    const socket = this.socket;
    const response = new server._Response(request, server._responseOptions);
    response._link = this;
    response._keepAliveTimeout = server.keepAliveTimeout;
    if (flags !== USUAL_HEAD) response.shouldKeepAlive = (flags & HEAD_KEEP_ALIVE) !== 0;
    if (isObserved) observed.set(response, requestBegan(`${request.method}`, `${request.url}`));
    const isPublished = started.hasSubscribers;
    if (isPublished) started.publish({ request, response, socket, server });
    if (this.response) {
      this.waiting.push(response);
    } else if (isPublished) {
      // A subscriber may have written to the response, or be waiting for its socket.
      this.response = response;
      response.assignSocket(socket);
    } else {
      this.response = socket._httpMessage = response;
      response.socket = socket;
    }
    return response;
  }

  /**
   * @param {Incoming} request
   * @param {number} flags
   */
  receiveSpecialRequest(request, flags) {
    const { server } = this;
    setVersion(request, flags);
    if (server.joinDuplicateHeaders) request.joinDuplicateHeaders = true;
    if (flags & HEAD_UPGRADE) {
      request.upgrade =
        request.method === 'CONNECT' || Boolean(server.shouldUpgradeCallback(request));
      if (request.upgrade) return this.beginUpgrade(request);
    }
    const response = this.respondTo(request, flags);
    if (server.optimizeEmptyRequests && !declaresBody(request)) request._dumpAndCloseReadable();
    response._relaxed = isRelaxed(server);
    response._uniqueHeaders = server._uniqueHeaders;
    if (request.httpVersion !== '1.1') {
      server.emit('request', request, response);
    } else if (!(flags & HEAD_HAS_HOST) && server.requireHostHeader) {
      response.writeHead(400, ['Connection', 'close']).end();
    } else if (this.isOverQuota(response)) {
      server.emit('dropRequest', request, this.socket);
      response.writeHead(503).end();
    } else if (flags & HEAD_HAS_EXPECT) {
      this.meetExpectation(request, response);
    } else {
      server.emit('request', request, response);
    }
    return BODY_FOLLOWS;
  }

  /**
   * The event waits for a body that has come already, but not for one that is on its way.
   * @param {Incoming} request
   */
  beginUpgrade(request) {
    if (request.method === 'CONNECT' || !declaresBody(request)) return BODY_IS_UPGRADE;
    this.stopConsuming();
    timers.setImmediate(() => {
      if (request.complete || this.failed || this.socket.destroyed) return;
      for (const name of ['end', 'error', 'timeout'])
        this.socket.off(name, /** @type {() => void} */ (this.listeners[name]));
      const { UpgradeStream } = require('./upgrade-stream');
      const stream = (this.upgradeStream = new UpgradeStream(this.socket, request));
      if (!this.server.emit('upgrade', request, stream, Buffer.alloc(0))) stream.destroy();
    });
    return BODY_FOLLOWS;
  }

  /** @param {Response} response */
  isOverQuota(response) {
    const quota = this.server.maxRequestsPerSocket;
    if (!(quota > 0)) return false;
    response._maxRequestsPerSocket = quota;
    response.maxRequestsOnConnectionReached = ++this.requestCount >= quota;
    return this.requestCount > quota;
  }

  /**
   * @param {Incoming} request
   * @param {Response} response
   */
  meetExpectation(request, response) {
    const { server } = this;
    if (!/\b100-continue\b/i.test(`${request.headers.expect}`)) {
      if (!server.emit('checkExpectation', request, response)) response.writeHead(417).end();
      return;
    }
    response._expect_continue = true;
    if (server.emit('checkContinue', request, response)) return;
    response.writeContinue();
    server.emit('request', request, response);
  }

  /** @param {Buffer} chunk */
  onBody(chunk) {
    const request = /** @type {Incoming} */ (this.request);
    if (!request._dumped && !request.push(chunk)) this.socket.pause();
  }

  /** @param {string | undefined} trailers */
  onComplete(trailers) {
    const request = /** @type {Incoming} */ (this.request);
    completeMessage(request, trailers);
    if (request.upgrade) return true;
    this.request = null;
    if (this.waiting.length > 0 && this.isBehind()) return true;
    if (request._hasState) resumeSocket(this.socket);
    return false;
  }

  /** Whether the client is sending requests faster than it reads the responses. */
  isBehind() {
    const { socket, waiting } = this;

    if (waiting.length >= MAX_WAITING_RESPONSES || socket.writableNeedDrain) return true;
    let bytes = 0;
    for (let i = 0; i < waiting.length; i++) bytes += waiting[i].outputSize;
    return bytes >= socket.writableHighWaterMark;
  }

  /** @param {Buffer} rest */
  onStop(rest) {
    const { server, socket, request } = this;
    if (!request) {
      this.stopConsuming();
      this.held = socket._paused = true;
      socket.pause();
      if (!socket.readableEnded) socket.unshift(rest);
      return;
    }
    this.release();
    for (const name in this.listeners)
      socket.off(name, /** @type {() => void} */ (this.listeners[name]));
    Reflect.deleteProperty(socket, 'setEncoding');
    Reflect.set(socket, 'readableFlowing', null);
    if (this.upgradeStream) {
      this.upgradeStream.bodyEnded(rest);
      return;
    }
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    if (!server.emit(event, request, socket, rest)) socket.destroy();
  }

  catchUp() {
    this.held = this.socket._paused = false;
    this.socket.resume();
  }

  /**
   * Writes a response in one go, bypassing the socket's stream, if the program could not notice.
   * @param {import('./outgoing').Outgoing} response
   * @param {import('./output').Chunk} body
   * @param {import('./output').Encoding} encoding
   */
  sendWhole(response, body, encoding) {
    const handle = this.handle;
    const socket = this.socket;
    if (!handle || response !== this.response || socket._handle !== handle) return false;
    if (response._headerSent || response.chunkedEncoding || response.strictContentLength)
      return false;
    if (response._latin1Head) return false;
    const side = socket._writableState;
    if (side.writing || side.corked || side.ending || socket.write !== plainWrite) return false;
    if (!response._hasBody || body.length > MAX_DIRECT_LENGTH) return false;
    if (encoding && encoding !== 'utf8') return false;

    const status = writeMessage(handle, /** @type {string} */ (response._header), body);
    response._headerSent = true;
    if (!status) process.nextTick(finish, response);
    else this.awaitWrite(response, status);
    return true;
  }

  /**
   * @param {import('./outgoing').Outgoing} response
   * @param {number} status
   */
  awaitWrite(response, status) {
    if (status < 0) this.socket.destroy(systemError(status, 'write'));
    else this.socket.write('', (error) => error || finish(response));
  }

  responseSent() {
    const { response, socket } = this;
    if (!response) return;
    const request = /** @type {Incoming} */ (response.req);
    if (finished.hasSubscribers)
      finished.publish({ request, response, socket, server: this.server });
    if (!request._consuming && (request._hasState || !request.complete)) request._dump();
    this.response = socket._httpMessage = response.socket = null;
    process.nextTick(closeExchange, response);
    if (response._last) {
      if (typeof socket.destroySoon === 'function') socket.destroySoon();
      else socket.end();
    } else if (this.waiting.length > 0) {
      this.heldMs = 0;
      (this.response = /** @type {Response} */ (this.waiting.shift())).assignSocket(socket);
      if (this.held && this.waiting.length === 0) this.catchUp();
    } else if (!this.idleTimer || socket._idle) {
      this.awaitNextRequest();
    }
  }

  get idleLimitMs() {
    const { keepAliveTimeout, keepAliveTimeoutBuffer } = this.server;
    return keepAliveTimeout > 0 ? keepAliveTimeout + keepAliveTimeoutBuffer : 0;
  }

  /** A busy connection keeps one timer, which asks the handle how long it has been quiet. */
  awaitNextRequest(delayMs = this.idleLimitMs) {
    if (delayMs === 0) return;
    if (this.handle !== null && !this.socket._idle) {
      this.idleTimer = timers.setTimeout(() => this.checkIdle(), delayMs).unref();
    } else if (typeof this.socket.setTimeout === 'function') {
      this.timeoutBorrowed = true;
      this.socket.setTimeout(this.idleLimitMs);
    }
  }

  checkIdle() {
    this.idleTimer = null;
    if (this.response !== null || this.timeoutBorrowed || this.idleLimitMs === 0) return;
    const remainingMs = this.idleLimitMs - (this.handle?.idleMs() ?? 0);
    if (remainingMs < 1) this.socket.emit('timeout');
    else this.awaitNextRequest(Math.ceil(remainingMs));
  }

  returnTimeout() {
    this.timeoutBorrowed = false;
    this.socket.setTimeout(this.server.timeout || 0);
  }

  /** A response that has been ended is still sent. */
  closeIfIdle() {
    if (this.parser.inMessage || this.waiting.length > 0) return;
    if (this.response === null) this.socket.destroy();
    else if (this.response.finished) this.response._last = true;
  }

  timedOut() {
    const { socket } = this;
    /** @type {(import('node:events').EventEmitter | null)[]} */
    const concerned = [this.request, this.response, this.server];
    const heard = concerned.map((to) => to?.emit('timeout', socket));
    if (!heard.includes(true)) socket.destroy();
  }

  /** @param {Error & { code?: string }} error */
  onError(error) {
    const { socket } = this;
    if (this.failed) return;
    this.failed = true;
    if (this.upgradeStream) {
      socket.destroy();
      return;
    }
    if (this.server.emit('clientError', error, socket)) return;
    if (socket.writable && !this.response?._headerSent) {
      const status = STATUS_OF_FAULT[`${error.code}`] ?? 400;
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    }
    socket.destroy(error);
  }

  inputEnded() {
    this.parser.finish();
    const last = this.waiting.at(-1) ?? this.response;
    if (last && this.server.httpAllowHalfOpen) last._last = true;
    else if (!this.socket.destroyed) this.socket.end();
  }

  release() {
    this.parser.close();
    this.handle = this.socket.parser = null;
    this.server._links.delete(this);
    if (this.idleTimer !== null) timers.clearTimeout(this.idleTimer);
    if (this.timeoutBorrowed) this.returnTimeout();
  }

  closed() {
    this.release();
    if (this.response === null && this.waiting.length === 0) return;
    const unanswered = [this.response ?? [], this.waiting.splice(0)].flat();
    this.response = null;
    for (const { req } of unanswered) {
      req?.destroy(connectionReset('aborted'));
      req?._aborter?.abort();
    }
    unanswered.forEach(output.close);
  }
}

/** @param {Incoming} request */
function declaresBody({ headers }) {
  return headers['content-length'] !== undefined || headers['transfer-encoding'] !== undefined;
}

/** @returns {never} */
function refuseEncoding() {
  const message = 'Changing the socket encoding is not allowed per RFC7230 Section 3.';
  throw nodeError(Error, 'ERR_HTTP_SOCKET_ENCODING', message);
}

/** @param {Response} response */
function closeExchange(response) {
  const request = /** @type {Incoming} */ (response.req);
  if (!request._hasState) closeUnread(request);
  else if (!request._consuming) request._dump();
  output.close(response);
}

module.exports = { Connection };
