'use strict';
// Globals: TextEncoder, TextDecoder

const binding = require('../../bind/buffer');
const { UTF16LE, UTF8 } = require('../buffer/encodings');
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
 * @type {(bytes: Uint8Array, encoding: number) => number}
 */
function unfinishedLength(bytes, encoding) {
  const count = require('../buffer/partial').unfinishedLength(bytes, encoding);
  if (count === 0 || encoding !== UTF8) return count;
  const lead = bytes[bytes.length - count];
  // A valid beginning counts as one error; anything else as several.
  const isValid =
    lead >= 0xc2 && lead <= 0xf4 && binding.decode(bytes, UTF8, bytes.length - count).length === 1;
  return isValid ? count : 0;
}

/** @type {(label: string) => string | undefined} */
function unicodeName(label) {
  label = label.replace(/^[\t\n\f\r ]+|[\t\n\f\r ]+$/g, '').toLowerCase();
  if (/^(utf-?8|unicode-1-1-utf-8|unicode(11|20)utf8|x-unicode20utf8)$/.test(label)) return 'utf-8';
  if (/^(utf-16(le)?|(iso-10646-)?ucs-2|(cs)?unicode|unicodefeff)$/.test(label)) return 'utf-16le';
  return label === 'utf-16be' || label === 'unicodefffe' ? 'utf-16be' : undefined;
}

/** @param {any} input */
function toBytes(input) {
  if (input instanceof Uint8Array) return input;
  if (ArrayBuffer.isView(input))
    return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (require('../util/types').isAnyArrayBuffer(input))
    return input.byteLength ? new Uint8Array(input) : NOTHING;
  const message =
    'The "list" argument must be an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView.';
  throw errors().nodeError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

class TextDecoder {
  #name;
  #fatal;
  #ignoreBOM;
  /** The library's decoder, for the encodings from before Unicode. @type {import('node:util').TextDecoder | undefined} */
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
    this.#name = label === 'utf-8' ? label : unicodeName(`${label}`);
    if (this.#name) return;
    const library = require('@exodus/bytes/encoding.js');
    try {
      this.#other = new library.TextDecoder(label, {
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
    return this.#name ?? this.#other?.encoding;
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
    if (this.#held !== NOTHING)
      bytes = require('../buffer/class').Buffer.concat([this.#held, bytes]);
    const encoding = this.#name === 'utf-8' ? UTF8 : UTF16LE;
    let ordered = bytes;
    if (this.#name === 'utf-16be') binding.swap((ordered = new Uint8Array(bytes)), 2);
    const end =
      bytes.length - (stream || encoding !== UTF8 ? unfinishedLength(ordered, encoding) : 0);
    const isCut = !stream && end < bytes.length;
    const skipsMark = !this.#started && !this.#ignoreBOM;
    this.#held = stream && end < bytes.length ? new Uint8Array(bytes.subarray(end)) : NOTHING;
    this.#started = stream && (this.#started || end > 0);

    let text = binding.decode(ordered, encoding, 0, end);
    if (
      this.#fatal &&
      (encoding === UTF8 ? !binding.isUtf8(bytes.subarray(0, end)) : isCut || !text.isWellFormed())
    ) {
      throw this.#invalidData();
    }
    if (encoding !== UTF8) text = text.toWellFormed() + (isCut ? '\ufffd' : '');
    return skipsMark && text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
  }

  #invalidData() {
    const message = `The encoded data was not valid for encoding ${this.encoding}`;
    return errors().nodeError(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA', message);
  }
}
webInterface(TextDecoder);
showFields(TextDecoder, ['encoding', 'fatal', 'ignoreBOM']);

module.exports = { TextDecoder, TextEncoder };
