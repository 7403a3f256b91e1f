'use strict';
// Signatures, and RSA's encryption.

const binding = require('../../bind/crypto');
const { invalidArgValue, unsupported } = require('../internal/errors');
const validate = require('../internal/validate');
const { cryptoError, encoded, toBuffer, toChunk } = require('./bytes');
const { signatureFromDer, signatureToDer } = require('./der');
const { checkedDigest } = require('./hash');
const { byteSize } = require('./jwk');
const { toAsymmetric } = require('./key-object');
const { LazyStream, STATE, lazyStreamClass } = require('./lazy-stream');

const [PKCS1, OAEP, PSS] = [1, 4, 6];
const SALT_LENGTH_MAX = -2;

/** OpenSSL's signers do not know such names as RSA-SHA256. @param {string} name */
const plainDigest = (name) => name.replace(/^(rsa|dsa|ecdsa-with)-|WithRSA(Encryption)?$/i, '');

/** @type {(options: any, name: string) => number | undefined} */
function integerOption(options, name) {
  const value = options?.[name];
  if (value !== undefined && value !== (value | 0)) throw invalidArgValue(`options.${name}`, value);
  return value;
}

/**
 * `pairSize` is the size of each half of a signature that is not to be in DER.
 * @type {(input: any, part: 'private' | 'public', digest: string | undefined) => { key: binding.Key, params: binding.Params, pairSize: number }}
 */
function prepare(input, part, digest) {
  if (!input && part === 'private')
    throw cryptoError('SIGN_KEY_REQUIRED', 'No key provided to sign');
  const key = toAsymmetric(input, part);
  const { dsaEncoding = 'der' } = input;
  if (dsaEncoding !== 'der' && dsaEncoding !== 'ieee-p1363')
    throw invalidArgValue('options.dsaEncoding', dsaEncoding);
  const type = key.type();
  const padding = type.startsWith('RSA')
    ? (integerOption(input, 'padding') ?? (type === 'RSA' ? PKCS1 : PSS))
    : undefined;
  const saltlen =
    padding === PSS
      ? (integerOption(input, 'saltLength') ?? (type === 'RSA' ? SALT_LENGTH_MAX : undefined))
      : undefined;
  const pairSize =
    dsaEncoding === 'der'
      ? 0
      : type === 'EC'
        ? byteSize(key)
        : (key.number('q')?.length ?? 0) * +(type === 'DSA');
  return {
    key,
    params: { digest: digest && plainDigest(digest), 'pad-mode': padding, saltlen },
    pairSize,
  };
}

/** @type {(done: binding.Done, operation: typeof binding.sign, digest: string | undefined, data: globalThis.Buffer, input: unknown) => any} */
function makeSignature(done, operation, digest, data, input) {
  const { key, params, pairSize } = prepare(input, 'private', digest);
  /** @param {globalThis.Buffer} [der] */
  const convert = (der) => (der && pairSize ? signatureFromDer(der, pairSize) : der);
  return convert(operation(done && ((error, der) => done(error, convert(der))), key, params, data));
}

/** @type {(done: binding.Done, operation: typeof binding.sign, digest: string | undefined, data: globalThis.Buffer, input: unknown, signature: globalThis.Buffer) => any} */
function checkSignature(done, operation, digest, data, input, signature) {
  const { key, params, pairSize } = prepare(input, 'public', digest);
  if (pairSize)
    signature =
      signature.length === 2 * pairSize ? signatureToDer(signature) : signature.subarray(0, 0);
  return operation(done, key, params, data, signature);
}

/** @type {(algorithm: unknown, callback: unknown) => string | undefined} */
function checkOneShot(algorithm, callback) {
  if (callback !== undefined) validate.checkFunction(callback, 'callback');
  return algorithm == null ? undefined : checkedDigest(algorithm, 'algorithm');
}

/** @type {(algorithm: unknown, data: unknown, key: unknown, callback?: binding.Done) => any} */
const sign = (algorithm, data, key, callback) =>
  makeSignature(
    callback,
    binding.sign,
    checkOneShot(algorithm, callback),
    toBuffer(data, 'data'),
    key,
  );

/** @type {(algorithm: unknown, data: unknown, key: unknown, signature: unknown, callback?: binding.Done) => any} */
const verify = (algorithm, data, key, signature, callback) =>
  checkSignature(
    callback,
    binding.verify,
    checkOneShot(algorithm, callback),
    toBuffer(data, 'data'),
    key,
    toBuffer(signature, 'signature'),
  );

/** @type {(stream: any) => { algorithm: string, digest: binding.Digest }} */
function stateOf(stream) {
  if (!stream[STATE]) throw cryptoError('INVALID_STATE', 'Not initialised');
  return stream[STATE];
}

/** @type {(stream: object) => [algorithm: string, digest: globalThis.Buffer]} */
function finishDigest(stream) {
  const { algorithm, digest } = stateOf(stream);
  Reflect.set(stream, STATE, undefined);
  return [algorithm, digest.finish()];
}

class Absorbing extends LazyStream {
  /** @type {(data: unknown, encoding?: string) => this} */
  update(data, encoding) {
    stateOf(this).digest.update(toChunk(data, encoding));
    return this;
  }

  /** @type {(chunk: unknown, encoding: string, callback: () => void) => void} */
  _transform(chunk, encoding, callback) {
    this.update(chunk, encoding);
    callback();
  }
}

/** @type {(this: any, algorithm: string, options?: object) => object} */
function setUp(algorithm, options) {
  validate.checkString(algorithm, 'algorithm');
  if (binding.digestSize(algorithm) === 0)
    throw cryptoError('INVALID_DIGEST', 'Invalid digest', TypeError);
  this[STATE] = { algorithm, digest: new binding.Digest(algorithm) };
  return { ...options, readable: false };
}

const Sign = lazyStreamClass(
  class Sign extends Absorbing {
    /** @type {(key: unknown, encoding?: string) => string | Buffer} */
    sign(key, encoding) {
      return encoded(
        makeSignature(undefined, binding.signDigest, ...finishDigest(this), key),
        encoding,
      );
    }
  },
  setUp,
);

const Verify = lazyStreamClass(
  class Verify extends Absorbing {
    /** @type {(key: unknown, signature: unknown, encoding?: string) => boolean} */
    verify(key, signature, encoding) {
      return checkSignature(
        undefined,
        binding.verifyDigest,
        ...finishDigest(this),
        key,
        toBuffer(signature, 'signature', encoding),
      );
    }
  },
  setUp,
);

/** @type {(operation: typeof binding.encrypt, part: 'private' | 'public', usualPadding: number) => (input: any, data: unknown, done?: binding.Done) => any} */
const rsaOperation = (operation, part, usualPadding) => (input, data, done) => {
  const key = toAsymmetric(input, part);
  const { padding = usualPadding, oaepHash, oaepLabel, encoding } = input;
  // Before 3.2, OpenSSL's failures here let an attacker who can time them decrypt messages.
  if (operation === binding.decrypt && padding === PKCS1 && binding.version() < 0x30200000) {
    throw unsupported('RSA_PKCS1_PADDING in privateDecrypt, with OpenSSL before 3.2,');
  }
  const params = { 'pad-mode': padding };
  if (padding === OAEP) {
    const digest = checkedDigest(oaepHash ?? 'sha1', 'key.oaepHash');
    const label =
      oaepLabel === undefined ? undefined : toBuffer(oaepLabel, 'key.oaepLabel', encoding);
    Object.assign(params, { digest, 'oaep-label': label?.length ? label : undefined });
  }
  return operation(
    typeof done === 'function' ? done : undefined,
    key,
    params,
    toBuffer(data, 'buffer', encoding),
  );
};

module.exports = {
  Sign,
  Verify,
  sign,
  verify,
  publicEncrypt: rsaOperation(binding.encrypt, 'public', OAEP),
  privateDecrypt: rsaOperation(binding.decrypt, 'private', OAEP),
  privateEncrypt: rsaOperation(binding.signDigest, 'private', PKCS1),
  publicDecrypt: rsaOperation(binding.recover, 'public', PKCS1),
};
