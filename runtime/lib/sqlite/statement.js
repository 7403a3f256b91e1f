'use strict';

// Prepared statements and their iterators.

const {
  INTERNAL,
  check,
  checkMaker,
  checkVersion,
  codedError,
  minorVersion,
  option,
} = require('./checks');
const { likeNative } = require('./shapes');

/** @typedef {import('../../bind/sqlite').Statement} Handle */

// As in runtime/bind/sqlite/statement.h.
const FLAGS = {
  readBigInts: 1,
  returnArrays: 2,
  allowBareNamedParameters: 4,
  allowUnknownNamedParameters: 8,
};

const COUNTERS = new Map([
  ['fullscanStep', 1],
  ['sort', 2],
  ['autoindex', 3],
  ['vmStep', 4],
  ['reprepare', 5],
  ['run', 6],
  ['filterMiss', 7],
  ['filterHit', 8],
  ['memused', 99],
]);
const FILTERS_SINCE = 38;

/**
 * @param {object} options
 * @param {number} [flags] For what they leave out.
 */
function flagsFrom(options, flags = FLAGS.allowBareNamedParameters) {
  for (const [name, flag] of Object.entries(FLAGS))
    flags = option(options, name, 'a boolean', flags & flag) ? flags | flag : flags & ~flag;
  return flags;
}

/** @extends {Iterator<object>} */
class StatementSyncIterator extends Iterator {
  #handle;
  /** @type {number | undefined} Until the rows end. */
  #run;

  /**
   * @param {symbol} key
   * @param {Handle} handle
   * @param {number} run
   */
  constructor(key, handle, run) {
    checkMaker(key);
    super();
    this.#handle = handle;
    this.#run = run;
  }

  /** @returns {any} */
  next() {
    const value = this.#handle.step(this.#run) ?? null;
    if (value === null) this.#run = undefined;
    return { __proto__: null, done: value === null, value };
  }

  /** @returns {any} */
  return() {
    this.#handle.reset();
    this.#run = undefined;
    return { __proto__: null, done: true, value: null };
  }
}
likeNative(StatementSyncIterator);

/** @type {(handle: Handle, values: unknown[], hasNames: boolean) => StatementSyncIterator} */
const iterate = (handle, values, hasNames) =>
  new StatementSyncIterator(INTERNAL, handle, handle.iterate(values, hasNames));

class StatementSync {
  #handle;

  /**
   * @param {symbol} key
   * @param {Handle} handle
   */
  constructor(key, handle) {
    checkMaker(key);
    this.#handle = handle;
    Object.defineProperties(this, getters);
  }

  get sourceSQL() {
    return this.#handle.text(false);
  }

  get expandedSQL() {
    return this.#handle.text(true);
  }

  /** @param {unknown[]} values */
  iterate(...values) {
    return iterate(this.#handle, values, true);
  }

  /** @param {unknown[]} values */
  all(...values) {
    return this.#handle.all(values, true);
  }

  /** @param {unknown[]} values */
  get(...values) {
    return this.#handle.get(values, true);
  }

  /** @param {unknown[]} values */
  run(...values) {
    return this.#handle.run(values, true);
  }

  columns() {
    return this.#handle.columns();
  }

  /** @param {string} counter */
  stat(counter) {
    const id = COUNTERS.get(check(counter, 'counter', 'a string'));
    if (id === undefined) {
      const message = 'The "counter" argument is not a valid statistic name.';
      throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
    }
    if (counter.startsWith('filter')) checkVersion(FILTERS_SINCE, `the counter ${counter}`);
    return this.#handle.counter(id, false);
  }

  resetStats() {
    for (const [name, id] of COUNTERS) {
      if (minorVersion >= FILTERS_SINCE || !name.startsWith('filter'))
        this.#handle.counter(id, true);
    }
  }

  /** @param {boolean} isOn */
  setAllowBareNamedParameters(isOn) {
    this.#set(FLAGS.allowBareNamedParameters, isOn, 'allowBareNamedParameters');
  }

  /** @param {boolean} isOn */
  setAllowUnknownNamedParameters(isOn) {
    this.#set(FLAGS.allowUnknownNamedParameters, isOn, 'enabled');
  }

  /** @param {boolean} isOn */
  setReadBigInts(isOn) {
    this.#set(FLAGS.readBigInts, isOn, 'readBigInts');
  }

  /** @param {boolean} isOn */
  setReturnArrays(isOn) {
    this.#set(FLAGS.returnArrays, isOn, 'returnArrays');
  }

  /** @type {(flag: number, isOn: boolean, name: string) => void} */
  #set(flag, isOn, name) {
    // That the statement has been finalized is the first thing to say.
    this.#handle.setFlag(flag, this.#handle.isOpen() && check(isOn, name, 'a boolean'));
  }

  close() {
    this.#handle.close();
  }

  [Symbol.dispose]() {
    if (this.#handle.isOpen()) this.#handle.close();
  }
}
const getters = likeNative(StatementSync);

module.exports = { StatementSync, flagsFrom, iterate };
