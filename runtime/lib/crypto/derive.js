'use strict';
// Keys from passwords and other keys. Each function takes `done` first, as the binding's do.

const binding = require('../../bind/crypto');
const { nodeError, outOfRange } = require('../internal/errors');
const validate = require('../internal/validate');
const { cryptoError, toBuffer } = require('./bytes');
const { checkedDigest } = require('./hash');

/** @typedef {(done: binding.Done, ...args: any[]) => any} Derivation */

/** @type {Derivation} */
function pbkdf2(done, password, salt, iterations, length, digest) {
  validate.checkString(digest, 'digest');
  const params = {
    pass: toBuffer(password, 'password'),
    salt: toBuffer(salt, 'salt'),
    iter: iterations,
    digest,
  };
  validate.checkInt32(iterations, 'iterations', 1);
  validate.checkInt32(length, 'keylen', 0);
  checkedDigest(digest, 'digest');
  return binding.deriveBytes(done, 'PBKDF2', { ...params, pkcs5: 1 }, length);
}

/** @type {Derivation} */
function scrypt(done, password, salt, length, options) {
  const params = { pass: toBuffer(password, 'password'), salt: toBuffer(salt, 'salt') };
  validate.checkInt32(length, 'keylen', 0);
  const [n, r, p] = /** @type {const} */ ([
    ['N', 'cost', 16384],
    ['r', 'blockSize', 8],
    ['p', 'parallelization', 1],
  ]).map(([short, long, usual]) => {
    if (options?.[short] !== undefined && options[long] !== undefined) {
      throw nodeError(
        TypeError,
        'ERR_INCOMPATIBLE_OPTION_PAIR',
        `Option "${short}" cannot be used in combination with option "${long}"`,
      );
    }
    const value = options?.[short] ?? options?.[long] ?? 0;
    validate.checkUint32(value, options?.[short] === undefined ? long : short);
    return value || usual;
  });
  validate.checkInteger(options?.maxmem ?? 0, 'maxmem', 0);
  const limit = options?.maxmem || 32 * 1024 * 1024;
  const fitsMemory = 128 * r * (n + 2 + p) <= limit && p * r < 2 ** 30 && Math.log2(n) < 16 * r;
  if (n < 2 || (n & (n - 1)) !== 0 || !fitsMemory) {
    throw cryptoError(
      'INVALID_SCRYPT_PARAMS',
      `Invalid scrypt params${fitsMemory ? '' : ': memory limit exceeded'}`,
      RangeError,
    );
  }
  return binding.deriveBytes(done, 'SCRYPT', { ...params, n, r, p, maxmem_bytes: limit }, length);
}

/** @type {Derivation} */
function hkdf(done, digest, key, salt, info, length) {
  validate.checkString(digest, 'digest');
  const params = {
    digest,
    key: require('./key-object').toSecret(key),
    salt: toBuffer(salt, 'salt'),
    info: toBuffer(info, 'info'),
  };
  validate.checkInt32(length, 'length', 0);
  if (params.info.length > 1024)
    throw outOfRange('info', 'must not contain more than 1024 bytes', params.info.length);
  if (length > 255 * binding.digestSize(checkedDigest(digest, 'digest')))
    throw cryptoError('INVALID_KEYLEN', 'Invalid key length', RangeError);
  return binding.deriveBytes(
    done && ((error, bytes) => done(error, bytes?.buffer)),
    'HKDF',
    params,
    length,
  )?.buffer;
}

module.exports = { hkdf, pbkdf2, scrypt };
