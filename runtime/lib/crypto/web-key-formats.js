'use strict';
// Web Crypto's importKey and exportKey.

const binding = require('../../bind/crypto');
const validate = require('../internal/validate');
const keys = require('./key-object');
const { ALGORITHMS, SIGNING, copyOf, factsOf, normalize, refusal } = require('./web-keys');

/** @import { Algorithm, CryptoKey } from './web-keys' */

/** @type {(format: string, data: any, algorithm: Algorithm) => keys.KeyObject} */
function readKey(format, data, { name, namedCurve }) {
  const [type] = ALGORITHMS[name];
  if (format === 'jwk') {
    if (data.kty === 'oct') return keys.createSecretKey(data.k, 'base64url');
    return (data.d === undefined ? keys.createPublicKey : keys.createPrivateKey)({
      key: data,
      format,
    });
  }
  if (format === 'spki') return keys.createPublicKey({ key: data, format: 'der', type: format });
  if (format === 'pkcs8') return keys.createPrivateKey({ key: data, format: 'der', type: format });
  if (type === 'secret') return keys.createSecretKey(data);
  return keys.wrapKey(
    binding.keyFromParams(type, 'public', { group: namedCurve, pub: data }),
    'public',
  );
}

const FORMATS = ['raw', 'raw-secret', 'raw-public', 'spki', 'pkcs8', 'jwk'];

/** @type {(format: string, data: any, given: unknown, extractable: boolean, usages: string[]) => CryptoKey} */
function importKey(format, data, given, extractable, usages) {
  validate.checkOneOf(format, 'format', FORMATS);
  const algorithm = normalize(given);
  if (format !== 'jwk') data = copyOf(data, 'keyData');
  else if (data?.ext === false && extractable)
    throw refusal('Data', 'JWK "ext" Parameter and extractable mismatch');
  else if (data?.key_ops && !usages.every((usage) => data.key_ops.includes(usage)))
    throw refusal('Data', 'Key operations and usage mismatch');
  else if (
    data?.use &&
    usages.length > 0 &&
    (data.use === 'sig') !== (ALGORITHMS[algorithm.name][1] === SIGNING)
  )
    throw refusal('Data', 'Invalid JWK "use" Parameter');
  let key;
  try {
    key = readKey(format, data, algorithm);
  } catch (cause) {
    throw refusal('Data', 'Invalid keyData', cause);
  }
  const webKey = keys.toCryptoKey(key, algorithm, extractable, usages);
  const expected = jwkAlgorithm(factsOf(webKey).algorithm);
  if (format === 'jwk' && data.alg && expected && data.alg !== expected && data.alg !== 'EdDSA') {
    throw refusal('Data', 'JWK "alg" does not match the requested algorithm');
  }
  return webKey;
}

/** @type {(algorithm: Algorithm) => string | undefined} */
function jwkAlgorithm({ name, hash, length }) {
  if (name.startsWith('AES')) return `A${length}${name.slice(4)}`;
  const bits = /^SHA-(\d+)$/.exec(hash?.name)?.[1];
  if (hash && !bits) return undefined;
  if (name === 'RSA-OAEP') return bits === '1' ? name : `${name}-${bits}`;
  const prefix = { HMAC: 'HS', 'RSASSA-PKCS1-v1_5': 'RS', 'RSA-PSS': 'PS' }[name];
  return name.startsWith('Ed') ? name : prefix && prefix + bits;
}

/** @type {(format: string, webKey: CryptoKey) => any} */
function exportKey(format, webKey) {
  validate.checkOneOf(format, 'format', FORMATS);
  /** @type {any} */
  const key = keys.KeyObject.from(webKey);
  const { algorithm, type, usages } = factsOf(webKey);
  if (!webKey.extractable) throw refusal('InvalidAccess', 'key is not extractable');
  if (format === 'jwk') {
    const alg = jwkAlgorithm(algorithm);
    return { key_ops: [...usages], ext: true, ...(alg && { alg }), ...key.export({ format }) };
  }
  let bytes;
  if (format === (type === 'public' ? 'spki' : 'pkcs8') && type !== 'secret')
    bytes = key.export({ format: 'der', type: format });
  else if (format.startsWith('raw') && type === 'secret') bytes = key.export();
  else if (format.startsWith('raw') && type === 'public')
    bytes = algorithm.namedCurve
      ? require('./agreement').pointOf(keys.materialOf(key))
      : keys.materialOf(key).bytes('pub');
  if (!bytes)
    throw refusal(
      'NotSupported',
      `Unable to export ${algorithm.name} ${type} key using ${format} format`,
    );
  return new Uint8Array(bytes).buffer;
}

module.exports = { exportKey, importKey };
