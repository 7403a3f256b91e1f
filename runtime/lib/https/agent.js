'use strict';

const http = require('../http/agent');
const { callableClass } = require('../internal/define');
const { CONTEXT_OPTIONS } = require('../tls/context');

/** @typedef {import('../http/agent').Options} Options */

/** Connections that differ in any of these must never stand in for each other. */
const DISTINGUISHING = [
  ...CONTEXT_OPTIONS,
  'rejectUnauthorized',
  'servername',
  'secureContext',
  'checkServerIdentity',
];

/** @type {WeakMap<object, number>} */
const identities = new WeakMap();
let lastIdentity = 0;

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
  /** @type {Map<string, Buffer>} Oldest first. */ _sessions = new Map();

  /** @param {unknown[]} args */
  createConnection(...args) {
    const options = /** @type {Options & { session?: Buffer }} */ ({
      ...Object(args.find((arg) => typeof arg === 'object')),
    });
    if (typeof args[0] === 'number') options.port = args[0];
    if (typeof args[1] === 'string') options.host = args[1];
    const key = options._agentKey;
    if (key === undefined) return require('../tls').connect(options);
    options.session ??= this._sessions.get(key);
    return require('../tls')
      .connect(options)
      .on('session', (session) => remember(this, key, session))
      .once('close', (hadError) => hadError && this._sessions.delete(key));
  }

  /** @param {Options} options */
  getName(options = {}) {
    return [
      super.getName(options),
      ...DISTINGUISHING.map((name) => fingerprint(Reflect.get(options, name))),
    ].join(':');
  }
}

/** @type {(agent: Agent, key: string, session: Buffer) => void} */
function remember({ _sessions: sessions, maxCachedSessions }, key, session) {
  sessions.set(key, session);
  if (sessions.size > maxCachedSessions) sessions.delete(`${sessions.keys().next().value}`);
}

/**
 * @this {Agent}
 * @param {import('node:https').AgentOptions} [options]
 */
function setUpAgent(options) {
  Reflect.apply(http.Agent, this, [{ defaultPort: 443, protocol: 'https:', ...options }]);
  this.maxCachedSessions = options?.maxCachedSessions ?? 100;
  this._sessions = new Map();
}

module.exports = { Agent: callableClass(Agent, setUpAgent) };
