'use strict';
// Globals: structuredClone

const { walk } = require('../internal/clone-walker');
const types = require('../util/types');

/** @import { Kind } from '../internal/clone-walker' */

const ERROR_TYPES = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
const UNCLONEABLE_TAG = /^(URL|URLSearchParams|MessagePort|(Readable|Writable|Transform)Stream)$/;

/** What worker_threads has marked. */
const marked = { uncloneable: new WeakSet(), untransferable: new WeakSet() };

/** @param {string} message */
const cloneError = (message) =>
  new (require('./dom-exception').DOMException)(message, 'DataCloneError');

/** @type {(target: object, key: PropertyKey, value: unknown, enumerable?: boolean) => void} */
const define = (target, key, value, enumerable = true) =>
  void Object.defineProperty(target, key, {
    value,
    enumerable,
    writable: true,
    configurable: true,
  });

class Cloner {
  /** The copy of each object. @type {Map<unknown, object>} */
  marks = new Map();

  /** @type {<T>(value: T) => T} */
  clone(value) {
    return /** @type {never} */ (walk(this, value));
  }

  /** @param {unknown} value */
  leaf(value) {
    if (typeof value === 'function' || typeof value === 'symbol')
      throw cloneError(`${String(value)} could not be cloned.`);
    return value;
  }

  /** @param {object} copy */
  repeat(copy) {
    return copy;
  }

  /** The copy, without the contents that could refer back to it. @type {(value: any, kind: Kind) => object} */
  begin(value, kind) {
    if (kind === 'plain') {
      const tag = value[Symbol.toStringTag];
      if (marked.uncloneable.has(value) || (tag !== undefined && UNCLONEABLE_TAG.test(tag)))
        throw cloneError('Cannot clone object of unsupported type.');
      if (tag === undefined) return {};
      if (tag === 'Blob') return value.slice(0, value.size, value.type);
      if (tag === 'File') return new (require('./blob').File)([value], value.name, value);
      return types.isKeyObject(value) || types.isCryptoKey(value) ? value : {};
    }
    if (kind === 'array') return new Array(value.length);
    if (kind === 'date') return new Date(Date.prototype.getTime.call(value));
    if (kind === 'regexp') return new RegExp(value.source, value.flags);
    if (kind === 'map') return new Map();
    if (kind === 'set') return new Set();
    if (kind === 'error') return this.beginError(value);
    if (kind === 'sharedArrayBuffer') return value;
    if (kind === 'arrayBuffer') {
      if (value.detached) throw cloneError('An ArrayBuffer is detached and could not be cloned.');
      const copy = new ArrayBuffer(
        value.byteLength,
        value.resizable ? { maxByteLength: value.maxByteLength } : undefined,
      );
      new Uint8Array(copy).set(new Uint8Array(value));
      return copy;
    }
    if (types.isDataView(value))
      return new DataView(this.clone(value.buffer), value.byteOffset, value.byteLength);
    if (kind === 'view') {
      return new (Reflect.get(globalThis, value[Symbol.toStringTag]))(
        this.clone(value.buffer),
        value.byteOffset,
        value.length,
      );
    }
    if (kind === 'boxed' && !types.isSymbolObject(value)) return Object(Object(value).valueOf());
    throw cloneError(
      `#<${types.isProxy(value) ? 'Object' : (value.constructor?.name ?? 'Object')}> could not be cloned.`,
    );
  }

  /** @param {Error} error */
  beginError(error) {
    const Type = ERROR_TYPES.find(({ name }) => name === error.name) ?? Error;
    const copy =
      Reflect.get(error, Symbol.toStringTag) === 'DOMException'
        ? new (require('./dom-exception').DOMException)(error.message, error.name)
        : new Type(Object.hasOwn(error, 'message') ? `${error.message}` : undefined);
    define(copy, 'stack', typeof error.stack === 'string' ? error.stack : undefined, false);
    return copy;
  }

  /** @type {(value: any, kind: Kind, copy: object) => object} */
  fill(value, _kind, copy) {
    if (Array.isArray(copy) || Object.getPrototypeOf(copy) === Object.prototype) {
      for (const key of Object.keys(value)) define(copy, key, this.clone(value[key]));
    } else if (copy instanceof Map) {
      for (const [key, item] of [...Map.prototype.entries.call(value)])
        copy.set(this.clone(key), this.clone(item));
    } else if (copy instanceof Set) {
      for (const item of [...Set.prototype.values.call(value)]) copy.add(this.clone(item));
    } else if (copy instanceof Error && Object.hasOwn(value, 'cause')) {
      define(copy, 'cause', this.clone(value.cause), false);
    }
    return copy;
  }
}

/** @type {<T>(value: T, options?: { transfer?: Iterable<any> }) => T} */
function structuredClone(value, options = undefined) {
  const { missingArgs, nodeError } = require('../internal/errors');
  if (arguments.length === 0) throw missingArgs('value');
  if (options != null && Object(options) !== options) {
    throw nodeError(
      TypeError,
      'ERR_INVALID_ARG_TYPE',
      "Failed to execute 'structuredClone': Options cannot be converted to a dictionary",
    );
  }
  const transfer = [...(options?.transfer ?? [])];
  const cloner = new Cloner();
  if (new Set(transfer).size < transfer.length)
    throw cloneError('Transfer list contains duplicate ArrayBuffer');
  for (const item of transfer) {
    if (marked.untransferable.has(item))
      throw cloneError('Cannot transfer object of unsupported type.');
    // With one thread, a port or a stream that moves is the same object.
    if (/^(MessagePort|\w+Stream)$/.test(item?.[Symbol.toStringTag])) cloner.marks.set(item, item);
    else if (!types.isArrayBuffer(item) || item.detached)
      throw cloneError('Found invalid object in transferList.');
  }
  const copy = cloner.clone(value);
  for (const item of transfer) if (types.isArrayBuffer(item)) item.transfer(0);
  return copy;
}

module.exports = { marked, structuredClone };
