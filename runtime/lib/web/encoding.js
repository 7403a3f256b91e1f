'use strict';
// Globals: TextEncoder, TextDecoder

const binding = require('../../bind/buffer');
const { UTF8 } = require('../buffer/encodings');
const { webInterface } = require('../internal/define');
const validate = require('../internal/validate');
const { showFields } = require('./describe');

const errors = () => require('../internal/errors');

const NOTHING = new Uint8Array(0);

class TextEncoder {
  get encoding() {
    return 'utf-8';
  }

  encode(input = '') {
    const text = `${input}`;
    const bytes = new Uint8Array(binding.measure(text, UTF8));
    binding.write(text, UTF8, bytes, 0);
    return bytes;
  }

  /** @type {(text: string, destination: Uint8Array) => { read: number, written: number }} */
  encodeInto(text, destination) {
    validate.checkString(text, 'src');
    if (!(destination instanceof Uint8Array))
      throw errors().invalidArgType('dest', 'Uint8Array', destination);
    return binding.encodeInto(text, destination);
  }
}
webInterface(TextEncoder);

/**
 * How many of the last bytes could still become a character.
 * @param {Uint8Array} bytes
 */
function unfinishedLength(bytes) {
  const count = require('../buffer/partial').unfinishedLength(bytes, UTF8);
  const lead = bytes[bytes.length - count];
  if (count === 0 || lead < 0xc2 || lead > 0xf4) return 0;
  // A valid beginning counts as one error; anything else as several.
  return binding.decode(bytes, UTF8, bytes.length - count).length === 1 ? count : 0;
}

/** @param {any} input */
function toBytes(input) {
  if (input instanceof Uint8Array) return input;
  if (ArrayBuffer.isView(input))
    return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (require('../util/types').isAnyArrayBuffer(input))
    return input.byteLength ? new Uint8Array(input) : NOTHING;
  const message =
    'The "input" argument must be an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView.';
  throw errors().nodeError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

class TextDecoder {
  #fatal;
  #ignoreBOM;
  /** The library's decoder, for every encoding but UTF-8. @type {import('node:util').TextDecoder | undefined} */
  #other;
  /** @type {Uint8Array} */
  #held = NOTHING;
  #started = false;

  /**
   * @param {string} [label]
   * @param {{ fatal?: boolean, ignoreBOM?: boolean } | null} [options]
   */
  constructor(label = 'utf-8', options = undefined) {
    if (options != null) validate.checkObject(options, 'options');
    const fatal = (this.#fatal = Boolean(options?.fatal));
    const ignoreBOM = (this.#ignoreBOM = Boolean(options?.ignoreBOM));
    if (/^utf-?8$/i.test(label)) return;
    try {
      this.#other = new (require('@exodus/bytes/encoding.js').TextDecoder)(label, {
        fatal,
        ignoreBOM,
      });
    } catch {
      throw errors().nodeError(
        RangeError,
        'ERR_ENCODING_NOT_SUPPORTED',
        `The "${label}" encoding is not supported`,
      );
    }
  }

  get encoding() {
    return this.#other?.encoding ?? 'utf-8';
  }
  get fatal() {
    return this.#fatal;
  }
  get ignoreBOM() {
    return this.#ignoreBOM;
  }

  /** @type {(input?: ArrayBufferView | ArrayBufferLike, options?: { stream?: boolean }) => string} */
  decode(input = NOTHING, options = undefined) {
    if (options != null) validate.checkObject(options, 'options');
    const stream = Boolean(options?.stream);
    let bytes = toBytes(input);
    if (this.#other) {
      try {
        return this.#other.decode(bytes, { stream });
      } catch (error) {
        throw error instanceof TypeError ? this.#invalidData() : error;
      }
    }
    if (this.#held !== NOTHING) bytes = require('../buffer').Buffer.concat([this.#held, bytes]);
    const end = stream ? bytes.length - unfinishedLength(bytes) : bytes.length;
    const skipsMark =
      !this.#started &&
      !this.#ignoreBOM &&
      end >= 3 &&
      bytes[0] === 0xef &&
      bytes[1] === 0xbb &&
      bytes[2] === 0xbf;
    this.#held = end === bytes.length ? NOTHING : new Uint8Array(bytes.subarray(end));
    this.#started = stream && (this.#started || end > 0);
    if (this.#fatal && !binding.isUtf8(bytes.subarray(0, end))) throw this.#invalidData();
    const start = skipsMark ? 3 : 0;
    return binding.decode(bytes, UTF8, start, end - start);
  }

  #invalidData() {
    const message = `The encoded data was not valid for encoding ${this.encoding}`;
    return errors().nodeError(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA', message);
  }
}
webInterface(TextDecoder);
showFields(TextDecoder, ['encoding', 'fatal', 'ignoreBOM']);

module.exports = { TextDecoder, TextEncoder };
