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
 * @returns {Self | void}
 */
function Duplex(options) {
  if (!(this instanceof Duplex)) return Reflect.construct(Duplex, [options]);
  const life = new Lifecycle(this, options);
  const reading = (this._readableState = new ReadSide(this, life, options, true));
  const writing = (this._writableState = new WriteSide(this, life, options, true));
  this.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options?.readable === false) {
    reading.readable = false;
    reading.ended = reading.endEmitted = true;
  }
  if (options?.writable === false) {
    writing.writable = false;
    writing.ending = writing.ended = writing.finished = true;
  }
  Stream.call(this, options);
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
