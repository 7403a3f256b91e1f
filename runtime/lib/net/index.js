'use strict';

const { defineLazy } = require('../internal/define');
const validate = require('../internal/validate');
const { isIP, isIPv4, isIPv6, parseEndpointArgs } = require('./endpoint');
const { Server } = require('./server');
const { settings } = require('./settings');
const { Socket } = require('./socket');

/** @param {unknown[]} args */
function connect(...args) {
  const [options, onConnect] = parseEndpointArgs(args);
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  // Wrappers of the method expect the one array that Node passes.
  return socket.connect([options, onConnect]);
}

/**
 * @param {import('./server').ServerOptions | import('./server').ConnectionListener} [options]
 * @param {import('./server').ConnectionListener} [onConnection]
 */
function createServer(options, onConnection) {
  return new Server(options, onConnection);
}

/** @param {boolean} value */
function setDefaultAutoSelectFamily(value) {
  validate.checkBoolean(value, 'value');
  settings.autoSelectFamily = value;
}

/** @param {number} value */
function setDefaultAutoSelectFamilyAttemptTimeout(value) {
  validate.checkInt32(value, 'value', 1);
  settings.attemptTimeoutMs = Math.max(value, settings.shortestAttemptMs);
}

module.exports = defineLazy(
  {
    _normalizeArgs: parseEndpointArgs,
    connect,
    createConnection: connect,
    createServer,
    isIP,
    isIPv4,
    isIPv6,
    Server,
    Socket,
    Stream: Socket,
    getDefaultAutoSelectFamily: () => settings.autoSelectFamily,
    setDefaultAutoSelectFamily,
    getDefaultAutoSelectFamilyAttemptTimeout: () => settings.attemptTimeoutMs,
    setDefaultAutoSelectFamilyAttemptTimeout,
  },
  {
    BoundSocket: () => require('./bound-socket').BoundSocket,
    BlockList: () => require('./block-list').BlockList,
    SocketAddress: () => require('./socket-address').SocketAddress,
  },
);
