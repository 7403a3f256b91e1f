'use strict';
// Questions about streams of any origin. Null means that the stream gives no way to tell.

/** @import { Streamish } from './state' */

/**
 * The tag is used, rather than instanceof, so that asking does not load web streams.
 * @param {Streamish} value
 * @param {'ReadableStream' | 'WritableStream' | 'TransformStream'} className
 */
const isWeb = (value, className) => value?.[Symbol.toStringTag] === className;

/**
 * A TransformStream, or another pair of web streams such as a CompressionStream.
 * @param {Streamish} value
 */
const isWebPair = (value) =>
  isWeb(value?.readable, 'ReadableStream') && isWeb(value.writable, 'WritableStream');

/** @param {Streamish} value */
const isWebStream = (value) => isWeb(value, 'ReadableStream') || isWeb(value, 'WritableStream');

/** @param {Streamish} value */
function isNodeStream(value) {
  if (typeof value?.on !== 'function') return false;
  return typeof value.write === 'function' || typeof value.pipe === 'function';
}

/** @param {Streamish} value */
function isIterable(value) {
  return (
    typeof value?.[Symbol.asyncIterator] === 'function' ||
    typeof value?.[Symbol.iterator] === 'function'
  );
}

/**
 * Whether the stream has a reading side at all, whatever its state.
 * @param {Streamish} stream
 */
function canRead(stream) {
  if (typeof stream?.pipe !== 'function' || typeof stream.on !== 'function') return false;
  if (!stream._writableState) return true;
  return Boolean(stream._readableState) && stream._readableState.readable !== false;
}

/**
 * Whether the stream has a writing side at all, whatever its state.
 * @param {Streamish} stream
 */
function canWrite(stream) {
  if (typeof stream?.write !== 'function' || typeof stream.on !== 'function') return false;
  return !stream._readableState || stream._writableState?.writable !== false;
}

/** @param {Streamish} stream */
function isDestroyed(stream) {
  if (!isNodeStream(stream)) return null;
  return Boolean(stream.destroyed || (stream._writableState ?? stream._readableState)?.destroyed);
}

/**
 * @param {Streamish} stream
 * @returns {Error | null}
 */
function errorOf(stream) {
  return stream._writableState?.errored ?? stream._readableState?.errored ?? null;
}

/**
 * Whether the consumer has had everything.
 * @param {Streamish} stream
 * @param {boolean} [orAboutTo] Counts a stream that has only its 'end' event left to emit.
 */
function readToEnd(stream, orAboutTo) {
  const side = stream._readableState;
  if (!canRead(stream)) return null;
  if (side?.errored) return false;
  if (typeof side?.endEmitted !== 'boolean') return null;
  return side.endEmitted || (orAboutTo === true && side.ended === true && side.length === 0);
}

/**
 * Whether the sink has had everything, though 'finish' may be yet to come.
 * @param {Streamish} stream
 */
function writtenToEnd(stream) {
  const side = stream._writableState;
  if (!canWrite(stream)) return null;
  if (stream.writableFinished === true) return true;
  if (side?.errored) return false;
  if (typeof side?.finished !== 'boolean') return null;
  return side.finished || (side.ended === true && side.length === 0);
}

/** @param {Streamish} stream */
function isReadable(stream) {
  if (isWeb(stream, 'ReadableStream')) return require('./web-state').stateOf(stream) === 'readable';
  if (typeof stream?.readable !== 'boolean') return null;
  return stream.readable && !isDestroyed(stream) && canRead(stream) && !readToEnd(stream);
}

/** @param {Streamish} stream */
function isWritable(stream) {
  if (isWeb(stream, 'WritableStream')) return require('./web-state').stateOf(stream) === 'writable';
  if (typeof stream?.writable !== 'boolean') return null;
  return stream.writable && !isDestroyed(stream) && canWrite(stream) && !stream.writableEnded;
}

/** @param {Streamish} stream */
function isErrored(stream) {
  if (isWebStream(stream)) return require('./web-state').stateOf(stream) === 'errored';
  const side = stream?._readableState ?? stream?._writableState;
  return Boolean(side?.errorEmitted ?? side?.errored);
}

/** @param {Streamish} stream */
function isDisturbed(stream) {
  if (isWeb(stream, 'ReadableStream')) return require('./web-state').isDisturbed(stream);
  return Boolean(stream?.readableDidRead || stream?.readableAborted);
}

module.exports = {
  canRead,
  canWrite,
  errorOf,
  isDestroyed,
  isDisturbed,
  isErrored,
  isIterable,
  isNodeStream,
  isReadable,
  isWeb,
  isWebPair,
  isWebStream,
  isWritable,
  readToEnd,
  writtenToEnd,
};
