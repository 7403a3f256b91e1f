'use strict';
// Hash and Hmac.

const binding = require('../../bind/crypto');
const { findEncoding } = require('../buffer/encodings');
const validate = require('../internal/validate');
const { cryptoError, encoded, toBuffer, toChunk } = require('./bytes');
const { LazyStream, OPTIONS, STATE, lazyStreamClass } = require('./lazy-stream');

/**
 * A hash's state is its Digest, which owns only the fields that it has needed.
 * @typedef {binding.Digest & { algorithm?: string, length?: number, finished?: boolean }} State
 */
Object.assign(binding.Digest.prototype, { length: undefined, finished: false });

const finalized = () => cryptoError('HASH_FINALIZED', 'Digest already called');

/** @type {(algorithm: string) => Error} */
const invalidDigest = (algorithm) =>
  cryptoError('INVALID_DIGEST', `Invalid digest: ${algorithm}`, TypeError);

/** @type {(algorithm: unknown, name: string) => string} */
function checkedDigest(algorithm, name) {
  validate.checkString(algorithm, name);
  if (binding.digestSize(algorithm) === 0) throw invalidDigest(algorithm);
  return algorithm;
}

class Digesting extends LazyStream {
  /** @type {(data: unknown, encoding?: string) => this} */
  update(data, encoding) {
    /** @type {State} */
    const state = /** @type {any} */ (this)[STATE];
    if (state.finished) throw finalized();
    state.update(toChunk(data, encoding));
    return this;
  }

  /** @param {string} [encoding] */
  digest(encoding) {
    /** @type {State} */
    const state = /** @type {any} */ (this)[STATE];
    if (state.finished) throw finalized();
    state.finished = true;
    return state.finish(encoding ? findEncoding(encoding) : undefined, state.length);
  }

  /** @type {(chunk: unknown, encoding: string, callback: () => void) => void} */
  _transform(chunk, encoding, callback) {
    this.update(chunk, encoding);
    callback();
  }

  /** The digest can still be asked for after the stream has ended. @param {() => void} callback */
  _flush(callback) {
    const result = this.digest();
    this.digest = (encoding) => encoded(result, encoding);
    this.push(result);
    callback();
  }
}

const Hash = lazyStreamClass(
  class Hash extends Digesting {
    /** @param {object} [options] */
    copy(options) {
      if (/** @type {any} */ (this)[STATE].finished) throw finalized();
      return Reflect.construct(this.constructor, [this, options]);
    }
  },
  function (source, options) {
    const original = source?.[STATE];
    if (!original) validate.checkString(source, 'algorithm');
    const algorithm = original?.algorithm ?? source;
    const digest = new binding.Digest(original ?? algorithm);
    let length = options?.outputLength;
    if (length !== undefined) {
      validate.checkUint32(length, 'options.outputLength');
      if (length === binding.digestSize(algorithm)) length = undefined;
      else if (!/^shake/i.test(algorithm)) {
        const message = `Output length ${length} is invalid for ${algorithm}, which does not support XOF`;
        throw Object.assign(new Error(message), { code: 'ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH' });
      }
    }
    this[STATE] = Object.assign(digest, { algorithm, length });
    return options;
  },
);

/**
 * Makes a Hash that has no options, skipping the checks of the public constructor.
 * @this {any}
 * @param {string} algorithm
 */
function PlainHash(algorithm) {
  /** @type {State} */
  const state = (this[STATE] = new binding.Digest(algorithm));
  state.algorithm = algorithm;
  this[OPTIONS] = undefined;
}
PlainHash.prototype = Hash.prototype;

/** @type {(algorithm: unknown, options?: object) => object} */
const createHash = (algorithm, options) =>
  typeof algorithm === 'string' && options === undefined
    ? new PlainHash(algorithm)
    : new Hash(algorithm, options);

const Hmac = lazyStreamClass(
  class Hmac extends Digesting {
    /** @param {string} [encoding] */
    digest(encoding) {
      return /** @type {any} */ (this)[STATE].finished
        ? encoded(toBuffer('', 'digest'), encoding)
        : super.digest(encoding);
    }
  },
  function (algorithm, key, options) {
    checkedDigest(algorithm, 'hmac');
    const secret =
      typeof key === 'string' || ArrayBuffer.isView(key)
        ? toBuffer(key, 'key', options?.encoding)
        : require('./key-object').toSecret(key);
    this[STATE] = new binding.Digest(algorithm, secret);
    return options;
  },
);

/** @type {(algorithm: string, data: unknown, options?: any) => string | Buffer} */
function hash(algorithm, data, options = 'hex') {
  validate.checkString(algorithm, 'algorithm');
  if (typeof options !== 'string' && (Object(options) !== options || Array.isArray(options))) {
    throw require('../internal/errors').invalidArgType('options', 'object', options);
  }
  const encoding = typeof options === 'string' ? options : (options?.outputEncoding ?? 'hex');
  validate.checkString(encoding, 'outputEncoding');
  const number = findEncoding(encoding);
  if (number === undefined && encoding.toLowerCase() !== 'buffer') {
    throw require('../internal/errors').invalidArgValue('outputEncoding', encoding);
  }
  if (options.outputLength !== undefined)
    return new Hash(algorithm, options).update(data).digest(encoding);
  const result = binding.hash(algorithm, toChunk(data), number);
  if (result !== undefined) return result;
  throw Object.assign(new Error(`Digest method ${algorithm} is not supported`), {
    code: 'ERR_OSSL_EVP_UNSUPPORTED',
  });
}

module.exports = { Hash, Hmac, checkedDigest, createHash, hash };
