'use strict';

// Turns the sockets and servers that are sent with a message into bare handles, and back.

const { StreamHandle } = require('../../bind/stream');
const { UdpHandle } = require('../../bind/udp');
const { nodeError } = require('../internal/errors');
const { Server } = require('../net/server');
const { Socket, leaveServer } = require('../net/socket');
const { noteReceived, noteSent } = require('./sent-sockets');

/** @typedef {import('./sent-sockets').Peer} Peer */
/** @typedef {StreamHandle | UdpHandle} Handle */
/**
 * @typedef {object} Transfer
 * @property {{ type: string, dgramType?: string, key?: string }} label Goes in the message.
 * @property {() => Handle | null | undefined} getHandle Called when the message is written.
 * @property {() => void} [release] Called once the handle is acknowledged, or cannot be sent.
 */

/**
 * The sender's socket gives up its descriptor at once, so that it reads none of the receiver's bytes.
 * @param {Peer} peer
 * @param {import('../net/socket').SocketShape} socket
 * @returns {Transfer}
 */
function detachSocket(peer, socket) {
  const handle = socket._handle;
  if (handle && !(handle instanceof StreamHandle)) throw cannotSend();
  const label = { type: 'net.Socket', key: noteSent(peer, socket) };
  handle?.readStop();
  socket.setTimeout(0);
  socket._handle = null;
  leaveServer(socket);
  return { label, getHandle: () => handle, release: () => handle?.close() };
}

const cannotSend = () =>
  nodeError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');

/**
 * @param {Peer} peer
 * @param {unknown} sendHandle
 * @param {boolean} keepOpen
 * @returns {Transfer}
 */
function prepareTransfer(peer, sendHandle, keepOpen) {
  if (sendHandle instanceof StreamHandle)
    return { label: { type: 'net.Native' }, getHandle: () => sendHandle };
  if (sendHandle instanceof UdpHandle)
    return { label: { type: 'dgram.Native' }, getHandle: () => sendHandle };
  if (sendHandle instanceof Socket && !keepOpen) return detachSocket(peer, sendHandle);
  if (sendHandle instanceof Socket || sendHandle instanceof Server) {
    const type = sendHandle instanceof Socket ? 'net.Socket' : 'net.Server';
    return {
      label: { type, key: sendHandle instanceof Socket ? noteSent(peer, sendHandle) : undefined },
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
 * @param {Peer} peer
 * @param {Transfer['label']} label
 * @param {Handle} handle
 * @param {(sendHandle: object) => void} ready
 */
function wrapReceived(peer, { type, dgramType, key }, handle, ready) {
  if (type === 'net.Socket' && handle instanceof StreamHandle) {
    const socket = new Socket({ handle });
    if (key) noteReceived(peer, key, socket);
    ready(socket);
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
