'use strict';

// What a server does with an incoming connection: drops it, or makes a socket of it.

const { channel } = require('../diagnostics_channel');
const { Socket } = require('./socket');

/** @import { Listener, ServerShape as Server } from './server' */
/** @import { Handle } from './socket' */

const accepted = channel('net.server.socket');

/** @param {Server} server */
const isFull = (server) => server._connections >= (server.maxConnections ?? Infinity);

/**
 * @param {Server} server
 * @param {Handle} connection
 */
function dropConnection(server, connection) {
  const local = connection.getsockname();
  const remote = connection.getpeername();
  if (typeof local === 'object' && typeof remote === 'object') {
    server.emit('drop', {
      __proto__: null,
      localAddress: local.address,
      localPort: local.port,
      localFamily: local.family,
      remoteAddress: remote.address,
      remotePort: remote.port,
      remoteFamily: remote.family,
    });
  } else {
    server.emit('drop');
  }
  connection.close();
}

/**
 * @param {import('./block-list').BlockList} blockList
 * @param {Handle} connection
 */
function isBlocked(blockList, connection) {
  const peer = connection.getpeername();
  return typeof peer === 'object' && blockList.check(peer.address, peer.family);
}

/**
 * A listener's `onconnection`.
 * @this {Listener}
 * @param {number} status
 * @param {Handle} [connection]
 */
function accept(status, connection) {
  const server = /** @type {Server} */ (this.owner);
  if (!connection) {
    server.emit('error', require('../internal/errors').systemError(status, 'accept'));
  } else if (isFull(server)) {
    dropConnection(server, connection);
  } else if (server.blockList && isBlocked(server.blockList, connection)) {
    connection.close();
  } else {
    const socket = new Socket({
      handle: connection,
      allowHalfOpen: server.allowHalfOpen,
      pauseOnCreate: server.pauseOnConnect,
      highWaterMark: server.highWaterMark,
      noDelay: server.noDelay,
      keepAlive: server.keepAlive,
      keepAliveInitialDelay: server.keepAliveInitialDelay * 1000,
    });
    socket.server = socket._server = server;
    server._connections++;
    server.emit('connection', socket);
    if (accepted.hasSubscribers) accepted.publish({ socket });
  }
}

module.exports = { accept, isFull };
