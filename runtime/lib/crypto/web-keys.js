'use strict';
// CryptoKey, and the algorithms that Web Crypto knows keys for.

const binding = require('../../bind/crypto');
const { Buffer } = require('../buffer');
const { webInterface } = require('../internal/define');
const { illegalConstructor, nodeError } = require('../internal/errors');
const validate = require('../internal/validate');
const { showFields } = require('../web/describe');
const { DOMException } = require('../web/dom-exception');
const { BINARY_TYPES, isBytes, toBuffer } = require('./bytes');
const { CURVES } = require('./jwk');
const keys = require('./key-object');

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

/** What a key is, which changing the objects that its accessors give cannot alter. @type {(key: CryptoKey) => Facts} */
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

/** What a CryptoKey says of its algorithm, once that is known to suit the key. @type {(key: any, algorithm: Algorithm) => Algorithm} */
function describe(key, { name, hash, namedCurve }) {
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
    const publicExponent = new Uint8Array(keys.materialOf(key).number('e'));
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

/** @type {(key: keys.KeyObject, given: unknown, extractable: boolean, usages: string[]) => CryptoKey} */
function adoptKey(key, given, extractable, usages) {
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
    algorithm: describe(key, algorithm),
    usages: allowed.filter((usage) => usages.includes(usage)),
  };
  const webKey = new CryptoKey(PERMIT, facts);
  keys.webKeys.set(webKey, key);
  return webKey;
}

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
  const webKey = adoptKey(key, algorithm, extractable, usages);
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

module.exports = {
  ALGORITHMS,
  CryptoKey,
  adoptKey,
  copyOf,
  exportKey,
  factsOf,
  hashName,
  importKey,
  normalize,
  refusal,
  usagesFor,
};
