'use strict';
// The object that node:fs exports, with its functions. index.js adds what is built on them.

const binding = require('../../bind/fs');
const { defineLazy } = require('../internal/define');
const { checkFunction, checkObject } = require('../internal/validate');
const { RESULT_NAMES, promisify } = require('../util/promisify');
const { nameEncoding, toFile, toOptions, toPath, toSeconds } = require('./arguments');
const { firstChecks, onDescriptors, onPaths } = require('./operations');
const { callbackStyle, runSteps, syncStyle } = require('./styles');
const { transfers } = require('./transfers');

/** @import { Operation } from './styles' */

/** @type {Record<string, any>} */
const fs = {};

/** @type {(name: string, operation: Operation) => void} */
function offer(name, operation) {
  fs[name] = Object.defineProperty(callbackStyle(operation, firstChecks[name]), 'name', {
    value: name,
  });
  fs[`${name}Sync`] = Object.defineProperty(syncStyle(operation), 'name', { value: `${name}Sync` });
}

for (const name in onPaths) offer(name, onPaths[name]);
for (const name in onDescriptors) offer(name, onDescriptors[name]);
for (const name in transfers) {
  offer(name, transfers[name][0]);
  Object.defineProperty(fs[name], RESULT_NAMES, { value: transfers[name][1] });
}
offer('glob', (done, patterns, options) => require('./glob').glob(done, patterns, options));

/**
 * A flush goes through the public function, which tests replace to see that data is durable.
 * @type {Operation}
 */
const publicFlush = (done, fd) => (done ? fs.fsync(fd, done) : fs.fsyncSync(fd));

/** @type {(name: string, usualFlag: string) => void} */
function offerWriter(name, usualFlag) {
  offer(name, (done, file, data, options) => {
    const isData = typeof data === 'string' || ArrayBuffer.isView(data);
    if (options?.flush !== true || !isData) return onPaths[name](done, file, data, options);
    const target = toFile(file);
    const { encoding, flag, mode, signal } = toOptions(options);
    if (done && signal?.aborted) return onPaths[name](done, file, data, options);
    /** @returns {import('./styles').Steps} */
    function* steps() {
      const fd =
        typeof target === 'number' ? target : yield [onPaths.open, target, flag || usualFlag, mode];
      try {
        yield [onPaths[name], fd, data, { encoding, signal }];
        yield [publicFlush, fd];
      } finally {
        if (fd !== target) yield [binding.close, fd];
      }
    }
    return runSteps(done, steps());
  });
}
offerWriter('writeFile', 'w');
offerWriter('appendFile', 'a');

const { realpath, realpathSync } = fs;
offer('realpath', (done, path, options) =>
  runSteps(done, require('./trees').realPath(toPath(path), nameEncoding(options))),
);
fs.realpath.native = realpath;
fs.realpathSync.native = realpathSync;

/** @param {unknown} error */
function rethrow(error) {
  if (error) throw error;
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const particular = {
  close(fd, callback = rethrow) {
    checkFunction(callback, 'cb');
    onDescriptors.close(callback, fd);
  },
  exists(path, callback) {
    checkFunction(callback, 'cb');
    try {
      onPaths.access((error) => callback(!error), path);
    } catch {
      callback(false);
    }
  },
  existsSync(path) {
    try {
      return binding.exists(toPath(path));
    } catch {
      return false;
    }
  },
  mkdtempDisposableSync(prefix, options) {
    /** @param {string} path */
    const remove = (path) => onPaths.rm(undefined, path, { recursive: true, force: true });
    return require('./trees').disposableDirectory(
      onPaths.mkdtemp(undefined, prefix, options),
      remove,
      Symbol.dispose,
    );
  },
  readSync(fd, buffer, offset, length, position) {
    if (arguments.length === 3 && offset != null && ArrayBuffer.isView(buffer))
      checkObject(offset, 'options');
    return transfers.read[0](undefined, fd, buffer, offset, length, position);
  },
  openAsBlob: (path, options) => Promise.resolve(require('./blob').openAsBlob(path, options)),
  openAsBlobSync: (path, options) => require('./blob').openAsBlob(path, options),
  // Some programs call these two with `new`.
  createReadStream: function (path, options) {
    return new fs.ReadStream(path, options);
  },
  createWriteStream: function (path, options) {
    return new fs.WriteStream(path, options);
  },
  watch: (path, options, listener) => require('./watch').watch(path, options, listener),
  watchFile: (path, options, listener) => require('./watch').watchFile(path, options, listener),
  unwatchFile: (path, listener) => require('./watch').unwatchFile(path, listener),
  _toUnixTimestamp: toSeconds,
};
Object.assign(fs, particular, { lchmod: undefined, lchmodSync: undefined });
Object.defineProperty(fs.exists, /** @type {symbol} */ (promisify.custom), {
  value: (/** @type {unknown} */ path) => new Promise((resolve) => fs.exists(path, resolve)),
});

defineLazy(fs, {
  constants: () => Object.assign(Object.create(null), binding.constants),
});

module.exports = /** @type {typeof import('node:fs')} */ (fs);
