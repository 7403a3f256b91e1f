'use strict';

// Moving a terminal's cursor and clearing around it.

const validate = require('../internal/validate');

/** @typedef {(error?: Error | null) => void} Done */
/** @typedef {NodeJS.WritableStream | null | undefined} Output */

/** Each action's escape sequence. */
const sequences = {
  /** @type {(x: number, y?: number) => string} */
  cursorTo: (x, y) => (typeof y === 'number' ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`),
  /** @type {(dx: number, dy: number) => string} */
  moveCursor: (dx, dy) =>
    (dx ? `\x1b[${Math.abs(dx)}${dx < 0 ? 'D' : 'C'}` : '') +
    (dy ? `\x1b[${Math.abs(dy)}${dy < 0 ? 'A' : 'B'}` : ''),
  /** @param {number} direction */
  clearLine: (direction) => `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`,
  clearScreenDown: () => '\x1b[0J',
};

/** @type {(stream: Output, sequence: string, done?: Done) => boolean} */
function send(stream, sequence, done) {
  if (done !== undefined) validate.checkFunction(done, 'callback');
  if (stream && sequence) return stream.write(sequence, done);
  if (done) process.nextTick(done, null);
  return true;
}

/** @type {(stream: Output, x: number, y?: number | Done, done?: Done) => boolean} */
function cursorTo(stream, x, y, done) {
  if (typeof y === 'function') return cursorTo(stream, x, undefined, y);
  const errors = () => require('../internal/errors');
  if (Number.isNaN(x)) throw errors().invalidArgValue('x', x);
  if (Number.isNaN(y)) throw errors().invalidArgValue('y', y);
  if (typeof x === 'number') return send(stream, sequences.cursorTo(x, y), done);
  if (typeof y !== 'number') return send(stream, '', done);
  const message = 'Cannot set cursor row without setting its column';
  throw errors().nodeError(TypeError, 'ERR_INVALID_CURSOR_POS', message);
}

/** @type {(stream: Output, dx: number, dy: number, done?: Done) => boolean} */
const moveCursor = (stream, dx, dy, done) => send(stream, sequences.moveCursor(dx, dy), done);

/** @type {(stream: Output, direction: number, done?: Done) => boolean} */
const clearLine = (stream, direction, done) => send(stream, sequences.clearLine(direction), done);

/** @type {(stream: Output, done?: Done) => boolean} */
const clearScreenDown = (stream, done) => send(stream, sequences.clearScreenDown(), done);

module.exports = { clearLine, clearScreenDown, cursorTo, moveCursor, sequences };
