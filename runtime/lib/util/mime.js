'use strict';
// Media types, by the WHATWG's MIME Sniffing Standard.

const { nodeError } = require('../internal/errors');

const NOT_TOKEN = /[^!#$%&'*+\-.^_`|~A-Za-z0-9]/;
const NOT_QUOTABLE = /[^\t\x20-\x7e\x80-\xff]/;
const PARAMETER = /;[ \t\r\n]*([^;=]*)(?:=(?:"((?:[^"\\]|\\[^]?)*)[^;]*|([^;]*)))?/g;

/** @type {(part: string, whole: string, index: number) => Error} */
function syntaxError(part, whole, index) {
  const message = `The MIME syntax for a ${part} in "${whole}" is invalid${index < 0 ? '' : ` at ${index}`}`;
  return nodeError(TypeError, 'ERR_INVALID_MIME_SYNTAX', message);
}

/** @type {(text: string, part: string, whole?: string) => string} */
function token(text, part, whole = text) {
  if (text === '' || NOT_TOKEN.test(text)) throw syntaxError(part, whole, text.search(NOT_TOKEN));
  return text.toLowerCase();
}

/** Removes HTTP's white space, which is less than JavaScript's. @type {(text: string, only?: 'end') => string} */
function trim(text, only) {
  let end = text.length;
  while (end > 0 && ' \t\r\n'.includes(text[end - 1])) end--;
  return text.slice(only ? 0 : text.search(/[^ \t\r\n]|$/), end);
}

class MIMEParams {
  /** @type {Map<string, string>} */
  #values = new Map();

  /** @param {string} name */
  delete(name) {
    this.#values.delete(name);
  }
  /** @param {string} name */
  get(name) {
    return this.#values.get(name) ?? null;
  }
  /** @param {string} name */
  has(name) {
    return this.#values.has(name);
  }
  /** @type {(name: string, value: string) => void} */
  set(name, value) {
    token(`${name}`, 'parameter name');
    const index = `${value}`.search(NOT_QUOTABLE);
    if (index >= 0) throw syntaxError('parameter value', value, index);
    this.#values.set(`${name}`, `${value}`);
  }
  entries() {
    return this.#values.entries();
  }
  keys() {
    return this.#values.keys();
  }
  values() {
    return this.#values.values();
  }
  [Symbol.iterator]() {
    return this.entries();
  }
  toString() {
    /** @param {string} value */
    const quote = (value) =>
      value && !NOT_TOKEN.test(value) ? value : `"${value.replace(/["\\]/g, '\\$&')}"`;
    return Array.from(this.#values, ([name, value]) => `${name}=${quote(value)}`).join(';');
  }
  toJSON() {
    return this.toString();
  }
}

class MIMEType {
  #type;
  #subtype;
  #params = new MIMEParams();

  /** @param {unknown} input */
  constructor(input) {
    const whole = `${input}`;
    const [, type, subtype, rest] = /^([^/]*)\/([^;]*)([^]*)/.exec(trim(whole)) ?? [];
    this.#type = token(type ?? '', 'type', whole);
    this.#subtype = token(trim(subtype, 'end'), 'subtype', whole);
    for (const [, written, quoted, bare] of rest.matchAll(PARAMETER)) {
      const name = written.toLowerCase();
      const value = quoted?.replace(/\\([^])/g, '$1') ?? (trim(bare ?? '', 'end') || undefined);
      if (value === undefined || name === '' || NOT_TOKEN.test(name) || NOT_QUOTABLE.test(value))
        continue;
      if (!this.#params.has(name)) this.#params.set(name, value);
    }
  }
  get type() {
    return this.#type;
  }
  set type(value) {
    this.#type = token(`${value}`, 'type');
  }
  get subtype() {
    return this.#subtype;
  }
  set subtype(value) {
    this.#subtype = token(`${value}`, 'subtype');
  }
  get essence() {
    return `${this.#type}/${this.#subtype}`;
  }
  get params() {
    return this.#params;
  }
  toString() {
    const params = this.#params.toString();
    return params ? `${this.essence};${params}` : this.essence;
  }
  toJSON() {
    return this.toString();
  }
}

module.exports = { MIMEParams, MIMEType };
