'use strict';

// The body of a Request or Response. Web streams are slow, so one is made only when asked for.

const { Readable } = require('../stream/classes');
const status = require('../stream/status');

/** @typedef {import('node:stream').Readable} NodeStream */
/** @typedef {Buffer | Blob | NodeStream | ReadableStream<Uint8Array>} Source */
/** @typedef {{ body: Body | null, headers: import('./headers').Headers }} Content */

/** @type {FinalizationRegistry<NodeStream>} Releases the connections of abandoned responses. */
const abandoned = new FinalizationRegistry((source) => source.destroy());

class Body {
  /** @type {ReadableStream<Uint8Array> | null} */ #stream = null;
  #taken = false;
  #holdsConnection = false;

  /** @param {Source} source */
  constructor(source, isText = false) {
    this.source = source;
    this.isText = isText;
    if (status.isWebStream(source)) this.#stream = /** @type {ReadableStream} */ (source);
    /** Known for the sources that can be sent twice. */
    this.length = Buffer.isBuffer(source)
      ? source.length
      : 'size' in source
        ? source.size
        : undefined;
  }

  /** @param {NodeStream} source */
  static ofConnection(source) {
    const body = new Body(source);
    body.#watch(body);
    return body;
  }

  /** @param {object} [reader] The one object through which the source can still be read. */
  #watch(reader) {
    if (this.#holdsConnection) abandoned.unregister(this);
    this.#holdsConnection = reader !== undefined;
    if (reader) abandoned.register(reader, /** @type {NodeStream} */ (this.source), this);
  }

  get stream() {
    if (this.#stream) return this.#stream;
    const { source } = this;
    if (this.#taken) (this.#stream = new ReadableStream()).getReader();
    else if (source instanceof Readable) this.#stream = webStreamOf(source);
    else this.#stream = new Blob([/** @type {Blob} */ (source)]).stream();
    if (this.#holdsConnection) this.#watch(this.#stream);
    return this.#stream;
  }

  get used() {
    return this.#taken || (this.#stream !== null && status.isDisturbed(this.#stream));
  }

  get unusable() {
    return this.used || this.#stream?.locked === true;
  }

  /** Hands over what is to be read. */
  take() {
    if (this.unusable) throw new TypeError('Body is unusable: Body has already been read');
    this.#taken = true;
    if (!this.#stream) this.#watch();
    return this.length === undefined ? (this.#stream ?? this.source) : this.source;
  }

  clone() {
    if (this.unusable) throw new TypeError('Body has already been consumed.');
    if (this.length !== undefined) return new Body(this.source, this.isText);
    const [kept, given] = this.stream.tee();
    this.#stream = kept;
    return new Body(given);
  }
}

/** @param {NodeStream} source */
function webStreamOf(source) {
  const chunks = source[Symbol.asyncIterator]();
  return new ReadableStream({
    type: 'bytes',
    async pull(controller) {
      const { done, value } = await chunks.next();
      // Enqueueing detaches the memory, which a Buffer may share with others.
      if (!done) return controller.enqueue(new Uint8Array(value));
      controller.close();
      controller.byobRequest?.respond(0);
    },
    cancel: () => void source.destroy(),
  });
}

/**
 * @param {unknown} given
 * @returns {[body: Body, type?: string]}
 */
function extractBody(given) {
  if (typeof given !== 'object' || given === null)
    return [new Body(Buffer.from(`${given}`), true), 'text/plain;charset=UTF-8'];
  if (ArrayBuffer.isView(given))
    return [
      new Body(Buffer.from(new Uint8Array(given.buffer, given.byteOffset, given.byteLength))),
    ];
  if (given instanceof ArrayBuffer) return [new Body(Buffer.from(given.slice(0)))];
  const tag = Reflect.get(given, Symbol.toStringTag);
  if (tag === 'URLSearchParams')
    return [
      new Body(Buffer.from(`${given}`), true),
      'application/x-www-form-urlencoded;charset=UTF-8',
    ];
  if (given instanceof Blob) return [new Body(given), given.type];
  if (tag === 'FormData') {
    const { blob, type } = require('./multipart').encodeForm(/** @type {never} */ (given));
    return [new Body(blob), type];
  }
  if (!(Symbol.asyncIterator in given)) return extractBody(`${given}`);
  const body = new Body(
    tag === 'ReadableStream'
      ? /** @type {ReadableStream} */ (given)
      : Readable.from(/** @type {never} */ (given), { objectMode: false }),
  );
  if (body.unusable) throw new TypeError('Response body object should not be disturbed or locked');
  return [body];
}

/**
 * Extracts a body, and gives its type to the headers if they have none.
 * @param {unknown} given
 * @param {import('./headers').Headers} headers
 */
function bodyFor(given, headers) {
  const [body, type] = extractBody(given);
  if (type && !headers.has('content-type')) headers.set('content-type', type);
  return body;
}

/**
 * @param {Source} source
 * @returns {Promise<Buffer>}
 */
async function readAll(source) {
  if (Buffer.isBuffer(source)) return source;
  if ('size' in source) return Buffer.from(await source.arrayBuffer());
  /** @type {Uint8Array[]} */
  const chunks = [];
  if (source instanceof Readable) {
    await new Promise((resolve, reject) => {
      source.on('data', (chunk) => chunks.push(chunk));
      require('../stream/finished').finished(source, (error) =>
        error ? reject(error) : resolve(undefined),
      );
    });
    return Buffer.concat(chunks);
  }
  const reader = source.getReader();
  for (let next; !(next = await reader.read()).done; chunks.push(next.value)) {
    if (!(next.value instanceof Uint8Array)) throw new TypeError('Received non-Uint8Array chunk');
  }
  return Buffer.concat(chunks);
}

/** @param {Buffer} bytes */
const toText = (bytes) =>
  bytes.toString('utf8', bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0);

/** @type {Record<string, (bytes: Buffer, type: string) => unknown>} */
const READERS = {
  blob: (bytes, type) =>
    new Blob([/** @type {Buffer<ArrayBuffer>} */ (bytes)], { type: type.replace(/\s*;\s*/g, ';') }),
  arrayBuffer: (bytes) => new Uint8Array(bytes).buffer,
  text: toText,
  json: (bytes) => JSON.parse(toText(bytes)),
  formData: (bytes, type) => require('./multipart').decodeForm(bytes, type),
  bytes: (bytes) => new Uint8Array(bytes),
};

/**
 * Gives a class the members by which its body is read.
 * @template {object} T
 * @param {{ prototype: T }} Class
 * @param {(instance: T) => Content} contentOf
 */
function addBodyMembers({ prototype }, contentOf) {
  /** @type {ThisType<T>} */
  const members = {
    get body() {
      return contentOf(this).body?.stream ?? null;
    },
    get bodyUsed() {
      return contentOf(this).body?.used ?? false;
    },
  };
  for (const [name, convert] of Object.entries(READERS)) {
    /** @this {T} */
    const read = async function () {
      const { body, headers } = contentOf(this);
      return convert(
        body ? await readAll(body.take()) : Buffer.alloc(0),
        headers.get('content-type') ?? '',
      );
    };
    Reflect.set(members, name, Object.defineProperty(read, 'name', { value: name }));
  }
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(members));
}

/**
 * Gives a class a getter for each of the names, and shows those when it is inspected.
 * @template {object} T
 * @param {{ name: string, prototype: T }} Class
 * @param {(instance: T) => object} stateOf
 * @param {string[]} shown
 */
function addGetters({ name, prototype }, stateOf, shown) {
  for (const key of shown.filter((candidate) => !(candidate in prototype))) {
    Object.defineProperty(prototype, key, {
      configurable: true,
      get() {
        return Reflect.get(stateOf(this), key);
      },
    });
  }
  /** @type {(this: T, depth: number, options: object, inspect: (value: unknown, options: object) => string) => string} */
  const show = function (_depth, options, inspect) {
    return `${name} ${inspect(Object.fromEntries(shown.map((key) => [key, Reflect.get(this, key)])), options)}`;
  };
  Object.defineProperty(prototype, Symbol.for('nodejs.util.inspect.custom'), {
    value: show,
    configurable: true,
    writable: true,
  });
}

module.exports = { Body, addBodyMembers, addGetters, bodyFor };
