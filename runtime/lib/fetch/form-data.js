'use strict';

// Globals: FormData

const { webInterface } = require('../internal/define');

/** @typedef {[name: string, value: string | File]} Entry */

/** @param {unknown} value */
const isBlob = (value) => typeof value === 'object' && value instanceof Blob;

/** @type {(name: unknown, value: unknown, filename: unknown) => Entry} */
function toEntry(name, value, filename) {
  const key = `${name}`.toWellFormed();
  if (!isBlob(value)) {
    if (filename !== undefined)
      throw new TypeError('FormData: a value that has a file name must be a Blob.');
    return [key, `${value}`.toWellFormed()];
  }
  if (value instanceof File && filename === undefined) return [key, value];
  const options = {
    type: value.type,
    lastModified: value instanceof File ? value.lastModified : undefined,
  };
  return [key, new File([value], `${filename ?? 'blob'}`, options)];
}

class FormData {
  /** @type {Entry[]} */
  #entries = [];

  /** @param {undefined} [form] There are no forms outside a browser. */
  constructor(form = undefined) {
    if (form !== undefined) throw new TypeError('FormData constructor: it takes no argument.');
  }

  /** @type {(name: unknown, value: unknown, filename?: unknown) => void} */
  append(name, value, filename = undefined) {
    this.#entries.push(toEntry(name, value, filename));
  }

  /** @param {unknown} name */
  delete(name) {
    this.#entries = this.#entries.filter(([key]) => key !== `${name}`);
  }

  /** @param {unknown} name */
  get(name) {
    return this.#entries.find(([key]) => key === `${name}`)?.[1] ?? null;
  }

  /** @param {unknown} name */
  getAll(name) {
    return this.#entries.filter(([key]) => key === `${name}`).map(([, value]) => value);
  }

  /** @param {unknown} name */
  has(name) {
    return this.get(name) !== null;
  }

  /** @type {FormData['append']} */
  set(name, value, filename = undefined) {
    const entry = toEntry(name, value, filename);
    const index = this.#entries.findIndex(([key]) => key === entry[0]);
    this.delete(entry[0]);
    this.#entries.splice(index < 0 ? this.#entries.length : index, 0, entry);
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
   * @returns {Generator<Entry>} */
  *#walk() {
    for (let i = 0; i < this.#entries.length; i++) yield [...this.#entries[i]];
  }

  /** @type {(callback: (value: Entry[1], name: string, form: FormData) => void, receiver?: unknown) => void} */
  forEach(callback, receiver = undefined) {
    for (const [name, value] of this.#walk()) callback.call(receiver, value, name, this);
  }

  [Symbol.iterator]() {
    return this.#walk();
  }

  /** @type {(depth: number, options: object, inspect: (value: unknown, options: object) => string) => string} */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options, inspect) {
    const groups = [...Map.groupBy(this.#entries, ([name]) => name)];
    const shown = groups.map(([name, group]) => [
      name,
      group.length > 1 ? group.map(([, value]) => value) : group[0][1],
    ]);
    return `FormData ${inspect(Object.fromEntries(shown), options)}`;
  }
}

webInterface(FormData);

module.exports = { FormData };
