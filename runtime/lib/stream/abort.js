'use strict';
// Stopping a stream from outside.

const { abortError, invalidArgType } = require('../internal/errors');
const { finished } = require('./finished');
const status = require('./status');

/** @import { Streamish } from './state' */

/**
 * @param {AbortSignal} signal
 * @param {Streamish} stream
 */
function addAbortSignal(signal, stream) {
  if (typeof signal !== 'object' || signal === null || !('aborted' in signal)) {
    throw invalidArgType('signal', 'AbortSignal', signal);
  }
  const isNode = status.isNodeStream(stream);
  if (!isNode && !status.isWebStream(stream)) {
    throw invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  }
  const stop = () => {
    if (isNode) stream.destroy(abortError(signal));
    else require('./web-state').fail(stream, abortError(signal));
  };
  if (signal.aborted) {
    stop();
  } else {
    signal.addEventListener('abort', stop, { once: true });
    finished(stream, () => signal.removeEventListener('abort', stop));
  }
  return stream;
}

/**
 * Destroys any kind of stream. One that has not finished gets an AbortError if no error is given.
 * @param {Streamish} stream
 * @param {unknown} [error]
 */
function destroy(stream, error) {
  if (!stream || status.isDestroyed(stream)) return;
  if (!error && (status.isReadable(stream) || status.isWritable(stream))) error = abortError();

  if (typeof stream.httpVersion === 'string' && typeof stream.method === 'string') {
    // A server's request: its connection is spared, so that the failure can still be answered.
    stream.socket = null;
    stream.destroy(error);
  } else if (stream.setHeader && typeof stream.abort === 'function') {
    stream.abort();
  } else if (stream.req?.setHeader && typeof stream.req.abort === 'function') {
    stream.req.abort();
  } else if (typeof stream.destroy === 'function') {
    stream.destroy(error);
  } else if (typeof stream.close === 'function') {
    stream.close();
  } else {
    process.nextTick(() => {
      if (error) stream.emit('error', error);
      process.nextTick(() => stream.emit('close'));
    });
  }
}

module.exports = { addAbortSignal, destroy };
