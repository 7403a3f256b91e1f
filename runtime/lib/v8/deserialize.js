'use strict';

const { checkBytes } = require('../internal/validate');
const { ERROR_TYPES, REGEXP_FLAGS, VERSION, VIEW_TYPES } = require('./format');

const malformed = () => new Error('Unable to deserialize cloned data.');

class Reader {
  offset = 0;
  isMessage = false;
  /** @type {unknown[]} By id. */ objects = [];

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  /** @param {number} count */
  raw(count) {
    if (!(count <= this.bytes.length - this.offset)) throw malformed();
    return this.bytes.subarray(this.offset, (this.offset += count));
  }

  byte() {
    if (this.offset >= this.bytes.length) throw malformed();
    return this.bytes[this.offset++];
  }

  count() {
    for (let sum = 0, scale = 1; ; scale *= 128) {
      const byte = this.byte();
      sum += (byte % 128) * scale;
      if (byte < 128) return sum;
    }
  }

  tag() {
    while (this.bytes[this.offset] === 0) this.offset++;
    return String.fromCharCode(this.byte());
  }

  bigint() {
    const field = this.count();
    const size = BigInt(
      `0x0${Buffer.from(this.raw(field >>> 1))
        .reverse()
        .toString('hex')}`,
    );
    return field % 2 === 1 ? -size : size;
  }

  /**
   * @template T
   * @param {T} object
   */
  keep(object) {
    this.objects.push(object);
    return object;
  }

  /**
   * The values before a closing tag, whose counts are then skipped.
   * @param {string} end
   */
  until(end) {
    const values = [];
    for (let tag; (tag = this.tag()) !== end;) values.push(this.value(tag));
    if (end === '$' || end === '@') this.count();
    this.count();
    return values;
  }

  /**
   * @param {object} object
   * @param {string} end
   */
  properties(object, end) {
    const values = this.until(end);
    for (let i = 0; i < values.length; i += 2) {
      const property = {
        value: values[i + 1],
        writable: true,
        enumerable: true,
        configurable: true,
      };
      Object.defineProperty(object, String(values[i]), property);
    }
    return object;
  }

  denseArray() {
    /** @type {unknown[]} */
    const array = this.keep([]);
    for (let remaining = this.count(); remaining > 0; remaining--) {
      const tag = this.tag();
      if (tag === '-') array.length++;
      else array.push(this.value(tag));
    }
    return this.properties(array, '$');
  }

  map() {
    const map = this.keep(new Map());
    const values = this.until(':');
    for (let i = 0; i < values.length; i += 2) map.set(values[i], values[i + 1]);
    return map;
  }

  set() {
    const set = this.keep(new Set());
    for (const value of this.until(',')) set.add(value);
    return set;
  }

  /** @returns {unknown} */
  view() {
    // In a message, any other host object is sent as a plain copy, which has an id of its own.
    if (this.isMessage && this.count() !== 0) {
      const id = this.objects.push(undefined) - 1;
      return (this.objects[id] = this.value());
    }
    const Type = VIEW_TYPES[this.count()];
    if (!Type) throw malformed();
    const { buffer } = new Uint8Array(this.raw(this.count()));
    return this.keep(Type === Buffer ? Buffer.from(buffer) : Reflect.construct(Type, [buffer]));
  }

  error() {
    const error = this.keep(new Error());
    for (let tag; (tag = this.tag()) !== '.';) {
      const key = { m: 'message', s: 'stack', c: 'cause' }[tag];
      if (key)
        Object.defineProperty(error, key, {
          value: this.value(),
          writable: true,
          configurable: true,
        });
      else if (tag in ERROR_TYPES) Object.setPrototypeOf(error, ERROR_TYPES[tag].prototype);
      else throw malformed();
    }
    return error;
  }

  regExp() {
    const source = String(this.value());
    const bits = this.count();
    return this.keep(
      new RegExp(source, [...REGEXP_FLAGS].filter((_, bit) => bits & (1 << bit)).join('')),
    );
  }

  /** @returns {unknown} */
  value(tag = this.tag()) {
    if (!Object.hasOwn(READERS, tag)) throw malformed();
    return READERS[tag](this);
  }
}

/** @type {Record<string, (reader: Reader) => unknown>} */
const READERS = {
  _: () => undefined,
  0: () => null,
  T: () => true,
  F: () => false,
  I(reader) {
    const zigzag = reader.count();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  },
  U: (reader) => reader.count(),
  N: (reader) => reader.raw(8).readDoubleLE(),
  Z: (reader) => reader.bigint(),
  '"': (reader) => reader.raw(reader.count()).toString('latin1'),
  c: (reader) => reader.raw(reader.count()).toString('utf16le'),
  S: (reader) => reader.raw(reader.count()).toString(),
  '^': (reader) => reader.objects[reader.count()],
  o: (reader) => reader.properties(reader.keep({}), '{'),
  A: (reader) => reader.denseArray(),
  a: (reader) => reader.properties(reader.keep(new Array(reader.count())), '@'),
  ';': (reader) => reader.map(),
  "'": (reader) => reader.set(),
  '\\': (reader) => reader.view(),
  B: (reader) => reader.keep(new Uint8Array(reader.raw(reader.count())).buffer),
  D: (reader) => reader.keep(new Date(Number(reader.value('N')))),
  R: (reader) => reader.regExp(),
  r: (reader) => reader.error(),
  y: (reader) => reader.keep(Object(true)),
  x: (reader) => reader.keep(Object(false)),
  n: (reader) => reader.keep(Object(reader.value('N'))),
  z: (reader) => reader.keep(Object(reader.bigint())),
  s: (reader) => reader.keep(Object(reader.value())),
};

/**
 * @param {ArrayBufferView} view
 * @param {boolean} [isMessage] Whether it came from another process.
 */
function deserialize(view, isMessage = false) {
  checkBytes(view, 'buffer');
  const reader = new Reader(Buffer.from(view.buffer, view.byteOffset, view.byteLength));
  reader.isMessage = isMessage;
  if (reader.byte() !== 0xff || reader.count() > VERSION) throw malformed();
  return reader.value();
}

module.exports = { deserialize };
