'use strict';

const http = require('../http/agent');
const { callableClass } = require('../internal/define');
const { CONTEXT_OPTIONS } = require('../tls/context');

/** @typedef {import('../http/agent').Options} Options */
/** @typedef {Pick<import('node:tls').ConnectionOptions, 'session' | 'socket'>} TlsOptions */

/** Connections that differ in any of these must never stand in for each other. */
const DISTINGUISHING = [
  ...CONTEXT_OPTIONS,
  'minDHSize',
  'rejectUnauthorized',
  'servername',
  'secureContext',
  'checkServerIdentity',
];

/** @type {WeakMap<object, number>} */
const identities = new WeakMap();
let lastIdentity = 0;

/** @type {WeakMap<Agent, Map<string, Buffer>>} Oldest first. */
const sessionsByAgent = new WeakMap();

/**
 * agentkeepalive borrows `createConnection` for agents that our constructor has never seen.
 * @param {Agent} agent
 */
function sessionsOf(agent) {
  let sessions = sessionsByAgent.get(agent);
  if (!sessions) sessionsByAgent.set(agent, (sessions = new Map()));
  return sessions;
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function fingerprint(value) {
  if (Array.isArray(value)) return `[${value.map(fingerprint)}]`;
  if (ArrayBuffer.isView(value))
    return Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64');
  const object = Object(value);
  if (object !== value) return value === undefined ? '' : JSON.stringify(`${value}`);
  if (object.pem ?? object.buf) return fingerprint(object.pem ?? object.buf);
  if (!identities.has(object)) identities.set(object, ++lastIdentity);
  return `#${identities.get(object)}`;
}

class Agent extends http.Agent {
  maxCachedSessions = 0;

  /** @param {unknown[]} args */
  createConnection(...args) {
    const options = /** @type {Options & TlsOptions} */ ({
      ...Object(args.find((arg) => typeof arg === 'object')),
    });
    if (typeof args[0] === 'number') options.port = args[0];
    if (typeof args[1] === 'string') options.host = args[1];
    if (options.socket || !this?._proxy?.serves(options)) return connect(this, options);
    const done = /** @type {import('../http/agent').Created | undefined} */ (
      args.find((arg) => typeof arg === 'function')
    );
    const socket = require('./tunnel').openTunnel(this._proxy, options, (error) => {
      let secure;
      try {
        if (error) throw error;
        secure = connect(this, { ...options, socket });
      } catch (failure) {
        socket.destroy();
        return done?.(failure);
      }
      if (options.timeout) secure.setTimeout(options.timeout);
      return done?.(null, /** @type {never} */ (secure));
    });
    return Object.assign(socket, { _opensTunnel: true });
  }

  /** @param {Options} options */
  getName(options = {}) {
    return [
      super.getName(options),
      ...DISTINGUISHING.map((name) => fingerprint(Reflect.get(options, name))),
    ].join(':');
  }
}

/**
 * @param {Agent} agent
 * @param {Options & TlsOptions} options
 */
function connect(agent, options) {
  const key = options._agentKey;
  if (key === undefined) return require('../tls').connect(options);
  options.session ??= sessionsOf(agent).get(key);
  const socket = require('../tls').connect(options);
  if (agent.listenerCount('keylog') > 0)
    socket.on('keylog', (line) => agent.emit('keylog', line, socket));
  return socket
    .on('session', (session) => remember(agent, key, session))
    .once('close', (hadError) => hadError && sessionsOf(agent).delete(key));
}

/** @type {(agent: Agent, key: string, session: Buffer) => void} */
function remember(agent, key, session) {
  const sessions = sessionsOf(agent);
  sessions.set(key, session);
  if (sessions.size > agent.maxCachedSessions) sessions.delete(`${sessions.keys().next().value}`);
}

/**
 * @this {Agent}
 * @param {import('node:https').AgentOptions} [options]
 */
function setUpAgent(options) {
  Reflect.apply(http.Agent, this, [{ defaultPort: 443, protocol: 'https:', ...options }]);
  this.maxCachedSessions = options?.maxCachedSessions ?? 100;
}

module.exports = { Agent: callableClass(Agent, setUpAgent) };
