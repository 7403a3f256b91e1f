'use strict';
// node:crypto. OpenSSL is loaded by the first function that needs it; random values do not.

const { defineLazy } = require('../internal/define');
const validate = require('../internal/validate');
const { BINARY_TYPES, cryptoError, isBytes } = require('./bytes');
const random = require('./random');

const errors = () => require('../internal/errors');
const binding = () => require('../../bind/crypto');
const keys = () => require('./key-object');
const signing = () => require('./sign');

/** @type {(a: unknown, b: unknown) => boolean} */
function timingSafeEqual(a, b) {
  if (!isBytes(a)) throw errors().invalidArgType('buf1', BINARY_TYPES, a);
  if (!isBytes(b)) throw errors().invalidArgType('buf2', BINARY_TYPES, b);
  if (a.byteLength !== b.byteLength) {
    throw cryptoError(
      'TIMING_SAFE_EQUAL_LENGTH',
      'Input buffers must have the same byte length',
      RangeError,
    );
  }
  return require('../../bind/secret').equalInConstantTime(a, b);
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const crypto = {
  ...random,
  createHash: (algorithm, options) => require('./hash').createHash(algorithm, options),
  createHmac: (algorithm, key, options) => new (require('./hash').Hmac)(algorithm, key, options),
  hash: (algorithm, data, options) => require('./hash').hash(algorithm, data, options),
  createCipheriv: (...args) => new (require('./cipher').Cipheriv)(...args),
  createDecipheriv: (...args) => new (require('./cipher').Decipheriv)(...args),
  getCipherInfo: (algorithm, options) => require('./cipher').getCipherInfo(algorithm, options),
  createSecretKey: (key, encoding) => keys().createSecretKey(key, encoding),
  createPrivateKey: (key) => keys().createPrivateKey(key),
  createPublicKey: (key) => keys().createPublicKey(key),
  createSign: (algorithm, options) => new (signing().Sign)(algorithm, options),
  createVerify: (algorithm, options) => new (signing().Verify)(algorithm, options),
  sign: (algorithm, data, key, callback) => signing().sign(algorithm, data, key, callback),
  verify: (algorithm, data, key, signature, callback) =>
    signing().verify(algorithm, data, key, signature, callback),
  publicEncrypt: (key, data) => signing().publicEncrypt(key, data),
  publicDecrypt: (key, data) => signing().publicDecrypt(key, data),
  privateEncrypt: (key, data) => signing().privateEncrypt(key, data),
  privateDecrypt: (key, data) => signing().privateDecrypt(key, data),
  createECDH: (curve) => new (require('./agreement').ECDH)(curve),
  diffieHellman: (options, callback) => require('./agreement').diffieHellman(options, callback),
  getHashes: () =>
    binding()
      .names('digest')
      .filter((name) => binding().digestSize(name) > 0)
      .sort(),
  getCiphers: () => [...new Set(binding().names('cipher').filter(binding().cipherInfo))].sort(),
  getCurves: () => binding().names('curve').sort(),
  createDiffieHellman: (prime, ...rest) =>
    new (require('./diffie-hellman').DiffieHellman)(prime, ...rest),
  createDiffieHellmanGroup: (name) => new (require('./diffie-hellman').DiffieHellmanGroup)(name),
  getDiffieHellman: (name) => crypto.createDiffieHellmanGroup(name),
  getFips: () => 0,
  timingSafeEqual,
};

/** @type {(name: string, load: () => Record<string, Function>) => void} */
function offerBothWays(name, load) {
  crypto[`${name}Sync`] = (...args) => load()[name](undefined, ...args);
  crypto[name] = (...args) => {
    const at = args.findLastIndex((arg) => typeof arg === 'function');
    validate.checkFunction(args[at], 'callback');
    load()[name](args[at], ...args.slice(0, at));
  };
}
for (const name of ['pbkdf2', 'scrypt', 'hkdf']) offerBothWays(name, () => require('./derive'));
for (const name of ['generateKey', 'generateKeyPair'])
  offerBothWays(name, () => require('./generate'));
Object.defineProperty(crypto.generateKeyPair, require('../util/promisify').RESULT_NAMES, {
  value: ['publicKey', 'privateKey'],
});

for (const name of ['pseudoRandomBytes', 'prng', 'rng']) {
  Object.defineProperty(crypto, name, {
    value: random.randomBytes,
    writable: true,
    configurable: true,
  });
}

defineLazy(crypto, {
  Hash: () => require('./hash').Hash,
  Hmac: () => require('./hash').Hmac,
  Cipheriv: () => require('./cipher').Cipheriv,
  Decipheriv: () => require('./cipher').Decipheriv,
  KeyObject: () => keys().KeyObject,
  Sign: () => signing().Sign,
  Verify: () => signing().Verify,
  ECDH: () => require('./agreement').ECDH,
  DiffieHellman: () => require('./diffie-hellman').DiffieHellman,
  DiffieHellmanGroup: () => require('./diffie-hellman').DiffieHellmanGroup,
  X509Certificate: () => require('./certificate').X509Certificate,
  constants: () => require('./constants'),
  webcrypto: () => require('./web').crypto,
  subtle: () => require('./web').crypto.subtle,
});

module.exports = /** @type {typeof import('node:crypto')} */ (/** @type {unknown} */ (crypto));
