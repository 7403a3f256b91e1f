'use strict';

// A client's request: its options, its head, and getting it a socket.

const { channel } = require('../diagnostics_channel');
const { callableClass } = require('../internal/define');
const { invalidArgType, nodeError } = require('../internal/errors');
const validate = require('../internal/validate');
const { Exchange, failWithoutSocket } = require('./exchange');
const { OutgoingMessage, setUpOutgoing } = require('./outgoing');
const output = require('./output');
const rules = require('./rules');

/** @typedef {ClientRequest} Request */
/** @typedef {import('./agent').AgentShape} Agent */
/** @typedef {import('./outgoing').Socket} Socket */
/** @typedef {import('node:http').ClientRequestArgs} Options */
/** @typedef {[input?: unknown, options?: unknown, callback?: unknown]} Arguments */

const created = channel('http.client.request.created');
const started = channel('http.client.request.start');
const USUALLY_BODILESS = new Set(['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT']);

class ClientRequest extends OutgoingMessage {
  /** @type {Agent | undefined} */ agent;
  /** @type {import('./incoming').Incoming | null} */ res = null;
  /** @type {Exchange | null} */ _exchange = null;
  /** @type {number | undefined} */ timeout;
  /** @type {number | null} */ maxHeadersCount = null;
  /** @type {boolean | undefined} */ joinDuplicateHeaders;
  /** @type {string | undefined} */ socketPath;
  /** @type {Socket | null} A connection to a proxy that has yet to answer. */ _tunnel = null;
  /** @type {((path: string) => string) | null} Set if a proxy forwards this. */ _absolutePath =
    null;
  method = 'GET';
  host = '';
  protocol = '';
  aborted = false;
  reusedSocket = false;
  upgradeOrConnect = false;
  _path = '/';
  /** Set for the requests of `fetch`, which has channels of its own. */
  _unobserved = false;
  /** @type {(() => void) | null} Listens to the socket, if a timeout is wanted. */ timeoutCb =
    null;

  get path() {
    return this._path;
  }

  set path(path) {
    if (/[^\u0021-\u00ff]/.test(path)) {
      const message = 'Request path contains unescaped characters';
      throw nodeError(TypeError, 'ERR_UNESCAPED_CHARACTERS', message);
    }
    this._path = path;
  }

  _implicitHeader() {
    if (this._header) throw rules.headersSent('render');
    fixHead(this, null);
  }

  _finish() {
    super._finish();
    if (started.hasSubscribers && !this._unobserved) started.publish({ request: this });
  }

  abort() {
    if (!this.aborted) process.nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  }

  /** @param {Error} [error] */
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this._errored = error ?? null;
    this.res?._dump();
    this._tunnel?.destroy();
    this.socket?.destroy(error);
    return this;
  }

  /**
   * @param {Socket | undefined} socket
   * @param {Error | null} [error]
   */
  onSocket(socket, error) {
    // Until the tick, nothing else listens to the socket.
    const keepError = (/** @type {Error} */ early) => (error ??= early);
    socket?.on('error', keepError);
    process.nextTick(() => {
      // A socket that has failed may have yet to emit its error.
      if (this.destroyed) error ??= socket?.errored;
      if (!error) socket?.off('error', keepError);
      if (socket && !error && !this.destroyed) new Exchange(this, socket);
      else failWithoutSocket(this, socket, error);
    });
  }

  /**
   * @param {number} msecs
   * @param {() => void} [callback]
   */
  setTimeout(msecs, callback) {
    if (this.res?.readableEnded) return this;
    validate.checkNumber(msecs, 'msecs', 0);
    watchTimeout(this);
    if (callback) this.once('timeout', callback);
    whenConnected(this, (socket) => socket.setTimeout(msecs));
    return this;
  }

  /** @param {() => void} [callback] */
  clearTimeout(callback) {
    this.setTimeout(0, callback);
  }

  /** @param {boolean} [enable] */
  setNoDelay(enable) {
    whenConnected(this, (socket) => socket.setNoDelay(enable));
  }

  /**
   * @param {boolean} [enable]
   * @param {number} [initialDelayMs]
   */
  setSocketKeepAlive(enable, initialDelayMs) {
    whenConnected(this, (socket) => socket.setKeepAlive(enable, initialDelayMs));
  }
}

/** @param {ClientRequest} request */
function watchTimeout(request) {
  if (request.timeoutCb || request._exchange?.released) return;
  request.timeoutCb = () => request.emit('timeout');
  request.socket?.once('timeout', request.timeoutCb);
}

/**
 * @param {ClientRequest} request
 * @param {(socket: Socket) => void} action
 */
function whenConnected(request, action) {
  /** @param {Socket} socket */
  const onSocket = (socket) =>
    socket.connecting ? socket.once('connect', () => action(socket)) : action(socket);
  if (request.socket) onSocket(request.socket);
  else request.once('socket', onSocket);
}

/**
 * @param {ClientRequest} request
 * @param {object | null} headers
 */
function fixHead(request, headers) {
  if (request._absolutePath) request.path = request._absolutePath(request.path);
  request._storeHeader(`${request.method} ${request.path} HTTP/1.1\r\n`, headers);
}

/**
 * Reads `(url, options?, callback?)` or `(options, callback?)`.
 * @param {Arguments} args
 * @returns {[Options, (() => void) | undefined]}
 */
function parseArguments(args) {
  const callback = /** @type {(() => void) | undefined} */ (
    args.find((arg) => typeof arg === 'function')
  );
  const [first, second] = args.filter((arg) => typeof arg !== 'function');
  const url = /** @type {URL & Options} */ (typeof first === 'string' ? new URL(first) : first);
  const isUrl = url?.href && url.protocol && url.auth === undefined && url.path === undefined;
  const base = isUrl ? require('../url').urlToHttpOptions(url) : first;
  return [Object.assign(Object.create(null), base, second), callback];
}

/**
 * @param {Options} options
 * @param {Agent} standard
 * @returns {Agent | undefined}
 */
function chooseAgent({ agent, createConnection }, standard) {
  if (agent === false) return Reflect.construct(standard.constructor, []);
  if (agent === undefined || agent === null)
    return typeof createConnection === 'function' ? undefined : standard;
  if (typeof Reflect.get(Object(agent), 'addRequest') === 'function')
    return /** @type {never} */ (agent);
  throw invalidArgType('options.agent', ['Agent-like Object', 'undefined', 'false'], agent);
}

/**
 * @param {Options} options
 * @param {'host' | 'hostname'} name
 */
function hostOption(options, name) {
  const host = options[name];
  if (host === undefined || host === null || typeof host === 'string') return host;
  throw invalidArgType(`options.${name}`, ['string', 'undefined', 'null'], host);
}

/**
 * @param {ClientRequest} request
 * @param {Options} options
 * @param {unknown} defaultPort
 */
function setInitialHeaders(request, options, defaultPort) {
  const { headers, auth, port, setDefaultHeaders = true, setHost = setDefaultHeaders } = options;
  if (!setDefaultHeaders) {
    request._removedConnection = request._removedContLen = request._removedTE = true;
  }
  const proxy = request.agent?._proxy;
  const forProxy =
    proxy && !proxy.tunnels && proxy.serves(options) ? proxy.forward(request, options) : [];
  if (Array.isArray(headers)) {
    fixHead(request, [...rules.pairsOf(headers), ...forProxy]);
    return;
  }
  for (const [name, value] of Object.entries(headers ?? {})) request.setHeader(name, value);
  if (setHost && !request.getHeader('host')) {
    const host = /^[^[].*:.*:|^::/.test(request.host) ? `[${request.host}]` : request.host;
    request.setHeader('Host', Number(port) === defaultPort ? host : `${host}:${port}`);
  }
  if (auth && !request.getHeader('authorization')) {
    request.setHeader('Authorization', `Basic ${Buffer.from(auth).toString('base64')}`);
  }
  for (const [name, value] of forProxy) request.setHeader(name, value);
  if (request.getHeader('expect')) {
    fixHead(request, null);
    output.send(request, '');
  }
}

/**
 * @param {ClientRequest} request
 * @param {Options} options
 */
function connectWithoutAgent(request, options) {
  let answered = false;
  /** @type {(error: Error | null, socket?: unknown) => void} */
  const connected = (error, socket) => {
    if (!answered) request.onSocket(/** @type {Socket} */ (socket), error);
    answered = true;
  };
  try {
    const socket = options.createConnection?.({ ...options, path: options.socketPath }, connected);
    if (socket) connected(null, socket);
  } catch (error) {
    connected(error);
  }
}

/**
 * @this {ClientRequest}
 * @param {Arguments} args
 */
function setUpRequest(...args) {
  const [options, callback] = parseArguments(args);
  // The signal is for the request, not for a socket that others may use after it.
  const { signal } = options;
  if (signal) delete options.signal;
  const standard = /** @type {Agent} */ (
    options._defaultAgent ?? require('./defaults').globalAgent
  );
  const agent = (this.agent = chooseAgent(options, standard));
  setUpOutgoing.call(this, /** @type {object} */ (options));
  this.path = String(options.path || '/');
  this.protocol = options.protocol || standard.protocol;
  const expected = agent?.protocol || standard.protocol;
  if (this.protocol !== expected) {
    const message = `Protocol "${this.protocol}" not supported. Expected "${expected}"`;
    throw nodeError(TypeError, 'ERR_INVALID_PROTOCOL', message);
  }
  const defaultPort = options.defaultPort || agent?.defaultPort;
  options.port ||= defaultPort || 80;
  this.host = options.host =
    hostOption(options, 'hostname') || hostOption(options, 'host') || 'localhost';
  this.socketPath = options.socketPath;
  if (options.timeout !== undefined) validate.checkNumber(options.timeout, 'timeout', 0);
  this.timeout = options.timeout;
  if (options.timeout !== undefined || agent?.options?.timeout) watchTimeout(this);
  if (options.method !== undefined && options.method !== null) {
    validate.checkString(options.method, 'options.method');
    if (options.method) rules.validateHeaderName(options.method, 'Method');
  }
  this.method = options.method?.toUpperCase() || 'GET';
  this.useChunkedEncodingByDefault = !USUALLY_BODILESS.has(this.method);
  this.shouldKeepAlive = Boolean(agent && (agent.keepAlive || Number.isFinite(agent.maxSockets)));
  this._uniqueHeaders = rules.lowerCaseSet(options.uniqueHeaders);
  rules.copyParsingOptions(this, options);
  if ('_unobserved' in options) this._unobserved = true;
  this._relaxed = rules.isRelaxed(options);
  if (callback) this.once('response', callback);
  setInitialHeaders(this, options, defaultPort);
  if (signal) require('../stream/abort').addAbortSignal(signal, this);
  if (agent) agent.addRequest(this, options);
  else connectWithoutAgent(this, options);
  if (!this._unobserved) created.publish({ request: this });
}

rules.shareFields(ClientRequest);

module.exports = { ClientRequest: callableClass(ClientRequest, setUpRequest), parseArguments };
