'use strict';

// A pool of connections. Packages subclass it and read its tables, so those are as Node has them.

const { captureScope, runInScope } = require('../async_hooks/scope');
const EventEmitter = require('../events');
const { callableClass } = require('../internal/define');
const validate = require('../internal/validate');
const net = require('../net');

/** @typedef {import('./request').Request} Request */
/** @typedef {import('./outgoing').Socket} Socket */
/** @typedef {import('node:https').RequestOptions & { _agentKey?: string, encoding?: null }} Options */
/** @typedef {(error: Error | null, socket?: Socket) => void} Created */
/** @typedef {Agent} AgentShape */

/** The variables that name the proxies of the global agents and of `fetch`, if they use any. */
const globalProxy = { env: wantsEnvProxy() ? { ...process.env } : undefined };

function wantsEnvProxy() {
  const { options } = require('../main/settings');
  if (options.has('--no-use-env-proxy')) return false;
  return options.has('--use-env-proxy') || process.env.NODE_USE_ENV_PROXY === '1';
}

/** @returns {import('node:http').AgentOptions} */
function globalAgentOptions() {
  return { keepAlive: true, scheduling: 'lifo', timeout: 5000, proxyEnv: globalProxy.env };
}

/** @type {WeakMap<Request, { options: Options, scope: import('../async_hooks/scope').Scope }>} For those in a queue. */
const queued = new WeakMap();

class Agent extends EventEmitter {
  /** @type {import('node:https').AgentOptions & { path?: null }} */ options = {};
  /** @type {Record<string, Request[]>} */ requests = {};
  /** @type {Record<string, Socket[]>} */ sockets = {};
  /** @type {Record<string, Socket[]>} */ freeSockets = {};
  defaultPort = 80;
  protocol = 'http:';
  keepAlive = false;
  keepAliveMsecs = 0;
  agentKeepAliveTimeoutBuffer = 0;
  maxSockets = 0;
  maxFreeSockets = 0;
  maxTotalSockets = 0;
  totalSocketCount = 0;
  scheduling = 'lifo';
  /** @type {import('./proxy').HttpProxy | null} */ _proxy = null;
  /** @type {((this: Socket, line: Buffer) => void) | undefined} */ _onKeylog;
  static defaultMaxSockets = Infinity;

  /**
   * @param {unknown[]} args
   * @returns {unknown}
   */
  createConnection(...args) {
    const options = /** @type {Options} */ (args[0]);
    if (typeof options !== 'object' || !this?._proxy?.serves(options))
      return net.createConnection(...args);
    const socket = this._proxy.connect(options);
    return typeof args[1] === 'function'
      ? socket.once('connect', /** @type {() => void} */ (args[1]))
      : socket;
  }

  /** @param {Options} options */
  getName({ host, port, localAddress, family, socketPath } = {}) {
    const name = `${host || 'localhost'}:${port || ''}:${localAddress || ''}`;
    return (
      name +
      (family === 4 || family === 6 ? `:${family}` : '') +
      (socketPath ? `:${socketPath}` : '')
    );
  }

  /**
   * @param {Request} request
   * @param {Options | string} given
   * @param {number} [port]
   * @param {string} [localAddress]
   */
  addRequest(request, given, port, localAddress) {
    const place = typeof given === 'string' ? { host: given, port, localAddress } : given;
    const options = connectionOptions(this, request, place);
    const name = this.getName(options);
    const socket = takeFree(this, name);
    if (socket) {
      this.reuseSocket(socket, request);
      (this.sockets[name] ??= []).push(socket);
      assignSocket(this, request, socket);
    } else if (hasRoom(this, name)) {
      this.sockets[name] ??= [];
      this.createSocket(request, options, (error, created) => {
        if (created && !error) assignSocket(this, request, created);
        else request.onSocket(undefined, error);
      });
    } else {
      queued.set(request, { options, scope: captureScope('QueuedRequest') });
      (this.requests[name] ??= []).push(request);
      // Idle connections to other hosts must not keep this one waiting.
      if (countOf(this, name) < this.maxSockets) Object.values(this.freeSockets)[0]?.[0].destroy();
    }
  }

  /**
   * @param {Request} request
   * @param {Options} given
   * @param {Created} done
   */
  createSocket(request, given, done) {
    const options = connectionOptions(this, request, given);
    const name = (options._agentKey = this.getName(options));
    const timeout = request.timeout || this.options.timeout;
    Object.assign(options, { encoding: null }, timeout && { timeout });
    if (this.keepAlive) {
      Object.assign(options, { keepAlive: true, keepAliveInitialDelay: this.keepAliveMsecs });
    }
    let answered = false;
    /** @type {Created} */
    const created = (error, socket) => {
      if (answered) return;
      answered = true;
      if (socket && !error) trackSocket(this, socket, name, options);
      request._tunnel?.emit('agentRemove');
      if (error && request._tunnel && 'proxyTunnelTimeout' in error) request.emit('timeout');
      done(request._tunnel && request.destroyed ? null : error, socket);
      request._tunnel = null;
    };
    const socket = /** @type {Socket | undefined} */ (this.createConnection(options, created));
    // A tunnel that is being opened counts against the limits, but cannot carry the request yet.
    if (socket?._opensTunnel) trackSocket(this, (request._tunnel = socket), name, options);
    else if (socket) created(null, socket);
  }

  /**
   * @param {Socket} socket
   * @param {Options} options
   */
  removeSocket(socket, options) {
    const name = this.getName(options);
    remove(this.sockets, name, socket);
    if (!socket.writable) remove(this.freeSockets, name, socket);
    const next = [name, ...Object.keys(this.requests)].find(
      (key) => this.requests[key] && hasRoom(this, key),
    );
    if (next !== undefined) connectForQueue(this, next);
  }

  /** @param {Socket} socket */
  keepSocketAlive(socket) {
    socket.setKeepAlive(true, this.keepAliveMsecs);
    socket.unref();
    let timeout = this.options.timeout || 0;
    const response = /** @type {Request | undefined} */ (socket._httpMessage)?.res;
    const hint = /^timeout=(\d+)/.exec(`${response?.headers['keep-alive']}`);
    if (hint) {
      // Time out before the server does, so that no request is sent into a closing connection.
      const safeMs = Number(hint[1]) * 1000 - this.agentKeepAliveTimeoutBuffer;
      if (safeMs <= 0) return false;
      timeout = Math.min(timeout, safeMs);
    }
    if (socket.timeout !== timeout) socket.setTimeout(timeout);
    return true;
  }

  /**
   * @param {Socket} socket
   * @param {Request} request
   */
  reuseSocket(socket, request) {
    request.reusedSocket = true;
    socket.ref();
  }

  destroy() {
    for (const table of [this.freeSockets, this.sockets]) {
      for (const socket of Object.values(table).flat()) socket.destroy();
    }
  }
}

/**
 * @template T
 * @param {Record<string, T[]>} table
 * @param {string} name
 * @param {T} item
 */
function remove(table, name, item) {
  const index = table[name]?.indexOf(item) ?? -1;
  if (index >= 0) table[name].splice(index, 1);
  if (table[name]?.length === 0) delete table[name];
}

/** @type {(agent: Agent, name: string) => number} */
const countOf = (agent, name) =>
  (agent.sockets[name]?.length ?? 0) + (agent.freeSockets[name]?.length ?? 0);

/** @type {(agent: Agent, name: string) => boolean} */
const hasRoom = (agent, name) =>
  countOf(agent, name) < agent.maxSockets && agent.totalSocketCount < agent.maxTotalSockets;

/**
 * @param {Agent} agent
 * @param {Request} request
 * @param {Options} given
 */
function connectionOptions(agent, request, given) {
  const options = /** @type {Options} */ ({ __proto__: null, ...given, ...agent.options });
  if (options.socketPath) options.path = options.socketPath;
  if (options.servername || options.servername === '') return options;
  const header = request.getHeader('host');
  if (header) validate.checkString(header, 'options.headers.host');
  const host = header ? `${header}`.replace(/^\[(.*)\].*$|:.*$/, '$1') : options.host;
  options.servername = host && !net.isIP(host) ? host : '';
  return options;
}

/**
 * @param {Agent} agent
 * @param {string} name
 */
function takeFree(agent, name) {
  for (let free; (free = agent.freeSockets[name]);) {
    const socket = free[agent.scheduling === 'fifo' ? 0 : free.length - 1];
    remove(agent.freeSockets, name, socket);
    if (socket?.writable) return stopGuarding(socket);
  }
  return undefined;
}

/**
 * @param {Agent} agent
 * @param {Request} request
 * @param {Socket} socket
 */
function assignSocket(agent, request, socket) {
  request.onSocket(socket);
  const side = Reflect.get(socket, '_writableState');
  if (side && request._highWaterMark !== undefined) side.highWaterMark = request._highWaterMark;
  const { timeout } = request;
  if (timeout !== undefined && timeout !== (agent.options.timeout || 0)) socket.setTimeout(timeout);
}

/**
 * Runs in the async context of the request, not that of the request that freed the socket.
 * @param {Request} request
 * @param {(options: Options) => void} action
 */
function onBehalfOf(request, action) {
  const waited = queued.get(request);
  if (waited) runInScope(waited.scope, action, undefined, [waited.options]);
  else action({});
}

/**
 * @param {Agent} agent
 * @param {string} name
 */
function connectForQueue(agent, name) {
  const [request] = agent.requests[name];
  remove(agent.requests, name, request);
  onBehalfOf(request, (options) => {
    agent.createSocket(request, options, (error, socket) => {
      if (socket && !error) return offer(agent, name, request, socket, options);
      request.onSocket(undefined, error);
      process.nextTick(retryQueue, agent, name);
    });
  });
}

/**
 * A new socket reaches a queued request as a used one does, through 'free', which pools watch.
 * @type {(agent: Agent, name: string, request: Request, socket: Socket, options: Options) => void}
 */
function offer(agent, name, request, socket, options) {
  if (!socket.writable || agent.getName(options) !== name) {
    assignSocket(agent, request, socket);
    return;
  }
  (agent.requests[name] ??= []).unshift(request);
  agent.emit('free', socket, options);
}

/** @type {typeof connectForQueue} */
function retryQueue(agent, name) {
  if (agent.requests[name] && hasRoom(agent, name)) connectForQueue(agent, name);
}

/**
 * @param {Agent} agent
 * @param {Socket} socket
 * @param {string} name
 * @param {Options} options
 */
function trackSocket(agent, socket, name, options) {
  const onFree = () => agent.emit('free', socket, options);
  const onTimeout = () => agent.freeSockets[name]?.includes(socket) && socket.destroy();
  const leave = () => {
    socket
      .off('free', onFree)
      .off('timeout', onTimeout)
      .off('close', leave)
      .off('agentRemove', leave);
    if (agent._onKeylog) socket.off('keylog', agent._onKeylog);
    agent.totalSocketCount--;
    agent.removeSocket(socket, options);
  };
  (agent.sockets[name] ??= []).push(socket);
  agent.totalSocketCount++;
  socket.on('free', onFree).on('timeout', onTimeout).on('close', leave).on('agentRemove', leave);
  if (agent._onKeylog) socket.on('keylog', agent._onKeylog);
}

/**
 * Sockets log their keys only once someone listens.
 * @this {Agent}
 * @param {string | symbol} event
 */
function relayKeylog(event) {
  if (event !== 'keylog' || this._onKeylog) return;
  const agent = this;
  this._onKeylog = function (line) {
    agent.emit('keylog', line, this);
  };
  for (const table of [this.freeSockets, this.sockets]) {
    for (const socket of Object.values(table).flat()) socket.on('keylog', this._onKeylog);
  }
}

/** @this {Socket} */
function discardIdle() {
  this.destroy().emit('agentRemove');
}

/**
 * @this {Socket}
 * @param {unknown} chunk
 */
function pushWhileIdle(chunk) {
  if (chunk === null) return Object.getPrototypeOf(this).push.call(this, null);
  discardIdle.call(this);
  return false;
}

/**
 * Bytes that no request asked for would be taken for the answer to the next. Packages count on an
 * idle socket's having no 'data' listener, so they are caught on their way in where possible.
 * @param {Socket} socket
 */
function guard(socket) {
  socket.on('error', discardIdle);
  if (Object.hasOwn(socket, 'push')) socket.on('data', discardIdle);
  else socket.push = pushWhileIdle;
}

/** @param {Socket} socket */
function stopGuarding(socket) {
  if (socket.push === pushWhileIdle) Reflect.deleteProperty(socket, 'push');
  return socket.off('error', discardIdle).off('data', discardIdle);
}

/**
 * @this {Agent}
 * @param {Socket} socket
 * @param {Options} options
 */
function onSocketFree(socket, options) {
  const name = this.getName(options);
  const next = this.requests[name]?.[0];
  if (next && socket.writable) {
    remove(this.requests, name, next);
    onBehalfOf(next, () => assignSocket(this, next, socket));
    return;
  }
  const wanted =
    socket.writable &&
    this.keepAlive &&
    socket._httpMessage?.shouldKeepAlive &&
    (this.freeSockets[name]?.length ?? 0) < this.maxFreeSockets &&
    countOf(this, name) <= this.maxSockets &&
    (this.totalSocketCount < this.maxTotalSockets || Object.keys(this.requests).length === 0);
  if (!wanted || !this.keepSocketAlive(socket)) {
    socket.destroy();
    return;
  }
  socket._httpMessage = null;
  (this.freeSockets[name] ??= []).push(socket);
  this.removeSocket(socket, options);
  guard(socket);
}

/**
 * @this {Agent}
 * @param {import('node:http').AgentOptions} [given]
 */
function setUpAgent(given) {
  Reflect.apply(EventEmitter, this, []);
  const options = Object.assign(Object.create(null), given);
  options.noDelay ??= true;
  // To a socket, `path` would mean a Unix socket.
  options.path = null;
  const { maxTotalSockets = Infinity, agentKeepAliveTimeoutBuffer: bufferMs } = options;
  validate.checkNumber(maxTotalSockets, 'maxTotalSockets', 1);
  validate.checkOneOf(options.scheduling || 'lifo', 'scheduling', ['fifo', 'lifo']);
  this.options = options;
  this.defaultPort = options.defaultPort || 80;
  this.protocol = options.protocol || 'http:';
  this._proxy = options.proxyEnv
    ? require('./proxy').proxyFor(options.proxyEnv, this.protocol)
    : null;
  this.requests = Object.create(null);
  this.sockets = Object.create(null);
  this.freeSockets = Object.create(null);
  this.keepAliveMsecs = options.keepAliveMsecs || 1000;
  this.keepAlive = options.keepAlive || false;
  this.maxSockets = options.maxSockets || Exported.defaultMaxSockets;
  this.maxFreeSockets = options.maxFreeSockets || 256;
  this.scheduling = options.scheduling || 'lifo';
  this.maxTotalSockets = maxTotalSockets;
  this.totalSocketCount = 0;
  this.agentKeepAliveTimeoutBuffer = Number.isFinite(bufferMs) && bufferMs >= 0 ? bufferMs : 1000;
  this.on('free', onSocketFree).on('newListener', relayKeylog);
}

const Exported = callableClass(Agent, setUpAgent);

module.exports = { Agent: Exported, globalAgentOptions, globalProxy };
