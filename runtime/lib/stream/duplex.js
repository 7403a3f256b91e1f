'use strict';
// The Duplex class: a ReadSide and a WriteSide with one lifecycle.

const { Stream, derive } = require('./base');
const { Lifecycle } = require('./lifecycle');
const { ReadSide } = require('./read-side');
const { Readable } = require('./readable');
const { writableMembers } = require('./writable');
const { WriteSide } = require('./write-side');

/** @typedef {import('node:stream').Duplex} Self */

/**
 * @this {Self}
 * @param {import('node:stream').DuplexOptions & { readable?: boolean, writable?: boolean }} [options]
 * @returns {unknown}
 */
function Duplex(options) {
  if (!(this instanceof Duplex)) return Reflect.construct(Duplex, [options]);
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

derive(Duplex, Readable, writableMembers);

/** @param {unknown} body */
Duplex.from = (body) => require('./duplex-from').duplexFrom(body, 'body');
/** @type {typeof import('./web-adapters').duplexFromWeb} */
Duplex.fromWeb = (pair, options) => require('./web-adapters').duplexFromWeb(pair, options);
/** @type {typeof import('./web-adapters').duplexToWeb} */
Duplex.toWeb = (stream, options) => require('./web-adapters').duplexToWeb(stream, options);

module.exports = {
  Duplex: /** @type {typeof import('node:stream').Duplex} */ (/** @type {unknown} */ (Duplex)),
};
