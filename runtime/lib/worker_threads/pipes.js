'use strict';
// A worker's standard streams, as messages. Each chunk is posted at once; a writer that is far ahead
// of its reader is held back.

const { isObserved, workerPrinted } = require('../../bind/observer');

/** @typedef {'stdin' | 'stdout' | 'stderr'} Name */
/** @typedef {(type: 'chunk' | 'taken', name: Name, detail: unknown) => void} Tell */

/** In bytes, or in the units of strings. */
const WINDOW = 64 * 1024;

class Outlet {
  #name;
  #tell;
  #hold;
  #untaken = 0;
  /** @type {(() => void) | undefined} */
  #waiting;

  /**
   * @param {Name} name
   * @param {Tell} tell
   * @param {(isWaiting: boolean) => void} hold Keeps the thread alive for the reader's answer.
   */
  constructor(name, tell, hold) {
    this.#name = name;
    this.#tell = tell;
    this.#hold = hold;
  }

  /** @param {string | Uint8Array} chunk */
  send(chunk) {
    const isPart = typeof chunk !== 'string' && chunk.length < chunk.buffer.byteLength;
    this.#untaken += chunk.length;
    if (isObserved && this.#name !== 'stdin') workerPrinted();
    this.#tell('chunk', this.#name, isPart ? new Uint8Array(chunk) : chunk);
  }

  /** With Infinity, nothing is ever held back again. @param {number} length */
  onTaken(length) {
    this.#untaken -= length;
    const resume = this.#waiting;
    if (!resume || this.#untaken >= WINDOW) return;
    this.#waiting = undefined;
    this.#hold(false);
    resume();
  }

  makeStream() {
    return new (require('../stream').Writable)({
      decodeStrings: false,
      write: (chunk, encoding, done) => {
        const needsEncoding = typeof chunk === 'string' && encoding !== 'utf8';
        this.send(needsEncoding ? Buffer.from(chunk, encoding) : chunk);
        if (this.#untaken < WINDOW) return done();
        this.#waiting = done;
        return this.#hold(true);
      },
      final: (done) => {
        this.#tell('chunk', this.#name, null);
        done();
      },
    });
  }
}

class Inlet {
  #name;
  #tell;
  #hold;
  #owed = 0;
  #hasEnded = false;
  /** @type {import('node:stream').Readable | undefined} */
  #stream;
  /** Where chunks go besides, in which case the stream gets only those that come after it is made.
   * @type {((chunk: string | Uint8Array) => void) | undefined} */
  forward;

  /**
   * @param {Name} name
   * @param {Tell} tell
   * @param {(isWaiting: boolean) => void} hold Keeps the thread alive for the writer's next chunk.
   */
  constructor(name, tell, hold) {
    this.#name = name;
    this.#tell = tell;
    this.#hold = hold;
  }

  get stream() {
    if (this.#stream) return this.#stream;
    this.#stream = new (require('../stream').Readable)({
      read: () => {
        this.#hold(!this.#hasEnded);
        this.#acknowledge();
      },
    });
    if (this.#hasEnded) this.#stream.push(null);
    if (this.forward) this.#stream.resume();
    return this.#stream;
  }

  #acknowledge() {
    if (this.#owed < WINDOW / 2) return;
    this.#tell('taken', this.#name, this.#owed);
    this.#owed = 0;
  }

  /** @param {string | Uint8Array | null} chunk */
  onChunk(chunk) {
    if (this.#hasEnded) return;
    this.#hold(false);
    if (chunk === null) {
      this.#hasEnded = true;
      this.#stream?.push(null);
      return;
    }
    this.#owed += chunk.length;
    const data = typeof chunk === 'string' ? chunk : Buffer.from(chunk.buffer);
    this.forward?.(data);
    const stream = this.forward ? this.#stream : this.stream;
    if (stream?.push(data) ?? true) this.#acknowledge();
  }
}

module.exports = { Inlet, Outlet };
