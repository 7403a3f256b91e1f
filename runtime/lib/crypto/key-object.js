'use strict';
// KeyObject, and reading keys in the forms that programs give them.

const binding = require('../../bind/crypto');
const { Buffer } = require('../buffer/class');
const { invalidArgType, invalidArgValue, nodeError } = require('../internal/errors');
const validate = require('../internal/validate');
const { BINARY_TYPES, cryptoError, isBytes, toBuffer } = require('./bytes');
const { bitSize, fromJwk, toJwk } = require('./jwk');

/** A secret key's bytes, or an asymmetric one's binding.Key. @type {(key: KeyObject) => any} */
let materialOf;

/** The KeyObject behind each CryptoKey. @type {WeakMap<object, KeyObject>} */
const webKeys = new WeakMap();

class KeyObject {
  #type;
  #material;

  /**
   * @param {'secret' | 'public' | 'private'} type
   * @param {globalThis.Buffer | binding.Key} material
   */
  constructor(type, material) {
    validate.checkOneOf(type, 'type', ['secret', 'public', 'private']);
    if (!(material instanceof (type === 'secret' ? Buffer : binding.Key)))
      throw invalidArgType('handle', 'object', material);
    this.#type = type;
    this.#material = material;
  }

  static {
    materialOf = (key) => key.#material;
  }

  /** @param {object} key */
  static from(key) {
    const found = webKeys.get(key);
    if (!found) throw invalidArgType('key', 'CryptoKey', key);
    return found;
  }

  get type() {
    return this.#type;
  }

  /** @param {KeyObject} other */
  equals(other) {
    if (!(other instanceof KeyObject)) throw invalidArgType('otherKeyObject', 'KeyObject', other);
    if (other.#type !== this.#type) return false;
    const [mine, theirs] = [materialOf(this), materialOf(other)];
    return this.#type === 'secret'
      ? require('../../bind/secret').equalInConstantTime(mine, theirs)
      : mine.equals(theirs);
  }

  /** @type {(algorithm: unknown, extractable: boolean, usages: string[]) => object} */
  toCryptoKey(algorithm, extractable, usages) {
    return toCryptoKey(this, algorithm, extractable, usages);
  }
}
Object.defineProperties(KeyObject.prototype, {
  [Symbol.toStringTag]: { value: 'KeyObject', configurable: true },
  [Symbol.for('gyre.builtin')]: { value: true },
});

/** @type {(key: KeyObject, algorithm: unknown, extractable: boolean, usages: string[]) => import('./web-keys').CryptoKey} */
function toCryptoKey(key, algorithm, extractable, usages) {
  const { createCryptoKey } = require('./web-keys');
  const webKey = createCryptoKey(key, materialOf(key), algorithm, extractable, usages);
  webKeys.set(webKey, key);
  return webKey;
}

class SecretKeyObject extends KeyObject {
  get symmetricKeySize() {
    return materialOf(this).length;
  }

  /** @param {{ format?: string }} [options] */
  export(options = {}) {
    validate.checkObject(options, 'options');
    validate.checkOneOf(options.format, 'options.format', [undefined, 'buffer', 'jwk']);
    return options.format === 'jwk'
      ? { kty: 'oct', k: materialOf(this).toString('base64url') }
      : Buffer.from(materialOf(this));
  }
}

/** @type {(bytes: globalThis.Buffer | undefined) => bigint} */
const toBigInt = (bytes) => BigInt(`0x0${bytes?.toString('hex') ?? ''}`);

/** @type {(name: string | undefined) => string | undefined} */
const nodeDigestName = (name) => name?.toLowerCase().replace(/^sha2?-/, 'sha');

/** OpenSSL's structure for each of Node's encodings, and the one type of key that it suits. */
const STRUCTURES = {
  public: { spki: ['SubjectPublicKeyInfo'], pkcs1: ['type-specific', 'RSA'] },
  private: {
    pkcs8: ['PrivateKeyInfo'],
    pkcs1: ['type-specific', 'RSA'],
    sec1: ['type-specific', 'EC'],
  },
};

class AsymmetricKeyObject extends KeyObject {
  get asymmetricKeyType() {
    return materialOf(this).type().toLowerCase();
  }

  get asymmetricKeyDetails() {
    /** @type {binding.Key} */
    const key = materialOf(this);
    const type = key.type();
    if (type === 'EC') return { namedCurve: key.text('group') };
    if (type === 'DSA')
      return {
        modulusLength: bitSize(key),
        divisorLength: toBigInt(key.number('q')).toString(2).length,
      };
    if (!type.startsWith('RSA')) return {};
    const details = { modulusLength: bitSize(key), publicExponent: toBigInt(key.number('e')) };
    const saltLength = key.number('saltlen');
    if (saltLength === undefined) return details;
    const hashAlgorithm = nodeDigestName(key.text('digest')) ?? 'sha1';
    const mgf1HashAlgorithm = nodeDigestName(key.text('mgf1-digest')) ?? 'sha1';
    return {
      ...details,
      hashAlgorithm,
      mgf1HashAlgorithm,
      saltLength: Number(toBigInt(saltLength)),
    };
  }

  /** @param {any} options */
  export(options) {
    validate.checkObject(options, 'options');
    const { format, type, cipher, passphrase } = /** @type {Record<string, any>} */ (options);
    const part = this.type === 'private' ? 'private' : 'public';
    const encrypted = part === 'private' && (cipher != null || passphrase !== undefined);
    /** @type {(encoding: string, fault: string) => Error} */
    const incompatible = (encoding, fault) =>
      cryptoError('INCOMPATIBLE_KEY_OPTIONS', `The selected key encoding ${encoding} ${fault}.`);
    if (format === 'jwk') {
      if (encrypted) throw incompatible('jwk', 'does not support encryption');
      return toJwk(materialOf(this), part === 'private');
    }
    if (format !== 'pem' && format !== 'der') throw invalidArgValue('options.format', format);
    if (!Object.hasOwn(STRUCTURES[part], type)) throw invalidArgValue('options.type', type);
    const [structure, suits] = Reflect.get(STRUCTURES[part], type);
    if (suits && suits !== materialOf(this).type())
      throw incompatible(type, `can only be used for ${suits} keys`);
    if (encrypted) {
      if (typeof cipher !== 'string') throw invalidArgValue('options.cipher', cipher);
      if (typeof passphrase !== 'string' && !isBytes(passphrase))
        throw invalidArgValue('options.passphrase', passphrase);
      if (suits && format === 'der') throw incompatible(type, 'does not support encryption');
      if (!binding.cipherInfo(cipher)) throw cryptoError('UNKNOWN_CIPHER', 'Unknown cipher');
    }
    const bytes = materialOf(this).encode(
      part,
      format,
      structure,
      cipher,
      encrypted ? toBuffer(passphrase, 'passphrase') : undefined,
    );
    return format === 'pem' ? bytes.toString() : bytes;
  }
}

class PublicKeyObject extends AsymmetricKeyObject {}
class PrivateKeyObject extends AsymmetricKeyObject {}

/** @type {(actual: string, expected: string) => Error} */
const wrongKeyType = (actual, expected) =>
  cryptoError(
    'INVALID_KEY_OBJECT_TYPE',
    `Invalid key object type ${actual}, expected ${expected}.`,
    TypeError,
  );

/** @type {(value: any) => KeyObject | undefined} */
const asKeyObject = (value) => (value instanceof KeyObject ? value : webKeys.get(value));

const KEY_TYPES = ['string', ...BINARY_TYPES, 'KeyObject', 'CryptoKey'];

/** @type {(key: unknown, encoding?: string) => globalThis.Buffer} */
function toSecret(key, encoding) {
  if (typeof key === 'string' || isBytes(key)) return toBuffer(key, 'key', encoding);
  const object = asKeyObject(key);
  if (!object) throw invalidArgType('key', KEY_TYPES, key);
  if (object.type !== 'secret') throw wrongKeyType(object.type, 'secret');
  return materialOf(object);
}

/** @type {(data: globalThis.Buffer, part: 'private' | 'public', format: string, type: unknown, passphrase?: globalThis.Buffer) => binding.Key} */
function decode(data, part, format, type, passphrase) {
  if (part === 'public' && format === 'pem') {
    const start = data.toString('latin1').search(/-----BEGIN (RSA )?PUBLIC KEY/);
    if (start >= 0) return binding.decodeKey(data.subarray(start), part, format);
    if (data.includes('CERTIFICATE-----')) return new binding.Certificate(data).publicKey();
  } else if (part === 'public' && (type === 'spki' || type === 'pkcs1')) {
    try {
      return binding.decodeKey(data, part, format);
    } catch (error) {
      if (type === 'spki') throw error;
    }
  }
  // Programs try to parse secrets as private keys, and OpenSSL takes a millisecond to reject one.
  if (format === 'pem' && !data.includes('PRIVATE KEY-----')) {
    const facts = {
      library: 'DECODER routines',
      reason: 'unsupported',
      code: 'ERR_OSSL_UNSUPPORTED',
    };
    throw Object.assign(new Error('error:1E08010C:DECODER routines::unsupported'), facts);
  }
  try {
    return binding.decodeKey(data, 'private', format, passphrase);
  } catch (error) {
    if (passphrase || format === 'pem' || !/interrupted|passphrase/.test(error.message))
      throw error;
    throw nodeError(TypeError, 'ERR_MISSING_PASSPHRASE', 'Passphrase required for encrypted key');
  }
}

/**
 * Where a public key is wanted, a private one or a certificate will do.
 * @type {(input: any, part: 'private' | 'public') => binding.Key}
 */
function toAsymmetric(input, part) {
  const isBare =
    typeof input !== 'object' || input === null || isBytes(input) || asKeyObject(input);
  const { key, format = 'pem', type, passphrase, encoding } = isBare ? { key: input } : input;
  const object = asKeyObject(key);
  if (object) {
    if (object.type === 'private' || object.type === part) return materialOf(object);
    throw wrongKeyType(object.type, part === 'public' ? 'private or public' : part);
  }
  if (format === 'jwk') return fromJwk(key, part === 'private');
  if (typeof key !== 'string' && !isBytes(key))
    throw invalidArgType(isBare ? 'key' : 'key.key', KEY_TYPES, key);
  if (format !== 'pem' && format !== 'der') throw invalidArgValue('options.format', format);
  if (format === 'der' && !Object.hasOwn({ ...STRUCTURES.private, ...STRUCTURES[part] }, type))
    throw invalidArgValue('options.type', type);
  return decode(
    toBuffer(key, 'key', encoding),
    part,
    format,
    type,
    passphrase == null ? undefined : toBuffer(passphrase, 'key.passphrase', encoding),
  );
}

/** @type {(key: unknown, encoding?: string) => SecretKeyObject} */
const createSecretKey = (key, encoding) =>
  new SecretKeyObject('secret', Buffer.from(toBuffer(key, 'key', encoding)));

/** @type {(key: binding.Key, part: 'private' | 'public') => AsymmetricKeyObject} */
const wrapKey = (key, part) =>
  new (part === 'private' ? PrivateKeyObject : PublicKeyObject)(part, key);

/** @param {unknown} key */
function createPrivateKey(key) {
  if (asKeyObject(key)) throw invalidArgType('key', ['string', ...BINARY_TYPES], key);
  return wrapKey(toAsymmetric(key, 'private'), 'private');
}

/** @param {unknown} key */
function createPublicKey(key) {
  const type = asKeyObject(key)?.type ?? 'private';
  if (type !== 'private') throw wrongKeyType(type, 'private');
  return wrapKey(toAsymmetric(key, 'public'), 'public');
}

module.exports = {
  KeyObject,
  asKeyObject,
  createPrivateKey,
  createPublicKey,
  createSecretKey,
  materialOf,
  toAsymmetric,
  toCryptoKey,
  toSecret,
  wrapKey,
};
