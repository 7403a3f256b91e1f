'use strict';

// Uint8Array's base64 and hex methods. Each takes `this` as its first argument.

const { Buffer } = require('../../lib/buffer');

/** @typedef {{ alphabet?: string, lastChunkHandling?: string, omitPadding?: boolean }} Options */

/** @param {unknown} array */
function view(array) {
  if (!(array instanceof Uint8Array)) throw new TypeError('The receiver must be a Uint8Array');
  return Buffer.from(array.buffer, array.byteOffset, array.length);
}

/** @type {(text: unknown) => asserts text is string} */
function checkText(text) {
  if (typeof text !== 'string') throw new TypeError('The input must be a string');
}

/**
 * @param {string | undefined} given
 * @param {string[]} choices The first is the default.
 */
function choose(given, choices) {
  if (given === undefined || choices.includes(given)) return given ?? choices[0];
  throw new TypeError(`invalid option ${String(given)}`);
}

/**
 * @param {string} text
 * @param {Options | undefined} options
 * @param {number} room
 */
function decodeBase64(text, options, room) {
  checkText(text);
  const isUrl = choose(options?.alphabet, ['base64', 'base64url']) === 'base64url';
  const ending = choose(options?.lastChunkHandling, ['loose', 'strict', 'stop-before-partial']);
  const packed = text.replace(/[\t\n\f\r ]/g, '');
  const match = (isUrl ? /^([\w-]*)(={0,2})$/ : /^([A-Za-z\d+/]*)(={0,2})$/).exec(packed);
  const [, digits = '', padding = ''] = match ?? [];
  const spare = digits.length % 4;
  const isPartial = packed.length % 4 !== 0;
  const stops = isPartial && ending === 'stop-before-partial';
  const isWhole = isPartial ? ending === 'loose' && !padding && spare > 1 : true;
  if (!match || (padding && spare < 2) || !(stops || isWhole)) {
    throw new SyntaxError('The input is not valid base64');
  }
  let count = stops ? digits.length - spare : digits.length;
  if (Math.floor((count * 3) / 4) > room) count = Math.floor(room / 3) * 4;
  const bytes = Buffer.from(digits.slice(0, count), 'base64');
  const canonical = () => bytes.toString(isUrl ? 'base64url' : 'base64').replace(/=+$/, '');
  if (ending === 'strict' && canonical() !== digits.slice(0, count)) {
    throw new SyntaxError('The base64 input ends with non-zero padding bits');
  }
  let read = count === digits.length && !stops ? text.length : 0;
  for (let seen = 0; read < text.length && seen < count; read++) if (text[read] > ' ') seen++;
  return { bytes, read };
}

/**
 * @param {string} text
 * @param {number} room
 */
function decodeHex(text, room) {
  checkText(text);
  const used = text.slice(0, room * 2);
  if (text.length % 2 !== 0 || /[^\da-f]/i.test(used)) {
    throw new SyntaxError('Input string must contain hex characters in even length');
  }
  return { bytes: Buffer.from(used, 'hex'), read: used.length };
}

/**
 * @param {Uint8Array} array
 * @param {{ bytes: Uint8Array, read: number }} decoded
 */
function store(array, { bytes, read }) {
  array.set(bytes);
  return { read, written: bytes.length };
}

/** @type {Record<string, (self: Uint8Array, text: string, options?: Options) => unknown>} */
const readers = {
  fromBase64: (_, text, options) => new Uint8Array(decodeBase64(text, options, Infinity).bytes),
  fromHex: (_, text) => new Uint8Array(decodeHex(text, Infinity).bytes),
  setFromBase64: (self, text, options) =>
    store(self, decodeBase64(text, options, view(self).length)),
  setFromHex: (self, text) => store(self, decodeHex(text, view(self).length)),
};

/**
 * @param {Uint8Array} self
 * @param {Options} [options]
 */
function toBase64(self, options) {
  const isUrl = choose(options?.alphabet, ['base64', 'base64url']) === 'base64url';
  const digits = view(self)
    .toString(isUrl ? 'base64url' : 'base64')
    .replace(/=+$/, '');
  return options?.omitPadding ? digits : digits.padEnd(Math.ceil(digits.length / 4) * 4, '=');
}

/** @param {Uint8Array} self */
const toHex = (self) => view(self).toString('hex');

module.exports = { ...readers, toBase64, toHex };
