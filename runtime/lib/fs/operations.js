'use strict';
// The operations that node:fs offers in all its styles; see styles.js.

const binding = require('../../bind/fs');
const { UTF8, findEncoding } = require('../buffer/encodings');
const validate = require('../internal/validate');
const {
  booleanOption,
  extendPath,
  nameEncoding,
  toDescriptor,
  toFile,
  toFlags,
  toId,
  toMode,
  toModeBits,
  toOptions,
  toPath,
  toSeconds,
} = require('./arguments');
const { converted, runSteps } = require('./styles');

/** @import { Done } from '../../bind/fs' */
/** @import { Operation } from './styles' */

const errors = () => require('../internal/errors');
const trees = () => require('./trees');

const abortable = () => require('./abortable');

/** @type {(defaultFlag: string) => Operation} */
const fileWriter = (defaultFlag) => (done, file, data, given) => {
  const options = toOptions(given);
  const flush = booleanOption(options, 'flush');
  if (typeof data === 'string') {
    const encoding = findEncoding(options.encoding || 'utf8') ?? UTF8;
    if (encoding !== UTF8) data = require('../../bind/buffer').encode(data, encoding);
  } else if (!ArrayBuffer.isView(data)) {
    throw errors().invalidArgType('data', ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  }
  const flags = toFlags(options.flag || defaultFlag);
  const { signal } = options;
  const mode = toMode(options.mode, 0o666);
  if (!done || !signal) return binding.writeFile(done, toFile(file), flags, data, mode, flush);
  return runSteps(done, abortable().writeFile(signal, toFile(file), flags, data, mode, flush));
};

/** @param {unknown} length */
function toLength(length = 0) {
  validate.checkInteger(length, 'len');
  return Math.max(0, length);
}

/** @type {<T>(done: Done<T>, options?: { signal?: unknown } | null) => Done<T>} */
const heeding = (done, options) =>
  done && options?.signal !== undefined ? abortable().unlessAborted(done, options.signal) : done;

/**
 * What would close a descriptor if its FileHandle were collected, once the program knows its number.
 * @type {Map<number, { fd: number }>}
 */
const lentDescriptors = new Map();

/** @type {Record<string, Operation>} */
const onPaths = {
  access: (done, path, mode) => binding.access(done, toPath(path), toModeBits(mode)),
  appendFile: fileWriter('a'),
  chmod: (done, path, mode) => binding.chmod(done, toPath(path), toMode(mode)),
  chown: (done, path, uid, gid) =>
    binding.chown(done, toPath(path), toId(uid, 'uid'), toId(gid, 'gid')),
  copyFile: (done, from, to, mode) =>
    binding.copyfile(done, toPath(from, 'src'), toPath(to, 'dest'), toModeBits(mode)),
  cp: (done, from, to, options) => runSteps(done, require('./copy').copy(from, to, options, !done)),
  lchown: (done, path, uid, gid) =>
    binding.lchown(done, toPath(path), toId(uid, 'uid'), toId(gid, 'gid')),
  link: (done, from, to) => binding.link(done, toPath(from, 'existingPath'), toPath(to, 'newPath')),
  lstat: (done, path, options) =>
    binding.lstat(
      heeding(done, options),
      toPath(path),
      options?.bigint,
      !done && options?.throwIfNoEntry === false,
    ),
  lutimes: (done, path, accessed, modified) =>
    binding.lutime(done, toPath(path), toSeconds(accessed), toSeconds(modified)),
  mkdir(done, path, options) {
    const isMode = typeof options === 'number' || typeof options === 'string';
    const mode = isMode ? toMode(options) : toMode(options?.mode, 0o777, 'options.mode');
    const { recursive = false } = isMode ? { recursive: false } : (options ?? { recursive: false });
    validate.checkBoolean(recursive, 'options.recursive');
    if (!recursive) return binding.mkdir(done, toPath(path), mode);
    return runSteps(done, trees().makeDirectories(toPath(path), mode));
  },
  mkdtemp: (done, prefix, options) =>
    binding.mkdtemp(done, extendPath(toPath(prefix, 'prefix'), 'XXXXXX'), nameEncoding(options)),
  open: (done, path, flags, mode) =>
    binding.open(done, toPath(path), toFlags(flags), toMode(mode, 0o666)),
  opendir: (done, path, options) =>
    require('./dir').openDirectory(done, toPath(path), toOptions(options)),
  readdir(done, given, options) {
    const path = toPath(given);
    const encoding = nameEncoding(options);
    const typed = Boolean(options?.withFileTypes);
    if (booleanOption(toOptions(options), 'recursive'))
      return runSteps(done, trees().listTree(path, encoding, typed));
    if (!typed) return binding.scandir(done, path, encoding, false);
    return converted(
      done,
      (list) => require('./stats').toDirents(list, path),
      binding.scandir,
      path,
      encoding,
      true,
    );
  },
  readFile(done, file, options) {
    if (options === undefined) return binding.readFile(done, toFile(file), 0, undefined);
    const { buffer, encoding, flag, signal } = toOptions(options);
    if (buffer !== undefined)
      return runSteps(
        done,
        abortable().readFileInto(buffer, done && signal, toFile(file), toFlags(flag), encoding),
      );
    const decoding = encoding ? findEncoding(encoding) : undefined;
    if (!done || !signal) return binding.readFile(done, toFile(file), toFlags(flag), decoding);
    return runSteps(done, abortable().readFile(signal, toFile(file), toFlags(flag), encoding));
  },
  readlink: (done, path, options) => binding.readlink(done, toPath(path), nameEncoding(options)),
  realpath: (done, path, options) => binding.realpath(done, toPath(path), nameEncoding(options)),
  rename: (done, from, to) => binding.rename(done, toPath(from, 'oldPath'), toPath(to, 'newPath')),
  rm: (done, path, options) => runSteps(done, trees().remove(toPath(path), options)),
  rmdir(done, path, options) {
    if (options?.recursive !== undefined) {
      throw errors().invalidArgValue(
        'options.recursive',
        options.recursive,
        'is no longer supported',
      );
    }
    return binding.rmdir(done, toPath(path));
  },
  stat: (done, path, options) =>
    binding.stat(
      heeding(done, options),
      toPath(path),
      options?.bigint,
      options?.throwIfNoEntry === false,
    ),
  statfs: (done, path, options) => binding.statfs(done, toPath(path), options?.bigint),
  symlink(done, target, path, type) {
    validate.checkOneOf(type, 'type', ['dir', 'file', 'junction', null, undefined]);
    return binding.symlink(done, toPath(target, 'target'), toPath(path));
  },
  truncate: (done, path, length) =>
    runSteps(done, trees().truncate(toPath(path), toLength(length))),
  unlink: (done, path) => binding.unlink(done, toPath(path)),
  utimes: (done, path, accessed, modified) =>
    binding.utime(done, toPath(path), toSeconds(accessed), toSeconds(modified)),
  writeFile: fileWriter('w'),
};

/** @type {Record<string, Operation>} */
const onDescriptors = {
  close(done, fd) {
    lentDescriptors.delete(fd);
    return binding.close(done, toDescriptor(fd));
  },
  fchmod: (done, fd, mode) => binding.fchmod(done, toDescriptor(fd), toMode(mode)),
  fchown: (done, fd, uid, gid) =>
    binding.fchown(done, toDescriptor(fd), toId(uid, 'uid'), toId(gid, 'gid')),
  fdatasync: (done, fd) => binding.fdatasync(done, toDescriptor(fd)),
  fstat: (done, fd, options) =>
    binding.fstat(heeding(done, options), toDescriptor(fd), options?.bigint),
  fsync: (done, fd) => binding.fsync(done, toDescriptor(fd)),
  ftruncate: (done, fd, length) => binding.ftruncate(done, toDescriptor(fd), toLength(length)),
  futimes: (done, fd, accessed, modified) =>
    binding.futime(
      done,
      toDescriptor(fd),
      toSeconds(accessed, 'atime'),
      toSeconds(modified, 'mtime'),
    ),
};

/** See `callbackStyle`. @type {Record<string, (...args: any[]) => unknown>} */
const firstChecks = {
  fchmod: (_fd, mode) => toMode(mode),
  fchown: (_fd, uid, gid) => [toId(uid, 'uid'), toId(gid, 'gid')],
  ftruncate: (_fd, length) => toLength(length),
  truncate: (_path, length) => toLength(length),
  read: toDescriptor,
};

module.exports = { firstChecks, lentDescriptors, onDescriptors, onPaths };
