'use strict';
// The small part of ASN.1 DER that signatures and raw elliptic keys need.

const { Buffer } = require('../buffer/class');
const { padStart } = require('./bytes');

const SEQUENCE = 0x30;
const INTEGER = 2;

/** An element of under 256 bytes. @type {(tag: number, ...parts: Uint8Array[]) => globalThis.Buffer} */
function element(tag, ...parts) {
  const content = Buffer.concat(parts);
  return Buffer.concat([
    Buffer.from(content.length < 128 ? [tag, content.length] : [tag, 0x81, content.length]),
    content,
  ]);
}

/** @param {Uint8Array} digits */
function integer(digits) {
  const first = digits.findIndex(Boolean);
  const significant = first < 0 ? Buffer.of(0) : digits.subarray(first);
  return element(INTEGER, padStart(significant, significant.length + (significant[0] >> 7)));
}

/** A signature of two numbers side by side, as a sequence of them. @param {Uint8Array} pair */
const signatureToDer = (pair) =>
  element(
    SEQUENCE,
    integer(pair.subarray(0, pair.length / 2)),
    integer(pair.subarray(pair.length / 2)),
  );

/** @type {(der: Uint8Array, size: number) => globalThis.Buffer} */
function signatureFromDer(der, size) {
  const first = der[1] < 128 ? 4 : 5;
  const second = first + der[first - 1] + 2;
  return Buffer.concat(
    [der.subarray(first, second - 2), der.subarray(second)].map((digits) =>
      padStart(digits, size).subarray(-size),
    ),
  );
}

/** SEC 1's private key, from which OpenSSL computes the public one. @type {(secret: Uint8Array, curve: Uint8Array) => globalThis.Buffer} */
const ellipticPrivateKey = (secret, curve) =>
  element(SEQUENCE, integer(Buffer.of(1)), element(4, secret), element(0xa0, curve));

module.exports = { ellipticPrivateKey, signatureFromDer, signatureToDer };
