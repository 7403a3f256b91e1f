'use strict';
// Globals: structuredClone

// The structured clone algorithm, in two halves that may run in different threads.

const { Message, detach, isPinned } = require('../../bind/message');
const { kindOf } = require('../internal/clone-walker');
const types = require('../util/types');
const { cloneError, hostOf, hosts } = require('./clone-hosts');

/** @import { Description } from '../../bind/message' */
/** @import { Job } from './clone-hosts' */

const ERROR_TYPES = { EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };
const VIEW_TYPES = {
  BigInt64Array,
  BigUint64Array,
  DataView,
  Float16Array,
  Float32Array,
  Float64Array,
  Int8Array,
  Int16Array,
  Int32Array,
  Uint8Array,
  Uint8ClampedArray,
  Uint16Array,
  Uint32Array,
};

const uncloneable = new WeakSet();
const untransferable = new WeakSet();
let hasUncloneable = false;

/** @type {(target: object, key: PropertyKey, value: unknown) => void} */
const defineHidden = (target, key, value) =>
  void Object.defineProperty(target, key, { value, writable: true, configurable: true });

/** @type {(view: any) => Description} */
function describeView(view) {
  const isDataView = types.isDataView(view);
  const facts = isDataView ? DataView.prototype : Object.getPrototypeOf(Uint8Array.prototype);
  /** @param {PropertyKey} key */
  const get = (key) => Reflect.get(facts, key, view);
  const length = get(isDataView ? 'byteLength' : 'length');
  return ['view', [get(Symbol.toStringTag), get('buffer'), get('byteOffset'), length]];
}

/** @type {(error: Error) => Description} */
function describeError(error) {
  const message = Object.getOwnPropertyDescriptor(error, 'message');
  const cause = Object.getOwnPropertyDescriptor(error, 'cause');
  const { name, stack } = error;
  const shell = [
    typeof name === 'string' ? name : '',
    message && 'value' in message ? `${message.value}` : undefined,
    typeof stack === 'string' ? stack : undefined,
  ];
  return ['error', shell, cause && 'value' in cause ? [cause.value] : undefined];
}

/** @type {(buffer: ArrayBuffer) => Description | undefined} */
function describeBuffer(buffer) {
  if (buffer.detached) throw cloneError('An ArrayBuffer is detached and could not be cloned.');
  return buffer.resizable ? ['resizable', [buffer.slice(0), buffer.maxByteLength]] : undefined;
}

/** @type {(value: any, job: Job) => Description | undefined} */
function describe(value, job) {
  if (typeof value === 'bigint') return ['bigint', value.toString(16)];
  if (typeof value !== 'object') throw cloneError(`${String(value)} could not be cloned.`);
  const kind = kindOf(value);
  if (kind === 'view') return describeView(value);
  if (kind === 'arrayBuffer') return describeBuffer(value);
  const host = kind === 'opaque' ? undefined : hostOf(value);
  if (uncloneable.has(value) && kind !== 'array' && kind !== 'sharedArrayBuffer')
    throw cloneError('Cannot clone object of unsupported type.');
  if (host !== undefined) {
    if (hosts[host].moves && !job.moving.includes(value)) {
      throw cloneError(
        'Object that needs transfer was found in message but not listed in transferList',
      );
    }
    return [host, hosts[host].describe(value, job)];
  }
  if (kind === 'plain' || kind === 'array') return undefined;
  if (kind === 'date') return ['date', Date.prototype.getTime.call(value)];
  if (kind === 'regexp') return ['regexp', [value.source, value.flags]];
  if (kind === 'set') return ['set', undefined, [...Set.prototype.values.call(value)]];
  if (kind === 'map') return ['map', undefined, [...Map.prototype.entries.call(value)]];
  if (kind === 'error') return describeError(value);
  if (kind === 'boxed' && !types.isSymbolObject(value)) return ['boxed', value.valueOf()];
  if (kind === 'sharedArrayBuffer') {
    if (!value.growable) return undefined;
    // Each object of the engine's has a length of its own.
    if (job.isLocal) return ['same', job.kept.push(value) - 1];
    throw cloneError("Gyre's runtime cannot post a growable SharedArrayBuffer.");
  }
  const name = types.isProxy(value) ? 'Object' : (value.constructor?.name ?? 'Object');
  throw cloneError(`#<${name}> could not be cloned.`);
}

/** @type {Record<string, (shell: any, kept: unknown[]) => unknown>} */
const MAKERS = {
  bigint: (digits) => (digits[0] === '-' ? -BigInt(`0x${digits.slice(1)}`) : BigInt(`0x${digits}`)),
  boxed: (primitive) => Object(primitive),
  date: (time) => new Date(time),
  map: () => new Map(),
  regexp: ([source, flags]) => new RegExp(source, flags),
  same: (index, kept) => kept[index],
  set: () => new Set(),
  view: ([name, ...args]) => new (Reflect.get(VIEW_TYPES, name))(...args),
  error([name, message, stack]) {
    const Type = Object.hasOwn(ERROR_TYPES, name) ? Reflect.get(ERROR_TYPES, name) : Error;
    const error = new Type(message);
    defineHidden(error, 'stack', stack);
    return error;
  },
  resizable([bytes, maxByteLength]) {
    const buffer = new ArrayBuffer(bytes.byteLength, { maxByteLength });
    new Uint8Array(buffer).set(new Uint8Array(bytes));
    return buffer;
  },
};

/** @type {(kind: string, value: any, contents: any[]) => void} */
function fill(kind, value, contents) {
  if (kind === 'error') defineHidden(value, 'cause', contents[0]);
  else if (kind === 'set') for (const item of contents) value.add(item);
  else for (const [key, item] of contents) value.set(key, item);
}

/**
 * Returns the items that are not ArrayBuffers.
 * @param {any[]} transfer
 */
function checkTransfer(transfer) {
  const seen = new Set();
  return transfer.filter((item) => {
    const isBuffer = types.isArrayBuffer(item);
    if (untransferable.has(item) || (isBuffer && (item.detached || isPinned(item))))
      throw cloneError('Cannot transfer object of unsupported type.');
    const host = isBuffer || Object(item) !== item ? undefined : hostOf(item);
    if (!isBuffer && !(host && hosts[host].moves))
      throw cloneError('Found invalid value in transferList.');
    if (seen.has(item))
      throw cloneError(`Transfer list contains duplicate ${host ?? 'ArrayBuffer'}`);
    seen.add(item);
    return !isBuffer;
  });
}

/**
 * @param {unknown} value
 * @param {any[]} [transfer]
 * @param {unknown[]} [kept] Given only if this thread will unpack it, with the same list.
 */
function pack(value, transfer = [], kept = undefined) {
  const moving = transfer.length > 0 ? checkTransfer(transfer) : transfer;
  /** @type {Job} */
  const job = { moving, isLocal: kept !== undefined, kept: kept ?? [], afterwards: [], codec };
  const message = new Message([value, ...moving], (item) => describe(item, job), hasUncloneable);
  for (const item of transfer) if (types.isArrayBuffer(item)) detach(item);
  for (const step of job.afterwards) step();
  return message;
}

/**
 * @param {Message} message
 * @param {unknown[]} [kept]
 * @returns {[value: any, ...moved: object[]]}
 */
function unpack(message, kept = []) {
  return message.read(
    (kind, shell) =>
      Object.hasOwn(MAKERS, kind) ? MAKERS[kind](shell, kept) : hosts[kind].create(shell, codec),
    fill,
  );
}

const codec = { pack, unpack };

/** @type {(value: any) => boolean} */
const isIterable = (value) =>
  Object(value) === value && typeof value[Symbol.iterator] === 'function';

/** @type {<T>(value: T, options?: { transfer?: Iterable<any> }) => T} */
function structuredClone(value, options = undefined) {
  const errors = () => require('../internal/errors');
  if (arguments.length === 0) throw errors().missingArgs('value');
  /** @param {string} reason */
  const refuse = (reason) =>
    errors().nodeError(
      TypeError,
      'ERR_INVALID_ARG_TYPE',
      `Failed to execute 'structuredClone': ${reason}`,
    );
  if (options != null && Object(options) !== options)
    throw refuse('Options cannot be converted to a dictionary');
  const { transfer = [] } = options ?? {};
  if (!isIterable(transfer)) throw refuse('transfer in Options cannot be converted to sequence.');
  /** @type {unknown[]} */
  const kept = [];
  return unpack(pack(value, [...transfer], kept), kept)[0];
}

module.exports = {
  isIterable,
  isMarkedAsUntransferable: (/** @type {object} */ value) => untransferable.has(value),
  markAsUncloneable(/** @type {object} */ value) {
    if (Object(value) !== value) return;
    uncloneable.add(value);
    hasUncloneable = true;
  },
  markAsUntransferable(/** @type {object} */ value) {
    if (Object(value) === value) untransferable.add(value);
  },
  pack,
  structuredClone,
  unpack,
};
