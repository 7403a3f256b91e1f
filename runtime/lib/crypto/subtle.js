'use strict';
// crypto.subtle, over the functions of node:crypto. Work with asymmetric keys and derivations runs
// on the pool; hashes and symmetric ciphers, which take less time than handing them to it, do not.

const binding = require('../../bind/crypto');
const { Buffer } = require('../buffer/class');
const { webInterface } = require('../internal/define');
const { illegalConstructor } = require('../internal/errors');
const { KeyObject, createSecretKey, materialOf, toCryptoKey } = require('./key-object');
const { exportKey, importKey } = require('./web-key-formats');
const {
  ALGORITHMS,
  copyOf,
  factsOf,
  hashName,
  normalize,
  refusal,
  usagesFor,
} = require('./web-keys');

/** @import { Algorithm, CryptoKey } from './web-keys' */

/** @param {Uint8Array} bytes */
const toArrayBuffer = (bytes) => new Uint8Array(bytes).buffer;

/** @param {unknown} cause */
const operationError = (cause) =>
  refusal('Operation', 'The operation failed for an operation-specific reason', cause);

/** @type {(start: (done: (error: unknown, ...results: any[]) => void) => void) => Promise<any>} */
const onPool = (start) =>
  new Promise((resolve, reject) => {
    start((error, ...results) =>
      error ? reject(operationError(error)) : resolve(results.length > 1 ? results : results[0]),
    );
  });

/** Gives a result that is ready in a later turn, as Node does. @type {<T>(result: T) => Promise<T>} */
const later = (result) =>
  new Promise((resolve) => require('../../bind/timers').setImmediate(resolve, result));

/** @type {(given: unknown, key: CryptoKey, usage: string) => Algorithm} */
function permitted(given, key, usage) {
  const algorithm = normalize(given);
  KeyObject.from(key);
  if (algorithm.name !== factsOf(key).algorithm.name)
    throw refusal('InvalidAccess', 'Key algorithm mismatch');
  if (!factsOf(key).usages.includes(usage))
    throw refusal('InvalidAccess', `Unable to use this key to ${usage}`);
  return algorithm;
}

/** @type {(key: CryptoKey) => any} */
const material = (key) => materialOf(KeyObject.from(key));

/** @type {(key: CryptoKey, data: Uint8Array) => globalThis.Buffer} */
function hmac(key, data) {
  const digest = new binding.Digest(factsOf(key).algorithm.hash.name, material(key));
  digest.update(data);
  return digest.finish();
}

/** @type {(algorithm: Algorithm, key: CryptoKey) => [digest: string | undefined, key: object]} */
const signingArguments = ({ name, hash, saltLength }, key) => [
  name === 'ECDSA' ? hashName(hash) : factsOf(key).algorithm.hash?.name,
  { key, dsaEncoding: 'ieee-p1363', ...(name === 'RSA-PSS' && { padding: 6, saltLength }) },
];

/** @type {(algorithm: Algorithm, key: CryptoKey, data: globalThis.Buffer, encrypts: boolean) => globalThis.Buffer} */
function aes({ name, iv, counter, length, additionalData, tagLength = 128 }, key, data, encrypts) {
  const mode = name === 'AES-KW' ? 'wrap' : name.slice(4);
  const start = name === 'AES-KW' ? Buffer.alloc(8, 0xa6) : copyOf(counter ?? iv, 'algorithm.iv');
  if (mode === 'CTR') {
    // OpenSSL counts in all 128 bits, where Web Crypto would wrap around within `length` of them.
    const blocksLeft =
      2n ** BigInt(length) - BigInt.asUintN(length, BigInt(`0x0${start.toString('hex')}`));
    if (length < 128 && blocksLeft * 16n < data.length)
      throw new RangeError('The counter would wrap around');
  }
  const cipher =
    mode === 'wrap'
      ? `id-aes${factsOf(key).algorithm.length}-wrap`
      : `aes-${factsOf(key).algorithm.length}-${mode}`;
  const session = new (require('./cipher').Session)(
    cipher,
    encrypts,
    material(key),
    start,
    tagLength / 8,
  );
  if (mode === 'GCM' && additionalData)
    session.authenticate(copyOf(additionalData, 'algorithm.additionalData'));
  if (mode === 'GCM' && !encrypts) {
    session.expect(data.subarray(-session.tagLength));
    data = data.subarray(0, -session.tagLength);
  }
  return Buffer.concat([
    session.update(data),
    session.final(),
    (encrypts && session.tag) || Buffer.alloc(0),
  ]);
}

/** @type {(given: unknown, key: CryptoKey, input: unknown, usage: string) => Promise<ArrayBuffer>} */
async function crypt(given, key, input, usage) {
  const algorithm = permitted(given, key, usage);
  const data = copyOf(input, 'data');
  const encrypts = usage === 'encrypt' || usage === 'wrapKey';
  if (algorithm.name === 'RSA-OAEP') {
    const options = { key, oaepHash: factsOf(key).algorithm.hash.name, oaepLabel: algorithm.label };
    return toArrayBuffer(
      await onPool((done) =>
        require('./sign')[encrypts ? 'publicEncrypt' : 'privateDecrypt'](options, data, done),
      ),
    );
  }
  try {
    return later(toArrayBuffer(aes(algorithm, key, data, encrypts)));
  } catch (cause) {
    throw cause.code === 'ERR_INVALID_ARG_TYPE' ? cause : operationError(cause);
  }
}

/** @type {(algorithm: Algorithm, key: CryptoKey, bits: number | null) => Promise<ArrayBuffer>} */
async function derive(algorithm, key, bits) {
  const { name, hash, salt, info, iterations } = algorithm;
  if (key.type === 'private') {
    const keys = { privateKey: key, publicKey: KeyObject.from(algorithm.public) };
    const [own, peer] = [factsOf(key), factsOf(algorithm.public)];
    if (peer.type !== 'public')
      throw refusal('InvalidAccess', 'algorithm.public must be a public key');
    if (peer.algorithm.name !== name) throw refusal('InvalidAccess', 'key algorithm mismatch');
    if (peer.algorithm.namedCurve !== own.algorithm.namedCurve)
      throw refusal('InvalidAccess', 'Named curve mismatch');
    const secret = await onPool((done) => require('./agreement').diffieHellman(keys, done));
    if (bits !== null && bits > secret.length * 8)
      throw refusal('Operation', 'derived bit length is too small');
    if (bits !== null && bits % 8 !== 0) secret[bits >> 3] &= 0xff00 >> (bits % 8);
    return toArrayBuffer(secret.subarray(0, bits === null ? undefined : Math.ceil(bits / 8)));
  }
  if (bits === null) throw refusal('Operation', 'length cannot be null');
  if (bits % 8 !== 0) throw refusal('Operation', 'length must be a multiple of 8');
  const { hkdf, pbkdf2 } = require('./derive');
  const [digest, saltBytes] = [hashName(hash), copyOf(salt, 'algorithm.salt')];
  if (name === 'HKDF')
    return onPool((done) =>
      hkdf(done, digest, key, saltBytes, copyOf(info, 'algorithm.info'), bits / 8),
    );
  if (iterations === 0) throw refusal('Operation', 'iterations cannot be zero');
  return toArrayBuffer(
    await onPool((done) => pbkdf2(done, material(key), saltBytes, iterations, bits / 8, digest)),
  );
}

/** @type {(algorithm: Algorithm) => number | null} */
function secretBits({ name, length, hash }) {
  if (name === 'HMAC') return length ?? (/384|512/.test(hashName(hash)) ? 1024 : 512);
  if (!name.startsWith('AES')) return null;
  if (![128, 192, 256].includes(length))
    throw refusal('Operation', 'AES key length must be 128, 192, or 256 bits');
  return length;
}

let made = false;

class SubtleCrypto {
  constructor() {
    if (made) throw illegalConstructor();
    made = true;
  }

  /** @type {(algorithm: unknown, data: unknown) => Promise<ArrayBuffer>} */
  async digest(algorithm, data) {
    return later(toArrayBuffer(binding.hash(hashName(algorithm), copyOf(data, 'data'))));
  }

  /** @param {Parameters<typeof importKey>} args */
  async importKey(...args) {
    return importKey(...args);
  }

  /** @param {Parameters<typeof exportKey>} args */
  async exportKey(...args) {
    return exportKey(...args);
  }

  /** @type {(algorithm: unknown, extractable: boolean, usages: string[]) => Promise<object>} */
  async generateKey(given, extractable, usages) {
    const algorithm = normalize(given);
    const [type] = ALGORITHMS[algorithm.name];
    if (type === 'secret') {
      const bits = secretBits(algorithm);
      if (bits === null) throw refusal('NotSupported', 'Unrecognized algorithm name');
      return toCryptoKey(
        createSecretKey(require('./random').randomBytes(Math.ceil(bits / 8))),
        algorithm,
        extractable,
        usages,
      );
    }
    const publicExponent =
      type === 'rsa'
        ? parseInt(copyOf(algorithm.publicExponent, 'algorithm.publicExponent').toString('hex'), 16)
        : undefined;
    const pair = await onPool((done) =>
      require('./generate').generateKeyPair(done, type, { ...algorithm, publicExponent }),
    );
    return {
      publicKey: toCryptoKey(pair[0], algorithm, true, usagesFor('public', usages)),
      privateKey: toCryptoKey(pair[1], algorithm, extractable, usagesFor('private', usages)),
    };
  }

  /** @type {(algorithm: unknown, key: CryptoKey, data: unknown) => Promise<ArrayBuffer>} */
  async sign(given, key, input) {
    const algorithm = permitted(given, key, 'sign');
    const data = copyOf(input, 'data');
    if (algorithm.name === 'HMAC') return later(toArrayBuffer(hmac(key, data)));
    const [digest, options] = signingArguments(algorithm, key);
    return toArrayBuffer(
      await onPool((done) => require('./sign').sign(digest, data, options, done)),
    );
  }

  /** @type {(algorithm: unknown, key: CryptoKey, signature: unknown, data: unknown) => Promise<boolean>} */
  async verify(given, key, claimed, input) {
    const algorithm = permitted(given, key, 'verify');
    const [signature, data] = [copyOf(claimed, 'signature'), copyOf(input, 'data')];
    if (algorithm.name === 'HMAC')
      return later(require('../../bind/secret').equalInConstantTime(hmac(key, data), signature));
    const [digest, options] = signingArguments(algorithm, key);
    return onPool((done) => require('./sign').verify(digest, data, options, signature, done));
  }

  /** @type {(algorithm: unknown, key: CryptoKey, data: unknown) => Promise<ArrayBuffer>} */
  encrypt(algorithm, key, data) {
    return crypt(algorithm, key, data, 'encrypt');
  }

  /** @type {(algorithm: unknown, key: CryptoKey, data: unknown) => Promise<ArrayBuffer>} */
  decrypt(algorithm, key, data) {
    return crypt(algorithm, key, data, 'decrypt');
  }

  /** @type {(algorithm: unknown, key: CryptoKey, bits?: number | null) => Promise<ArrayBuffer>} */
  async deriveBits(algorithm, key, bits = null) {
    return derive(permitted(algorithm, key, 'deriveBits'), key, bits);
  }

  /** @type {(algorithm: unknown, key: CryptoKey, wanted: unknown, extractable: boolean, usages: string[]) => Promise<CryptoKey>} */
  async deriveKey(algorithm, key, wanted, extractable, usages) {
    const secret = await derive(
      permitted(algorithm, key, 'deriveKey'),
      key,
      secretBits(normalize(wanted)),
    );
    return importKey('raw', secret, wanted, extractable, usages);
  }

  /** @type {(format: string, key: CryptoKey, wrapper: CryptoKey, algorithm: Algorithm) => Promise<ArrayBuffer>} */
  async wrapKey(format, key, wrapper, algorithm) {
    let data = exportKey(format, key);
    if (format === 'jwk') {
      const text = JSON.stringify(data);
      data = Buffer.from(
        normalize(algorithm).name === 'AES-KW' ? text.padEnd(Math.ceil(text.length / 8) * 8) : text,
      );
    }
    return crypt(algorithm, wrapper, data, 'wrapKey');
  }

  /** @type {(format: string, wrapped: unknown, wrapper: CryptoKey, algorithm: unknown, ...rest: [unknown, boolean, string[]]) => Promise<CryptoKey>} */
  async unwrapKey(format, wrapped, wrapper, algorithm, ...rest) {
    const data = await crypt(algorithm, wrapper, wrapped, 'unwrapKey');
    return importKey(
      format,
      format === 'jwk' ? JSON.parse(Buffer.from(data).toString()) : data,
      ...rest,
    );
  }
}
webInterface(SubtleCrypto);

module.exports = { SubtleCrypto, subtle: new SubtleCrypto() };
