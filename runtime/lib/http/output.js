'use strict';

// Gets an outgoing message's bytes to its socket, or holds them until it has one.

const { nodeError } = require('../internal/errors');
const { alreadyDestroyed } = require('../stream/errors');

/** @typedef {import('./outgoing').Outgoing} Outgoing */
/** @typedef {import('./outgoing').Socket} Socket */
/** @typedef {string | Uint8Array} Chunk */
/** @typedef {BufferEncoding | null | undefined} Encoding */
/** @typedef {(error?: Error | null) => void} Callback */
/** @typedef {{ data: Chunk, encoding: Encoding, callback: Callback | undefined }} Write */

/** A longer body is not worth copying to join it to its head. */
const JOINED_CHARACTERS = 16384;
/** With this and no listeners, an event would reach nobody; tracing tools replace it. */
const plainEmit = require('../events').prototype.emit;

/**
 * @param {Outgoing} message
 * @param {Chunk} data
 * @param {Encoding} [encoding]
 * @param {Callback} [callback]
 * @returns {boolean} Whether more is welcome.
 */
function sendRaw(message, data, encoding, callback) {
  const { socket } = message;
  if (socket?.destroyed) return false;
  if (socket?._httpMessage === message && socket.writable && message._waiting === null) {
    return socket.write(data, encoding ?? undefined, callback);
  }
  (message._waiting ??= []).push({ data, encoding, callback });
  message.outputSize += data.length;
  return message.outputSize < message.writableHighWaterMark;
}

/**
 * The same, after the head if that has not gone. As in Node, the head takes the text's encoding.
 * @type {typeof sendRaw}
 */
function send(message, data, encoding, callback) {
  const head = message._header;
  if (!message._headerSent && head !== null) {
    message._headerSent = true;
    const isPlain = !encoding || encoding === 'utf8' || encoding === 'latin1';
    if (typeof data !== 'string' || !isPlain || message._latin1Head) {
      sendRaw(message, head, 'latin1');
    } else if (data.length > JOINED_CHARACTERS) {
      sendRaw(message, head, encoding);
    } else {
      data = head + data;
    }
  }
  return sendRaw(message, data, encoding, callback);
}

/**
 * @param {Outgoing} message
 * @param {number} length
 * @param {boolean} isLast
 */
function checkDeclaredLength(message, length, isLast) {
  const declared = message._contentLength;
  if (declared === null || !message._hasBody || message.chunkedEncoding) return;
  const total = message._bodyBytes + length;
  if (total > declared || (isLast && total < declared)) {
    const text =
      `Response body's content-length of ${total} byte(s) does not match ` +
      `the content-length of ${declared} byte(s) set in header`;
    throw nodeError(Error, 'ERR_HTTP_CONTENT_LENGTH_MISMATCH', text);
  }
  message._bodyBytes = total;
}

/**
 * Sends the writes that have gathered as one chunk.
 * @param {Outgoing} message
 */
function sendBatch(message) {
  const batch = message._batch;
  if (batch === null) return true;
  send(message, `${message._batchBytes.toString(16)}\r\n`, 'latin1');
  message._batch = null;
  message._batchBytes = 0;
  for (let i = 0; i < batch.length; i++) {
    sendRaw(message, batch[i].data, batch[i].encoding, batch[i].callback);
  }
  return sendRaw(message, '\r\n');
}

/**
 * @param {Outgoing} message
 * @param {Socket} socket
 */
function release(message, socket) {
  sendBatch(message);
  socket.uncork();
}

/** @type {typeof sendRaw} */
function sendBody(message, chunk, encoding, callback) {
  if (!message._hasBody) {
    if (message._refusesBody) {
      const text = 'Adding content for this request method or response status is not allowed.';
      throw nodeError(Error, 'ERR_HTTP_BODY_NOT_ALLOWED', text);
    }
    if (callback) process.nextTick(callback);
    return true;
  }
  const length =
    typeof chunk === 'string' ? Buffer.byteLength(chunk, encoding ?? 'utf8') : chunk.length;
  if (message.strictContentLength) checkDeclaredLength(message, length, false);
  const { socket } = message;
  // The writes of one callback go out in one system call.
  const { chunkedEncoding } = message;
  if (socket && (chunkedEncoding ? message._batch === null : !socket.writableCorked)) {
    socket.cork();
    process.nextTick(release, message, socket);
  }
  if (!chunkedEncoding || (length === 0 && message._batch === null)) {
    return send(message, chunk, encoding, callback);
  }
  (message._batch ??= []).push({ data: chunk, encoding, callback });
  message._batchBytes += length;
  const mayWait =
    socket &&
    !socket.destroyed &&
    message.outputSize + message._batchBytes + socket.writableLength < socket.writableHighWaterMark;
  return mayWait || sendBatch(message);
}

/**
 * @param {Outgoing} message
 * @param {Chunk} chunk
 * @param {Encoding} encoding
 */
function sendEnd(message, chunk, encoding) {
  const { socket } = message;
  if (message.strictContentLength) {
    checkDeclaredLength(message, Buffer.byteLength(chunk, encoding ?? 'utf8'), true);
    message.strictContentLength = false;
  }
  if (message._closed) process.nextTick(answerEnd, message, failureOf(message));
  /** @type {Callback} */
  const sent = (error) => void (error || finish(message));
  const hasData = chunk.length > 0 && !message.destroyed;
  socket?.cork();
  try {
    const isWhole = message._header !== null && !message._headerSent && !message.chunkedEncoding;
    if (hasData && isWhole && message._hasBody) {
      send(message, chunk, encoding, sent);
      return;
    }
    if (hasData) sendBody(message, chunk, encoding);
    sendBatch(message);
    const last = message._hasBody && message.chunkedEncoding ? `0\r\n${message._trailer}\r\n` : '';
    send(message, last, 'latin1', sent);
  } finally {
    message._corks = 0;
    for (let corks = socket?.writableCorked ?? 0; corks > 0; corks--) socket?.uncork();
  }
}

/**
 * @param {Outgoing} message
 * @param {Error | null} error
 */
function answerEnd(message, error) {
  const callbacks = message._endCallbacks;
  message._endCallbacks = null;
  callbacks?.forEach((callback) => callback(error));
}

/**
 * Why a closed message was not sent in full.
 * @param {Outgoing} message
 */
function failureOf(message) {
  return message._errored ?? message.socket?.errored ?? alreadyDestroyed('end');
}

/**
 * The whole message has been written to the kernel.
 * @param {Outgoing} message
 */
function finish(message) {
  message._flushed = true;
  if (message._endCallbacks !== null) answerEnd(message, null);
  message._link?.responseSent();
  if (message._events !== undefined || message.emit !== plainEmit) message.emit('finish');
}

/** @param {Outgoing} message */
function close(message) {
  if (message._closed) return;
  message.destroyed = message._closed = true;
  if (message._endCallbacks !== null) answerEnd(message, failureOf(message));
  if (message._events !== undefined || message.emit !== plainEmit) message.emit('close');
}

/**
 * Sends what has waited for the socket that the message now has.
 * @param {Outgoing} message
 */
function flush(message) {
  const { socket, _waiting: waiting } = message;
  if (!socket?.writable) return;
  for (let corks = message._corks; corks > 0; corks--) socket.cork();
  message._waiting = null;
  message.outputSize = 0;
  if (waiting) {
    socket.cork();
    for (const { data, encoding, callback } of waiting)
      socket.write(data, encoding ?? undefined, callback);
    socket.uncork();
  }
  if (message.finished) message._finish();
  else if (!socket.writableNeedDrain) drained(message);
}

/** @param {Outgoing | null | undefined} message */
function drained(message) {
  if (!message?._needDrain || message.finished) return;
  message._needDrain = false;
  message.emit('drain');
}

/**
 * @param {Outgoing} message
 * @param {Callback} [callback]
 */
function refuseWrite(message, callback) {
  const error = message.finished
    ? nodeError(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end')
    : alreadyDestroyed('write');
  const isAlive = !message.destroyed;
  process.nextTick(() => {
    if (typeof callback === 'function') callback(error);
    if (isAlive && !message._closed) message.emit('error', error);
  });
  return false;
}

/**
 * @param {Outgoing} message
 * @param {Chunk | null | undefined} chunk
 * @param {Callback} [callback]
 */
function endAgain(message, chunk, callback) {
  if (chunk) {
    refuseWrite(message, callback);
  } else if (typeof callback === 'function' && message._flushed) {
    const text = 'Cannot call end after a stream was finished';
    callback(nodeError(Error, 'ERR_STREAM_ALREADY_FINISHED', text));
  } else if (typeof callback === 'function' && message._closed) {
    process.nextTick(callback, failureOf(message));
  } else if (typeof callback === 'function') {
    (message._endCallbacks ??= []).push(callback);
  }
}

module.exports = {
  close,
  drained,
  endAgain,
  finish,
  flush,
  refuseWrite,
  send,
  sendBody,
  sendEnd,
  sendRaw,
};
