'use strict';
// From the arguments of node:fs to those of its binding.

const { constants } = require('../../bind/fs');
const { findEncoding } = require('../buffer/encodings');
const validate = require('../internal/validate');

/** @import { Encoding, Path } from '../../bind/fs' */

/** The method of a FileHandle by which an fs stream recognizes it and gets functions to call. */
const CALLBACK_FUNCTIONS = Symbol('callback functions');

const errors = () => require('../internal/errors');

/** @type {(path: any, name?: string) => Path} */
function toPath(path, name = 'path') {
  if (typeof path !== 'string') {
    if (typeof path?.href === 'string' && require('../url/file').isURL(path)) {
      path = require('../url/file').fileURLToPath(path);
    } else if (!(path instanceof Uint8Array)) {
      throw errors().invalidArgType(name, ['string', 'Buffer', 'URL'], path);
    }
  }
  if (typeof path === 'string' ? !path.includes('\0') : !path.includes(0)) return path;
  throw errors().invalidArgValue(
    name,
    path,
    'must be a string, Uint8Array, or URL without null bytes',
  );
}

/** @type {(path: Path) => string} */
const pathText = (path) =>
  typeof path === 'string' ? path : require('../../bind/buffer').decode(path, 0, 0);

/**
 * Appends text or a name to a path without decoding either, as names need not be UTF-8.
 * @type {(path: Path, separator: string, name?: Path) => Path}
 */
function extendPath(path, separator, name = '') {
  if (typeof path === 'string' && typeof name === 'string') {
    return separator === '/' && path.endsWith('/') ? path + name : path + separator + name;
  }
  const { Buffer } = require('../buffer/class');
  return Buffer.concat([path, separator, name].map((part) => Buffer.from(part)));
}

/** @param {number} fd The program's, so it may be anything. */
function toDescriptor(fd) {
  if (fd !== (fd & 0x7fffffff)) validate.checkInt32(fd, 'fd', 0);
  return fd;
}

/** @type {(file: unknown) => Path | number} */
const toFile = (file) =>
  typeof file === 'number' && file === (file | 0) ? toDescriptor(file) : toPath(file);

const { O_APPEND, O_CREAT, O_EXCL, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;

/** @type {Map<unknown, number>} */
const FLAGS = new Map();
for (const [letters, flags] of Object.entries({
  r: 0,
  'rs sr': O_SYNC,
  w: O_CREAT | O_TRUNC,
  'wx xw': O_CREAT | O_TRUNC | O_EXCL,
  a: O_CREAT | O_APPEND,
  'ax xa': O_CREAT | O_APPEND | O_EXCL,
  'as sa': O_CREAT | O_APPEND | O_SYNC,
})) {
  for (const name of letters.split(' ')) {
    FLAGS.set(name, flags & O_CREAT ? flags | O_WRONLY : flags).set(`${name}+`, flags | O_RDWR);
  }
}

/** @param {unknown} flags */
function toFlags(flags) {
  if (typeof flags === 'number') {
    validate.checkInt32(flags, 'flags');
    return flags;
  }
  const number = FLAGS.get(flags ?? 'r');
  if (number === undefined) throw errors().invalidArgValue('flags', flags);
  return number;
}

/** @type {(mode: unknown, fallback?: number, name?: string) => number} */
function toMode(mode, fallback, name = 'mode') {
  mode ??= fallback;
  if (typeof mode === 'string') {
    if (!/^[0-7]+$/.test(mode)) {
      throw errors().invalidArgValue(
        name,
        mode,
        'must be a 32-bit unsigned integer or an octal string',
      );
    }
    mode = parseInt(mode, 8);
  }
  validate.checkUint32(mode, name);
  return mode;
}

/**
 * The mode of `access` or `copyFile`: three bits.
 * @param {unknown} mode
 */
function toModeBits(mode) {
  if (mode == null) return 0;
  if (typeof mode !== 'number') {
    throw errors().nodeError(
      TypeError,
      'ERR_INVALID_ARG_TYPE',
      'mode must be int32 or null/undefined',
    );
  }
  if (mode > -1 && mode < 8) return mode | 0;
  throw errors().nodeError(RangeError, 'ERR_OUT_OF_RANGE', 'mode is out of range: >= 0 && <= 7');
}

/** @type {(id: unknown, name: string) => number} */
function toId(id, name) {
  validate.checkInteger(id, name, -1, 0xffffffff);
  return id;
}

/** @type {(time: unknown, name?: string) => number} */
function toSeconds(time, name = 'time') {
  if (typeof time === 'string' && !Number.isNaN(+time)) return +time;
  if (typeof time === 'number' && Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  if (require('../util/types').isDate(time)) return time.getTime() / 1000;
  throw errors().invalidArgType(name, ['Date', 'Time in seconds'], time);
}

const NO_OPTIONS = Object.freeze(Object.create(null));

/**
 * The options that functions of node:fs take. Each function checks those that it reads.
 * @typedef {Omit<import('node:fs').ReadStreamOptions & import('node:fs').WriteStreamOptions, 'fs' | 'fd' | 'signal'> & {
 *   bufferSize?: number, fd?: number | import('./file-handle').FileHandle, flag?: string | number,
 *   fs?: import('./streams').FileFunctions, ignore?: unknown, maxQueue?: number, overflow?: string,
 *   signal?: AbortSignal, buffer?: unknown, throwIfNoEntry?: boolean, windowsHandle?: unknown,
 * }} Options
 */

/**
 * Reads options for which a string stands for the encoding.
 * @type {(options: any) => Options}
 */
function toOptions(options) {
  if (options == null || typeof options === 'function') return NO_OPTIONS;
  if (typeof options === 'string') options = { __proto__: null, encoding: options };
  else if (typeof options !== 'object')
    throw errors().invalidArgType('options', ['string', 'Object'], options);
  const { encoding, signal } = options;
  if (encoding && encoding !== 'buffer' && findEncoding(encoding) === undefined) {
    throw errors().invalidArgValue('encoding', encoding, 'is invalid encoding');
  }
  if (signal !== undefined) validate.checkSignal(signal, 'options.signal');
  return options;
}

/**
 * The encoding of names, which are text unless the options say otherwise.
 * @type {(options: unknown) => Encoding}
 */
const nameEncoding = (options) => findEncoding(toOptions(options).encoding || 'utf8');

/** @type {(options: object, name: string, fallback?: boolean) => boolean} */
function booleanOption(options, name, fallback = false) {
  const value = /** @type {Record<string, unknown>} */ (options)[name] ?? fallback;
  validate.checkBoolean(value, `options.${name}`);
  return value;
}

/**
 * For `rm` and `cp`, where an inherited `recursive` or `force` could destroy files.
 * @type {<T extends object>(options: unknown, defaults: T) => T}
 */
function ownOptions(options, defaults) {
  validate.checkObject(options, 'options');
  const own = { __proto__: null, ...defaults, ...options };
  for (const [name, usual] of Object.entries(defaults))
    if (typeof usual === 'boolean')
      validate.checkBoolean(Reflect.get(own, name), `options.${name}`);
  return own;
}

module.exports = {
  CALLBACK_FUNCTIONS,
  booleanOption,
  extendPath,
  nameEncoding,
  ownOptions,
  pathText,
  toDescriptor,
  toFile,
  toFlags,
  toId,
  toMode,
  toModeBits,
  toOptions,
  toPath,
  toSeconds,
};
