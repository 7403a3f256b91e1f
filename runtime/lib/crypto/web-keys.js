'use strict';
// CryptoKey, and the algorithms that Web Crypto knows keys for.

const { Buffer } = require('../buffer/class');
const { webInterface } = require('../internal/define');
const { illegalConstructor, nodeError } = require('../internal/errors');
const { showFields } = require('../web/describe');
const { DOMException } = require('../web/dom-exception');
const { BINARY_TYPES, isBytes, toBuffer } = require('./bytes');
const { CURVES } = require('./jwk');

/** @import { Key } from '../../bind/crypto' */
/** @import { KeyObject } from './key-object' */
/** @typedef {{ name: string } & Record<string, any>} Algorithm */
/** @typedef {{ type: string, extractable: boolean, algorithm: Algorithm, usages: string[] }} Facts */

const SIGNING = ['sign', 'verify'];
const CIPHERING = ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'];
const DERIVING = ['deriveKey', 'deriveBits'];
const PUBLIC_USAGES = ['verify', 'encrypt', 'wrapKey'];

/** Each algorithm's type of key, and what that may be used for. @type {Record<string, [type: string, usages: string[]]>} */
const ALGORITHMS = {
  HMAC: ['secret', SIGNING],
  'AES-CBC': ['secret', CIPHERING],
  'AES-CTR': ['secret', CIPHERING],
  'AES-GCM': ['secret', CIPHERING],
  'AES-KW': ['secret', ['wrapKey', 'unwrapKey']],
  PBKDF2: ['secret', DERIVING],
  HKDF: ['secret', DERIVING],
  'RSASSA-PKCS1-v1_5': ['rsa', SIGNING],
  'RSA-PSS': ['rsa', SIGNING],
  'RSA-OAEP': ['rsa', CIPHERING],
  ECDSA: ['ec', SIGNING],
  ECDH: ['ec', DERIVING],
  Ed25519: ['ed25519', SIGNING],
  Ed448: ['ed448', SIGNING],
  X448: ['x448', DERIVING],
  X25519: ['x25519', DERIVING],
};
const HASHES = ['SHA-1', 'SHA-256', 'SHA-384', 'SHA-512', 'SHA3-256', 'SHA3-384', 'SHA3-512'];

/** @type {(name: string, message: string, cause?: unknown) => object} */
const refusal = (name, message, cause) =>
  new DOMException(message, cause === undefined ? `${name}Error` : { name: `${name}Error`, cause });

/** @type {(given: any, names?: string[]) => Algorithm} */
function normalize(given, names = Object.keys(ALGORITHMS)) {
  const written = typeof given === 'string' ? given : given?.name;
  if (written === undefined)
    throw nodeError(TypeError, 'ERR_MISSING_OPTION', "An algorithm's 'name' is required");
  const name = names.find((known) => known.toUpperCase() === `${written}`.toUpperCase());
  if (name === undefined) throw refusal('NotSupported', 'Unrecognized algorithm name');
  return { ...(typeof given === 'string' ? {} : given), name };
}

/** @param {unknown} hash */
const hashName = (hash) => normalize(hash, HASHES).name;

/** Web Crypto takes bytes only, and copies them at once. @type {(value: unknown, name: string) => globalThis.Buffer} */
function copyOf(value, name) {
  if (!isBytes(value))
    throw require('../internal/errors').invalidArgType(name, BINARY_TYPES, value);
  return Buffer.from(toBuffer(value, name));
}

const PERMIT = Symbol('permit');

/** A key's own properties. Its accessors give copies, so a program cannot change these. @type {(key: CryptoKey) => Facts} */
let factsOf;

class CryptoKey {
  #facts;
  /** @type {Facts | undefined} */
  #shown;

  /**
   * @param {symbol} permit
   * @param {Facts} facts
   */
  constructor(permit, facts) {
    if (permit !== PERMIT) throw illegalConstructor();
    this.#facts = facts;
  }
  static {
    factsOf = (key) => key.#facts;
  }
  get type() {
    return this.#facts.type;
  }
  get extractable() {
    return this.#facts.extractable;
  }
  get algorithm() {
    return (this.#shown ??= structuredClone(this.#facts)).algorithm;
  }
  get usages() {
    return (this.#shown ??= structuredClone(this.#facts)).usages;
  }
}
webInterface(CryptoKey);
showFields(CryptoKey, ['type', 'extractable', 'algorithm', 'usages']);
Object.defineProperty(CryptoKey.prototype, Symbol.for('gyre.builtin'), { value: true });

/** Checks that the algorithm suits the key, and makes the CryptoKey's `algorithm`. @type {(key: any, material: Key, algorithm: Algorithm) => Algorithm} */
function describe(key, material, { name, hash, namedCurve }) {
  const [type] = ALGORITHMS[name];
  if (type !== (key.asymmetricKeyType ?? 'secret')) throw refusal('Data', 'Invalid key type');
  const length = key.symmetricKeySize * 8;
  if (name === 'HMAC') {
    if (length === 0) throw refusal('Data', 'Zero-length key is not supported');
    return { name, length, hash: { name: hashName(hash) } };
  }
  if (name.startsWith('AES')) {
    if (![128, 192, 256].includes(length)) throw refusal('Data', 'Invalid key length');
    return { name, length };
  }
  if (type === 'rsa') {
    const publicExponent = new Uint8Array(material.number('e') ?? []);
    return {
      name,
      modulusLength: key.asymmetricKeyDetails.modulusLength,
      publicExponent,
      hash: { name: hashName(hash) },
    };
  }
  if (type !== 'ec') return { name };
  if (CURVES[key.asymmetricKeyDetails.namedCurve] !== namedCurve)
    throw refusal('Data', 'Named curve mismatch');
  return { name, namedCurve };
}

/** @type {(type: string, usages: string[]) => string[]} */
const usagesFor = (type, usages) =>
  usages.filter(
    (usage) => type === 'secret' || PUBLIC_USAGES.includes(usage) === (type === 'public'),
  );

/** @type {(key: KeyObject, material: Key, given: unknown, extractable: boolean, usages: string[]) => CryptoKey} */
function createCryptoKey(key, material, given, extractable, usages) {
  const algorithm = normalize(given);
  const { name } = algorithm;
  const allowed = usagesFor(key.type, ALGORITHMS[name][1]);
  if (!usages.every((usage) => allowed.includes(usage)))
    throw refusal('Syntax', `Unsupported key usage for a ${name} key`);
  if (usages.length === 0 && key.type !== 'public')
    throw refusal('Syntax', `Usages cannot be empty when importing a ${key.type} key.`);
  if (extractable && (name === 'PBKDF2' || name === 'HKDF'))
    throw refusal('Syntax', `${name} keys are not extractable`);
  const facts = {
    type: key.type,
    extractable: Boolean(extractable),
    algorithm: describe(key, material, algorithm),
    usages: allowed.filter((usage) => usages.includes(usage)),
  };
  return new CryptoKey(PERMIT, facts);
}

module.exports = {
  ALGORITHMS,
  CryptoKey,
  SIGNING,
  copyOf,
  createCryptoKey,
  factsOf,
  hashName,
  normalize,
  refusal,
  usagesFor,
};
