'use strict';

const { walk } = require('../internal/clone-walker');
const { ERROR_TYPES, REGEXP_FLAGS, VERSION, VIEW_TYPES } = require('./format');

/** @import { Kind } from '../internal/clone-walker' */

/** @param {unknown} value */
const uncloneable = (value) => new Error(`${String(value)} could not be cloned.`);

/** @type {Map<unknown, string>} */
const CONSTANTS = new Map([
  [undefined, '_'],
  [null, '0'],
  [true, 'T'],
  [/** @type {unknown} */ (false), 'F'],
]);

class Writer {
  bytes = Buffer.allocUnsafe(256);
  length = 0;
  isMessage = false;
  /** The id of each object. @type {Map<unknown, number>} */
  marks = new Map();

  /** @param {number} count */
  claim(count) {
    const start = this.length;
    this.length += count;
    if (this.length > this.bytes.length) this.bytes = Buffer.concat([this.bytes], 2 * this.length);
    return start;
  }

  /**
   * @param {string} tag
   * @param {number[]} counts
   */
  put(tag, ...counts) {
    const start = this.claim(tag.length);
    this.bytes.write(tag, start, 'latin1');
    for (let rest of counts) {
      do {
        const at = this.claim(1);
        this.bytes[at] = (rest % 128) + (rest >= 128 ? 128 : 0);
      } while ((rest = Math.floor(rest / 128)) > 0);
    }
  }

  /** @param {Uint8Array} data */
  raw(data) {
    const start = this.claim(data.length);
    this.bytes.set(data, start);
  }

  /**
   * @param {string} tag
   * @param {number} value
   */
  double(tag, value) {
    this.put(tag);
    this.raw(new Uint8Array(Float64Array.of(value).buffer));
  }

  /**
   * @param {string} tag
   * @param {bigint} value
   */
  bigint(tag, value) {
    const digits = value === 0n ? '' : (value < 0n ? -value : value).toString(16);
    const data = Buffer.from(digits.padStart(Math.ceil(digits.length / 16) * 16, '0'), 'hex');
    this.put(tag, data.length * 2 + Number(value < 0n));
    this.raw(data.reverse());
  }

  /** @param {string} text */
  string(text) {
    const isWide = /[^\0-\xff]/.test(text);
    const data = Buffer.from(text, isWide ? 'utf16le' : 'latin1');
    const headLength = 1 + Math.ceil(data.length.toString(2).length / 7);
    if (isWide && (this.length + headLength) % 2 === 1) this.put('\0');
    this.put(isWide ? 'c' : '"', data.length);
    this.raw(data);
  }

  /** @param {unknown} value */
  value(value) {
    walk(this, value);
  }

  /** @param {unknown} value */
  leaf(value) {
    const constant = CONSTANTS.get(value);
    if (constant) this.put(constant);
    else if (typeof value === 'string') this.string(value);
    else if (typeof value === 'bigint') this.bigint('Z', value);
    else if (typeof value !== 'number') throw uncloneable(value);
    else if (Object.is(value | 0, value)) this.put('I', value < 0 ? -2 * value - 1 : 2 * value);
    else this.double('N', value);
  }

  /** @type {(object: object, kind: Kind) => number} */
  begin(object, kind) {
    if (kind === 'opaque') throw uncloneable(object);
    return this.marks.size;
  }

  /** @param {number} id */
  repeat(id) {
    this.put('^', id);
  }

  /**
   * @param {object} object
   * @param {string[]} keys
   */
  properties(object, keys) {
    for (const key of keys) {
      this.value(/^(?:0|[1-9]\d{0,8})$/.test(key) ? Number(key) : key);
      this.value(Reflect.get(object, key));
    }
    return keys.length;
  }

  /** @param {unknown[]} array */
  array(array) {
    const { length } = array;
    const keys = Object.keys(array);
    const isDense = length === 0 || keys[length - 1] === `${length - 1}`;
    this.put(isDense ? 'A' : 'a', length);
    if (isDense) for (let i = 0; i < length; i++) this.value(array[i]);
    this.put(
      isDense ? '$' : '@',
      this.properties(array, isDense ? keys.slice(length) : keys),
      length,
    );
  }

  /** @param {Error} error */
  error(error) {
    this.put(
      `r${Object.keys(ERROR_TYPES).find((tag) => ERROR_TYPES[tag].name === error.name) ?? ''}`,
    );
    for (const key of /** @type {const} */ (['message', 'stack', 'cause'])) {
      if (!Object.hasOwn(error, key)) continue;
      this.put(key[0]);
      this.value(key === 'cause' ? error.cause : `${error[key]}`);
    }
    this.put('.');
  }

  /** @type {(object: any, kind: Kind) => void} */
  fill(object, kind) {
    if (kind === 'array') {
      this.array(object);
    } else if (kind === 'view') {
      this.put(
        this.isMessage ? '\\\0' : '\\',
        VIEW_TYPES.findLastIndex((Type) => object instanceof Type),
        object.byteLength,
      );
      this.raw(new Uint8Array(object.buffer, object.byteOffset, object.byteLength));
    } else if (kind === 'arrayBuffer') {
      this.put('B', object.byteLength);
      this.raw(new Uint8Array(object));
    } else if (kind === 'map' || kind === 'set') {
      const items = kind === 'map' ? [...object].flat() : [...object];
      this.put(kind === 'map' ? ';' : "'");
      for (const item of items) this.value(item);
      this.put(kind === 'map' ? ':' : ',', items.length);
    } else if (kind === 'regexp') {
      this.put('R');
      this.string(object.source);
      this.put(
        '',
        [...object.flags].reduce((bits, flag) => bits | (1 << REGEXP_FLAGS.indexOf(flag)), 0),
      );
    } else if (kind === 'date') {
      this.double('D', object.getTime());
    } else if (kind === 'error') {
      this.error(object);
    } else if (kind === 'boxed') {
      this.boxed(object.valueOf());
    } else {
      this.put('o');
      this.put('{', this.properties(object, Object.keys(object)));
    }
  }

  /** @param {unknown} value */
  boxed(value) {
    if (typeof value === 'number') return this.double('n', value);
    if (typeof value === 'bigint') return this.bigint('z', value);
    if (typeof value === 'boolean') return this.put(value ? 'y' : 'x');
    this.put('s');
    return this.value(value);
  }
}

/**
 * @param {unknown} value
 * @param {boolean} [isMessage] Between processes, a host object starts with its kind: 0 for a view.
 */
function serialize(value, isMessage = false) {
  const writer = new Writer();
  writer.isMessage = isMessage;
  writer.put('\xff', VERSION);
  writer.value(value);
  return Buffer.from(writer.bytes.subarray(0, writer.length));
}

module.exports = { serialize };
