'use strict';
// Asymmetric keys as JSON Web Keys.

const binding = require('../../bind/crypto');
const { Buffer } = require('../buffer/class');
const validate = require('../internal/validate');
const { cryptoError, padStart } = require('./bytes');

/** JWK's names for OpenSSL's curves. @type {Record<string, string | undefined>} */
const CURVES = {
  prime256v1: 'P-256',
  secp256k1: 'secp256k1',
  secp384r1: 'P-384',
  secp521r1: 'P-521',
};
const OCTET_CURVES = ['Ed25519', 'Ed448', 'X25519', 'X448'];

const RSA_PUBLIC = { n: 'n', e: 'e' };
const RSA_PRIVATE = {
  ...RSA_PUBLIC,
  d: 'd',
  p: 'rsa-factor1',
  q: 'rsa-factor2',
  dp: 'rsa-exponent1',
  dq: 'rsa-exponent2',
  qi: 'rsa-coefficient1',
};

/** The size in bytes of the key's modulus or order. @param {binding.Key} key */
const byteSize = (key) => Math.ceil(bitSize(key) / 8);
/** @param {binding.Key} key */
const bitSize = (key) => parseInt(key.number('bits')?.toString('hex') ?? '0', 16);

/** @type {(key: binding.Key, isPrivate: boolean) => Record<string, string | undefined>} */
function toJwk(key, isPrivate) {
  const type = key.type();
  if (type === 'RSA') {
    const fields = Object.entries(isPrivate ? RSA_PRIVATE : RSA_PUBLIC);
    return {
      kty: 'RSA',
      ...Object.fromEntries(
        fields.map(([field, name]) => [field, key.number(name)?.toString('base64url')]),
      ),
    };
  }
  if (type === 'EC') {
    const crv = CURVES[`${key.text('group')}`];
    if (!crv)
      throw cryptoError('JWK_UNSUPPORTED_CURVE', `Unsupported JWK EC curve: ${key.text('group')}.`);
    /** @param {string} name */
    const field = (name) =>
      padStart(key.number(name) ?? Buffer.alloc(0), byteSize(key)).toString('base64url');
    return {
      kty: 'EC',
      x: field('qx'),
      y: field('qy'),
      crv,
      ...(isPrivate && { d: field('priv') }),
    };
  }
  const crv = OCTET_CURVES.find((name) => name.toUpperCase() === type);
  if (!crv) throw cryptoError('JWK_UNSUPPORTED_KEY_TYPE', 'Unsupported JWK Key Type.');
  return {
    kty: 'OKP',
    crv,
    x: key.bytes('pub')?.toString('base64url'),
    ...(isPrivate && { d: key.bytes('priv')?.toString('base64url') }),
  };
}

/** @type {(jwk: any, isPrivate: boolean) => [type: string, params: binding.Params]} */
function paramsOf(jwk, isPrivate) {
  /** @param {string} field */
  function bytes(field) {
    validate.checkString(jwk[field], `key.${field}`);
    return Buffer.from(jwk[field], 'base64url');
  }
  validate.checkOneOf(jwk.kty, 'key.kty', ['RSA', 'EC', 'OKP']);
  if (jwk.kty === 'RSA') {
    return [
      'RSA',
      Object.fromEntries(
        Object.entries(isPrivate ? RSA_PRIVATE : RSA_PUBLIC).map(([field, name]) => [
          name,
          [bytes(field)],
        ]),
      ),
    ];
  }
  validate.checkOneOf(jwk.crv, 'key.crv', jwk.kty === 'EC' ? Object.values(CURVES) : OCTET_CURVES);
  if (jwk.kty === 'OKP') return [jwk.crv, isPrivate ? { priv: bytes('d') } : { pub: bytes('x') }];
  const size = Math.ceil(parseInt(/\d{3}/.exec(jwk.crv)?.[0] ?? '') / 8);
  const pub = Buffer.concat([Buffer.of(4), padStart(bytes('x'), size), padStart(bytes('y'), size)]);
  return ['EC', { group: jwk.crv, pub, priv: isPrivate ? [bytes('d')] : undefined }];
}

/** @type {(jwk: unknown, isPrivate: boolean) => binding.Key} */
function fromJwk(jwk, isPrivate) {
  validate.checkObject(jwk, 'key.key');
  const [type, params] = paramsOf(jwk, isPrivate);
  try {
    return binding.keyFromParams(type, isPrivate ? 'private' : 'public', params);
  } catch {
    throw cryptoError('INVALID_JWK', `Invalid JWK ${Reflect.get(jwk, 'kty')} key`, TypeError);
  }
}

module.exports = { CURVES, bitSize, byteSize, fromJwk, toJwk };
