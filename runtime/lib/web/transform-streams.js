'use strict';
// Globals: TextEncoderStream, TextDecoderStream, CompressionStream, DecompressionStream

const { webInterface } = require('../internal/define');
const { invalidArgType, nodeError } = require('../internal/errors');
const { showFields } = require('./describe');
const { TextDecoder, TextEncoder } = require('./encoding');
const { TransformStream } = require('./streams');

class StreamPair {
  #pair;

  /** @param {{ readable: unknown, writable: unknown }} pair */
  constructor(pair) {
    this.#pair = pair;
  }
  get readable() {
    return this.#pair.readable;
  }
  get writable() {
    return this.#pair.writable;
  }
}

/**
 * A stream of the results of `convert` that are not empty. At the end it is called without a chunk.
 * @param {(chunk: any, isEnd: boolean) => string | Uint8Array} convert
 */
function converting(convert) {
  /** @type {(controller: TransformStreamDefaultController, output: string | Uint8Array) => void} */
  const emit = (controller, output) => void (output.length > 0 && controller.enqueue(output));
  return new TransformStream({
    transform: (chunk, controller) => emit(controller, convert(chunk, false)),
    flush: (controller) => emit(controller, convert(undefined, true)),
  });
}

class TextEncoderStream extends StreamPair {
  constructor() {
    const encoder = new TextEncoder();
    let held = '';
    super(
      converting((chunk, isEnd) => {
        const text = isEnd ? held : `${held}${chunk}`;
        held = !isEnd && /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
        return encoder.encode(text.slice(0, text.length - held.length));
      }),
    );
  }
  get encoding() {
    return 'utf-8';
  }
}

class TextDecoderStream extends StreamPair {
  #decoder;

  /** @param {ConstructorParameters<typeof TextDecoder>} args */
  constructor(...args) {
    const decoder = new TextDecoder(...args);
    super(
      converting((chunk, isEnd) =>
        isEnd ? decoder.decode() : decoder.decode(chunk ?? null, { stream: true }),
      ),
    );
    this.#decoder = decoder;
  }
  get encoding() {
    return this.#decoder.encoding;
  }
  get fatal() {
    return this.#decoder.fatal;
  }
  get ignoreBOM() {
    return this.#decoder.ignoreBOM;
  }
}

const FORMATS = new Map([
  ['deflate', ['Deflate', 'Inflate']],
  ['deflate-raw', ['DeflateRaw', 'InflateRaw']],
  ['gzip', ['Gzip', 'Gunzip']],
  ['brotli', ['BrotliCompress', 'BrotliDecompress']],
]);

/** @type {(format: string, direction: 0 | 1) => { readable: unknown, writable: unknown }} */
function zlibPair(format, direction) {
  const name = FORMATS.get(`${format}`)?.[direction];
  if (name === undefined) {
    const subject = `'${direction ? 'Dec' : 'C'}ompressionStream': 1st argument '${format}'`;
    throw nodeError(
      TypeError,
      'ERR_INVALID_ARG_VALUE',
      `Failed to construct ${subject} is not a valid enum value of type CompressionFormat.`,
    );
  }
  const engine = new (Reflect.get(require('../zlib'), name))({ rejectGarbageAfterEnd: true });
  const { readableToWeb, writableToWeb } = require('../stream/web-adapters');
  /** @param {any} error */
  const explain = (error) =>
    error?.errno === undefined
      ? error
      : Object.assign(new TypeError(error.message, { cause: error }), { code: error.code });
  /** @param {unknown} chunk */
  function prepare(chunk) {
    if (chunk instanceof ArrayBuffer) return new Uint8Array(chunk);
    if (chunk !== null && typeof chunk !== 'string' && !ArrayBuffer.isView(chunk)) {
      throw invalidArgType('chunk', ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], chunk);
    }
    return chunk;
  }
  return {
    readable: readableToWeb(engine, {}, explain),
    writable: writableToWeb(engine, explain, prepare),
  };
}

class CompressionStream extends StreamPair {
  /** @param {string} format */
  constructor(format) {
    super(zlibPair(format, 0));
  }
}

class DecompressionStream extends StreamPair {
  /** @param {string} format */
  constructor(format) {
    super(zlibPair(format, 1));
  }
}

const classes = { TextEncoderStream, TextDecoderStream, CompressionStream, DecompressionStream };
[StreamPair, ...Object.values(classes)].forEach(webInterface);

showFields(StreamPair, ['readable', 'writable']);
showFields(TextEncoderStream, ['encoding', 'readable', 'writable']);
showFields(TextDecoderStream, ['encoding', 'fatal', 'ignoreBOM', 'readable', 'writable']);

module.exports = classes;
