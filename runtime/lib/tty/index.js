'use strict';

const { descriptorKind } = require('../../bind/stream');
const { defineLazy } = require('../internal/define');

/** @param {number} fd */
function isatty(fd) {
  return Number.isInteger(fd) && fd >= 0 && fd <= 0x7fffffff && descriptorKind(fd) === 'tty';
}

// Most programs load this module only to ask `isatty`.
module.exports = defineLazy(
  { isatty },
  {
    ReadStream: () => require('./streams').ReadStream,
    WriteStream: () => require('./streams').WriteStream,
  },
);
