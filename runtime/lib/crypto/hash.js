'use strict';
// Hash and Hmac.

const binding = require('../../bind/crypto');
const { findEncoding } = require('../buffer/encodings');
const validate = require('../internal/validate');
const { cryptoError, encoded, toBuffer, toChunk } = require('./bytes');
const { LazyStream, OPTIONS, STATE, lazyStreamClass } = require('./lazy-stream');

/** @type {(hash: any) => { digest: binding.Digest, length?: number, finished: boolean }} */
function unfinished(hash) {
  const state = hash[STATE];
  if (state.finished) throw cryptoError('HASH_FINALIZED', 'Digest already called');
  return state;
}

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
    unfinished(this).digest.update(toChunk(data, encoding));
    return this;
  }

  /** @param {string} [encoding] */
  digest(encoding) {
    const state = unfinished(this);
    state.finished = true;
    return state.digest.finish(encoding ? findEncoding(encoding) : undefined, state.length);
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
      unfinished(this);
      return Reflect.construct(this.constructor, [this, options]);
    }
  },
  function (source, options) {
    const original = source?.[STATE];
    if (!original) validate.checkString(source, 'algorithm');
    const algorithm = original?.algorithm ?? source;
    const digest = new binding.Digest(original?.digest ?? algorithm);
    let length = options?.outputLength;
    if (length !== undefined) {
      validate.checkUint32(length, 'options.outputLength');
      if (length === binding.digestSize(algorithm)) length = undefined;
      else if (!/^shake/i.test(algorithm)) {
        const message = `Output length ${length} is invalid for ${algorithm}, which does not support XOF`;
        throw Object.assign(new Error(message), { code: 'ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH' });
      }
    }
    this[STATE] = { digest, algorithm, length, finished: false };
    return options;
  },
);

/**
 * Makes a Hash that has no options, skipping the checks of the public constructor.
 * @this {any}
 * @param {string} algorithm
 */
function PlainHash(algorithm) {
  const digest = new binding.Digest(algorithm);
  this[STATE] = { digest, algorithm, length: undefined, finished: false };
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
    this[STATE] = { digest: new binding.Digest(algorithm, secret), finished: false };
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
