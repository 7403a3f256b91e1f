'use strict';
// Globals: atob, btoa

const { decode, encode } = require('../../bind/buffer');
const { LATIN1, encodingNumber } = require('../buffer/encodings');

const BASE64 = encodingNumber('base64');

/** @param {string} message */
const refusal = (message) =>
  new (require('./dom-exception').DOMException)(message, 'InvalidCharacterError');

/** @param {unknown} input */
function btoa(input) {
  if (arguments.length === 0) throw require('../internal/errors').missingArgs('input');
  const text = `${input}`;
  if (/[^\0-\xff]/.test(text)) throw refusal('Invalid character');
  return decode(encode(text, LATIN1), BASE64, 0);
}

/** @param {unknown} input */
function atob(input) {
  if (arguments.length === 0) throw require('../internal/errors').missingArgs('input');
  let text = `${input}`.replace(/[\t\n\f\r ]+/g, '');
  if (text.length % 4 === 0) text = text.slice(0, -2) + text.slice(-2).replace(/=+$/, '');
  if (/[^A-Za-z0-9+/]/.test(text)) throw refusal('Invalid character');
  if (text.length % 4 === 1) throw refusal('The string to be decoded is not correctly encoded.');
  return decode(encode(text, BASE64), LATIN1, 0);
}

module.exports = { atob, btoa };
