'use strict';
// X509Certificate

const binding = require('../../bind/crypto');
const { Buffer } = require('../buffer/class');
const { invalidArgType, invalidArgValue } = require('../internal/errors');
const validate = require('../internal/validate');
const { toBuffer } = require('./bytes');
const { KeyObject, materialOf, wrapKey } = require('./key-object');
const { fingerprint, formatAltNames } = require('./x509-text');

/** OpenSSL's flag for each option of checkHost, and the value that sets it. */
const HOST_FLAGS = /** @type {const} */ ([
  ['wildcards', false, 2],
  ['partialWildcards', false, 4],
  ['multiLabelWildcards', true, 8],
  ['singleLabelSubdomains', true, 16],
]);
const SUBJECT_FLAGS = { default: 0, always: 1, never: 32 };

/** @param {import('node:crypto').X509CheckOptions} [options] */
function flagsOf(options = {}) {
  validate.checkObject(options, 'options');
  const { subject = 'default' } = options;
  validate.checkOneOf(subject, 'options.subject', Object.keys(SUBJECT_FLAGS));
  return HOST_FLAGS.reduce(
    (flags, [name, value, flag]) => (options[name] === value ? flags | flag : flags),
    SUBJECT_FLAGS[subject],
  );
}

/** @type {(key: unknown, type: string) => binding.Key} */
function keyOfType(key, type) {
  if (!(key instanceof KeyObject)) throw invalidArgType('pkey', 'KeyObject', key);
  if (key.type !== type) throw invalidArgValue('pkey', key);
  return materialOf(key);
}

class X509Certificate {
  #certificate;

  /** @param {unknown} data PEM or DER. */
  constructor(data) {
    this.#certificate = new binding.Certificate(toBuffer(data, 'buffer'));
  }

  get subject() {
    return this.#certificate.subject();
  }
  get issuer() {
    return this.#certificate.issuer();
  }
  get validFrom() {
    return this.#certificate.validFrom();
  }
  get validTo() {
    return this.#certificate.validTo();
  }
  get validFromDate() {
    return new Date(this.validFrom);
  }
  get validToDate() {
    return new Date(this.validTo);
  }
  get serialNumber() {
    return this.#certificate.serialNumber();
  }
  get ca() {
    return this.#certificate.isAuthority();
  }
  get publicKey() {
    return wrapKey(this.#certificate.publicKey(), 'public');
  }
  get raw() {
    return Buffer.from(this.toString().replace(/-----.*/g, ''), 'base64');
  }

  get subjectAltName() {
    return formatAltNames(this.#certificate.altNames()) || undefined;
  }

  get fingerprint() {
    return fingerprint('sha1', this.raw);
  }
  get fingerprint256() {
    return fingerprint('sha256', this.raw);
  }
  get fingerprint512() {
    return fingerprint('sha512', this.raw);
  }

  /** @type {(name: string, options?: object) => string | undefined} */
  checkHost(name, options) {
    validate.checkString(name, 'name');
    return this.#certificate.checkHost(name, flagsOf(options));
  }

  /** @type {(email: string, options?: object) => string | undefined} */
  checkEmail(email, options) {
    validate.checkString(email, 'email');
    return this.#certificate.checkEmail(email, flagsOf(options));
  }

  /** @param {string} ip */
  checkIP(ip) {
    validate.checkString(ip, 'ip');
    return this.#certificate.checkIP(ip, 0);
  }

  /** @param {X509Certificate} other */
  checkIssued(other) {
    if (!(other instanceof X509Certificate))
      throw invalidArgType('otherCert', 'X509Certificate', other);
    return this.#certificate.issuedBy(other.#certificate);
  }

  /** @param {unknown} key */
  checkPrivateKey(key) {
    return this.#certificate.publicKey().equals(keyOfType(key, 'private'));
  }

  /** @param {unknown} key */
  verify(key) {
    return this.#certificate.signedBy(keyOfType(key, 'public'));
  }

  toString() {
    return this.#certificate.pem();
  }
  toJSON() {
    return this.toString();
  }
}
require('../web/describe').showFields(X509Certificate, [
  'subject',
  'subjectAltName',
  'issuer',
  'validFrom',
  'validTo',
  'fingerprint256',
  'serialNumber',
]);

module.exports = { X509Certificate };
