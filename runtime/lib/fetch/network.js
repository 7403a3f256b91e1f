'use strict';

// One HTTP exchange on behalf of the standard dispatcher, reported to a handler and to channels.

const { channel } = require('../diagnostics_channel');
const { ClientRequest } = require('../http/request');
const { parseFields } = require('./handlers');
const { OutgoingRequest, failure, invalid } = require('./outgoing');
const { agentFor } = require('./pool');

/** @import { Incoming } from '../http/incoming' */
/** @import { Request as Wire } from '../http/request' */
/** @import { Options } from './dispatcher' */
/** @import { Handler } from './handlers' */

/** A server that is silent for this long has failed. */
const SILENCE_LIMIT_MS = 300_000;

const channels = Object.fromEntries(
  [
    ...[
      'create',
      'bodyChunkSent',
      'bodySent',
      'headers',
      'bodyChunkReceived',
      'trailers',
      'error',
    ].map((name) => ['request', name]),
    ...['beforeConnect', 'connected', 'connectError', 'sendHeaders'].map((name) => [
      'client',
      name,
    ]),
  ].map(([group, name]) => [name, channel(`undici:${group}:${name}`)]),
);

const cutShort = () => failure('SocketError', 'SOCKET', 'other side closed');

/**
 * node:http reports an early but orderly end as ECONNRESET too, only without a system call.
 * @param {any} error
 */
const causeOf = (error) =>
  error?.code === 'ECONNRESET' && /^(aborted|socket hang up)$/.test(error.message)
    ? cutShort()
    : error;

/** @param {string[] | undefined} raw */
const toBuffers = (raw) => raw?.map((text) => Buffer.from(text, 'latin1')) ?? null;

/**
 * @param {Wire} wire
 * @param {OutgoingRequest} request
 * @param {URL} url
 */
function setHeaders(wire, { method, host, headers, body, contentLength, upgrade, reset }, url) {
  wire.setHeader('host', host ?? url.host);
  wire.setHeader('connection', upgrade ? 'upgrade' : reset ? 'close' : 'keep-alive');
  if (upgrade) wire.setHeader('upgrade', upgrade);
  for (let i = 0; i < headers.length; i += 2) wire.appendHeader(headers[i], headers[i + 1]);
  const known = Buffer.isBuffer(body) ? body.length : body?.size;
  const size = body ? (known ?? contentLength) : /^(POST|PUT|PATCH)$/.test(method) ? 0 : null;
  if (size !== null && (contentLength ?? size) !== size) {
    const message = 'Request body length does not match content-length header';
    throw failure('RequestContentLengthMismatchError', 'REQ_CONTENT_LENGTH_MISMATCH', message);
  }
  if (size !== null) wire.setHeader('content-length', size);
  else if (body) wire.setHeader('transfer-encoding', 'chunked');
  else wire.removeHeader('content-length');
  wire.strictContentLength = true;
}

/** It is also the controller that the handler gets. */
class Exchange {
  aborted = false;
  paused = false;
  /** @type {unknown} */ reason = null;
  #settled = false;
  #handler;
  /** @type {OutgoingRequest | undefined} */ #request;
  /** @type {Wire | undefined} */ #wire;
  /** @type {Incoming | undefined} */ #message;

  /**
   * @param {Options} options
   * @param {Handler} handler
   */
  constructor(options, handler) {
    this.#handler = handler;
    this.#guard(() => this.#start(options))();
  }

  get rawHeaders() {
    return toBuffers(Reflect.get(this.#message ?? {}, 'rawHeaders'));
  }

  get rawTrailers() {
    return toBuffers(Reflect.get(this.#message ?? {}, 'rawTrailers'));
  }

  pause() {
    this.paused = true;
    this.#message?.pause();
  }

  resume() {
    this.paused = false;
    this.#message?.resume();
  }

  /** @param {unknown} [reason] */
  abort(reason = failure('AbortError', 'ABORTED', 'Request aborted')) {
    if (this.#settled) return;
    this.aborted = true;
    this.reason = reason;
    this.#fail(reason);
  }

  /** @param {unknown} error */
  #fail(error) {
    if (this.#settled) return;
    this.#settled = true;
    // A connection that has delivered all of its response can serve another.
    if (this.#message?.complete && !this.#message.upgrade) this.#message.resume();
    else this.#wire?.destroy();
    if (this.#request) {
      this.#request.aborted = true;
      channels.error.publish({ request: this.#request, error });
    }
    this.#handler.onResponseError?.(this, error);
  }

  /**
   * A step is skipped once the exchange is over, and ends it by throwing.
   * @param {(...args: any[]) => unknown} step
   */
  #guard(step) {
    return (/** @type {unknown[]} */ ...args) => {
      try {
        if (!this.#settled) step(...args);
      } catch (error) {
        this.#fail(error);
      }
    };
  }

  /** @param {Options} options */
  #start(options) {
    const { headersTimeout, bodyTimeout } = options;
    const url = new URL(options.origin);
    if (!/^https?:$/.test(url.protocol)) throw invalid('Invalid URL protocol');
    const request = (this.#request = new OutgoingRequest(options));
    channels.create.publish({ request });
    this.#handler.onRequestStart(this, null);
    if (this.#settled) return;
    const wire = (this.#wire = new ClientRequest({
      agent: agentFor(url.protocol),
      protocol: url.protocol,
      hostname: url.hostname.replace(/^\[|\]$/g, ''),
      port: url.port,
      path: request.path,
      method: request.method,
      timeout: headersTimeout ?? SILENCE_LIMIT_MS,
      _unobserved: true,
    }));
    const upgraded = this.#guard((message, socket, rest) => this.#upgrade(message, socket, rest));
    wire
      .on('error', (error) => this.#message?.complete || this.#fail(causeOf(error)))
      .on('close', () => this.#message || this.#fail(cutShort()))
      .on('timeout', () => this.#timeOut())
      .on(
        'response',
        this.#guard((message) => {
          if (bodyTimeout !== headersTimeout)
            message.socket.setTimeout(bodyTimeout ?? SILENCE_LIMIT_MS);
          this.#receive(message);
        }),
      );
    if (request.upgrade || request.method === 'CONNECT')
      wire.on('upgrade', upgraded).on('connect', upgraded);
    setHeaders(wire, request, url);
    const send = () => this.#upload(wire, request).catch((error) => this.#fail(error));
    const { beforeConnect, connected, connectError, sendHeaders } = channels;
    if ([beforeConnect, connected, connectError, sendHeaders].some((one) => one.hasSubscribers))
      wire.once('socket', (socket) => reportConnection(wire, socket, request, send));
    else send();
  }

  #timeOut() {
    if (!this.#message)
      this.#fail(failure('HeadersTimeoutError', 'HEADERS_TIMEOUT', 'Headers Timeout Error'));
    else this.#fail(failure('BodyTimeoutError', 'BODY_TIMEOUT', 'Body Timeout Error'));
  }

  /**
   * @param {Wire} wire
   * @param {OutgoingRequest} request
   */
  async #upload(wire, request) {
    const { body } = request;
    const sent = (/** @type {unknown} */ chunk) => {
      channels.bodyChunkSent.publish({ request, chunk });
      this.#handler.onBodySent?.(chunk);
    };
    if (!body || Buffer.isBuffer(body)) {
      wire.end(body ?? undefined);
      if (body) sent(body);
    } else {
      for await (const chunk of 'size' in body ? body.stream() : body) {
        if (wire.destroyed) return;
        const hasRoom = wire.write(chunk);
        sent(chunk);
        if (hasRoom) continue;
        await new Promise((resolve) => {
          const proceed = () => resolve(wire.off('drain', proceed).off('close', proceed));
          wire.on('drain', proceed).on('close', proceed);
        });
      }
      wire.end();
    }
    channels.bodySent.publish({ request });
    this.#handler.onRequestSent?.();
  }

  /** @param {Incoming} message */
  #takeHead(message) {
    this.#message = message;
    if (channels.headers.hasSubscribers) {
      const { statusCode, statusMessage: statusText } = message;
      const response = { statusCode, headers: this.rawHeaders, statusText };
      channels.headers.publish({ request: this.#request, response });
    }
    return parseFields(Reflect.get(message, 'rawHeaders'));
  }

  #complete() {
    const request = /** @type {OutgoingRequest} */ (this.#request);
    this.#settled = request.completed = true;
    if (channels.trailers.hasSubscribers)
      channels.trailers.publish({ request, trailers: this.rawTrailers });
  }

  /** @param {Incoming} message */
  #receive(message) {
    const handler = this.#handler;
    message.on('error', (error) => this.#fail(causeOf(error)));
    message.on(
      'data',
      this.#guard((chunk) => {
        channels.bodyChunkReceived.publish({ request: this.#request, chunk });
        handler.onResponseData?.(this, chunk);
      }),
    );
    message.on('end', () => {
      if (this.#settled) return;
      this.#complete();
      try {
        handler.onResponseEnd?.(this, parseFields(Reflect.get(message, 'rawTrailers')));
      } catch (error) {
        // An interceptor throws here to have the request made again.
        handler.onResponseError?.(this, error);
      }
    });
    handler.onResponseStarted?.();
    const headers = this.#takeHead(message);
    handler.onResponseStart?.(
      this,
      Number(message.statusCode),
      headers,
      message.statusMessage ?? '',
    );
  }

  /** @type {(message: Incoming, socket: import('node:net').Socket, rest: Buffer) => void} */
  #upgrade(message, socket, rest) {
    const headers = this.#takeHead(message);
    this.#complete();
    if (rest.length > 0) socket.unshift(rest);
    this.#handler.onRequestUpgrade?.(
      this,
      Number(message.statusCode),
      headers,
      socket.setTimeout(0),
    );
  }
}

/**
 * Holds the request back until it has a connection, since subscribers ask for the peer's address.
 * @param {Wire} wire
 * @param {import('node:net').Socket & { secureConnecting?: boolean }} socket
 * @param {OutgoingRequest} request
 * @param {() => void} send
 */
function reportConnection(wire, socket, request, send) {
  const ready = () => {
    const lines = wire
      .getRawHeaderNames()
      .filter((name) => !/^(content-length|transfer-encoding)$/.test(name))
      .flatMap((name) => [wire.getHeader(name)].flat().map((value) => `${name}: ${value}\r\n`));
    const headers = `${request.method} ${request.path} HTTP/1.1\r\n${lines.join('')}`;
    channels.sendHeaders.publish({ request, headers, socket });
    send();
  };
  if (!socket.connecting && !socket.secureConnecting) return ready();
  const { host, hostname, protocol, port } = new URL(request.origin);
  const connectParams = { host, hostname, protocol, port, servername: null, localAddress: null };
  const failed = (/** @type {Error} */ error) =>
    channels.connectError.publish({ connectParams, error });
  channels.beforeConnect.publish({ connectParams });
  socket
    .prependOnceListener('error', failed)
    .once(socket.secureConnecting ? 'secureConnect' : 'connect', () => {
      socket.off('error', failed);
      channels.connected.publish({ connectParams: { ...connectParams, version: 'h1' }, socket });
      ready();
    });
}

/** @type {(options: Options, handler: Handler) => void} */
const send = (options, handler) => void new Exchange(options, handler);

module.exports = { send };
