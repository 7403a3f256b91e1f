'use strict';
// duplexPair(): two duplexes, each of which reads what the other writes.

const { Duplex } = require('./duplex');

/** @import { Callback } from './state' */

class DuplexSide extends Duplex {
  /** @type {DuplexSide} */
  #peer = this;
  /** @type {Callback | null} The peer's write, which is done once this side wants more. */
  #peerWrite = null;

  /** @param {import('node:stream').DuplexOptions} [options] */
  static pair(options) {
    const [left, right] = [new DuplexSide(options), new DuplexSide(options)];
    left.#peer = right;
    right.#peer = left;
    return [left, right];
  }

  _read() {
    const callback = this.#peerWrite;
    this.#peerWrite = null;
    callback?.();
  }

  /** @type {import('node:stream').Duplex['_write']} */
  _write(chunk, encoding, callback) {
    if (chunk.length === 0 && !this.writableObjectMode) return process.nextTick(callback);
    this.#peer.push(chunk, encoding);
    this.#peer.#peerWrite = callback;
  }

  /** @param {Callback} callback */
  _final(callback) {
    this.#peer.on('end', callback).push(null);
  }

  /** @type {import('node:stream').Duplex['_destroy']} */
  _destroy(error, callback) {
    const peer = this.#peer;
    process.nextTick(() => {
      if (error) peer.destroy();
      else if (!peer.destroyed) peer.push(null);
    });
    callback(error);
  }
}

/** @param {import('node:stream').DuplexOptions} [options] */
const duplexPair = (options) => DuplexSide.pair(options);

module.exports = { duplexPair };
