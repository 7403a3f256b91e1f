'use strict';
// Globals: URLSearchParams

const { webInterface } = require('../internal/define');
const validate = require('../internal/validate');
const { unescape } = require('../querystring');
const { INSPECT } = require('./describe');

const errors = () => require('../internal/errors');

/** @typedef {[name: string, value: string]} Pair */

/** @param {unknown} value */
const toText = (value) => `${value}`.toWellFormed();

/** @param {string} text */
const decode = (text) => (text.includes('%') ? unescape(text) : text);

/** @param {string} text */
const encode = (text) =>
  encodeURIComponent(text).replace(/[!'()~]|%20/g, (match) =>
    match === '%20' ? '+' : `%${match.charCodeAt(0).toString(16).toUpperCase()}`,
  );

/** @type {(search: string) => Pair[]} */
function parse(search) {
  const fields = search
    .slice(+(search[0] === '?'))
    .replaceAll('+', ' ')
    .split('&');
  return fields.filter(Boolean).map((field) => {
    const equals = field.indexOf('=');
    return equals < 0
      ? [decode(field), '']
      : [decode(field.slice(0, equals)), decode(field.slice(equals + 1))];
  });
}

/** @type {(init: any) => Pair[]} */
function pairsFrom(init) {
  if (Object(init) !== init) return parse(toText(init));
  if (init[Symbol.iterator] == null)
    return Object.entries(init).map(([name, value]) => [toText(name), toText(value)]);
  return Array.from(init, (/** @type {any} */ pair) => {
    const items = Object(pair) === pair && pair[Symbol.iterator] ? [...pair] : [];
    if (items.length === 2) return [toText(items[0]), toText(items[1])];
    throw errors().nodeError(
      TypeError,
      'ERR_INVALID_TUPLE',
      'Each query pair must be an iterable [name, value] tuple',
    );
  });
}

/** @type {(count: number, ...names: string[]) => void} */
function checkArgumentCount(count, ...names) {
  if (count < names.length) throw errors().missingArgs(...names);
}

/**
 * The parameters of a URL, which hears of each change to them.
 * @type {(search: string, onChange: (search: string) => void) => { params: any, reset(search: string): void }}
 */
let linkParams;

/** It sees changes that are made while it runs. */
class PairIterator {
  #list;
  #pick;
  #index = 0;

  /**
   * @param {() => Pair[]} list
   * @param {(pair: Pair) => any} pick
   */
  constructor(list, pick) {
    this.#list = list;
    this.#pick = pick;
  }

  next() {
    const pair = this.#list()[this.#index];
    if (pair) this.#index++;
    return { value: pair && this.#pick(pair), done: !pair };
  }

  [Symbol.iterator]() {
    return this;
  }

  /** @type {(depth: number, options: object, inspect: Function) => string} */
  [INSPECT](_depth, options, inspect) {
    const items = this.#list()
      .slice(this.#index)
      .map((pair) => inspect(this.#pick(pair), options));
    return `${PairIterator.name} { ${items.join(', ')} }`;
  }
}
Object.setPrototypeOf(PairIterator.prototype, Iterator.prototype);
webInterface(Object.defineProperty(PairIterator, 'name', { value: 'URLSearchParams Iterator' }));

class URLSearchParams {
  /** @type {Pair[]} */
  #pairs;
  /** @type {((search: string) => void) | undefined} */
  #onChange;
  /** The serialised form, kept so that each append adds to it instead of making it anew. @type {string | undefined} */
  #text;

  /** @param {unknown} [init] */
  constructor(init = undefined) {
    this.#pairs = init === undefined ? [] : pairsFrom(init);
  }

  static {
    linkParams = (search, onChange) => {
      const params = new URLSearchParams(search);
      params.#onChange = onChange;
      return {
        params,
        reset: (text) => ([params.#pairs, params.#text] = [parse(text), undefined]),
      };
    };
  }

  /** @param {string} [text] */
  #changed(text) {
    this.#text = text;
    this.#onChange?.(this.#pairs.length > 0 ? `?${this.#serialize()}` : '');
  }

  #serialize() {
    return (this.#text ??= this.#pairs
      .map(([name, value]) => `${encode(name)}=${encode(value)}`)
      .join('&'));
  }

  /** @type {(name: unknown, value?: unknown) => (pair: Pair) => boolean} */
  #matcher(name, value) {
    const [wantedName, wantedValue] = [toText(name), value === undefined ? value : toText(value)];
    return (pair) =>
      pair[0] === wantedName && (wantedValue === undefined || pair[1] === wantedValue);
  }

  get size() {
    return this.#pairs.length;
  }

  /** @type {(name: string, value: string) => void} */
  append(name, value) {
    checkArgumentCount(arguments.length, 'name', 'value');
    this.#pairs.push([(name = toText(name)), (value = toText(value))]);
    this.#changed(this.#text ? `${this.#text}&${encode(name)}=${encode(value)}` : undefined);
  }

  /** @type {(name: string, value?: string) => void} */
  delete(name, value = undefined) {
    checkArgumentCount(arguments.length, 'name');
    const matches = this.#matcher(name, value);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#changed();
  }

  /** @param {string} name */
  get(name) {
    checkArgumentCount(arguments.length, 'name');
    return this.#pairs.find(this.#matcher(name))?.[1] ?? null;
  }

  /** @param {string} name */
  getAll(name) {
    checkArgumentCount(arguments.length, 'name');
    return this.#pairs.filter(this.#matcher(name)).map((pair) => pair[1]);
  }

  /** @type {(name: string, value?: string) => boolean} */
  has(name, value = undefined) {
    checkArgumentCount(arguments.length, 'name');
    return this.#pairs.some(this.#matcher(name, value));
  }

  /** @type {(name: string, value: string) => void} */
  set(name, value) {
    checkArgumentCount(arguments.length, 'name', 'value');
    const matches = this.#matcher(name);
    const first = this.#pairs.find(matches);
    if (first === undefined) return this.append(name, value);
    first[1] = toText(value);
    this.#pairs = this.#pairs.filter((pair) => pair === first || !matches(pair));
    return this.#changed();
  }

  sort() {
    this.#pairs.sort(([a], [b]) => +(a > b) - +(a < b));
    this.#changed();
  }

  entries() {
    return new PairIterator(
      () => this.#pairs,
      (pair) => [...pair],
    );
  }
  keys() {
    return new PairIterator(
      () => this.#pairs,
      ([name]) => name,
    );
  }
  values() {
    return new PairIterator(
      () => this.#pairs,
      ([, value]) => value,
    );
  }

  /** @type {(callback: Function, receiver?: unknown) => void} */
  forEach(callback, receiver = undefined) {
    validate.checkFunction(callback, 'callback');
    // The callback may replace the list.
    for (let index = 0; index < this.#pairs.length; index++) {
      const [name, value] = this.#pairs[index];
      callback.call(receiver, value, name, this);
    }
  }

  toString() {
    return this.#serialize();
  }

  /** @type {(depth: number, options: { breakLength: number }, inspect: Function) => string} */
  [INSPECT](depth, options, inspect) {
    if (depth < 0) return '[Object]';
    const lines = this.#pairs.map(
      ([name, value]) => `${inspect(name, options)} => ${inspect(value, options)}`,
    );
    const { name } = this.constructor;
    if (lines.join(', ').length > options.breakLength)
      return `${name} {\n  ${lines.join(',\n  ')} }`;
    return lines.length > 0 ? `${name} { ${lines.join(', ')} }` : `${name} {}`;
  }
}
webInterface(URLSearchParams);
Object.defineProperty(URLSearchParams.prototype, Symbol.iterator, {
  value: URLSearchParams.prototype.entries,
  writable: true,
  configurable: true,
});

module.exports = { URLSearchParams, linkParams };
