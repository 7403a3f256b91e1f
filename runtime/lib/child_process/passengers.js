'use strict';

// The sockets and servers that can travel with a message, as bare handles and back.

const { StreamHandle } = require('../../bind/stream');
const { UdpHandle } = require('../../bind/udp');
const { nodeError } = require('../internal/errors');
const { Server } = require('../net/server');
const { Socket, leaveServer } = require('../net/socket');

/** @typedef {StreamHandle | UdpHandle} Handle */
/**
 * @typedef {object} Ticket
 * @property {{ type: string, dgramType?: string }} label Goes in the message.
 * @property {() => Handle | null | undefined} board Gives the handle when its turn comes.
 * @property {() => void} [arrived]
 */

/**
 * The sender's socket gives up its descriptor at once, so that it reads none of the receiver's bytes.
 * @param {import('../net/socket').SocketShape} socket
 * @returns {Ticket}
 */
function surrender(socket) {
  const handle = socket._handle;
  if (handle && !(handle instanceof StreamHandle)) throw cannotSend();
  handle?.readStop();
  socket.setTimeout(0);
  socket._handle = null;
  leaveServer(socket);
  return { label: { type: 'net.Socket' }, board: () => handle, arrived: () => handle?.close() };
}

const cannotSend = () =>
  nodeError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');

/**
 * @param {unknown} passenger
 * @param {boolean} keepOpen
 * @returns {Ticket}
 */
function ticketFor(passenger, keepOpen) {
  if (passenger instanceof StreamHandle)
    return { label: { type: 'net.Native' }, board: () => passenger };
  if (passenger instanceof UdpHandle)
    return { label: { type: 'dgram.Native' }, board: () => passenger };
  if (passenger instanceof Socket && !keepOpen) return surrender(passenger);
  if (passenger instanceof Socket || passenger instanceof Server) {
    const type = passenger instanceof Socket ? 'net.Socket' : 'net.Server';
    return {
      label: { type },
      board: () => (passenger._handle instanceof StreamHandle ? passenger._handle : null),
    };
  }
  if (!(passenger instanceof require('../dgram').Socket)) throw cannotSend();
  return {
    label: { type: 'dgram.Socket', dgramType: passenger.type },
    board: () => passenger._handle,
  };
}

/**
 * @param {Ticket['label']} label
 * @param {Handle} handle
 * @param {(passenger: object) => void} ready
 */
function disembark({ type, dgramType }, handle, ready) {
  if (type === 'net.Socket' && handle instanceof StreamHandle) {
    ready(new Socket({ handle }));
  } else if (type === 'net.Server' && handle instanceof StreamHandle) {
    const server = new Server();
    server.listen(handle, () => ready(server));
  } else if (type === 'dgram.Socket' && handle instanceof UdpHandle) {
    const socket = require('../dgram').createSocket(dgramType === 'udp6' ? 'udp6' : 'udp4');
    socket.bind(handle, () => ready(socket));
  } else {
    ready(handle);
  }
}

module.exports = { disembark, ticketFor };
