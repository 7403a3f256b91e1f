'use strict';
// The program's output, caught in a pipe. A file would subject it to the room in TMPDIR and to the
// limit on file sizes, and could not tell the program that its reader has gone.
const fs = require('node:fs');
const { binding, readIfReady } = require('./binding');
const { startHelper } = require('./helpers/start');

const BLOCK_BYTES = 1 << 20;
/** The sticky bit marks the pipe for tools/probe/output.c. */
const MODE = 0o1600;
/** A process that outlives the program may never stop writing. */
const MAX_FINAL_READS = 16;
const IS_READING = 1n;

const block = Buffer.alloc(BLOCK_BYTES);

class CaughtOutput {
  /** How much has been read. */
  size = 0;
  #readFd;
  #onData;
  #isOpen = true;
  /** @type {import('./binding').ReadWatcher | undefined} */
  #watcher;
  /** @type {BigUint64Array | undefined} */
  #counter;

  /** @param {(bytes: Buffer) => void} onData */
  constructor(onData) {
    const [readFd, writeFd] = binding.openPipe();
    this.#readFd = readFd;
    /** For the program. */
    this.fd = writeFd;
    fs.fchmodSync(this.fd, MODE);
    this.#onData = onData;
    this.resume();
  }

  /** Lets src/record/output.c work out how far the output has got. @param {string} file */
  countIn(file) {
    const inode = fs.fstatSync(this.fd, { bigint: true }).ino;
    const fd = fs.openSync(file, 'wx+', 0o600);
    fs.writeFileSync(fd, BigUint64Array.of(0n, inode));
    this.#counter = new BigUint64Array(binding.mapFile(fd));
    fs.closeSync(fd);
  }

  /** Call it once the program has been given `fd`. */
  closeWriteEnd() {
    fs.closeSync(this.fd);
  }

  /** @param {bigint} flag */
  #publish(flag) {
    if (this.#counter) Atomics.store(this.#counter, 0, 2n * BigInt(this.size) + flag);
  }

  /** Returns whether there was anything. */
  #read() {
    this.#publish(IS_READING);
    const count = readIfReady(this.#readFd, block);
    this.size += count ?? 0;
    this.#publish(0n);
    if (count === 0) this.close();
    else if (count) this.#onData(Buffer.from(block.subarray(0, count)));
    return Boolean(count);
  }

  pause() {
    this.#watcher?.close();
    this.#watcher = undefined;
  }

  resume() {
    if (this.#isOpen) this.#watcher ??= new binding.ReadWatcher(this.#readFd, () => this.#read());
  }

  /** Reads what the program has left in the pipe, and then no more. */
  readRest() {
    for (let reads = 0; reads < MAX_FINAL_READS && this.#isOpen && this.#read(); reads++);
    this.pause();
  }

  /** A process that still has the pipe open goes on writing to the tool's own output. */
  handOver() {
    if (this.#isOpen) startHelper('copier', [this.#readFd, 1, 'ignore']);
    this.close();
  }

  /** Whoever writes after this meets a closed pipe. */
  close() {
    this.pause();
    if (this.#isOpen) fs.closeSync(this.#readFd);
    this.#isOpen = false;
  }
}

/** The start of an output, up to a limit. */
class OutputStart {
  /** @type {Buffer[]} */
  #pieces = [];
  #room;

  /** @param {number} limitBytes */
  constructor(limitBytes) {
    this.#room = limitBytes;
  }

  /** @param {Buffer} bytes */
  add(bytes) {
    if (this.#room > 0) this.#pieces.push(bytes.subarray(0, this.#room));
    this.#room -= bytes.length;
  }

  bytes() {
    return Buffer.concat(this.#pieces);
  }
}

module.exports = { CaughtOutput, OutputStart, BLOCK_BYTES };
