'use strict';

// Prepares the program's functions for SQLite to call.

const { check, checkVersion, isInt32, option, strictOption, wrongType } = require('./checks');
const { constants } = require('./constants');

/** @typedef {import('../../bind/sqlite').Connection} Connection */

const DETERMINISTIC = 0x800;
const DIRECT_ONLY = 0x80000;
const ANY_ARITY = -1;

/**
 * @param {Connection} connection
 * @param {string} name
 * @param {object} options
 * @param {() => [arity: number, ...callbacks: any[]]} describe
 */
function define(connection, name, options, describe) {
  const [bigints, varargs, deterministic, directOnly] = [
    'useBigIntArguments',
    'varargs',
    'deterministic',
    'directOnly',
  ].map((key) => option(options, key, 'a boolean', false));
  if (directOnly) checkVersion(30, 'directOnly');
  const flags = (deterministic ? DETERMINISTIC : 0) | (directOnly ? DIRECT_ONLY : 0);
  const [arity, ...callbacks] = describe();
  connection.define(name, varargs ? ANY_ARITY : arity, flags, bigints, callbacks);
}

/** @type {(connection: Connection, name: string, args: any[]) => void} */
function defineFunction(connection, name, args) {
  const [options, callback] = args.length < 2 ? [{}, args[0]] : args;
  check(name, 'name', 'a string');
  check(options, 'options', 'an object');
  define(connection, name, options, () => [
    check(callback, 'function', 'a function').length,
    callback,
  ]);
}

/** @type {(connection: Connection, name: string, options: any) => void} */
function defineAggregate(connection, name, options) {
  const { start, step, result } = options;
  check(name, 'name', 'a string');
  if (start === undefined) throw wrongType('options.start', 'a function or a primitive value');
  check(step, 'options.step', 'a function');
  define(connection, name, options, () => {
    const inverse = option(options, 'inverse', 'a function');
    return [
      Math.max(step.length, inverse?.length ?? 0, 1) - 1,
      step,
      typeof start === 'function' ? start : () => start,
      typeof result === 'function' ? result : (/** @type {unknown} */ state) => state,
      ...(inverse ? [inverse] : []),
    ];
  });
}

/** @type {(connection: Connection, callback: Function | null) => void} */
function setAuthorizer(connection, callback) {
  if (callback === null) return connection.setAuthorizer(null);
  if (typeof callback !== 'function') throw wrongType('callback', 'a function or null');
  connection.setAuthorizer((...args) => {
    const verdict = callback(...args);
    if (!isInt32(verdict))
      throw new TypeError('Authorizer callback must return an integer authorization code');
    if (verdict < constants.SQLITE_OK || verdict > constants.SQLITE_IGNORE)
      throw new RangeError('Authorizer callback returned a invalid authorization code');
    return verdict;
  });
}

/** @type {(connection: Connection, changeset: Uint8Array, options?: object) => boolean} */
function applyChangeset(connection, changeset, options = {}) {
  check(changeset, 'changeset', 'a Uint8Array');
  check(options, 'options', 'an object');
  const abort = () => constants.SQLITE_CHANGESET_ABORT;
  const onConflict = option(options, 'onConflict', 'a function', abort);
  const filter = strictOption(options, 'filter', 'a function', () => true);
  return connection.applyChangeset(
    new Uint8Array(changeset),
    (table) => (filter(table) ? 1 : 0),
    (kind) => {
      // SQLite itself refuses a number that is no resolution.
      const resolution = onConflict(kind);
      return isInt32(resolution) ? resolution : -1;
    },
  );
}

module.exports = { applyChangeset, defineAggregate, defineFunction, setAuthorizer };
