'use strict';
// Agreeing on a secret: ECDH and diffieHellman.

const binding = require('../../bind/crypto');
const { Buffer } = require('../buffer/class');
const validate = require('../internal/validate');
const { cryptoError, encoded, padStart, toBuffer } = require('./bytes');
const { ellipticPrivateKey } = require('./der');
const { checkedCurve } = require('./generate');
const { byteSize } = require('./jwk');
const { toAsymmetric } = require('./key-object');

const NOTHING = Buffer.alloc(0);

/** @type {(key: binding.Key, format?: string) => globalThis.Buffer} */
function pointOf(key, format = 'uncompressed') {
  const whole = key.bytes('encoded-pub-key') ?? NOTHING;
  const [x, y] = ['qx', 'qy'].map((name) =>
    padStart(key.number(name) ?? NOTHING, (whole.length - 1) / (whole[0] < 4 ? 1 : 2)),
  );
  const odd = y[y.length - 1] & 1;
  if (format === 'compressed') return Buffer.concat([Buffer.of(2 + odd), x]);
  if (format === 'uncompressed' || format === 'hybrid')
    return Buffer.concat([Buffer.of(format === 'hybrid' ? 6 + odd : 4), x, y]);
  throw cryptoError('ECDH_INVALID_FORMAT', `Invalid ECDH format: ${format}`, TypeError);
}

/** @type {(group: string, pub: Uint8Array) => binding.Key} */
function keyOfPoint(group, pub) {
  try {
    return binding.keyFromParams('EC', 'public', { group, pub });
  } catch {
    throw cryptoError('ECDH_INVALID_PUBLIC_KEY', 'Public key is not valid for specified curve');
  }
}

class ECDH {
  #group;
  /** @type {binding.Key | undefined} */
  #key;

  /** @param {string} curve */
  constructor(curve) {
    validate.checkString(curve, 'curve');
    this.#group = checkedCurve(curve);
  }

  /** @type {(key: unknown, curve: string, inputEncoding?: string, outputEncoding?: string, format?: string) => string | globalThis.Buffer} */
  static convertKey(key, curve, inputEncoding, outputEncoding, format) {
    return encoded(
      pointOf(keyOfPoint(checkedCurve(curve), toBuffer(key, 'key', inputEncoding)), format),
      outputEncoding,
    );
  }

  #own() {
    if (!this.#key) throw cryptoError('OPERATION_FAILED', 'Failed to get ECDH key');
    return this.#key;
  }

  /** @type {(encoding?: string, format?: string) => string | globalThis.Buffer} */
  generateKeys(encoding, format) {
    this.#key = binding.generateKey(undefined, 'EC', { group: this.#group });
    return this.getPublicKey(encoding, format);
  }

  /** @type {(encoding?: string, format?: string) => string | globalThis.Buffer} */
  getPublicKey(encoding, format) {
    return encoded(pointOf(this.#own(), format), encoding);
  }

  /** @param {string} [encoding] */
  getPrivateKey(encoding) {
    return encoded(this.#own().number('priv') ?? NOTHING, encoding);
  }

  /** @type {(key: unknown, encoding?: string) => this} */
  setPrivateKey(key, encoding) {
    const curve = binding.keyFromParams('EC', 'parameters', { group: this.#group });
    const size = byteSize(curve);
    const secret = padStart(toBuffer(key, 'key', encoding), size);
    if (
      secret.length > size ||
      !secret.some(Boolean) ||
      secret.compare(padStart(curve.number('order') ?? NOTHING, size)) >= 0
    ) {
      throw cryptoError(
        'INVALID_KEYTYPE',
        'Private key is not valid for specified curve.',
        RangeError,
      );
    }
    this.#key = binding.decodeKey(
      ellipticPrivateKey(secret, curve.encode('parameters', 'der', 'type-specific')),
      'private',
      'der',
    );
    return this;
  }

  /** @type {(point: unknown, inputEncoding?: string, outputEncoding?: string) => string | globalThis.Buffer} */
  computeSecret(point, inputEncoding, outputEncoding) {
    const peer = keyOfPoint(this.#group, toBuffer(point, 'key', inputEncoding));
    return encoded(binding.agree(undefined, this.#own(), {}, peer), outputEncoding);
  }
}

/** @type {(options: { privateKey: unknown, publicKey: unknown }, callback?: binding.Done) => any} */
function diffieHellman(options, callback) {
  validate.checkObject(options, 'options');
  const [own, peer] = [
    toAsymmetric(options.privateKey, 'private'),
    toAsymmetric(options.publicKey, 'public'),
  ];
  if (own.type() !== peer.type()) {
    throw cryptoError(
      'INCOMPATIBLE_KEY',
      `Incompatible key types for Diffie-Hellman: ${`${own.type()} and ${peer.type()}`.toLowerCase()}`,
    );
  }
  return binding.agree(callback, own, { pad: 1 }, peer);
}

module.exports = { ECDH, diffieHellman, pointOf };
