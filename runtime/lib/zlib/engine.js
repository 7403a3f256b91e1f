'use strict';
// A codec with its options checked, which streams and the one-call functions both drive.

const { Codec } = require('../../bind/zlib');
const { Buffer, kMaxLength } = require('../buffer');
const { invalidArgType, nodeError, outOfRange, unsupported } = require('../internal/errors');
const validate = require('../internal/validate');
const constants = require('./constants');

/** @import { Progress } from '../../bind/zlib' */
/** @typedef {Record<string, any>} Options */

/** Each class's mode. @type {Record<string, number>} */
const MODES = {
  Deflate: constants.DEFLATE,
  Inflate: constants.INFLATE,
  Gzip: constants.GZIP,
  Gunzip: constants.GUNZIP,
  DeflateRaw: constants.DEFLATERAW,
  InflateRaw: constants.INFLATERAW,
  Unzip: constants.UNZIP,
  BrotliCompress: constants.BROTLI_ENCODE,
  BrotliDecompress: constants.BROTLI_DECODE,
  ZstdCompress: constants.ZSTD_COMPRESS,
  ZstdDecompress: constants.ZSTD_DECOMPRESS,
};

const [WINDOW_BITS, LEVEL, MEMORY_LEVEL, STRATEGY] = [0, 1, 2, 3];
const [PLEDGED_SIZE, ONE_MEMBER] = [-1, -2];

/** @type {(value: unknown, name: string, min: number, max: number, usual: number) => number} */
function ranged(value, name, min, max, usual) {
  if (value === undefined || Number.isNaN(value)) return usual;
  if (typeof value !== 'number') throw invalidArgType(name, 'number', value);
  if (!Number.isFinite(value)) throw outOfRange(name, 'a finite number', value);
  if (value < min || value > max)
    throw outOfRange(name, max === Infinity ? `>= ${min}` : `>= ${min} and <= ${max}`, value);
  return Math.trunc(value);
}

/** @type {(value: unknown, name: string, others?: string[]) => globalThis.Buffer} */
function toBytes(value, name, others = []) {
  if (ArrayBuffer.isView(value))
    return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  if (value instanceof ArrayBuffer || value instanceof SharedArrayBuffer) return Buffer.from(value);
  throw invalidArgType(name, [...others, 'Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], value);
}

/** @type {(mode: number, options: Options) => Map<number, number>} */
function zlibSettings(mode, options) {
  const readsHeader =
    mode === constants.INFLATE || mode === constants.GUNZIP || mode === constants.UNZIP;
  const leastBits = mode === constants.GZIP ? 9 : 8;
  const bits =
    readsHeader && (options.windowBits ?? 0) === 0
      ? 0
      : ranged(options.windowBits, 'options.windowBits', leastBits, 15, 15);
  return new Map([
    [WINDOW_BITS, bits === 8 && mode === constants.DEFLATERAW ? 9 : bits],
    [LEVEL, ranged(options.level, 'options.level', -1, 9, -1)],
    [MEMORY_LEVEL, ranged(options.memLevel, 'options.memLevel', 1, 9, 8)],
    [STRATEGY, ranged(options.strategy, 'options.strategy', 0, 4, 0)],
  ]);
}

/** @type {(library: 'Brotli' | 'zstd', options: Options) => Map<number, number>} */
function numberedSettings(library, { params, pledgedSrcSize }) {
  const settings = new Map();
  for (const [key, value] of Object.entries(params ?? {})) {
    if (!/^\d+$/.test(key) || +key > (library === 'zstd' ? 402 : 8) || settings.has(+key)) {
      throw nodeError(
        RangeError,
        `ERR_${library.toUpperCase()}_INVALID_PARAM`,
        `${key} is not a valid ${library} parameter`,
      );
    }
    if (typeof value !== 'number' && typeof value !== 'boolean')
      throw invalidArgType('options.params[key]', 'number', value);
    settings.set(+key, Math.trunc(+value));
  }
  if (library === 'zstd' && pledgedSrcSize !== undefined) {
    validate.checkInteger(pledgedSrcSize, 'options.pledgedSrcSize', 0);
    settings.set(PLEDGED_SIZE, pledgedSrcSize);
  }
  return settings;
}

class Engine {
  /**
   * @param {number} mode
   * @param {Options | null} [given]
   */
  constructor(mode, given) {
    const options = given ?? Object.create(null);
    const isZlib = mode <= constants.UNZIP;
    const library = mode >= constants.ZSTD_COMPRESS ? 'zstd' : 'Brotli';
    this.mode = mode;
    this.isZlib = isZlib;
    this.lastFlush = isZlib ? constants.Z_BLOCK : library === 'zstd' ? 2 : 3;
    this.fullFlush = isZlib ? constants.Z_FULL_FLUSH : 1;
    this.chunkSize = ranged(
      options.chunkSize,
      'options.chunkSize',
      64,
      Infinity,
      constants.Z_DEFAULT_CHUNK,
    );
    this.flush = ranged(options.flush, 'options.flush', 0, this.lastFlush, 0);
    this.finishFlush = ranged(
      options.finishFlush,
      'options.finishFlush',
      0,
      this.lastFlush,
      isZlib ? constants.Z_FINISH : 2,
    );
    this.maxOutputLength = ranged(
      options.maxOutputLength,
      'options.maxOutputLength',
      1,
      Number.MAX_SAFE_INTEGER,
      kMaxLength,
    );
    const { rejectGarbageAfterEnd = false } = options;
    validate.checkBoolean(rejectGarbageAfterEnd, 'options.rejectGarbageAfterEnd');
    this.rejectsGarbage = rejectGarbageAfterEnd;
    this.settings = isZlib ? zlibSettings(mode, options) : numberedSettings(library, options);
    if (isZlib && this.rejectsGarbage) this.settings.set(ONE_MEMBER, 1);
    this.dictionary =
      options.dictionary === undefined
        ? undefined
        : toBytes(options.dictionary, 'options.dictionary');
    if (this.dictionary && !isZlib && library === 'Brotli')
      throw unsupported('A Brotli dictionary');
    /** How much input has been used. */
    this.bytesRead = 0;
    this.codec = this.open();
  }

  open() {
    const codec = new Codec(this.mode, this.dictionary);
    for (const [key, value] of this.settings) {
      if (codec.set(key, value)) continue;
      const isZstd = this.mode >= constants.ZSTD_COMPRESS;
      const message = isZstd ? 'Setting parameter failed' : 'Initialization failed';
      throw nodeError(Error, 'ERR_ZLIB_INITIALIZATION_FAILED', message);
    }
    return codec;
  }

  reset() {
    this.codec.close();
    this.codec = this.open();
  }

  get level() {
    return this.settings.get(LEVEL);
  }

  get strategy() {
    return this.settings.get(STRATEGY);
  }

  /** @type {(level: number, strategy: number) => void} */
  setParams(level, strategy) {
    this.settings.set(LEVEL, level).set(STRATEGY, strategy);
    this.codec.set(LEVEL, level);
    this.codec.set(STRATEGY, strategy);
  }

  /** @param {NodeJS.ErrnoException} error */
  static explain(error) {
    if (error.code !== 'ZSTD_error_') return error;
    error.code = Object.keys(constants).find(
      (name) => name.startsWith('ZSTD_error_') && constants[name] === error.errno,
    );
    return error;
  }

  /** The error for input that is left when the data has ended, if there is to be one. */
  garbageError() {
    const message = 'Trailing junk found after the end of the compressed stream';
    return this.rejectsGarbage
      ? nodeError(TypeError, 'ERR_TRAILING_JUNK_AFTER_STREAM_END', message)
      : undefined;
  }

  /**
   * Converts all of the input into one buffer, on the pool if there is a `done`.
   * @type {(done: ((error: unknown, output?: globalThis.Buffer) => void) | undefined, input: Uint8Array, flush: number) => any}
   */
  convert(done, input, flush) {
    /** @type {globalThis.Buffer[]} */
    const parts = [];
    let total = 0;
    /** One byte past the limit is enough to know that it is exceeded. */
    const nextRoom = () =>
      Buffer.allocUnsafe(
        Math.min(Math.max(this.chunkSize, total), 1 << 24, this.maxOutputLength - total + 1),
      );
    let room = nextRoom();
    /** Returns the output once it is whole. @param {Progress} progress */
    const absorb = ([read, written, ended]) => {
      input = input.subarray(read);
      this.bytesRead += read;
      total += written;
      if (total > this.maxOutputLength) {
        throw nodeError(
          RangeError,
          'ERR_BUFFER_TOO_LARGE',
          `Cannot create a Buffer larger than ${this.maxOutputLength} bytes`,
        );
      }
      parts.push(room.subarray(0, written));
      if (written === room.length && !(ended && input.length === 0))
        return void (room = nextRoom());
      const garbage = input.length > 0 && this.garbageError();
      if (garbage) throw garbage;
      return parts.length === 1 ? Buffer.from(parts[0]) : Buffer.concat(parts);
    };
    /** @type {(error: any, progress: Progress) => void} */
    const proceed = (error, progress) => {
      let output;
      try {
        if (error) throw Engine.explain(error);
        output = absorb(progress);
      } catch (thrown) {
        return done?.(thrown);
      }
      return void (output ? done?.(null, output) : this.codec.step(proceed, flush, input, room));
    };
    if (done) return this.codec.step(proceed, flush, input, room);
    try {
      for (;;) {
        const output = absorb(this.codec.step(undefined, flush, input, room));
        if (output) return output;
      }
    } catch (error) {
      throw Engine.explain(error);
    }
  }
}

module.exports = { Engine, MODES, ranged, toBytes };
