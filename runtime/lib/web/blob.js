'use strict';
// Globals: Blob, File

const { Buffer } = require('../buffer/class');
const { webInterface } = require('../internal/define');
const { missingArgs, nodeError } = require('../internal/errors');
const validate = require('../internal/validate');
const { showFields } = require('./describe');

/** @param {unknown} type */
const mediaType = (type = '') => (/[^\x20-\x7e]/.test(`${type}`) ? '' : `${type}`.toLowerCase());

/** @param {number} index */
const roundToEven = (index) =>
  Math.abs(index % 1) === 0.5 ? 2 * Math.round(index / 2) : Math.round(index);

class Blob {
  /** Never changed, so slices share it. @type {Uint8Array} */
  #bytes;
  #type;

  /**
   * @param {Iterable<unknown>} [sources]
   * @param {{ type?: string, endings?: string }} [options]
   */
  constructor(sources = [], options = undefined) {
    if (typeof sources !== 'object' || typeof sources?.[Symbol.iterator] !== 'function') {
      throw nodeError(TypeError, 'ERR_INVALID_ARG_TYPE', 'Value cannot be converted to sequence.');
    }
    if (options != null) validate.checkObject(options, 'options');
    const endings = `${options?.endings ?? 'transparent'}`;
    validate.checkOneOf(endings, 'options.endings', ['transparent', 'native']);
    const parts = Array.from(sources, (source) => {
      if (source instanceof Blob) return source.#bytes;
      if (ArrayBuffer.isView(source))
        return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
      if (source instanceof ArrayBuffer || source instanceof SharedArrayBuffer)
        return new Uint8Array(source);
      return Buffer.from(endings === 'native' ? `${source}`.replace(/\r\n?/g, '\n') : `${source}`);
    });
    this.#bytes = Buffer.concat(parts);
    this.#type = mediaType(options?.type);
  }

  get size() {
    return this.#bytes.length;
  }
  get type() {
    return this.#type;
  }

  slice(start = 0, end = this.size, type = '') {
    const part = new Blob([], { type });
    part.#bytes = this.#bytes.subarray(roundToEven(+start), roundToEven(+end));
    return part;
  }

  async arrayBuffer() {
    return new Uint8Array(this.#bytes).buffer;
  }
  async bytes() {
    return new Uint8Array(this.#bytes);
  }
  async text() {
    return new (require('./encoding').TextDecoder)().decode(this.#bytes);
  }

  stream() {
    let rest = this.#bytes;
    return new (require('./streams').ReadableStream)({
      type: 'bytes',
      pull(/** @type {any} */ controller) {
        if (rest.length > 0) controller.enqueue(new Uint8Array(rest.subarray(0, 65536)));
        rest = rest.subarray(65536);
        if (rest.length > 0) return;
        controller.close();
        controller.byobRequest?.respond(0);
      },
    });
  }
}
webInterface(Blob);
showFields(Blob, ['size', 'type']);

class File extends Blob {
  #name;
  #lastModified;

  /**
   * @param {Iterable<unknown>} sources
   * @param {string} name
   * @param {{ type?: string, endings?: string, lastModified?: number }} [options]
   */
  constructor(sources, name, options = undefined) {
    if (arguments.length < 2) throw missingArgs('fileBits', 'fileName');
    super(sources, options);
    this.#name = `${name}`.toWellFormed();
    this.#lastModified =
      options?.lastModified === undefined ? Date.now() : +options.lastModified || 0;
  }

  get name() {
    return this.#name;
  }
  get lastModified() {
    return this.#lastModified;
  }
}
webInterface(File);
showFields(File, ['size', 'type', 'name', 'lastModified']);

/** What URL.createObjectURL has named. @type {Map<string, Blob>} */
const objectUrls = new Map();

/** @param {unknown} url */
const resolveObjectURL = (url) => objectUrls.get(`${url}`);

module.exports = { Blob, File, objectUrls, resolveObjectURL };
