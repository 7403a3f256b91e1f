'use strict';
// The FileHandle of fs/promises.

const { ownDescriptor } = require('../../bind/fs');
const EventEmitter = require('../events');
const { abortError, invalidArgType, invalidState } = require('../internal/errors');
const { closeIfCollected, noteSeen } = require('./abandoned');
const { CALLBACK_FUNCTIONS, toOptions } = require('./arguments');
const { onDescriptors, onPaths } = require('./operations');
const { promised, withAwaiters } = require('./styles');
const { transfers } = require('./transfers');

/** @import { Operation } from './styles' */

/** @type {<T = void>(handle: FileHandle, syscall: string, operation: Operation, args: unknown[]) => Promise<T>} */
let use;
/** Undefined if it is in use. @type {(handle: FileHandle) => { fd: number, release(): void } | undefined} */
let prepareTransfer;

class FileHandle extends EventEmitter {
  #fd;
  /** What to close if the handle is collected. */
  #leftover;
  #users = 0;
  /** @type {Promise<void> | undefined} */
  #closing;
  #onUnused = () => {};
  #streamed = false;
  #hasNodeStream = false;

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.#fd = fd;
    ownDescriptor(fd, true);
    this.#leftover = closeIfCollected(this, fd);
  }

  get fd() {
    noteSeen(this.#leftover);
    return this.#fd;
  }

  static {
    prepareTransfer = (handle) => {
      if (handle.#users > 0 || handle.#closing || handle.#streamed || handle.#hasNodeStream)
        return undefined;
      const release = () => {
        ownDescriptor(handle.#fd, false);
        handle.#fd = handle.#leftover.fd = -1;
        handle.#closing = Promise.resolve();
      };
      return { fd: handle.#fd, release };
    };
    use = async (handle, syscall, operation, args) => {
      if (handle.#fd < 0) throw Object.assign(new Error('file closed'), { code: 'EBADF', syscall });
      handle.#users++;
      try {
        return await promised(operation, handle.#fd, ...args);
      } catch (error) {
        throw withAwaiters(error);
      } finally {
        if (--handle.#users === 0) handle.#onUnused();
      }
    };
  }

  /** Waits for the calls under way. It is bound, as callers pass it on as a callback. */
  close = () => {
    if (this.#closing) return this.#closing;
    this.#closing = new Promise((resolve) => {
      this.#onUnused = () => {
        const fd = this.#fd;
        this.#fd = this.#leftover.fd = -1;
        resolve(promised(onDescriptors.close, fd));
      };
    });
    if (this.#users === 0) this.#onUnused();
    this.emit('close');
    return this.#closing;
  };

  /** @type {(data: unknown, options?: unknown) => Promise<void>} */
  writeFile(data, options) {
    return use(this, 'writeFile', writeAnything, [data, options]);
  }

  /** @type {(data: unknown, options?: unknown) => Promise<void>} */
  appendFile(data, options) {
    return this.writeFile(data, options);
  }

  /** @param {object} [options] */
  createReadStream(options) {
    return new (require('./streams').ReadStream)(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  createWriteStream(options) {
    return new (require('./streams').WriteStream)(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  readLines(options) {
    return require('../readline').createInterface({
      input: this.createReadStream(options),
      crlfDelay: Infinity,
    });
  }

  readableWebStream({ autoClose = false } = {}) {
    if (this.#closing) throw invalidState('The FileHandle is closed');
    if (this.#streamed) throw invalidState('The FileHandle is locked');
    this.#streamed = true;
    let open = true;
    /** @param {ReadableByteStreamController} controller */
    const finish = (controller) => {
      if (!open) return;
      open = false;
      controller.close();
      controller.byobRequest?.respond(0);
    };
    const release = async () => (autoClose ? this.close() : undefined);
    return new (require('../web/streams').ReadableStream)({
      type: 'bytes',
      autoAllocateChunkSize: 16384,
      start: (/** @type {ReadableByteStreamController} */ controller) =>
        this.once('close', () => finish(controller)),
      pull: async (/** @type {ReadableByteStreamController} */ controller) => {
        const request = /** @type {ReadableStreamBYOBRequest} */ (controller.byobRequest);
        /** @type {number} */
        const count = await use(this, 'read', transfers.read[0], [request.view]);
        if (!open) return;
        if (count > 0) return request.respond(count);
        finish(controller);
        await release();
      },
      cancel: () => ((open = false), release()),
    });
  }

  [CALLBACK_FUNCTIONS]() {
    this.#hasNodeStream = true;
    return callbackFunctionsOf(this);
  }

  async [Symbol.asyncDispose]() {
    await this.close();
  }
}

/** @type {(name: string, method: (this: FileHandle, ...args: unknown[]) => Promise<unknown>) => void} */
function addMethod(name, method) {
  Object.defineProperty(method, 'name', { value: name });
  Object.defineProperty(FileHandle.prototype, name, {
    value: method,
    writable: true,
    configurable: true,
  });
}

for (const name of [
  'chmod',
  'chown',
  'datasync',
  'stat',
  'sync',
  'truncate',
  'utimes',
  'readFile',
]) {
  const syscall = name === 'readFile' ? name : `f${name}`;
  addMethod(name, function (...args) {
    return use(this, syscall, onDescriptors[syscall] ?? onPaths[syscall], args);
  });
}

for (const [name, [transfer, [countName, bufferName]]] of Object.entries(transfers)) {
  /** @type {Operation} */
  const named = (done, ...args) =>
    transfer(
      (error, /** @type {unknown[]} */ ...[count, buffer]) =>
        done?.(error, { __proto__: null, [countName]: count, [bufferName]: buffer }),
      ...args,
    );
  addMethod(name, function (...args) {
    return use(this, name, named, args);
  });
}

/**
 * writeFile as fs/promises has it, where the data may also be any iterable of chunks.
 * @type {Operation}
 */
function writeAnything(done, file, data, given) {
  if (typeof data === 'string' || ArrayBuffer.isView(data))
    return onPaths.writeFile(done, file, data, given);
  if (!require('../stream/status').isIterable(data)) {
    throw invalidArgType('data', ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  }
  const { flag = 'w', mode, flush, encoding, signal } = toOptions(given);
  if (signal?.aborted) throw abortError(signal);
  async function writeChunks() {
    const fd = typeof file === 'number' ? file : await promised(onPaths.open, file, flag, mode);
    try {
      for await (const chunk of data)
        await promised(onPaths.writeFile, fd, chunk, { encoding, signal });
      if (signal?.aborted) throw abortError(signal);
      if (flush) await promised(onDescriptors.fsync, fd);
    } finally {
      if (fd !== file) await promised(onDescriptors.close, fd);
    }
  }
  return writeChunks().then(() => done?.(null), done);
}

/**
 * What fs streams call, in place of the functions of fs, when they are given a FileHandle.
 * @param {FileHandle} handle
 */
function callbackFunctionsOf(handle) {
  /** @type {(start: (args: unknown[]) => Promise<unknown>) => (fd: number, ...args: any[]) => void} */
  const withCallback =
    (start) =>
    (_fd, ...args) => {
      const callback = args.pop();
      start(args).then(
        (result) => process.nextTick(callback, null, result),
        (error) => process.nextTick(callback, error),
      );
    };
  /** @param {string} name */
  const transfer = (name) =>
    withCallback(
      async (args) => (await Reflect.get(handle, name).apply(handle, args))[transfers[name][1][0]],
    );
  return {
    read: transfer('read'),
    write: transfer('write'),
    writev: transfer('writev'),
    fsync: withCallback(() => use(handle, 'fsync', onDescriptors.fsync, [])),
    close: withCallback(handle.close),
  };
}

module.exports = { FileHandle, prepareTransfer, writeAnything };
