'use strict';
// Operations that take several system calls, as generators for runSteps.

const binding = require('../../bind/fs');
const { setTimeout } = require('../../bind/timers');
const { UTF8 } = require('../buffer/encodings');
const validate = require('../internal/validate');
const { extendPath, ownOptions, pathText } = require('./arguments');

/** @import { Done, Encoding, Path } from '../../bind/fs' */
/** @import { Operation, Steps } from './styles' */

const { constants } = binding;

/**
 * An error in the form that `rm` and `cp` use for what they refuse.
 * @type {(code: string, summary: string, errno: string, syscall: string, path: Path, message: string) => Error}
 */
function refusal(code, summary, errno, syscall, path, message) {
  const info = {
    code: errno,
    message,
    path: pathText(path),
    syscall,
    errno: require('../../bind/os').errno[errno],
  };
  return require('../internal/system-error').wrappedSystemError(code, summary, info);
}

/** @type {(path: string, mode: number) => Steps} */
function* makeDirectory(path, mode) {
  try {
    yield [binding.mkdir, path, mode];
    return true;
  } catch (error) {
    if (error.code === 'ENOENT' || error.code === 'ENOTDIR' || error.code === 'EACCES') throw error;
    if ((yield [binding.stat, path, false, true])?.isDirectory()) return false;
    throw error;
  }
}

/**
 * Returns the first directory that had to be made.
 * @type {(path: Path, mode: number) => Steps}
 */
function* makeDirectories(given, mode) {
  const { dirname } = require('../path');
  const missing = [];
  let first;
  for (let path = pathText(given); ; path = dirname(path)) {
    try {
      if (yield* makeDirectory(path, mode)) first = path;
      break;
    } catch (error) {
      if (error.code !== 'ENOENT' || path === '' || dirname(path) === path) throw error;
      missing.push(path);
    }
  }
  for (const path of missing.reverse()) if (yield* makeDirectory(path, mode)) first ??= path;
  return first;
}

/** @type {(path: Path, isDirectory: boolean) => Steps} */
function* removeTree(path, isDirectory) {
  try {
    if (!isDirectory) return yield [binding.unlink, path];
    try {
      return yield [binding.rmdir, path];
    } catch (error) {
      if (error.code !== 'ENOTEMPTY' && error.code !== 'EEXIST') throw error;
    }
    // Names are read as bytes, so that those which are not UTF-8 go too.
    const list = yield [binding.scandir, path, undefined, true];
    for (const entry of require('./stats').toDirents(list, path)) {
      yield* removeTree(extendPath(path, '/', entry.name), entry.isDirectory());
    }
    return yield [binding.rmdir, path];
  } catch (error) {
    if (error.code !== 'ENOENT') throw error;
  }
}

/** @type {Operation} */
function pause(done, delayMs) {
  if (done) return void setTimeout(done, delayMs, null);
  for (const end = Date.now() + delayMs; Date.now() < end;);
}

/** @type {(path: Path, options?: import('node:fs').RmOptions) => Steps} */
function remove(path, options = {}) {
  const defaults = { force: false, recursive: false, maxRetries: 0, retryDelay: 100 };
  const { force, recursive, maxRetries, retryDelay } = ownOptions(options, defaults);
  validate.checkUint32(maxRetries, 'options.maxRetries');
  validate.checkInt32(retryDelay, 'options.retryDelay', 0);
  return (function* () {
    const stats = yield [binding.lstat, path, false, force];
    if (stats === undefined) return;
    if (stats.isDirectory() && !recursive) {
      throw refusal('ERR_FS_EISDIR', 'Path is a directory', 'EISDIR', 'rm', path, 'is a directory');
    }
    for (let attempt = 1; ; attempt++) {
      try {
        return yield* removeTree(path, stats.isDirectory());
      } catch (error) {
        if (attempt > maxRetries || !/^(EBUSY|EMFILE|ENFILE|ENOTEMPTY|EPERM)$/.test(error.code))
          throw error;
        yield [pause, attempt * retryDelay];
      }
    }
  })();
}

/**
 * Everything beneath a directory, level by level: as Dirents, or as paths relative to it.
 * @type {(root: Path, encoding: Encoding, typed: boolean) => Steps}
 */
function* listTree(root, encoding, typed) {
  const found = [];
  /** @type {[path: Path, relative: Path | undefined][]} */
  const directories = [[root, undefined]];
  for (const [path, relative] of directories) {
    for (const entry of require('./stats').toDirents(
      yield [binding.scandir, path, encoding, true],
      path,
    )) {
      const name = relative === undefined ? entry.name : extendPath(relative, '/', entry.name);
      found.push(typed ? entry : name);
      const child = require('../path').join(pathText(path), pathText(entry.name));
      if (entry.isDirectory() || (entry.isSymbolicLink() && (yield* leadsToDirectory(child)))) {
        directories.push([child, name]);
      }
    }
  }
  return found;
}

/** @type {(path: Path) => Steps} */
function* leadsToDirectory(path) {
  try {
    return (yield [binding.stat, path, false]).isDirectory();
  } catch {
    return false;
  }
}

/** @type {(path: Path, length: number) => Steps} */
function* truncate(path, length) {
  const fd = yield [binding.open, path, constants.O_RDWR, 0];
  try {
    yield [binding.ftruncate, fd, length];
  } finally {
    yield [binding.close, fd];
  }
}

/**
 * fs.realpath. Unlike the system's, it resolves `..` textually and its error names the missing part.
 * @type {(path: Path, encoding: Encoding) => Steps}
 */
function* realPath(given, encoding) {
  const path = require('../path').resolve(pathText(given));
  try {
    return yield [binding.realpath, path, encoding];
  } catch (error) {
    for (const { index } of path.matchAll(/(?!^)\/|$/g)) {
      if ((yield [binding.lstat, path.slice(0, index), false]).isSymbolicLink()) {
        yield [binding.stat, path.slice(0, index), false];
      }
    }
    if (error.code !== 'ENOENT') throw error;
    const name = Buffer.from(yield* followToNameless(path));
    return encoding === undefined ? name : require('../../bind/buffer').decode(name, encoding, 0);
  }
}

/**
 * A link in /proc to a pipe or socket leads somewhere, but its text is no path.
 * @type {(path: string) => Steps}
 */
function* followToNameless(path) {
  const { basename, dirname, resolve } = require('../path');
  while ((yield [binding.lstat, path, false, true])?.isSymbolicLink()) {
    const folder = yield [binding.realpath, dirname(path), UTF8];
    path = resolve(folder, yield [binding.readlink, resolve(folder, basename(path)), UTF8]);
  }
  return path;
}

/** @type {(path: string, removeAt: (path: string) => unknown, disposer: symbol) => object} */
function disposableDirectory(path, removeAt, disposer) {
  const absolute = require('../path').resolve(pathText(path));
  const remove = () => removeAt(absolute);
  return { path, remove, [disposer]: remove };
}

module.exports = {
  disposableDirectory,
  leadsToDirectory,
  listTree,
  makeDirectories,
  realPath,
  refusal,
  remove,
  truncate,
};
