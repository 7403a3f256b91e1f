'use strict';

// A client's request while it has a socket: reads the response, then gives the socket up.

const binding = require('../../bind/http');
const { channel } = require('../diagnostics_channel');
const { IncomingMessage, completeMessage, resumeSocket, setVersion } = require('./incoming');
const output = require('./output');
const { connectionReset, createParser, fieldLimitOf } = require('./rules');

/** @typedef {import('./request').Request} Request */
/** @typedef {import('./incoming').Incoming} Incoming */
/** @typedef {import('./outgoing').Socket} Socket */

const answered = channel('http.client.response.finish');
const failed = channel('http.client.request.error');

/** @type {(request: Request, error: Error) => void} */
function emitError(request, error) {
  if (!request._unobserved) failed.publish({ request, error });
  request.emit('error', error);
}

class Exchange {
  /** @type {Incoming | null} The message being parsed, which may be an interim one. */
  message = null;
  /** The request has already emitted 'error'. */
  failed = false;
  /** @type {Buffer[]} The chunk being parsed, and any that a listener has caused to arrive since. */
  input = [];
  released = false;

  /**
   * @param {Request} request
   * @param {Socket} socket
   */
  constructor(request, socket) {
    this.request = request;
    this.socket = socket;
    this.parser = createParser(this, false, request);
    /** @type {Record<string, (argument: never) => void>} */
    this.listeners = {
      error: (/** @type {Error} */ error) => this.onError(error),
      data: (/** @type {Buffer} */ chunk) => this.receive(chunk),
      end: () => this.inputEnded(),
      close: () => this.closed(),
      drain: () => output.drained(request),
    };
    for (const name in this.listeners)
      socket.on(name, /** @type {() => void} */ (this.listeners[name]));
    socket._httpMessage = request;
    socket.parser = this.parser;
    request.socket = socket;
    request._exchange = this;
    if (request.timeoutCb) socket.once('timeout', request.timeoutCb);
    request.emit('socket', socket);
    output.flush(request);
    if (socket.closed) process.nextTick(() => this.closed());
  }

  /** @param {Buffer} chunk */
  receive(chunk) {
    const { input } = this;
    if (input.push(chunk) > 1) return;
    try {
      for (let i = 0; i < input.length; i++) {
        if (this.request.res?.complete) this.socket.destroy();
        else this.parser.execute(input[i]);
      }
    } finally {
      input.length = 0;
    }
    // A connection on which the server has begun an answer to nothing is not reused.
    if (this.request.res?.complete && this.parser.inMessage) this.request.shouldKeepAlive = false;
  }

  /**
   * @param {number} flags
   * @param {number} status
   * @param {string} reason
   * @param {string} fields
   */
  onHead(flags, status, reason, fields) {
    const { request } = this;
    if (request.res) {
      this.parser.close();
      this.socket.destroy();
      return binding.BODY_ABSENT;
    }
    const message = (this.message = new IncomingMessage(this.socket));
    setVersion(message, flags);
    message.statusCode = status;
    message.statusMessage = reason;
    message._packedHeaders = firstFields(fields, fieldLimitOf(request));
    message.joinDuplicateHeaders = request.joinDuplicateHeaders === true;
    message.upgrade = (flags & binding.HEAD_UPGRADE) !== 0 || request.method === 'CONNECT';
    if (message.upgrade) {
      request.res = message;
      return binding.BODY_IS_UPGRADE;
    }
    if (status < 200 && status !== 101) {
      this.emitInformation(message);
      return binding.BODY_ABSENT;
    }
    const bodiless = request.method === 'HEAD' || status === 204 || status === 304;
    if (!(flags & binding.HEAD_KEEP_ALIVE) && !(bodiless && staysOpen(message))) {
      request.shouldKeepAlive = false;
    }
    request.res = message;
    if (answered.hasSubscribers && !request._unobserved)
      answered.publish({ request, response: message });
    Reflect.set(message, 'req', request);
    message.on('end', () => this.responseEnded());
    this.socket.on('timeout', (this.listeners.timeout = () => message.emit('timeout')));
    if (request.aborted || !request.emit('response', message)) message._dump();
    return bodiless ? binding.BODY_ABSENT : binding.BODY_FOLLOWS;
  }

  /** @param {Incoming} message */
  emitInformation(message) {
    const { statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor } = message;
    if (statusCode === 100) this.request.emit('continue');
    this.request.emit('information', {
      statusCode,
      statusMessage,
      httpVersion,
      httpVersionMajor,
      httpVersionMinor,
      headers: message.headers,
      rawHeaders: Reflect.get(message, 'rawHeaders'),
    });
  }

  /** @param {Buffer} chunk */
  onBody(chunk) {
    const message = /** @type {Incoming} */ (this.message);
    if (!message._dumped && !message.push(chunk)) this.socket.pause();
  }

  /** @param {string | undefined} trailers */
  onComplete(trailers) {
    const message = /** @type {Incoming} */ (this.message);
    completeMessage(message, trailers);
    if (!message.upgrade) resumeSocket(this.socket);
    return message.upgrade;
  }

  /** @param {Buffer} rest */
  onStop(rest) {
    const { request, socket, message } = this;
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    if (request.listenerCount(event) === 0) {
      socket.destroy();
      return;
    }
    this.release();
    request.upgradeOrConnect = true;
    socket.emit('agentRemove');
    socket._httpMessage = null;
    Reflect.set(socket, 'readableFlowing', null);
    request.emit(event, message, socket, Buffer.concat([rest, ...this.input.splice(1)]));
    output.close(request);
  }

  responseEnded() {
    const { request, socket } = this;
    if (!request.shouldKeepAlive) {
      if (!socket.writable) return;
      if (typeof socket.destroySoon === 'function') socket.destroySoon();
      else socket.end();
    } else if (request._flushed) {
      this.releaseSocket();
    } else {
      request.once('finish', () => this.releaseSocket());
    }
  }

  releaseSocket() {
    const { request, socket } = this;
    if (this.released || socket.destroyed) return;
    if (request.timeoutCb) socket.setTimeout?.(0);
    this.stopWatchingTimeout();
    request.destroyed = this.released = true;
    if (request.res) request.res.socket = null;
    process.nextTick(() => {
      output.close(request);
      this.release();
      socket.emit('free');
    });
  }

  release() {
    this.released = true;
    this.stopParsing();
    this.stopWatchingTimeout();
    for (const name in this.listeners)
      this.socket.off(name, /** @type {() => void} */ (this.listeners[name]));
  }

  stopParsing() {
    const { socket } = this;
    this.parser.close();
    socket.parser = null;
    for (const name of ['data', 'end'])
      socket.off(name, /** @type {() => void} */ (this.listeners[name]));
  }

  stopWatchingTimeout() {
    for (const listener of [this.request.timeoutCb, this.listeners.timeout])
      if (listener) this.socket.off('timeout', /** @type {() => void} */ (listener));
    this.request.timeoutCb = null;
  }

  /** @param {Error} error */
  onError(error) {
    if (this.failed || this.released) return;
    this.failed = true;
    this.stopParsing();
    this.socket.destroy();
    emitError(this.request, error);
  }

  /** The end of input completes some bodies; any other message that it cuts is a hang-up. */
  finishParsing() {
    const hadFailed = this.failed;
    if (!this.request.res) return;
    this.failed = true;
    this.parser.finish();
    this.failed = hadFailed;
  }

  inputEnded() {
    if (!this.request.res) this.onError(connectionReset('socket hang up'));
    this.finishParsing();
    this.socket.destroy();
  }

  closed() {
    const { request } = this;
    const response = request.res;
    if (this.released) return;
    request.destroyed = true;
    if (!response) this.onError(connectionReset('socket hang up'));
    else if (!response.complete) response.destroy(connectionReset('aborted'));
    this.released = true;
    this.stopParsing();
    output.close(request);
  }
}

/**
 * @param {string} packed
 * @param {number} limit 0 for none.
 */
function firstFields(packed, limit) {
  const SHORTEST_FIELD = 3;
  if (limit === 0 || packed.length <= limit * SHORTEST_FIELD) return packed;
  const lines = packed.split('\n');
  return lines.length > 2 * limit + 1 ? `${lines.slice(0, 2 * limit).join('\n')}\n` : packed;
}

/**
 * The parser takes a reply without a length to end with its connection, not knowing it is bodiless.
 * @param {Incoming} message
 */
function staysOpen(message) {
  const connection = `${message.headers.connection}`;
  return message.httpVersionMinor > 0
    ? !/\bclose\b/i.test(connection)
    : /\bkeep-alive\b/i.test(connection);
}

/**
 * Concludes a request that was destroyed, or failed, before it could use a socket.
 * @param {Request} request
 * @param {Socket | undefined} socket
 * @param {Error | null | undefined} error
 */
function failWithoutSocket(request, socket, error) {
  request.destroyed = true;
  if (socket && !error && request.agent && !socket.destroyed) socket.emit('free');
  else socket?.destroy();
  const reason =
    error ?? request._errored ?? (request.aborted ? null : connectionReset('socket hang up'));
  if (reason) emitError(request, reason);
  output.close(request);
}

module.exports = { Exchange, failWithoutSocket };
