'use strict';
// A certificate's fields as the text that both node:crypto and node:tls show.

/** @type {Record<number, string | undefined>} By the numbers of GeneralName. */
const ALT_NAME_KINDS = { 1: 'email', 2: 'DNS', 6: 'URI', 7: 'IP Address' };

/**
 * A name that could be misread as several is quoted, with its commas escaped.
 * @param {[number, Buffer]} entry
 */
function formatAltName([kind, bytes]) {
  const label = ALT_NAME_KINDS[kind];
  if (!label) return 'othername:<unsupported>';
  if (label !== 'IP Address') {
    const text = bytes.toString('latin1');
    return `${label}:${/^[ -~]*$/.test(text) && !/["',\\]/.test(text) ? text : JSON.stringify(text).replaceAll(',', '\\u002c')}`;
  }
  if (bytes.length !== 16) return `${label}:${bytes.length === 4 ? bytes.join('.') : '<invalid>'}`;
  const groups = Array.from({ length: 8 }, (_, i) => bytes.readUInt16BE(2 * i).toString(16));
  return `${label}:${groups.join(':').toUpperCase()}`;
}

/** @param {[number, Buffer][]} names */
const formatAltNames = (names) => names.map(formatAltName).join(', ');

/** @type {(algorithm: string, der: Buffer) => string} */
function fingerprint(algorithm, der) {
  const digest = require('../../bind/crypto').hash(algorithm, der);
  return digest
    .toString('hex')
    .toUpperCase()
    .replace(/..(?!$)/g, '$&:');
}

module.exports = { fingerprint, formatAltNames };
