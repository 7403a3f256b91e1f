'use strict';

const { checkMaker, codedError, invalidState } = require('./checks');
const { likeNative } = require('./shapes');
const { iterate } = require('./statement');

/** @typedef {import('./statement').Handle} Handle */

/** Runs tagged templates, and keeps the statements that were used last. */
class SQLTagStore {
  #db;
  #capacity;
  #prepare;
  /** @type {Map<string, Handle>} The least recently used comes first. */
  #statements = new Map();

  /**
   * @param {symbol} key
   * @param {{ isOpen: boolean }} db
   * @param {number} capacity
   * @param {(sql: string) => Handle} prepare
   */
  constructor(key, db, capacity, prepare) {
    checkMaker(key);
    this.#db = db;
    this.#capacity = capacity;
    this.#prepare = prepare;
    Object.defineProperties(this, getters);
  }

  get capacity() {
    return this.#capacity;
  }

  get db() {
    return this.#db;
  }

  get size() {
    return this.#statements.size;
  }

  /** @type {(parts: string[], values: unknown[]) => Handle} */
  #statementFor(parts, values) {
    if (!this.#db.isOpen) throw invalidState('database is not open');
    if (!Array.isArray(parts)) {
      const message = 'First argument must be an array of strings (template literal).';
      throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
    }
    if (parts.some((part) => typeof part !== 'string'))
      throw codedError(
        TypeError,
        'ERR_INVALID_ARG_TYPE',
        'Template literal parts must be strings.',
      );
    const sql = parts.join('?');
    const kept = this.#statements.get(sql);
    const statement = kept?.isOpen() ? kept : this.#prepare(sql);
    if (statement.parameterCount() !== values.length) {
      const message = 'SQLite parameters must be bound using template literal placeholders.';
      throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
    }
    this.#statements.delete(sql);
    this.#statements.set(sql, statement);
    if (this.#statements.size > this.#capacity) {
      const [oldest] = this.#statements.keys();
      this.#statements.delete(oldest);
    }
    return statement;
  }

  /** @type {(parts: string[], ...values: unknown[]) => unknown} */
  get(parts, ...values) {
    return this.#statementFor(parts, values).get(values, false);
  }

  /** @type {(parts: string[], ...values: unknown[]) => unknown} */
  all(parts, ...values) {
    return this.#statementFor(parts, values).all(values, false);
  }

  /** @type {(parts: string[], ...values: unknown[]) => unknown} */
  iterate(parts, ...values) {
    return iterate(this.#statementFor(parts, values), values, false);
  }

  /** @type {(parts: string[], ...values: unknown[]) => unknown} */
  run(parts, ...values) {
    return this.#statementFor(parts, values).run(values, false);
  }

  clear() {
    this.#statements.clear();
  }
}
const getters = likeNative(SQLTagStore);

module.exports = { SQLTagStore };
