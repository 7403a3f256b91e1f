'use strict';
// The Stream base class, and what the classes derived from it have in common.

const EventEmitter = require('../events');
const { Buffer } = require('../buffer');
const { invalidArgType, invalidArgValue } = require('../internal/errors');
const validate = require('../internal/validate');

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
 * Makes a class of a plain function. Streams cannot be `class`es, because packages derive from
 * them with `Readable.call(this)`. Methods are enumerable, since some copy them with `for in`.
 * @param {Function} constructor
 * @param {Function} parent
 * @param {object} members
 */
function derive(constructor, parent, members) {
  Object.setPrototypeOf(constructor, parent);
  Object.setPrototypeOf(constructor.prototype, parent.prototype);
  addMembers(constructor.prototype, members);
}

/**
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

derive(Stream, EventEmitter, {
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
  derive,
  getDefaultHighWaterMark,
  highWaterMarkOption,
  invalidChunk,
  setDefaultHighWaterMark,
  viewAsBuffer,
};
