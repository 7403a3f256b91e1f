'use strict';
// Operations with a signal. A job for the pool cannot be interrupted, so readFile and writeFile go
// piece by piece.

const binding = require('../../bind/fs');
const { abortError, invalidArgType, invalidArgValue, nodeError } = require('../internal/errors');
const validate = require('../internal/validate');

/** @import { Done, Path } from '../../bind/fs' */
/** @import { Steps } from './styles' */

const PIECE_SIZE = 512 * 1024;
const MAX_FILE_SIZE = 2 ** 31 - 1;

/** @param {AbortSignal | undefined} signal */
function check(signal) {
  if (signal?.aborted) throw abortError(signal);
}

/** @type {<T>(done: NonNullable<Done<T>>, signal: unknown) => Done<T>} */
function unlessAborted(done, signal) {
  validate.checkSignal(signal, 'options.signal');
  return (...outcome) => (signal?.aborted ? done(abortError(signal)) : done(...outcome));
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

/**
 * readFile into the program's buffer, or into the one that its function gives for the file's size.
 * @type {(target: unknown, signal: AbortSignal | undefined, file: Path | number, flags: number, encoding?: BufferEncoding) => Steps}
 */
function readFileInto(target, signal, file, flags, encoding) {
  if (typeof target !== 'function' && !ArrayBuffer.isView(target))
    throw invalidArgType(
      'options.buffer',
      ['Buffer', 'TypedArray', 'DataView', 'function'],
      target,
    );
  return (function* () {
    check(signal);
    const fd = typeof file === 'number' ? file : yield [binding.open, file, flags, 0o666];
    try {
      const stats = yield [binding.fstat, fd, false];
      const size = stats.isFile() ? stats.size : 0;
      checkSize(size);
      const view = typeof target === 'function' ? target(size) : target;
      validate.checkBytes(view, 'options.buffer()');
      const bytes = Buffer.from(view.buffer, view.byteOffset, view.byteLength);
      if (size > bytes.length) throw tooSmall(bytes, `the file size of ${size} bytes`);
      const length = yield* fill(bytes, fd, signal);
      return encoding ? bytes.toString(encoding, 0, length) : bytes.subarray(0, length);
    } finally {
      if (fd !== file) yield [binding.close, fd];
    }
  })();
}

/** @type {(bytes: Buffer, what: string) => Error} */
const tooSmall = (bytes, what) =>
  invalidArgValue('options.buffer.byteLength', bytes.length, `is smaller than ${what}`);

/** Returns how many bytes the file had. @type {(bytes: Buffer, fd: number, signal?: AbortSignal) => Steps} */
function* fill(bytes, fd, signal) {
  for (let length = 0; ;) {
    check(signal);
    const isFull = length === bytes.length;
    const room = isFull ? new Uint8Array(1) : bytes.subarray(length, length + PIECE_SIZE);
    const count = yield [binding.read, fd, -1, [room]];
    if (count === 0) return length;
    if (isFull) throw tooSmall(bytes, 'the file');
    length += count;
  }
}

module.exports = { readFile, readFileInto, unlessAborted, writeFile };
