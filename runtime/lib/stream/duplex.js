'use strict';
// The Duplex class: a ReadSide and a WriteSide with one lifecycle.

const { callableClass } = require('../internal/define');
const { Stream, addMembers, builders } = require('./base');
const { Lifecycle } = require('./lifecycle');
const { ReadSide } = require('./read-side');
const { Readable } = require('./readable');
const { writableMembers } = require('./writable');
const { WriteSide } = require('./write-side');

/** @typedef {import('node:stream').Duplex} Self */

/**
 * @this {Self}
 * @param {import('node:stream').DuplexOptions & { readable?: boolean, writable?: boolean }} [options]
 */
function setUpDuplex(options) {
  const life = new Lifecycle(this, options);
  const reading = new ReadSide(this, life, options, true);
  const writing = new WriteSide(this, life, options, true);
  /** @type {ReadSide} */
  this._readableState = reading;
  /** @type {WriteSide} */
  this._writableState = writing;
  this.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options?.readable === false) {
    reading.readable = false;
    reading.ended = reading.endEmitted = true;
  }
  if (options?.writable === false) {
    writing.writable = false;
    writing.ending = writing.ended = writing.finished = true;
  }
  Reflect.apply(Stream, this, [options]);
  life.begin(options);
}

/** @type {typeof import('node:stream').Duplex} */
const Duplex = /** @type {never} */ (
  callableClass(class Duplex extends Readable {}, /** @type {() => void} */ (setUpDuplex))
);
addMembers(Duplex.prototype, writableMembers);

/** @type {Record<string, (source: unknown, options?: object) => unknown>} */
const converters = {
  from: (body) => builders.duplexFrom(body),
  fromWeb: (pair, options) => require('./web-adapters').duplexFromWeb(Duplex, pair, options),
  toWeb: (stream, options) => require('./web-adapters').duplexToWeb(stream, options),
};
Object.assign(Duplex, converters);

module.exports = { Duplex, setUpDuplex };
