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

/**
 * @typedef {object} FilePart Bytes that are read when they are wanted.
 * @property {number} length
 * @property {(start: number, end: number) => FilePart} subarray
 * @property {(offset: number, most?: number) => Promise<Uint8Array<ArrayBuffer>>} read
 */
/** @typedef {Uint8Array | FilePart} Part */

/** @type {(part: Part) => part is Uint8Array} */
const isInMemory = (part) => part instanceof Uint8Array;

/** Copies each run of bytes into one part. @param {Part[]} parts */
function joinParts(parts) {
  /** @type {Part[]} */
  const joined = [];
  /** @type {Uint8Array[]} */
  const run = [];
  for (const part of [...parts, undefined]) {
    if (part && isInMemory(part)) {
      if (part.length > 0) run.push(part);
      continue;
    }
    if (run.length > 0) joined.push(Buffer.concat(run.splice(0)));
    if (part) joined.push(part);
  }
  return joined;
}

/** @param {Part[]} parts */
async function readParts(parts) {
  const pieces = [];
  for (const part of parts) pieces.push(isInMemory(part) ? part : await part.read(0, Infinity));
  return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
}

/** @type {(part: FilePart, type: string) => Blob} */
let blobOver;
/** Undefined if some are in a file. @type {(blob: any) => Uint8Array[] | undefined} */
let partsInMemory;

class Blob {
  /** Never changed, so slices share them. @type {Part[]} */
  #parts;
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
      if (source instanceof Blob) return source.#parts;
      if (ArrayBuffer.isView(source))
        return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
      if (source instanceof ArrayBuffer || source instanceof SharedArrayBuffer)
        return new Uint8Array(source);
      return Buffer.from(endings === 'native' ? `${source}`.replace(/\r\n?/g, '\n') : `${source}`);
    });
    this.#parts = joinParts(parts.flat());
    this.#type = mediaType(options?.type);
  }

  static {
    partsInMemory = (/** @type {Blob} */ blob) =>
      blob.#parts.every(isInMemory) ? blob.#parts : undefined;
    blobOver = (part, type) => {
      const blob = new Blob();
      blob.#parts = [part];
      blob.#type = type;
      return blob;
    };
  }

  get size() {
    return this.#parts.reduce((sum, part) => sum + part.length, 0);
  }
  get type() {
    return this.#type;
  }

  slice(start = 0, end = this.size, type = '') {
    const { size } = this;
    let [from, to] = [start, end].map((given) => {
      const index = roundToEven(+given) || 0;
      return index < 0 ? size + index : index;
    });
    const slice = new Blob([], { type });
    for (const part of this.#parts) {
      const [first, last] = [Math.max(from, 0), Math.min(to, part.length)];
      if (first < last) slice.#parts.push(part.subarray(first, last));
      from -= part.length;
      to -= part.length;
    }
    return slice;
  }

  async arrayBuffer() {
    return new Uint8Array(await readParts(this.#parts)).buffer;
  }
  async bytes() {
    return new Uint8Array(await readParts(this.#parts));
  }
  async text() {
    return new (require('./encoding').TextDecoder)().decode(await readParts(this.#parts));
  }

  stream() {
    const parts = this.#parts;
    let [index, offset] = [0, 0];
    /** @type {(controller: any, piece?: Uint8Array) => void} */
    const deliver = (controller, piece) => {
      offset += piece?.length ?? 0;
      if (piece?.length) controller.enqueue(piece);
      if (offset === parts[index]?.length) [index, offset] = [index + 1, 0];
      if (index < parts.length) return;
      controller.close();
      controller.byobRequest?.respond(0);
    };
    /** @type {(controller: unknown) => void | Promise<void>} */
    const pull = (controller) => {
      const part = parts.at(index);
      if (!part || isInMemory(part))
        return deliver(controller, part && new Uint8Array(part.subarray(offset, offset + 65536)));
      return part.read(offset).then((piece) => {
        deliver(controller, piece);
        // An empty file answers no read, so the stream would not ask again.
        return piece.length === 0 && index < parts.length ? pull(controller) : undefined;
      });
    };
    return new (require('./streams').ReadableStream)({ type: 'bytes', pull });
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

module.exports = { Blob, File, blobOver, objectUrls, partsInMemory, resolveObjectURL };
