'use strict';
// The names of Node's encodings, and the numbers by which bindings know them.

const UTF8 = 0;
const LATIN1 = 1;
const UTF16LE = 3;

/** By number. @type {readonly BufferEncoding[]} */
const NAMES = ['utf8', 'latin1', 'ascii', 'utf16le', 'hex', 'base64', 'base64url'];

const NUMBERS = new Map([
  ['utf-8', UTF8],
  ['binary', LATIN1],
  ['utf-16le', UTF16LE],
  ['ucs2', UTF16LE],
  ['ucs-2', UTF16LE],
]);
NAMES.forEach((name, number) => NUMBERS.set(name, number));

/** @type {(name: any) => number | undefined} */
const findEncoding = (name) => NUMBERS.get(name) ?? NUMBERS.get(`${name}`.toLowerCase());

/**
 * Like findEncoding, but throws for a name that is unknown. Undefined means UTF-8.
 * @param {any} name
 */
function encodingNumber(name) {
  const number = name === undefined ? UTF8 : (NUMBERS.get(name) ?? findEncoding(name));
  if (number === undefined) throw require('../internal/errors').unknownEncoding(name);
  return number;
}

/** @type {(name: unknown) => name is BufferEncoding} */
const isEncoding = (name) => typeof name === 'string' && findEncoding(name) !== undefined;

module.exports = { LATIN1, NAMES, UTF16LE, UTF8, encodingNumber, findEncoding, isEncoding };
