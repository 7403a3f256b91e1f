'use strict';
// The Stream base class, and what the classes derived from it have in common.

const EventEmitter = require('../events');
const { Buffer } = require('../buffer/class');
const { invalidArgType, invalidArgValue } = require('../internal/errors');
const validate = require('../internal/validate');

/**
 * What the classes' methods need from code that is built on the classes. classes.js fills it.
 * @typedef {object} Builders
 * @property {(...parts: unknown[]) => import('node:stream').Duplex} compose
 * @property {(body: unknown) => import('node:stream').Duplex} duplexFrom
 */
const builders = /** @type {Builders} */ ({});

let defaultByteMark = 64 * 1024;
let defaultObjectMark = 16;

/** @param {boolean} [objectMode] */
function getDefaultHighWaterMark(objectMode) {
  return objectMode ? defaultObjectMark : defaultByteMark;
}

/**
 * @param {boolean} objectMode
 * @param {number} value
 */
function setDefaultHighWaterMark(objectMode, value) {
  validate.checkInteger(value, 'value', 0);
  if (objectMode) defaultObjectMark = value;
  else defaultByteMark = value;
}

/**
 * @param {import('node:stream').DuplexOptions} options
 * @param {'readableHighWaterMark' | 'writableHighWaterMark' | 'highWaterMark'} fallback
 * @param {boolean} objectMode
 */
function highWaterMarkOption(options, fallback, objectMode) {
  const mark = options.highWaterMark ?? options[fallback];
  if (mark === undefined || mark === null) return objectMode ? defaultObjectMark : defaultByteMark;
  if (!Number.isInteger(mark) || mark < 0) throw invalidArgValue(`options.${fallback}`, mark);
  return mark;
}

/**
 * A Buffer over the same memory as the view.
 * @param {ArrayBufferView} view
 */
function viewAsBuffer(view) {
  return Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}

/** @param {unknown} chunk */
function invalidChunk(chunk) {
  return invalidArgType('chunk', ['string', 'Buffer', 'TypedArray', 'DataView'], chunk);
}

/**
 * Methods stay enumerable, since packages copy them with `for...in`; accessors do not.
 * @param {object} prototype
 * @param {object} members
 */
function addMembers(prototype, members) {
  for (const key of Reflect.ownKeys(members)) {
    const member = /** @type {PropertyDescriptor} */ (
      Object.getOwnPropertyDescriptor(members, key)
    );
    if (member.get) member.enumerable = false;
    Object.defineProperty(prototype, key, member);
  }
}

/**
 * @this {import('node:events')}
 * @param {object} [options]
 */
function Stream(options) {
  EventEmitter.call(this, options);
}

Object.setPrototypeOf(Stream, EventEmitter);
Object.setPrototypeOf(Stream.prototype, EventEmitter.prototype);
addMembers(Stream.prototype, {
  /**
   * @this {import('node:stream').Stream}
   * @param {NodeJS.WritableStream} destination
   * @param {{ end?: boolean }} [options]
   */
  pipe(destination, options) {
    return require('./pipe').pipeEmitter(this, destination, options);
  },
});

module.exports = {
  Stream: /** @type {typeof import('node:stream').Stream} */ (/** @type {unknown} */ (Stream)),
  addMembers,
  builders,
  getDefaultHighWaterMark,
  highWaterMarkOption,
  invalidChunk,
  setDefaultHighWaterMark,
  viewAsBuffer,
};
