'use strict';

// Moves bytes between a Socket's stream side and its handle.

/** @typedef {import('./socket').SocketShape} Socket */
/** @typedef {import('./socket').Handle} Handle */
/** @typedef {(error?: Error | null) => void} Done */

const { UV_EOF } = require('../../bind/stream');

const errors = () => require('../internal/errors');

/** @param {Handle} handle */
const socketOf = (handle) => /** @type {Socket} */ (handle.owner);

/**
 * @this {Handle}
 * @param {Buffer | number} chunk
 */
function pushChunk(chunk) {
  const socket = /** @type {Socket} */ (this.owner);
  socket._idle?.restart();
  if (!socket.push(chunk)) this.readStop();
}

/**
 * Serves the `onread` option, by which a program reads into buffers of its own.
 * @param {Socket} socket
 * @param {Handle} handle
 * @param {import('node:net').OnReadOpts} sink
 */
function readIntoSink(socket, handle, { buffer, callback }) {
  let current = typeof buffer === 'function' ? buffer() : buffer;
  handle.readInto(current);
  handle.onread = (count) => {
    socket._idle?.restart();
    if (callback.call(socket, Number(count), current) === false) handle.readStop();
    if (typeof buffer !== 'function') return;
    const next = buffer();
    if (next instanceof Uint8Array) handle.readInto((current = next));
  };
}

/**
 * Stands in for `write` once the peer's FIN has ended a socket that may not stay half open.
 * @this {Socket}
 * @param {unknown[]} args
 */
function writeAfterPeerEnded(...args) {
  if (!this.writableEnded) return Object.getPrototypeOf(this).write.apply(this, args);
  const message = 'This socket has been ended by the other party';
  const error = Object.assign(new Error(message), { code: 'EPIPE' });
  const callback = args.findLast((arg) => typeof arg === 'function');
  if (callback) process.nextTick(callback, error);
  this.destroy(error);
  return false;
}

/** @this {Socket} */
function refuseLateWrites() {
  if (!this.allowHalfOpen) this.write = writeAfterPeerEnded;
}

/**
 * @this {Handle}
 * @param {number} status
 */
function endInput(status) {
  const socket = socketOf(this);
  if (status !== UV_EOF) {
    socket.destroy(errors().systemError(status, 'read'));
    return;
  }
  socket._idle?.restart();
  socket.push(null);
  // With nothing buffered, 'end' must come even though nobody reads.
  socket.read(0);
}

/**
 * @this {Handle}
 * @param {number} status
 */
function finishQueuedWrite(status) {
  const socket = socketOf(this);
  const done = socket._onFlushed;
  const error = status < 0 ? errors().systemError(status, 'write') : null;
  socket._onFlushed = null;
  socket._idle?.restart();
  if (done) done(error);
  else if (error) socket.destroy(error);
}

/**
 * @param {Socket} socket
 * @param {Handle} handle
 */
function attachHandle(socket, handle) {
  socket._handle = handle;
  handle.owner = socket;
  handle.onread = pushChunk;
  handle.onreadend = endInput;
  handle.onflush = finishQueuedWrite;
  if (socket._sink) readIntoSink(socket, handle, socket._sink);
  if (!socket._holdsLoop) handle.unref();
}

/** @param {Socket} socket */
function startReading(socket) {
  const status = socket._handle?.readStart();
  if (status) socket.destroy(errors().systemError(status, 'read'));
}

/**
 * @param {string | Uint8Array} chunk
 * @param {BufferEncoding} encoding
 */
function toWire(chunk, encoding) {
  return typeof chunk !== 'string' || encoding === 'utf8' ? chunk : Buffer.from(chunk, encoding);
}

/**
 * @param {Socket} socket
 * @param {Parameters<Handle['write']>[0] | Parameters<Handle['writev']>[0]} data
 * @param {Done} done
 */
function send(socket, data, done) {
  const handle = socket._handle;
  if (socket.connecting) {
    sendOnceConnected(socket, data, done);
  } else if (!handle) {
    done(errors().nodeError(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed'));
  } else {
    const status = Array.isArray(data) ? handle.writev(data) : handle.write(data);
    socket._idle?.restart();
    if (status === 0) done();
    else if (status > 0) socket._onFlushed = done;
    else done(errors().systemError(status, 'write'));
  }
}

/** @type {typeof send} */
function sendOnceConnected(socket, data, done) {
  const giveUp = () => {
    const message = 'Socket closed before the connection was established';
    done(errors().nodeError(Error, 'ERR_SOCKET_CLOSED_BEFORE_CONNECTION', message));
  };
  socket._earlyBytes = [data]
    .flat()
    .reduce((sum, part) => sum + Buffer.byteLength(/** @type {string} */ (part)), 0);
  socket.once('close', giveUp).once('connect', () => {
    socket._earlyBytes = 0;
    send(socket.off('close', giveUp), data, done);
  });
}

module.exports = {
  attachHandle,
  refuseLateWrites,
  send,
  startReading,
  toWire,
  writeAfterPeerEnded,
};
