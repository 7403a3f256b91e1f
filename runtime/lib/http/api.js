'use strict';

// Adds the servers and clients to the object that node:http exports.

const { defineLazy } = require('../internal/define');
const validate = require('../internal/validate');
const defaults = require('./defaults');
const { MAX_HEAD_BYTES, validateHeaderName, validateHeaderValue } = require('./rules');
const { METHODS, STATUS_CODES } = require('./status');

/** @typedef {import('./request').Arguments} RequestArguments */

if (process.env.NODE_DEBUG) require('./debug');

/** @param {ConstructorParameters<typeof import('./server').Server>} args */
function createServer(...args) {
  return new (require('./server').Server)(...args);
}

/** @param {RequestArguments} args */
function request(...args) {
  return new (require('./request').ClientRequest)(...args);
}

/** @param {RequestArguments} args */
function get(...args) {
  return request(...args).end();
}

/**
 * Parsers are cheap enough not to be pooled, so the limit is met whatever it is.
 * @param {number} max
 */
function setMaxIdleHTTPParsers(max) {
  validate.checkInteger(max, 'max', 1);
}

function setGlobalProxyFromEnv(proxyEnv = process.env) {
  return require('./global-proxy').setGlobalProxy(proxyEnv);
}

module.exports = defineLazy(
  Object.assign(defaults, {
    setGlobalProxyFromEnv,
    METHODS,
    STATUS_CODES,
    createServer,
    validateHeaderName,
    validateHeaderValue,
    get,
    request,
    setMaxIdleHTTPParsers,
    maxHeaderSize: MAX_HEAD_BYTES,
  }),
  {
    _connectionListener: () => require('./server').connectionListener,
    Agent: () => require('./agent').Agent,
    ClientRequest: () => require('./request').ClientRequest,
    IncomingMessage: () => require('./incoming').IncomingMessage,
    OutgoingMessage: () => require('./outgoing').OutgoingMessage,
    Server: () => require('./server').Server,
    ServerResponse: () => require('./response').ServerResponse,
  },
);
