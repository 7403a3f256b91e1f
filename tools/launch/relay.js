'use strict';
// Takes the program's output to the tool's own. It waits in memory meanwhile, so that neither the
// tool's work nor a slow reader holds the program up.
const path = require('node:path');
const { setImmediate } = require('node:timers/promises');
const { CaughtOutput, OutputStart, BLOCK_BYTES } = require('./output');

/** Past this the program waits, as it would for any full pipe. */
const MAX_WAITING_BYTES = 256 << 20;
const KEPT_FOR_PAGE_BYTES = 64 << 20;

class Relay {
  /** How much has been passed on. */
  position = 0;
  /** Whether all the output has been read, or nobody is left to pass it to. */
  hasEnded = false;
  /** @type {Buffer[]} */
  #waiting = [];
  #wake = () => {};

  /** @param {string} folder A scratch folder. @param {boolean} isForPage */
  constructor(folder, isForPage) {
    this.start = new OutputStart(isForPage ? KEPT_FOR_PAGE_BYTES : 0);
    this.pipe = new CaughtOutput((bytes) => {
      this.start.add(bytes);
      this.#waiting.push(bytes);
      if (this.isFull) this.pipe.pause();
      this.#wake();
    });
    this.counter = path.join(folder, 'output');
    this.pipe.countIn(this.counter);
  }

  get size() {
    return this.pipe.size;
  }

  get isFull() {
    return this.size - this.position >= MAX_WAITING_BYTES;
  }

  get isDone() {
    return this.hasEnded && this.position === this.size;
  }

  /** The next block of what waits, or all of it if that is less. */
  peek() {
    const length = Math.min(this.size - this.position, BLOCK_BYTES);
    let count = 0;
    for (let found = 0; found < length; count++) found += this.#waiting[count].length;
    return Buffer.concat(this.#waiting.slice(0, count), length);
  }

  /** @param {number} length */
  #drop(length) {
    this.position += length;
    let count = 0;
    while (length >= this.#waiting[count]?.length) length -= this.#waiting[count++].length;
    this.#waiting.splice(0, count);
    if (length > 0) this.#waiting[0] = this.#waiting[0].subarray(length);
    if (!this.isFull && !this.hasEnded) this.pipe.resume();
  }

  /** Writes `bytes` in place of the next `length` bytes that wait. @param {number} length @param {Buffer} bytes */
  async send(length, bytes) {
    this.#drop(length);
    if (await new Promise((resolve) => process.stdout.write(bytes, resolve))) {
      // The program must find out too, as it would have without the tool.
      this.pipe.close();
      this.hasEnded = true;
      this.#drop(this.size - this.position);
    }
    await setImmediate(); // lets the loop poll, for signals and more output
  }

  /** Waits until `isReady` holds, the output has ended or the time is up. @param {() => boolean} isReady @param {number} [limitMs] */
  async waitFor(isReady, limitMs) {
    if (this.hasEnded || isReady()) return;
    const { promise, resolve } = Promise.withResolvers();
    const timer = limitMs === undefined ? undefined : setTimeout(resolve, limitMs);
    this.#wake = () => void ((this.hasEnded || isReady()) && resolve(undefined));
    await promise;
    clearTimeout(timer);
  }

  /** Passes all of it on as it is. */
  async copy() {
    while (!this.isDone) {
      await this.waitFor(() => this.position < this.size);
      const bytes = this.peek();
      if (bytes.length > 0) await this.send(bytes.length, bytes);
    }
  }

  /** Call it when the program has ended. @param {Promise<void>} passing What passes the output on. */
  async finish(passing) {
    this.pipe.readRest();
    this.hasEnded = true;
    this.#wake();
    await passing;
    this.pipe.handOver();
  }
}

module.exports = { Relay };
