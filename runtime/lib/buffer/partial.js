'use strict';
// Characters that are split between chunks.

const { NAMES, UTF16LE, UTF8 } = require('./encodings');

/**
 * The size of the UTF-8 sequence that a byte begins.
 * @param {number} byte
 */
const sequenceSize = (byte) =>
  byte < 0xc0 || byte >= 0xf8 ? 1 : byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;

/**
 * How many of the last bytes must wait for those that follow.
 * @type {(bytes: Uint8Array, encoding: number) => number}
 */
function unfinishedLength(bytes, encoding) {
  const { length } = bytes;
  if (encoding === UTF8) {
    for (let count = 1; count <= 3 && count <= length; count++) {
      const byte = bytes[length - count];
      if (byte >> 6 !== 2) return sequenceSize(byte) > count ? count : 0;
    }
    return 0;
  }
  if (encoding === UTF16LE) {
    const odd = length % 2;
    return bytes[length - odd - 1] >> 2 === 0x36 ? odd + 2 : odd;
  }
  return NAMES[encoding].startsWith('base64') ? length % 3 : 0;
}

module.exports = { sequenceSize, unfinishedLength };
