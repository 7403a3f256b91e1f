'use strict';
// fs.openAsBlob: a Blob that reads its file only when it is read itself.

const binding = require('../../bind/fs');
const validate = require('../internal/validate');
const { blobOver } = require('../web/blob');
const { toPath } = require('./arguments');
const { promised } = require('./styles');

/** @import { Stats } from 'node:fs' */

const PIECE_SIZE = 64 * 1024;

const unreadable = () =>
  new (require('../web/dom-exception').DOMException)(
    'The blob could not be read',
    'NotReadableError',
  );

/** Some bytes of a file, which must stay as it was. */
class FileRange {
  /**
   * @param {binding.Path} path
   * @param {Stats} stats
   * @param {number} start
   * @param {number} length
   */
  constructor(path, stats, start, length) {
    this.path = path;
    this.stats = stats;
    this.start = start;
    this.length = length;
  }

  /** @type {(start: number, end: number) => FileRange} */
  subarray(start, end) {
    return new FileRange(this.path, this.stats, this.start + start, end - start);
  }

  /** @param {number} fd */
  async checkUnchanged(fd) {
    /** @type {Stats} */
    const { size, mtimeMs } = await promised(binding.fstat, fd, false);
    if (size !== this.stats.size || mtimeMs !== this.stats.mtimeMs) throw unreadable();
  }

  /**
   * The file is opened for each piece, so a reader that walks away leaves no descriptor.
   * @param {number} offset
   * @param {number} [most]
   */
  async read(offset, most = PIECE_SIZE) {
    const piece = new Uint8Array(Math.min(most, this.length - offset));
    /** @type {number | undefined} */
    let fd;
    try {
      fd = /** @type {number} */ (await promised(binding.open, this.path, 0, 0));
      for (let filled = 0; filled < piece.length;) {
        const position = this.start + offset + filled;
        const count = Number(await promised(binding.read, fd, position, [piece.subarray(filled)]));
        if (count === 0) throw unreadable();
        filled += count;
      }
      await this.checkUnchanged(fd);
      return piece;
    } catch {
      throw unreadable();
    } finally {
      if (fd !== undefined) await promised(binding.close, fd);
    }
  }
}

/** @type {(path: unknown, options?: { type?: string }) => Blob} */
function openAsBlob(given, options = {}) {
  validate.checkObject(options, 'options');
  const type = options.type || '';
  validate.checkString(type, 'options.type');
  const path = toPath(given);
  const stats = /** @type {Stats} */ (binding.stat(undefined, path, false));
  return Object(blobOver(new FileRange(path, stats, 0, stats.size), type));
}

module.exports = { openAsBlob };
