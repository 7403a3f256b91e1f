'use strict';

// Globals: Headers

const { isToken } = require('../../bind/http');
const { webInterface } = require('../internal/define');

/** @typedef {[name: string, value: string]} Field */
/** @typedef {Iterable<Iterable<unknown>> | Record<string, unknown>} HeadersInit */

/** @type {(headers: Headers) => Field[]} One for each name, as first spelled, but every cookie. */
let fieldsOf;
/** @type {(headers: Headers) => Headers} */
let freeze;
/** @type {(headers: Headers) => Headers} */
let copyHeaders;

/**
 * @param {string} method
 * @param {unknown} name
 */
function keyOf(method, name) {
  const text = `${name}`;
  if (!isToken(text))
    throw new TypeError(`Headers.${method}: "${text}" is an invalid header name.`);
  return text.toLowerCase();
}

/**
 * @param {string} method
 * @param {unknown} given
 */
function toValue(method, given) {
  const text = `${given}`;
  const isBlank = (/** @type {number} */ index) => ' \t\r\n'.includes(text[index]);
  let [start, end] = [0, text.length];
  while (start < end && isBlank(start)) start++;
  while (start < end && isBlank(end - 1)) end--;
  const value = text.slice(start, end);
  if (/[\0\r\n\u0100-\uffff]/.test(value))
    throw new TypeError(`Headers.${method}: "${value}" is an invalid header value.`);
  return value;
}

class Headers {
  /** @type {Map<string, { name: string, values: string[] }>} */
  #fields = new Map();
  /** @type {Field[] | null} */
  #sorted = null;
  #frozen = false;

  /** @param {HeadersInit} [init] */
  constructor(init = undefined) {
    if (init === undefined) return;
    if (Object(init) !== init)
      throw new TypeError('Headers constructor: the argument must be an object.');
    const pairs =
      #fields in init ? fieldsOf(init) : Symbol.iterator in init ? init : Object.entries(init);
    for (const pair of /** @type {Iterable<Iterable<unknown>>} */ (pairs)) {
      const items = typeof pair === 'string' ? [pair] : [...pair];
      if (items.length !== 2) {
        throw new TypeError(
          `Headers constructor: expected name/value pair to be length 2, found ${items.length}.`,
        );
      }
      Headers.prototype.append.call(this, items[0], items[1]);
    }
  }

  #changing() {
    if (this.#frozen) throw new TypeError('immutable');
    this.#sorted = null;
    return this.#fields;
  }

  /** @type {(name: unknown, value: unknown) => void} */
  append(name, value) {
    const key = keyOf('append', name);
    const text = toValue('append', value);
    const field = this.#changing().get(key);
    if (field) field.values.push(text);
    else this.#fields.set(key, { name: `${name}`, values: [text] });
  }

  /** @param {unknown} name */
  delete(name) {
    this.#changing().delete(keyOf('delete', name));
  }

  /** @param {unknown} name */
  get(name) {
    const key = keyOf('get', name);
    return this.#fields.get(key)?.values.join(key === 'cookie' ? '; ' : ', ') ?? null;
  }

  /** @param {unknown} name */
  has(name) {
    return this.#fields.has(keyOf('has', name));
  }

  /** @type {(name: unknown, value: unknown) => void} */
  set(name, value) {
    this.#changing().set(keyOf('set', name), { name: `${name}`, values: [toValue('set', value)] });
  }

  getSetCookie() {
    return this.#fields.get('set-cookie')?.values.slice() ?? [];
  }

  #inOrder() {
    return (this.#sorted ??= fieldsOf(this)
      .map(([name, value]) => /** @type {Field} */ ([name.toLowerCase(), value]))
      .sort(([a], [b]) => (a < b ? -1 : Number(a > b))));
  }

  entries() {
    return this.#walk();
  }

  *keys() {
    for (const [name] of this.#walk()) yield name;
  }

  *values() {
    for (const [, value] of this.#walk()) yield value;
  }

  /**
   * Private, since a subclass may build its own `entries` on `keys`.
   * @returns {Generator<Field>} */
  *#walk() {
    for (let i = 0; i < this.#inOrder().length; i++) yield [...this.#inOrder()[i]];
  }

  /** @type {(callback: (value: string, name: string, headers: Headers) => void, receiver?: unknown) => void} */
  forEach(callback, receiver = undefined) {
    for (const [name, value] of this.#walk()) callback.call(receiver, value, name, this);
  }

  [Symbol.iterator]() {
    return this.#walk();
  }

  /** @type {(depth: number, options: object, inspect: (value: unknown, options: object) => string) => string} */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options, inspect) {
    const shown = [...this.#fields].map(([key, { name }]) => [name, this.get(key)]);
    return `Headers ${inspect(Object.fromEntries(shown), options)}`;
  }

  static {
    fieldsOf = (headers) =>
      [...headers.#fields].flatMap(([key, { name, values }]) =>
        (key === 'set-cookie' ? values : [values.join(key === 'cookie' ? '; ' : ', ')]).map(
          (value) => /** @type {Field} */ ([name, value]),
        ),
      );
    freeze = (headers) => ((headers.#frozen = true), headers);
    copyHeaders = (headers) =>
      headers.#frozen ? freeze(new Headers(headers)) : new Headers(headers);
  }
}

webInterface(Headers);

module.exports = { Headers, copyHeaders, fieldsOf, freeze };
