'use strict';
// Diffie-Hellman over a prime that is given or named.

const binding = require('../../bind/crypto');
const { Buffer } = require('../buffer/class');
const { unsupported } = require('../internal/errors');
const validate = require('../internal/validate');
const { cryptoError, encoded, toBuffer } = require('./bytes');
const { randomBytes } = require('./random');

/** RFC 3526's groups, by their sizes. */
const GROUP_BITS = new Map([
  ['modp5', 1536],
  ['modp14', 2048],
  ['modp15', 3072],
  ['modp16', 4096],
  ['modp17', 6144],
  ['modp18', 8192],
]);

/** @param {Uint8Array} digits */
const significant = (digits) =>
  Buffer.from(digits.subarray(Math.max(0, digits.findIndex(Boolean))));

/** @param {string} part */
const notYet = (part) =>
  cryptoError('INVALID_STATE', `No ${part} key - did you forget to generate one?`);

class DiffieHellman {
  #prime;
  #generator;
  /** @type {globalThis.Buffer | undefined} */
  #private;
  /** @type {globalThis.Buffer | undefined} */
  #public;

  /**
   * @param {unknown} prime
   * @param {any[]} rest The prime's encoding, the generator and its encoding; each is optional.
   */
  constructor(prime, ...rest) {
    if (typeof prime === 'number') throw unsupported('Generating a prime for Diffie-Hellman');
    const hasEncoding = rest[0] == null || rest[0] === 'buffer' || Buffer.isEncoding(rest[0]);
    const [encoding, generator = 2, generatorEncoding] = hasEncoding ? rest : [undefined, ...rest];
    this.#prime = significant(toBuffer(prime, 'sizeOrKey', encoding));
    if (typeof generator === 'number') validate.checkInt32(generator, 'generator', 2);
    this.#generator = significant(
      typeof generator === 'number'
        ? Buffer.from(generator.toString(16).padStart(8, '0'), 'hex')
        : toBuffer(generator, 'generator', generatorEncoding),
    );
  }

  /** Raises a number to the private key. @type {(base: Uint8Array, pad: 0 | 1) => globalThis.Buffer} */
  #raise(base, pad) {
    if (!this.#private)
      throw cryptoError('INVALID_STATE', 'Cannot compute shared secret without a private key');
    /** @type {binding.Params} */
    const group = { p: [this.#prime], g: [this.#generator] };
    const own = binding.keyFromParams('DH', 'private', { ...group, priv: [this.#private] });
    return binding.agree(
      undefined,
      own,
      { pad },
      binding.keyFromParams('DH', 'public', { ...group, pub: [base] }),
    );
  }

  /** @param {string} [encoding] */
  generateKeys(encoding) {
    this.#private ??= significant(randomBytes(this.#prime.length - 1));
    this.#public ??= this.#raise(this.#generator, 1);
    return this.getPublicKey(encoding);
  }

  /** @type {(key: unknown, inputEncoding?: string, outputEncoding?: string) => string | globalThis.Buffer} */
  computeSecret(key, inputEncoding, outputEncoding) {
    return encoded(this.#raise(toBuffer(key, 'key', inputEncoding), 1), outputEncoding);
  }

  /** @param {string} [encoding] */
  getPrime(encoding) {
    return encoded(Buffer.from(this.#prime), encoding);
  }
  /** @param {string} [encoding] */
  getGenerator(encoding) {
    return encoded(Buffer.from(this.#generator), encoding);
  }
  /** @param {string} [encoding] */
  getPublicKey(encoding) {
    if (!this.#public) throw notYet('public');
    return encoded(Buffer.from(this.#public), encoding);
  }
  /** @param {string} [encoding] */
  getPrivateKey(encoding) {
    if (!this.#private) throw notYet('private');
    return encoded(Buffer.from(this.#private), encoding);
  }

  /** @type {(key: unknown, encoding?: string) => this} */
  setPublicKey(key, encoding) {
    this.#public = Buffer.from(toBuffer(key, 'key', encoding));
    return this;
  }
  /** @type {(key: unknown, encoding?: string) => this} */
  setPrivateKey(key, encoding) {
    this.#private = significant(toBuffer(key, 'key', encoding));
    this.#public = undefined;
    return this;
  }
}

class DiffieHellmanGroup extends DiffieHellman {
  /** @param {string} name */
  constructor(name) {
    if (name === 'modp1' || name === 'modp2') throw unsupported(`The weak group ${name}`);
    if (!GROUP_BITS.has(name)) throw cryptoError('UNKNOWN_DH_GROUP', 'Unknown DH group');
    super(
      binding
        .keyFromParams('DH', 'parameters', { group: `modp_${GROUP_BITS.get(name)}` })
        .number('p'),
    );
  }
}

module.exports = { DiffieHellman, DiffieHellmanGroup };
