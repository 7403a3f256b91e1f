'use strict';

// Argument checks. This module's errors are worded unlike the rest of Node's.

const { version } = require('../../bind/sqlite');

/** Lets a class tell its maker from a program. */
const INTERNAL = Symbol('internal');

/**
 * @param {ErrorConstructor} Type
 * @param {string} code
 * @param {string} message
 */
const codedError = (Type, code, message) => Object.assign(new Type(message), { code });

/** @param {string} message */
const invalidState = (message) => codedError(Error, 'ERR_INVALID_STATE', message);

/** @type {(name: string, expected: string) => Error} */
const wrongType = (name, expected) =>
  codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `The "${name}" argument must be ${expected}.`);

/** @type {(name: string, expected: string) => Error} */
const outOfRange = (name, expected) =>
  codedError(RangeError, 'ERR_OUT_OF_RANGE', `The "${name}" argument must be ${expected}.`);

/** @type {(value: unknown) => value is number} */
const isInt32 = (value) => typeof value === 'number' && Object.is(value | 0, value);

/** @param {unknown} value */
const isBytes = (value) =>
  ArrayBuffer.isView(value) && Reflect.get(value, Symbol.toStringTag) === 'Uint8Array';

/** @type {Record<string, (value: unknown) => boolean>} */
const TESTS = {
  'a boolean': (value) => typeof value === 'boolean',
  'a function': (value) => typeof value === 'function',
  'a string': (value) => typeof value === 'string',
  'a Uint8Array': isBytes,
  'an integer': isInt32,
  'an object': (value) => Object(value) === value,
};

/**
 * @template T
 * @param {T} value
 * @param {string} name
 * @param {string} expected A key of TESTS.
 */
function check(value, name, expected) {
  if (!TESTS[expected](value)) throw wrongType(name, expected);
  return value;
}

/** @type {(options: any, key: string, expected: string, fallback?: unknown) => any} */
function option(options, key, expected, fallback) {
  const value = options[key];
  return value === undefined ? fallback : check(value, `options.${key}`, expected);
}

/**
 * The same, for the options that may be absent but not undefined.
 * @type {typeof option}
 */
function strictOption(options, key, expected, fallback) {
  return key in options ? check(options[key], `options.${key}`, expected) : fallback;
}

/**
 * A URL stays one, since SQLite reads options from its query.
 * @param {any} place
 * @returns {string}
 */
function toPath(place) {
  const href = Object(place) === place ? place.href : undefined;
  const path = isBytes(place) ? Buffer.from(place).toString() : (href ?? place);
  if (typeof path !== 'string' || path.includes('\0'))
    throw wrongType('path', 'a string, Uint8Array, or URL without null bytes');
  if (href !== undefined && !path.startsWith('file:'))
    throw codedError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file:');
  return path;
}

const illegalConstructor = () =>
  codedError(Error, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');

/** @param {unknown} key */
function checkMaker(key) {
  if (key !== INTERNAL) throw illegalConstructor();
}

const minorVersion = Number(version.split('.')[1]);

/**
 * @param {number} minor The first SQLite 3 to have it.
 * @param {string} feature
 */
function checkVersion(minor, feature) {
  if (minorVersion >= minor) return;
  const message = `The system's libsqlite3 (${version}) lacks ${feature}, which came in 3.${minor}`;
  throw codedError(Error, 'ERR_GYRE_UNSUPPORTED', message);
}

module.exports = {
  INTERNAL,
  check,
  checkMaker,
  checkVersion,
  codedError,
  illegalConstructor,
  invalidState,
  isInt32,
  minorVersion,
  option,
  outOfRange,
  strictOption,
  toPath,
  wrongType,
};
