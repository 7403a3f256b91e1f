'use strict';
// Cipheriv and Decipheriv.

const binding = require('../../bind/crypto');
const { Buffer } = require('../buffer/class');
const { invalidArgValue, missingArgs } = require('../internal/errors');
const validate = require('../internal/validate');
const { StringDecoder } = require('../string_decoder');
const { cryptoError, toBuffer, toChunk } = require('./bytes');
const { toSecret } = require('./key-object');
const { LazyStream, STATE, lazyStreamClass } = require('./lazy-stream');

const GCM_TAG_LENGTHS = [4, 8, 12, 13, 14, 15, 16];
const NOT_AUTHENTIC = 'Unsupported state or unable to authenticate data';

/** @param {string} operation */
const invalidState = (operation) =>
  cryptoError('INVALID_STATE', `Invalid state for operation ${operation}`);
const invalidIv = () => cryptoError('INVALID_IV', 'Invalid initialization vector', TypeError);
/** @param {number} length */
const invalidTagLength = (length) =>
  cryptoError('INVALID_AUTH_TAG', `Invalid authentication tag length: ${length}`, TypeError);

/** One message's encryption or decryption, without the stream interface. */
class Session {
  finished = false;
  /** CCM checks its tag during the one update, but the failure belongs to `final`. */
  forged = false;
  updated = false;
  /** @type {globalThis.Buffer | undefined} */
  tag;

  /**
   * @param {string} algorithm
   * @param {boolean} encrypts
   * @param {Uint8Array} key
   * @param {Uint8Array} iv
   * @param {number} [tagLength]
   */
  constructor(algorithm, encrypts, key, iv, tagLength) {
    const info = binding.cipherInfo(algorithm);
    if (info === undefined) throw cryptoError('UNKNOWN_CIPHER', 'Unknown cipher');
    const { mode, authenticated } = info;
    const cipher = (this.cipher = new binding.Cipher(algorithm, encrypts));
    this.encrypts = encrypts;
    this.mode = mode;
    this.authenticated = authenticated;
    this.tagLength = tagLength ?? 16;
    const ivVaries = authenticated && mode !== 'stream';
    if (
      ivVaries
        ? iv.length === 0 || !cipher.configure({ ivlen: iv.length })
        : iv.length !== info.ivLength
    )
      throw invalidIv();
    if (mode === 'ccm' || mode === 'ocb') {
      if (tagLength === undefined)
        throw cryptoError('INVALID_AUTH_TAG', `authTagLength required for ${algorithm}`, TypeError);
      if (!cipher.configure({ taglen: tagLength })) throw invalidTagLength(tagLength);
    } else if (
      authenticated &&
      (mode === 'gcm'
        ? !GCM_TAG_LENGTHS.includes(this.tagLength)
        : this.tagLength < 1 || this.tagLength > 16)
    ) {
      throw invalidTagLength(this.tagLength);
    }
    if (key.length !== info.keyLength)
      throw cryptoError('INVALID_KEYLEN', 'Invalid key length', RangeError);
    if (!cipher.start(key, iv)) throw cipher.error('Failed to initialize cipher');
  }

  /** @type {(data: Uint8Array, textLength?: number) => void} */
  authenticate(data, textLength) {
    if (this.mode === 'ccm' && textLength === undefined)
      throw missingArgs('options.plaintextLength');
    const ready =
      this.authenticated &&
      !this.finished &&
      (this.mode !== 'ccm' || this.cipher.authenticate(Number(textLength)));
    if (!ready || !this.cipher.authenticate(data)) throw invalidState('setAAD');
  }

  /** @param {globalThis.Buffer} tag */
  expect(tag) {
    if (!this.authenticated || this.finished || this.tag) throw invalidState('setAuthTag');
    if (tag.length !== this.tagLength || !this.cipher.configure({ tag }))
      throw invalidTagLength(tag.length);
    this.tag = tag;
  }

  /** @param {ArrayBufferView} data */
  update(data) {
    this.updated = true;
    const output = this.finished ? undefined : this.cipher.update(data);
    if (output) return output;
    if (this.finished || this.mode !== 'ccm' || this.encrypts)
      throw this.cipher.error('Trying to add data in unsupported state');
    this.forged = true;
    return Buffer.alloc(0);
  }

  final() {
    if (this.finished) throw cryptoError('INVALID_STATE', 'Invalid state');
    // CCM makes or checks its tag only in an update, so an empty message needs one too.
    if (this.mode === 'ccm' && !this.updated) this.update(Buffer.alloc(0));
    this.finished = true;
    if (this.authenticated && !this.encrypts && (this.forged || !this.tag))
      throw new Error(NOT_AUTHENTIC);
    const output = this.cipher.finish();
    if (!output)
      throw this.authenticated ? new Error(NOT_AUTHENTIC) : this.cipher.error('Unsupported state');
    if (this.authenticated && this.encrypts) this.tag = this.cipher.tag(this.tagLength);
    return output;
  }
}

/** @type {(cipher: any) => { session: Session, decoder?: import('node:string_decoder').StringDecoder }} */
const stateOf = (cipher) => cipher[STATE];

/** @type {(cipher: object, bytes: globalThis.Buffer, encoding: any, isEnd: boolean) => string | globalThis.Buffer} */
function output(cipher, bytes, encoding, isEnd) {
  if (!encoding || encoding === 'buffer') return bytes;
  const fresh = new StringDecoder(encoding);
  const decoder = (stateOf(cipher).decoder ??= fresh);
  const current = Reflect.get(decoder, 'encoding');
  if (current !== Reflect.get(fresh, 'encoding'))
    throw invalidArgValue('outputEncoding', encoding, `cannot be changed from '${current}'`);
  return isEnd ? decoder.end(bytes) : decoder.write(bytes);
}

class Ciphering extends LazyStream {
  /** @type {(data: unknown, inputEncoding?: string, outputEncoding?: string) => string | globalThis.Buffer} */
  update(data, inputEncoding, outputEncoding) {
    return output(
      this,
      stateOf(this).session.update(toBuffer(toChunk(data, inputEncoding), 'data')),
      outputEncoding,
      false,
    );
  }

  /** @param {string} [outputEncoding] */
  final(outputEncoding) {
    return output(this, stateOf(this).session.final(), outputEncoding, true);
  }

  /** @param {boolean} [pads] */
  setAutoPadding(pads = true) {
    const { session } = stateOf(this);
    if (session.finished || !session.cipher.configure({ padding: pads ? 1 : 0 }))
      throw invalidState('setAutoPadding');
    return this;
  }

  /** @type {(data: unknown, options?: { encoding?: string, plaintextLength?: number }) => this} */
  setAAD(data, options) {
    stateOf(this).session.authenticate(
      toBuffer(data, 'aadbuf', options?.encoding),
      options?.plaintextLength,
    );
    return this;
  }

  /** @type {(chunk: unknown, encoding: string, callback: () => void) => void} */
  _transform(chunk, encoding, callback) {
    this.push(this.update(chunk, encoding));
    callback();
  }

  /** @param {(error?: Error) => void} callback */
  _flush(callback) {
    try {
      this.push(this.final());
    } catch (error) {
      return callback(error);
    }
    return callback();
  }
}

/** @type {(encrypts: boolean) => (this: any, algorithm: string, key: unknown, iv: unknown, options?: any) => object} */
const setUp = (encrypts) =>
  function (algorithm, key, iv, options) {
    validate.checkString(algorithm, 'cipher');
    const { encoding, authTagLength } = options ?? {};
    if (authTagLength != null && authTagLength !== authTagLength >>> 0)
      throw invalidArgValue('options.authTagLength', authTagLength);
    const secret = toSecret(key, encoding);
    this[STATE] = {
      session: new Session(
        algorithm,
        encrypts,
        secret,
        toBuffer(iv === null ? '' : iv, 'iv'),
        authTagLength ?? undefined,
      ),
    };
    return options;
  };

const Cipheriv = lazyStreamClass(
  class Cipheriv extends Ciphering {
    getAuthTag() {
      const { tag } = stateOf(this).session;
      if (!tag) throw invalidState('getAuthTag');
      return Buffer.from(tag);
    }
  },
  setUp(true),
);

const Decipheriv = lazyStreamClass(
  class Decipheriv extends Ciphering {
    /** @type {(tag: unknown, encoding?: string) => this} */
    setAuthTag(tag, encoding) {
      stateOf(this).session.expect(toBuffer(tag, 'buffer', encoding));
      return this;
    }
  },
  setUp(false),
);

/** @type {(algorithm: string, options?: { keyLength?: number, ivLength?: number }) => object | undefined} */
function getCipherInfo(algorithm, options) {
  validate.checkString(algorithm, 'nameOrNid');
  const found = binding.cipherInfo(algorithm);
  if (found === undefined) return undefined;
  const { authenticated, ...info } = { ...found, name: found.name.toLowerCase() };
  const { keyLength = info.keyLength, ivLength = info.ivLength } = options ?? {};
  const takesIv =
    ivLength === info.ivLength ||
    (authenticated && new binding.Cipher(algorithm, true).configure({ ivlen: ivLength }));
  if (keyLength !== info.keyLength || !takesIv) return undefined;
  if (info.mode === 'stream') Reflect.deleteProperty(info, 'blockSize');
  if (ivLength === 0) Reflect.deleteProperty(info, 'ivLength');
  return Object.assign(Object.create(null), info, ivLength > 0 && { ivLength });
}

module.exports = { Cipheriv, Decipheriv, Session, getCipherInfo };
