'use strict';
// What fs says about a file. The binding makes Stats, BigIntStats and StatFs objects itself.

const binding = require('../../bind/fs');
const { extendPath } = require('./arguments');

/** @import { Path } from '../../bind/fs' */

const { constants } = binding;
const TYPE = Symbol('type');

/** Each kind's test, its bits in a mode and its type in a directory. */
const KINDS = /** @type {const} */ ([
  ['isFile', constants.S_IFREG, constants.UV_DIRENT_FILE],
  ['isDirectory', constants.S_IFDIR, constants.UV_DIRENT_DIR],
  ['isSymbolicLink', constants.S_IFLNK, constants.UV_DIRENT_LINK],
  ['isFIFO', constants.S_IFIFO, constants.UV_DIRENT_FIFO],
  ['isSocket', constants.S_IFSOCK, constants.UV_DIRENT_SOCKET],
  ['isCharacterDevice', constants.S_IFCHR, constants.UV_DIRENT_CHAR],
  ['isBlockDevice', constants.S_IFBLK, constants.UV_DIRENT_BLOCK],
]);

/** @type {(this: object, ...values: number[]) => void} */
function Stats(...values) {
  const fields =
    'dev mode nlink uid gid rdev blksize ino size blocks atimeMs mtimeMs ctimeMs birthtimeMs';
  fields.split(' ').forEach((field, index) => Reflect.set(this, field, values[index]));
}
class BigIntStats {}
class StatFs {}

/** @typedef {import('node:fs').Dirent<string>} Entry */
/** @type {new (name: Path, type: number, parentPath: Path) => Entry} */
const Dirent = /** @type {never} */ (
  class Dirent {
    /**
     * @param {Path} name
     * @param {number} type
     * @param {Path} parentPath
     */
    constructor(name, type, parentPath) {
      this.name = name;
      this.parentPath = parentPath;
      this[TYPE] = type;
    }
  }
);

/** @type {Record<string, unknown>} */
const statsMethods = {};
for (const [test, bits, type] of KINDS) {
  statsMethods[test] = /** @this {{ mode: number | bigint }} */ function () {
    return (Number(this.mode) & constants.S_IFMT) === bits;
  };
  Dirent.prototype[test] = function () {
    return this[TYPE] === type;
  };
}
for (const time of ['atime', 'mtime', 'ctime', 'birthtime']) {
  /** @type {(stats: object, value: unknown) => unknown} */
  const keep = (stats, value) => {
    Reflect.defineProperty(stats, time, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
    return value;
  };
  Object.defineProperty(statsMethods, time, {
    enumerable: true,
    configurable: true,
    get() {
      return keep(this, new Date(Math.round(Number(this[`${time}Ms`]))));
    },
    set(value) {
      keep(this, value);
    },
  });
}
for (const { prototype } of [Stats, BigIntStats]) Object.setPrototypeOf(prototype, statsMethods);

/** @type {(name: Path, stats: binding.AnyStats | undefined, parent: Path) => Entry} */
const direntOf = (name, stats, parent) =>
  new Dirent(name, KINDS.find(([test]) => stats?.[test]())?.[2] ?? 0, parent);

/**
 * @param {any[]} list Names and types in turn, from the binding.
 * @param {Path} parent
 */
function toDirents(list, parent) {
  const entries = [];
  for (let i = 0; i < list.length; i += 2) {
    // Some file systems do not give types with names.
    entries.push(
      list[i + 1] === constants.UV_DIRENT_UNKNOWN
        ? direntOf(
            list[i],
            binding.lstat(undefined, extendPath(parent, '/', list[i]), false, true),
            parent,
          )
        : new Dirent(list[i], list[i + 1], parent),
    );
  }
  return entries;
}

module.exports = { BigIntStats, Dirent, StatFs, Stats, direntOf, toDirents };
