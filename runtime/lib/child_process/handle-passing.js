'use strict';

// Turns the sockets and servers that are sent with a message into bare handles, and back.

const { StreamHandle } = require('../../bind/stream');
const { UdpHandle } = require('../../bind/udp');
const { nodeError } = require('../internal/errors');
const { Server } = require('../net/server');
const { Socket, leaveServer } = require('../net/socket');

/** @typedef {StreamHandle | UdpHandle} Handle */
/**
 * @typedef {object} Transfer
 * @property {{ type: string, dgramType?: string }} label Goes in the message.
 * @property {() => Handle | null | undefined} getHandle Called when the message is written.
 * @property {() => void} [release] Called once the handle is acknowledged, or cannot be sent.
 */

/**
 * The sender's socket gives up its descriptor at once, so that it reads none of the receiver's bytes.
 * @param {import('../net/socket').SocketShape} socket
 * @returns {Transfer}
 */
function detachSocket(socket) {
  const handle = socket._handle;
  if (handle && !(handle instanceof StreamHandle)) throw cannotSend();
  handle?.readStop();
  socket.setTimeout(0);
  socket._handle = null;
  leaveServer(socket);
  return { label: { type: 'net.Socket' }, getHandle: () => handle, release: () => handle?.close() };
}

const cannotSend = () =>
  nodeError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');

/**
 * @param {unknown} sendHandle
 * @param {boolean} keepOpen
 * @returns {Transfer}
 */
function prepareTransfer(sendHandle, keepOpen) {
  if (sendHandle instanceof StreamHandle)
    return { label: { type: 'net.Native' }, getHandle: () => sendHandle };
  if (sendHandle instanceof UdpHandle)
    return { label: { type: 'dgram.Native' }, getHandle: () => sendHandle };
  if (sendHandle instanceof Socket && !keepOpen) return detachSocket(sendHandle);
  if (sendHandle instanceof Socket || sendHandle instanceof Server) {
    const type = sendHandle instanceof Socket ? 'net.Socket' : 'net.Server';
    return {
      label: { type },
      getHandle: () => (sendHandle._handle instanceof StreamHandle ? sendHandle._handle : null),
    };
  }
  if (!(sendHandle instanceof require('../dgram').Socket)) throw cannotSend();
  return {
    label: { type: 'dgram.Socket', dgramType: sendHandle.type },
    getHandle: () => sendHandle._handle,
  };
}

/**
 * @param {Transfer['label']} label
 * @param {Handle} handle
 * @param {(sendHandle: object) => void} ready
 */
function wrapReceived({ type, dgramType }, handle, ready) {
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

module.exports = { wrapReceived, prepareTransfer };
