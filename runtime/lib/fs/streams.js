'use strict';
// fs.ReadStream and fs.WriteStream. They call the public functions of fs, which packages such as
// graceful-fs replace, and their fields are the ones that such packages read.

const { Buffer } = require('../buffer/class');
const { callableClass } = require('../internal/define');
const {
  invalidArgType,
  invalidThis,
  methodNotImplemented,
  nodeError,
  outOfRange,
} = require('../internal/errors');
const validate = require('../internal/validate');
const { finished } = require('../stream/finished');
const { Readable } = require('../stream/classes');
const { Writable } = require('../stream/writable');
const {
  CALLBACK_FUNCTIONS,
  booleanOption,
  toDescriptor,
  toOptions,
  toPath,
} = require('./arguments');

/** @import { Callback, OwnStream } from '../stream/state' */
/** @typedef {(error: NodeJS.ErrnoException | null, count: number) => void} Counted */
/** @typedef {Record<string, Function>} FileFunctions node:fs, or what stands in for it. */
/**
 * @typedef {object} FileFields
 * @property {number | null} fd Null until the file is open, and once it is closed.
 * @property {import('../../bind/fs').Path} [path]
 * @property {string} [flags]
 * @property {number} [mode]
 * @property {number} [pos] Absent if the file's own position is used.
 * @property {boolean} [flush]
 * @property {boolean} [autoClose]
 * @property {() => void} open
 * @property {() => void} close
 */
/** @typedef {OwnStream & FileFields & { [FILE]: StreamFile }} FileStream Either class. */
/** @typedef {FileStream & import('node:stream').Readable & { end: number, bytesRead: number }} FileReader */
/** @typedef {FileStream & import('node:stream').Writable & { bytesWritten: number }} FileWriter */

const FILE = Symbol('file');

/** The descriptor of a stream, which must not be closed beneath a call that is using it. */
class StreamFile {
  busy = false;
  /** @type {Callback | undefined} */
  whenIdle;

  /**
   * @param {FileStream} stream
   * @param {FileFunctions} fs
   */
  constructor(stream, fs) {
    this.stream = stream;
    this.fs = fs;
  }

  /** @type {(method: string, args: unknown[], callback: Counted) => void} */
  call(method, args, callback) {
    this.busy = true;
    this.fs[method](
      this.stream.fd,
      ...args,
      (/** @type {Error | null} */ error, /** @type {number} */ count) => {
        this.busy = false;
        callback(error, count);
        this.whenIdle?.(error);
      },
    );
  }

  /** @type {(error: Error | null | undefined, callback: Callback) => void} */
  close(error, callback) {
    const { stream, fs } = this;
    this.whenIdle = this.busy ? (failure) => this.close(error ?? failure, callback) : undefined;
    if (this.busy) return;
    const { fd } = stream;
    if (fd === null || fd === undefined) return callback(error);

    /** @type {Callback} */
    const close = (flushError) =>
      fs.close(fd, (/** @type {Error | null} */ closeError) =>
        callback(closeError ?? flushError ?? error),
      );
    if (stream.flush) fs.fsync(fd, close);
    else close();
    return void (stream.fd = null);
  }
}

/** @param {unknown} fd */
function refuseWindowsHandle(fd) {
  if (fd != null) {
    const message = 'Option "windowsHandle" cannot be used in combination with option "fd"';
    return nodeError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
  }
  const message = 'The feature windowsHandle is unavailable on the current platform';
  return nodeError(TypeError, 'ERR_FEATURE_UNAVAILABLE_ON_PLATFORM', message);
}

/**
 * What the constructors share. Returns the options for the parent class.
 * @type {(stream: FileStream, path: unknown, options: import('./arguments').Options, flags: string) => object}
 */
function setUp(stream, path, options, flags) {
  const { fd, start, autoClose = true } = options;
  /** @type {FileFunctions} */
  let fs = options.fs ?? /** @type {never} */ (require('./functions'));
  if (options.windowsHandle != null) throw refuseWindowsHandle(fd);
  if (fd == null) {
    Object.assign(stream, {
      fd: null,
      path: toPath(path),
      flags: options.flags ?? flags,
      mode: options.mode ?? 0o666,
    });
    validate.checkFunction(fs.open, 'options.fs.open');
  } else if (typeof fd === 'number') {
    stream.fd = toDescriptor(fd);
  } else if (CALLBACK_FUNCTIONS in Object(fd)) {
    if (options.fs) throw methodNotImplemented('FileHandle with fs');
    stream.fd = toDescriptor(fd.fd);
    fs = fd[CALLBACK_FUNCTIONS]();
    fd.once('close', () => stream.close());
  } else {
    throw invalidArgType('options.fd', ['number', 'FileHandle'], fd);
  }
  if (autoClose) validate.checkFunction(fs.close, 'options.fs.close');
  if (start !== undefined) validate.checkInteger(start, 'start', 0);
  Object.assign(stream, { start, pos: start });
  Object.defineProperty(stream, FILE, { value: new StreamFile(stream, fs), configurable: true });
  // Inherited options count too.
  const forParent = { autoDestroy: autoClose };
  for (const name in options)
    if (name !== 'autoDestroy') Reflect.set(forParent, name, Reflect.get(options, name));
  return forParent;
}

/** @type {ThisType<FileStream & Record<'_readableState' | '_writableState', { autoDestroy: boolean }>> & Record<string, unknown>} */
const shared = {
  /** @param {Callback} callback */
  _construct(callback) {
    if (typeof this.fd === 'number') return callback();
    if (this.open !== shared.open) return awaitOwnOpen(this, callback);
    return this[FILE].fs.open(
      this.path,
      this.flags,
      this.mode,
      (/** @type {Error | null} */ error, /** @type {number} */ fd) => {
        if (error) return callback(error);
        this.fd = fd;
        callback();
        this.emit('open', fd);
        return this.emit('ready');
      },
    );
  },
  /** @type {(error: Error | null | undefined, callback: Callback) => void} */
  _destroy(error, callback) {
    this[FILE].close(error, callback);
  },
  open() {},
  get autoClose() {
    const state = this._readableState ?? this._writableState;
    if (!state) throw invalidThis(this.constructor.name);
    return state.autoDestroy;
  },
  set autoClose(value) {
    (this._readableState ?? this._writableState).autoDestroy = value;
  },
  get pending() {
    return this.fd === null;
  },
};

/**
 * A subclass's own open() reports by emitting 'open' or 'error'.
 * @type {(stream: { emit: Function, open(): void }, callback: Callback) => void}
 */
function awaitOwnOpen(stream, callback) {
  const { emit } = stream;
  stream.emit = (/** @type {[event: string, error?: Error]} */ ...args) => {
    if (args[0] !== 'open' && args[0] !== 'error') return emit.apply(stream, args);
    stream.emit = emit;
    if (args[0] === 'error') return callback(args[1]);
    callback();
    return emit.apply(stream, args);
  };
  stream.open();
}

const ReadStream = callableClass(
  class ReadStream extends Readable {
    /** @type {(this: FileReader, size: number) => void} */
    _read(size) {
      size = Math.min(size, this.end - (this.pos ?? this.bytesRead) + 1);
      if (size <= 0) return void this.push(null);
      const buffer = Buffer.allocUnsafe(size);
      return this[FILE].call('read', [buffer, 0, size, this.pos], (error, count) => {
        if (this.destroyed) return;
        if (error) return fail(this, error);
        if (this.pos !== undefined) this.pos += count;
        this.bytesRead += count;
        // A copy, so that a short chunk does not keep the whole buffer alive.
        this.push(
          count === 0 ? null : count === size ? buffer : Buffer.from(buffer.subarray(0, count)),
        );
      });
    }

    /** @param {Callback} [callback] */
    close(callback) {
      if (typeof callback === 'function') finished(this, callback);
      this.destroy();
    }
  },
  /** @type {(this: object, path: unknown, options?: unknown) => void} */
  function (path, given) {
    const stream = /** @type {FileReader} */ (this);
    const options = toOptions(given);
    const forParent = setUp(stream, path, options, 'r');
    const { start = 0, end = Infinity } = options;
    if (end !== Infinity) validate.checkInteger(end, 'end', 0);
    validate.checkFunction(stream[FILE].fs.read, 'options.fs.read');
    if (start > end) throw outOfRange('start', `<= "end" (here: ${end})`, start);
    Object.assign(this, { end, bytesRead: 0 });
    Reflect.apply(Readable, this, [
      { ...forParent, highWaterMark: options.highWaterMark ?? 65536 },
    ]);
  },
);

/** @type {(stream: FileReader, error: Error) => void} */
const fail = (stream, error) => stream._readableState.life.fail(error);

/** @type {(stream: FileWriter, chunks: Uint8Array[], callback: Callback, stalls?: number) => void} */
function writeAll(stream, chunks, callback, stalls = 0) {
  const file = stream[FILE];
  const several = file.fs.writev && (chunks.length > 1 || !file.fs.write);
  const whole = several || chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
  const args = several ? [chunks, stream.pos] : [whole, 0, whole.length, stream.pos];
  file.call(several ? 'writev' : 'write', args, (error, count) => {
    if (error?.code === 'EAGAIN') [error, count] = [null, 0];
    if (error) return callback(error);
    if (stream.destroyed) return callback(require('../stream/errors').alreadyDestroyed('write'));
    stream.bytesWritten += count;
    if (stream.pos !== undefined) stream.pos += count;
    if (count >= chunks.reduce((sum, chunk) => sum + chunk.length, 0)) return callback();
    if (count === 0 && stalls === 5)
      return callback(nodeError(Error, 'ERR_SYSTEM_ERROR', 'write failed'));
    return writeAll(
      stream,
      [Buffer.concat(chunks).subarray(count)],
      callback,
      count === 0 ? stalls + 1 : 0,
    );
  });
}

const WriteStream = callableClass(
  class WriteStream extends Writable {
    /** @type {(this: FileWriter, chunk: Uint8Array, encoding: string, callback: Callback) => void} */
    _write(chunk, _encoding, callback) {
      writeAll(this, [chunk], callback);
    }

    /** @type {(this: FileWriter, entries: { chunk: Uint8Array }[], callback: Callback) => void} */
    _writev(entries, callback) {
      writeAll(
        this,
        entries.map(({ chunk }) => chunk),
        callback,
      );
    }

    /** @type {(this: FileWriter, callback?: Callback) => void} */
    close(callback) {
      if (callback && this.closed) return process.nextTick(callback);
      if (callback) this.on('close', callback);
      if (!this.autoClose) this.on('finish', this.destroy);
      return void this.end();
    }

    destroySoon() {
      this.end();
    }
  },
  /** @type {(this: object, path: unknown, options?: unknown) => void} */
  function (path, given) {
    const stream = /** @type {FileWriter} */ (this);
    const options = toOptions(given);
    const forParent = setUp(stream, path, options, 'w');
    const { write, writev } = stream[FILE].fs;
    if (write || !writev) validate.checkFunction(write, 'options.fs.write');
    if (writev) validate.checkFunction(writev, 'options.fs.writev');
    Object.assign(this, { flush: booleanOption(options, 'flush'), bytesWritten: 0 });
    Reflect.apply(Writable, this, [{ ...forParent, decodeStrings: true }]);
    if (options.encoding) stream.setDefaultEncoding(options.encoding);
  },
);

for (const { prototype } of [ReadStream, WriteStream]) {
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(shared));
}

module.exports = { ReadStream, WriteStream };
