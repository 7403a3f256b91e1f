'use strict';

const { callableClass } = require('../internal/define');
const { nodeError, outOfRange } = require('../internal/errors');
const validate = require('../internal/validate');
const net = require('../net/server');
const timers = require('../../bind/timers');
const { Connection } = require('./connection');
const { QuickIncoming } = require('./incoming');
const { QuickResponse, ServerResponse } = require('./response');
const { copyParsingOptions, isRelaxed, lowerCaseSet } = require('./rules');

/** @typedef {Server} HttpServer */
/** @typedef {import('node:http').ServerOptions} Options */
/** @typedef {(...args: unknown[]) => void} Listener */

const TIMEOUT_CHECKER = Symbol('http.server.connectionsCheckingInterval');
const DEFAULT_TIMES_MS = {
  requestTimeout: 300_000,
  headersTimeout: 60_000,
  keepAliveTimeout: 5000,
  keepAliveTimeoutBuffer: 1000,
  connectionsCheckingInterval: 30_000,
};

class Server extends net.Server {
  requestTimeout = 0;
  headersTimeout = 0;
  keepAliveTimeout = 0;
  keepAliveTimeoutBuffer = 0;
  connectionsCheckingInterval = 0;
  timeout = 0;
  maxRequestsPerSocket = 0;
  /** @type {number | null} */ maxHeadersCount = null;
  /** @type {boolean | undefined} */ joinDuplicateHeaders;
  requireHostHeader = true;
  rejectNonStandardBodyWrites = false;
  optimizeEmptyRequests = false;
  httpAllowHalfOpen = false;
  /** @type {(request: import('./incoming').Incoming) => unknown} */
  shouldUpgradeCallback = hasUpgradeListener;
  _Request = QuickIncoming;
  _Response = QuickResponse;
  /** @type {{ highWaterMark?: number, rejectNonStandardBodyWrites?: boolean } | undefined} */
  _responseOptions;
  /** @type {Set<string> | null} */ _uniqueHeaders = null;
  _hasRareOptions = false;
  /** @type {Set<Connection>} */ _links = new Set();
  /** @type {NodeJS.Timeout | undefined} */ [TIMEOUT_CHECKER];

  /** @param {(error?: Error) => void} [callback] */
  close(callback) {
    stopServing(this);
    return super.close(callback);
  }

  closeAllConnections() {
    for (const { socket } of this._links) socket.destroy();
  }

  closeIdleConnections() {
    for (const link of this._links) link.closeIfIdle();
  }

  /**
   * @param {number} msecs
   * @param {Listener} [callback]
   */
  setTimeout(msecs, callback) {
    this.timeout = msecs;
    return callback ? this.on('timeout', callback) : this;
  }

  /**
   * @param {Error} error
   * @param {string | symbol} event
   * @param {unknown[]} args
   */
  [Symbol.for('nodejs.rejection')](error, event, ...args) {
    const response = args[1];
    if (event !== 'request' || !(response instanceof ServerResponse)) {
      Reflect.get(net.Server.prototype, Symbol.for('nodejs.rejection')).call(
        this,
        error,
        event,
        ...args,
      );
    } else if (response.headersSent) {
      response.destroy();
    } else {
      response._fields = null;
      response.statusCode = 500;
      response.end('Internal Server Error');
    }
  }
}

/** @this {Server} */
function hasUpgradeListener() {
  return this.listenerCount('upgrade') > 0;
}

/** @param {Server} server */
function stopServing(server) {
  server.closeIdleConnections();
  timers.clearInterval(server[TIMEOUT_CHECKER]);
}

/** @param {Server} server */
function expireSlowRequests(server) {
  const headMs = server.headersTimeout || Infinity;
  const requestMs = server.requestTimeout || Infinity;
  for (const link of server._links) {
    // A paused connection would not notice its peer closing, so its time paused is limited.
    if (link.held) link.heldMs += server.connectionsCheckingInterval;
    const ageMs = Math.max(link.parser.messageAgeMs, link.heldMs);
    if (link.parser.headAgeMs > headMs || ageMs > requestMs) {
      link.onError(nodeError(Error, 'ERR_HTTP_REQUEST_TIMEOUT', 'Request timeout'));
    }
  }
}

/** @this {Server} */
function startTimeoutChecks() {
  timers.clearInterval(this[TIMEOUT_CHECKER]);
  this[TIMEOUT_CHECKER] = timers
    .setInterval(expireSlowRequests, this.connectionsCheckingInterval, this)
    .unref();
}

/**
 * @this {Server}
 * @param {import('./connection').ServedSocket} socket
 */
function connectionListener(socket) {
  new Connection(this, socket);
}

/**
 * @param {Server} server
 * @param {Options} options
 */
function copyTimes(server, options) {
  for (const name of /** @type {(keyof DEFAULT_TIMES_MS)[]} */ (Object.keys(DEFAULT_TIMES_MS))) {
    if (options[name] !== undefined) validate.checkInteger(options[name], name, 0);
    server[name] = options[name] ?? DEFAULT_TIMES_MS[name];
  }
  const { headersTimeout, requestTimeout } = server;
  if (options.headersTimeout === undefined) {
    server.headersTimeout = Math.min(headersTimeout, requestTimeout);
  } else if (requestTimeout > 0 && headersTimeout > requestTimeout) {
    throw outOfRange('headersTimeout', '<= requestTimeout', headersTimeout);
  }
}

/**
 * Makes a net or TLS server speak HTTP.
 * @param {Server} server
 * @param {Options} options
 * @param {string} connectionEvent
 * @param {Listener} [onRequest]
 */
function serveHttp(server, options, connectionEvent, onRequest) {
  const { requireHostHeader = true, rejectNonStandardBodyWrites = false, highWaterMark } = options;
  const { shouldUpgradeCallback = hasUpgradeListener, optimizeEmptyRequests = false } = options;
  validate.checkBoolean(optimizeEmptyRequests, 'options.optimizeEmptyRequests');
  validate.checkBoolean(requireHostHeader, 'options.requireHostHeader');
  validate.checkBoolean(rejectNonStandardBodyWrites, 'options.rejectNonStandardBodyWrites');
  validate.checkFunction(shouldUpgradeCallback, 'options.shouldUpgradeCallback');
  copyParsingOptions(server, options);
  copyTimes(server, options);
  const tunesResponses = rejectNonStandardBodyWrites || highWaterMark !== undefined;
  Object.assign(server, {
    requireHostHeader,
    rejectNonStandardBodyWrites,
    shouldUpgradeCallback,
    optimizeEmptyRequests,
    httpAllowHalfOpen: false,
    timeout: 0,
    maxHeadersCount: null,
    maxRequestsPerSocket: 0,
    _Request: options.IncomingMessage ?? QuickIncoming,
    _Response: options.ServerResponse ?? QuickResponse,
    _responseOptions: tunesResponses ? { highWaterMark, rejectNonStandardBodyWrites } : undefined,
    _uniqueHeaders: lowerCaseSet(options.uniqueHeaders),
    _hasRareOptions: Boolean(
      options.uniqueHeaders ||
      options.joinDuplicateHeaders ||
      optimizeEmptyRequests ||
      isRelaxed(options),
    ),
    _links: new Set(),
  });
  if (onRequest) server.on('request', onRequest);
  server.on(connectionEvent, connectionListener).on('listening', startTimeoutChecks);
}

/**
 * @this {Server}
 * @param {Options | Listener | null} [given]
 * @param {Listener} [onRequest]
 */
function setUpServer(given, onRequest) {
  const options = typeof given === 'function' ? {} : (given ?? {});
  validate.checkObject(options, 'options');
  const { noDelay = true, keepAlive, keepAliveInitialDelay, highWaterMark } = options;
  const netOptions = {
    allowHalfOpen: true,
    noDelay,
    keepAlive,
    keepAliveInitialDelay,
    highWaterMark,
  };
  Reflect.apply(net.Server, this, [netOptions]);
  serveHttp(this, options, 'connection', typeof given === 'function' ? given : onRequest);
}

module.exports = {
  Server: callableClass(Server, setUpServer),
  TIMEOUT_CHECKER,
  connectionListener,
  serveHttp,
  stopServing,
};
