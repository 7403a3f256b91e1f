'use strict';

// The arguments and the shape that WebAssembly's classes have in common. `where` starts a message.

const binding = require('../../bind/wasm');

/** The letters of adapter.h. */
const TYPES = new Map([
  ['i32', 'i'],
  ['i64', 'l'],
  ['f32', 'f'],
  ['f64', 'd'],
  ['v128', 'v'],
  ['anyfunc', 'a'],
  ['externref', 'e'],
]);

const NOT_A_FUNCTION = 'function-typed object must be null (if nullable) or a Wasm function object';

/** @type {(value: unknown) => value is Record<string, any>} */
const isObject = (value) => Object(value) === value;

/** @type {(type: string, value: unknown) => boolean} Only a funcref can fail here. */
const fits = (type, value) =>
  type !== 'a' || value === null || binding.signatureOf(value) !== undefined;

/**
 * @param {string} where
 * @param {string} name
 * @param {any} value
 */
function toUint32(where, name, value) {
  const number = Math.trunc(+value);
  if (number >= 0 && number < 2 ** 32) return number >>> 0;
  const rule = !Number.isFinite(number)
    ? 'convertible to a valid number'
    : number < 0
      ? 'non-negative'
      : 'in the unsigned long range';
  throw new TypeError(`${where}: ${name} must be ${rule}`);
}

/**
 * @param {string} where
 * @param {Record<string, any>} descriptor Of a memory or a table.
 * @param {number} maxInitial
 * @param {number} maxMaximum
 */
function readLimits(where, descriptor, maxInitial, maxMaximum) {
  /** @type {(key: string, least: number, most: number) => number | undefined} */
  const read = (key, least, most) => {
    const given = descriptor[key];
    if (given === undefined) return undefined;
    const value = toUint32(where, `Property '${key}'`, given);
    if (value >= least && value <= most) return value;
    const side = value < least ? `below the lower bound ${least}` : `above the upper bound ${most}`;
    throw new RangeError(`${where}: Property '${key}': value ${value} is ${side}`);
  };
  const { address: given = 'i32' } = descriptor;
  const address = `${given}`;
  if (address === 'i64') throw require('../internal/errors').unsupported('WebAssembly memory64');
  if (address !== 'i32')
    throw new TypeError(`${where}: Unknown address type '${address}'; pass 'i32' or 'i64'`);
  const initial = read('initial', 0, maxInitial);
  if (initial === undefined) throw new TypeError(`${where}: Property 'initial' is required`);
  return { initial, maximum: read('maximum', initial, maxMaximum) };
}

/**
 * @param {Iterable<unknown>} results What an import with several results has returned.
 * @param {number} count
 */
function listResults(results, count) {
  const list = [];
  for (const result of results) list.push(result);
  if (list.length !== count) throw new TypeError('multi-return length mismatch');
  return list;
}

/**
 * Gives a class its tag and enumerable members, and keeps the state of its instances.
 * @template {object} Instance
 * @template State
 */
class Brand {
  /** @type {WeakMap<object, State>} */
  #states = new WeakMap();

  /** @param {{ name: string, prototype: Instance }} Class */
  constructor(Class) {
    this.prototype = Class.prototype;
    this.name = `WebAssembly.${Class.name}`;
    for (const owner of [Class, Class.prototype]) {
      const own = owner === Class ? ['length', 'name', 'prototype'] : ['constructor'];
      for (const key of Object.getOwnPropertyNames(owner)) {
        if (!own.includes(key)) Object.defineProperty(owner, key, { enumerable: true });
      }
    }
    const tag = { value: this.name, configurable: true };
    Object.defineProperty(Class.prototype, Symbol.toStringTag, tag);
  }

  /**
   * @param {State} state
   * @param {Instance} [object]
   */
  wrap(state, object = Object.create(this.prototype)) {
    this.#states.set(object, state);
    return object;
  }

  /** @param {any} value */
  find(value) {
    return this.#states.get(value);
  }

  /**
   * @param {object} receiver
   * @param {string} member
   */
  of(receiver, member) {
    const state = this.#states.get(receiver);
    if (state) return state;
    throw new TypeError(`${this.name}.${member}: Receiver is not a ${this.name}`);
  }
}

module.exports = {
  Brand,
  NOT_A_FUNCTION,
  TYPES,
  fits,
  isObject,
  listResults,
  readLimits,
  toUint32,
};
