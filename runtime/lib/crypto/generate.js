'use strict';
// New keys. Each function takes `done` first, as the binding's do.

const binding = require('../../bind/crypto');
const { Buffer } = require('../buffer/class');
const { invalidArgType, invalidArgValue, unsupported } = require('../internal/errors');
const validate = require('../internal/validate');
const { cryptoError } = require('./bytes');
const { createSecretKey, wrapKey } = require('./key-object');
const { randomBytes } = require('./random');

/** @param {unknown} name */
function checkedCurve(name) {
  validate.checkString(name, 'options.namedCurve');
  if (/^[PKB]-\d{3}$/.test(name) || binding.names('curve').includes(name)) return name;
  throw cryptoError('INVALID_CURVE', 'Invalid EC curve name', TypeError);
}

/** @type {(type: string, options: any) => binding.Params} */
function paramsFor(type, options) {
  if (/^(ed|x)(25519|448)$/.test(type)) return {};
  if (/^(dsa|dh|ml-.*|slh-.*)$/.test(type)) throw unsupported(`Generating ${type} keys`);
  if (!/^(ec|rsa|rsa-pss)$/.test(type))
    throw invalidArgValue('type', type, 'must be a supported key type');
  if (typeof options !== 'object' || !options) throw invalidArgType('options', 'object', options);
  if (type === 'ec') return { group: checkedCurve(options.namedCurve) };
  const {
    modulusLength,
    publicExponent = 0x10001,
    hashAlgorithm,
    mgf1HashAlgorithm = hashAlgorithm,
  } = options;
  validate.checkUint32(modulusLength, 'options.modulusLength');
  validate.checkUint32(publicExponent, 'options.publicExponent');
  /** @type {binding.Params} */
  const params = {
    bits: modulusLength,
    e: [Buffer.from(publicExponent.toString(16).padStart(8, '0'), 'hex')],
  };
  if (type === 'rsa') return params;
  const saltlen = options.saltLength ?? (hashAlgorithm && binding.digestSize(hashAlgorithm));
  return { ...params, digest: hashAlgorithm, 'mgf1-digest': mgf1HashAlgorithm, saltlen };
}

/** @type {(done: Function | undefined, type: string, options?: any) => any} */
function generateKeyPair(done, type, options) {
  validate.checkString(type, 'type');
  /** @type {(key: binding.Key, part: 'public' | 'private') => unknown} */
  function half(key, part) {
    const encoding = options?.[`${part}KeyEncoding`];
    return encoding == null ? wrapKey(key, part) : wrapKey(key, part).export(encoding);
  }
  /** @type {binding.Done} */
  const report = (error, key) => {
    /** @type {unknown[]} */
    let pair = [];
    try {
      if (!error) pair = [half(key, 'public'), half(key, 'private')];
    } catch (thrown) {
      error = thrown;
    }
    done?.(error, ...pair);
  };
  const key = binding.generateKey(done && report, type, paramsFor(type, options));
  return key && { publicKey: half(key, 'public'), privateKey: half(key, 'private') };
}

/** @type {(done: binding.Done, type: string, options: { length: number }) => any} */
function generateKey(done, type, options) {
  validate.checkString(type, 'type');
  validate.checkObject(options, 'options');
  if (type === 'hmac') validate.checkInt32(options.length, 'options.length', 8);
  else if (type === 'aes') validate.checkOneOf(options.length, 'options.length', [128, 192, 256]);
  else throw invalidArgValue('type', type, 'must be a supported key type');
  if (!done) return createSecretKey(randomBytes(options.length >> 3));
  return randomBytes(options.length >> 3, (/** @type {unknown[]} */ ...[error, bytes]) =>
    done(error, bytes && createSecretKey(bytes)),
  );
}

module.exports = { checkedCurve, generateKey, generateKeyPair };
