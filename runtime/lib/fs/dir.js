'use strict';
// fs.Dir

const { Directory } = require('../../bind/fs');
const { missingArgs, nodeError } = require('../internal/errors');
const validate = require('../internal/validate');
const { extendPath, nameEncoding } = require('./arguments');
const { toDirents } = require('./stats');
const { promised, runSteps } = require('./styles');

/** @import { Done, Encoding, Path } from '../../bind/fs' */
/** @import { Steps } from './styles' */

/** @type {(path: Path) => Steps} */
function* open(path) {
  const handle = new Directory();
  yield [handle.open.bind(handle), path];
  return handle;
}

class Dir {
  #path;
  #encoding;
  #recursive;
  /** The directory being read, until it is exhausted or closed. @type {{ handle: Directory, path: Path } | undefined} */
  #current;
  /** Subdirectories still to read. @type {Path[]} */
  #later = [];
  /** @type {import('./stats').Entry[]} */
  #entries = [];
  #closed = false;
  /** Asynchronous calls that await their turn; the first is running. @type {(() => void)[]} */
  #queue = [];

  /**
   * @param {Directory} handle
   * @param {Path} path
   * @param {import('node:fs').OpenDirOptions} options
   */
  constructor(handle, path, options) {
    if (handle === undefined) throw missingArgs('handle');
    this.#current = { handle, path };
    this.#path = path;
    this.#encoding = nameEncoding(options);
    this.#recursive = Boolean(options.recursive);
  }

  get path() {
    return this.#path;
  }

  /** @returns {Steps} */
  *#read() {
    this.#checkOpen();
    while (this.#entries.length === 0) {
      if (this.#current === undefined) {
        const path = this.#later.shift();
        if (path === undefined) return null;
        this.#current = { handle: yield* open(path), path };
      }
      const { handle, path } = this.#current;
      this.#entries = toDirents(yield [handle.read.bind(handle), this.#encoding], path);
      if (this.#entries.length === 0) yield* this.#release();
    }
    const entry = this.#entries.shift();
    if (this.#recursive && entry?.isDirectory())
      this.#later.push(extendPath(entry.parentPath, '/', entry.name));
    return entry;
  }

  /** @returns {Steps} */
  *#release() {
    const handle = this.#current?.handle;
    this.#current = undefined;
    if (handle) yield [handle.close.bind(handle)];
  }

  /** @returns {Steps} */
  *#close() {
    this.#checkOpen();
    this.#closed = true;
    yield* this.#release();
  }

  #checkOpen() {
    if (this.#closed) throw nodeError(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');
  }

  /** @param {Steps} steps */
  #runNow(steps) {
    if (this.#queue.length === 0) return runSteps(undefined, steps);
    const message =
      'Cannot do synchronous work on directory handle with concurrent asynchronous operations';
    throw nodeError(Error, 'ERR_DIR_CONCURRENT_OPERATION', message);
  }

  /** @type {(done: Done, steps: Steps) => any} */
  #enqueue(done, steps) {
    if (done === undefined) return promised((settle) => this.#enqueue(settle, steps));
    validate.checkFunction(done, 'callback');
    const start = () =>
      runSteps((...outcome) => {
        this.#queue.shift();
        this.#queue[0]?.();
        done(...outcome);
      }, steps);
    if (this.#queue.push(start) === 1) start();
    return undefined;
  }

  /** @param {Done} [callback] */
  read(callback) {
    return this.#enqueue(callback, this.#read());
  }
  readSync() {
    return this.#runNow(this.#read());
  }
  /** @param {Done} [callback] */
  close(callback) {
    return this.#enqueue(callback, this.#close());
  }
  closeSync() {
    this.#runNow(this.#close());
  }

  async *entries() {
    try {
      for (let entry; (entry = await this.read());) yield entry;
    } finally {
      await this.close();
    }
  }
  [Symbol.asyncIterator]() {
    return this.entries();
  }
  [Symbol.dispose]() {
    if (!this.#closed) this.closeSync();
  }
  async [Symbol.asyncDispose]() {
    if (!this.#closed) await this.close();
  }
}

/** @type {(done: Done, path: Path, options: import('node:fs').OpenDirOptions) => Dir | undefined} */
function openDirectory(done, path, options) {
  validate.checkUint32(options.bufferSize ?? 32, 'options.bufferSize', 1);
  return runSteps(
    done,
    (function* () {
      return new Dir(yield* open(path), path, options);
    })(),
  );
}

module.exports = { Dir, openDirectory };
