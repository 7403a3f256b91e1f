'use strict';
// readFile and writeFile with a signal. A job for the pool cannot be interrupted, so these go piece
// by piece.

const binding = require('../../bind/fs');
const { abortError, nodeError } = require('../internal/errors');

/** @import { Path } from '../../bind/fs' */
/** @import { Steps } from './styles' */

const PIECE_SIZE = 512 * 1024;
const MAX_FILE_SIZE = 2 ** 31 - 1;

/** @param {AbortSignal} signal */
function check(signal) {
  if (signal.aborted) throw abortError(signal);
}

/** @param {number} size */
function checkSize(size) {
  if (size <= MAX_FILE_SIZE) return;
  throw nodeError(RangeError, 'ERR_FS_FILE_TOO_LARGE', `File size (${size}) is greater than 2 GiB`);
}

/** @type {(signal: AbortSignal, file: Path | number, flags: number, encoding?: BufferEncoding) => Steps} */
function* readFile(signal, file, flags, encoding) {
  check(signal);
  const fd = typeof file === 'number' ? file : yield [binding.open, file, flags, 0o666];
  try {
    const { size } = yield [binding.fstat, fd, false];
    checkSize(size);
    // One byte more leaves room for the read that finds the end.
    let bytes = Buffer.allocUnsafe(Math.min(size + 1, MAX_FILE_SIZE));
    for (let length = 0, count = -1; ; length += count) {
      check(signal);
      if (count === 0)
        return encoding ? bytes.toString(encoding, 0, length) : bytes.subarray(0, length);
      if (length === bytes.length && length < MAX_FILE_SIZE)
        bytes = Buffer.concat([bytes], Math.min(2 * length + 4096, MAX_FILE_SIZE));
      else if (length === bytes.length && size < length) checkSize(length + 1);
      count = yield [binding.read, fd, -1, [bytes.subarray(length, length + PIECE_SIZE)]];
    }
  } finally {
    if (fd !== file) yield [binding.close, fd];
  }
}

/** @type {(signal: AbortSignal, file: Path | number, flags: number, data: string | ArrayBufferView, mode: number, flush: boolean) => Steps} */
function* writeFile(signal, file, flags, data, mode, flush) {
  check(signal);
  const bytes =
    typeof data === 'string'
      ? Buffer.from(data)
      : new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  const fd = typeof file === 'number' ? file : yield [binding.open, file, flags, mode];
  try {
    for (let written = 0; written < bytes.length;) {
      check(signal);
      written += yield [binding.write, fd, -1, [bytes.subarray(written, written + PIECE_SIZE)]];
    }
    if (flush) yield [binding.fsync, fd];
  } finally {
    if (fd !== file) yield [binding.close, fd];
  }
}

module.exports = { readFile, writeFile };
