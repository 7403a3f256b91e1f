'use strict';
// fs.cp

const binding = require('../../bind/fs');
const { UTF8 } = require('../buffer/encodings');
const { invalidReturnValue, nodeError } = require('../internal/errors');
const validate = require('../internal/validate');
const { dirname, join, resolve } = require('../path');
const { ownOptions, pathText, toModeBits, toPath } = require('./arguments');
const { makeDirectories, refusal } = require('./trees');

/** @import { Steps } from './styles' */
/** @import { BigIntStats } from 'node:fs' */

/** @type {Record<string, [errno: string, summary: string]>} */
const REFUSALS = {
  CP_DIR_TO_NON_DIR: ['EISDIR', 'Cannot overwrite non-directory with directory'],
  CP_NON_DIR_TO_DIR: ['ENOTDIR', 'Cannot overwrite directory with non-directory'],
  CP_EEXIST: ['EEXIST', 'Target already exists'],
  CP_EINVAL: ['EINVAL', 'Invalid src or dest'],
  CP_FIFO_PIPE: ['EINVAL', 'Cannot copy a FIFO pipe'],
  CP_SOCKET: ['EINVAL', 'Cannot copy a socket file'],
  CP_SYMLINK_TO_SUBDIRECTORY: ['EINVAL', 'Cannot overwrite symlink in subdirectory of self'],
  EISDIR: ['EISDIR', 'Path is a directory'],
};

/** @type {(kind: string, path: string, detail: string) => Error} */
const refuse = (kind, path, detail) =>
  refusal(`ERR_FS_${kind}`, REFUSALS[kind][1], REFUSALS[kind][0], 'cp', path, detail);

/** @type {(a: BigIntStats, b?: BigIntStats) => boolean} */
const isSameFile = (a, b) => a.ino === b?.ino && a.dev === b.dev;

/** @type {(inner: string, outer: string) => boolean} */
const isWithin = (inner, outer) => `${inner}/`.startsWith(join(outer, '/'));

/** @type {import('node:fs').CopyOptions} */
const DEFAULTS = {
  dereference: false,
  errorOnExist: false,
  force: true,
  preserveTimestamps: false,
  recursive: false,
  verbatimSymlinks: false,
};

class Copier {
  /**
   * @param {unknown} options
   * @param {boolean} waits
   */
  constructor(options, waits) {
    const own = ownOptions(options, DEFAULTS);
    if (own.filter !== undefined) validate.checkFunction(own.filter, 'options.filter');
    this.filter = own.filter;
    this.waits = waits;
    this.mode = toModeBits(own.mode);
    this.dereference = own.dereference;
    this.errorOnExist = own.errorOnExist;
    this.force = own.force;
    this.preserveTimestamps = own.preserveTimestamps;
    this.recursive = own.recursive;
    this.verbatimSymlinks = own.verbatimSymlinks;
    if (this.dereference && this.verbatimSymlinks) {
      const message =
        'Option "dereference" cannot be used in combination with option "verbatimSymlinks"';
      throw nodeError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
    }
  }

  /** @type {(from: string, to: string, isRoot?: boolean) => Steps} */
  *entry(from, to, isRoot) {
    /** @type {any} A boolean, or a promise of one. */
    let wanted = this.filter ? this.filter(from, to) : true;
    if (typeof wanted?.then === 'function') {
      if (this.waits) throw invalidReturnValue('boolean', 'filter', wanted);
      wanted = yield wanted;
    }
    if (!wanted) return;
    const stat = this.dereference ? binding.stat : binding.lstat;
    const source = yield [stat, from, true];
    const target = yield [stat, to, true, true];
    if (isSameFile(source, target))
      throw refuse('CP_EINVAL', to, 'src and dest cannot be the same');
    if (target && source.isDirectory() !== target.isDirectory()) {
      throw source.isDirectory()
        ? refuse(
            'CP_DIR_TO_NON_DIR',
            to,
            `cannot overwrite non-directory ${to} with directory ${from}`,
          )
        : refuse(
            'CP_NON_DIR_TO_DIR',
            to,
            `cannot overwrite directory ${to} with non-directory ${from}`,
          );
    }
    if (isRoot) yield* this.prepare(from, to, source);
    if (source.isDirectory()) return yield* this.directory(from, to, source, target);
    if (source.isSymbolicLink()) return yield* this.link(from, to, target);
    if (source.isSocket()) throw refuse('CP_SOCKET', to, `cannot copy a socket file: ${to}`);
    if (source.isFIFO()) throw refuse('CP_FIFO_PIPE', to, `cannot copy a FIFO pipe: ${to}`);
    return yield* this.file(from, to, source, target);
  }

  /** @type {(from: string, to: string, source: BigIntStats) => Steps} */
  *prepare(from, to, source) {
    if (source.isDirectory()) {
      // By identity, as a link on the way can lead back into the source.
      for (let above = dirname(resolve(to)); above !== '/'; above = dirname(above)) {
        if (!isSameFile(source, yield [binding.stat, above, true, true])) continue;
        throw refuse('CP_EINVAL', to, `cannot copy ${from} to a subdirectory of self ${to}`);
      }
      if (!this.recursive) throw refuse('EISDIR', from, `${from} is a directory (not copied)`);
    }
    yield* makeDirectories(dirname(to), 0o777);
  }

  /** @type {(from: string, to: string, source: BigIntStats, target?: BigIntStats) => Steps} */
  *directory(from, to, source, target) {
    if (target && this.errorOnExist && !this.force)
      throw refuse('CP_EEXIST', to, `${to} already exists`);
    if (!target) yield [binding.mkdir, to, 0o777];
    for (const name of yield [binding.scandir, from, UTF8, false])
      yield* this.entry(join(from, name), join(to, name));
    if (!target) yield [binding.chmod, to, Number(source.mode)];
  }

  /** @type {(from: string, to: string, source: BigIntStats, target?: BigIntStats) => Steps} */
  *file(from, to, source, target) {
    if (target && !this.force) {
      if (this.errorOnExist) throw refuse('CP_EEXIST', to, `${to} already exists`);
      return;
    }
    if (target) yield [binding.unlink, to];
    yield [binding.copyfile, from, to, this.mode];
    if (this.preserveTimestamps)
      yield [binding.utime, to, Number(source.atimeNs) / 1e9, Number(source.mtimeNs) / 1e9];
  }

  /** @type {(from: string, to: string, target?: BigIntStats) => Steps} */
  *link(from, to, target) {
    let destination = yield [binding.readlink, from, UTF8];
    if (!this.verbatimSymlinks) destination = resolve(dirname(from), destination);
    if (target?.isSymbolicLink()) {
      const existing = resolve(dirname(to), yield [binding.readlink, to, UTF8]);
      if ((yield [binding.stat, from, false, true])?.isDirectory()) {
        if (isWithin(existing, destination)) {
          throw refuse(
            'CP_EINVAL',
            to,
            `cannot copy ${destination} to a subdirectory of self ${existing}`,
          );
        }
        if (isWithin(destination, existing)) {
          throw refuse(
            'CP_SYMLINK_TO_SUBDIRECTORY',
            to,
            `cannot overwrite ${existing} with ${destination}`,
          );
        }
      }
      yield [binding.unlink, to];
    }
    yield [binding.symlink, destination, to];
  }
}

/** @type {(from: unknown, to: unknown, options: unknown, waits: boolean) => Steps} */
const copy = (from, to, options = {}, waits) =>
  new Copier(options, waits).entry(
    pathText(toPath(from, 'src')),
    pathText(toPath(to, 'dest')),
    true,
  );

module.exports = { copy };
