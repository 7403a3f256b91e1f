'use strict';

// Argument checks. Each takes the value and its name, and throws the error that Node would.

const errors = () => require('./errors');

/** @type {(value: unknown, name: string) => asserts value is string} */
function checkString(value, name) {
  if (typeof value !== 'string') throw errors().invalidArgType(name, 'string', value);
}

/** @type {(value: unknown, name: string) => asserts value is boolean} */
function checkBoolean(value, name) {
  if (typeof value !== 'boolean') throw errors().invalidArgType(name, 'boolean', value);
}

/** @type {(value: unknown, name: string) => asserts value is Function} */
function checkFunction(value, name) {
  if (typeof value !== 'function') throw errors().invalidArgType(name, 'function', value);
}

/**
 * Refuses null, arrays and functions.
 * @type {(value: unknown, name: string) => asserts value is object}
 */
function checkObject(value, name) {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw errors().invalidArgType(name, 'object', value);
  }
}

/** @type {(value: unknown, name: string) => asserts value is unknown[]} */
function checkArray(value, name) {
  if (!Array.isArray(value)) throw errors().invalidArgType(name, 'Array', value);
}

/** @type {(value: unknown, name: string) => asserts value is ArrayBufferView} */
function checkBytes(value, name) {
  if (!ArrayBuffer.isView(value)) {
    throw errors().invalidArgType(name, ['Buffer', 'TypedArray', 'DataView'], value);
  }
}

/**
 * NaN passes only when there is no bound.
 * @type {(value: unknown, name: string, min?: number, max?: number) => asserts value is number}
 */
function checkNumber(value, name, min, max) {
  if (typeof value !== 'number') throw errors().invalidArgType(name, 'number', value);
  if ((min === undefined || value >= min) && (max === undefined || value <= max)) return;
  const bounds = [min !== undefined && `>= ${min}`, max !== undefined && `<= ${max}`];
  throw errors().outOfRange(name, bounds.filter(Boolean).join(' && '), value);
}

/** @type {(value: unknown, name: string, min?: number, max?: number) => asserts value is number} */
function checkInteger(value, name, min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER) {
  if (typeof value !== 'number') throw errors().invalidArgType(name, 'number', value);
  if (value % 1 !== 0) throw errors().outOfRange(name, 'an integer', value);
  if (value < min || value > max) throw errors().outOfRange(name, `>= ${min} && <= ${max}`, value);
}

/** @type {(value: unknown, name: string, min?: number, max?: number) => asserts value is number} */
function checkInt32(value, name, min = -0x80000000, max = 0x7fffffff) {
  checkInteger(value, name, min, max);
}

/** @type {(value: unknown, name: string, min?: number) => asserts value is number} */
function checkUint32(value, name, min = 0) {
  checkInteger(value, name, min, 0xffffffff);
}

/** @type {<T>(value: unknown, name: string, choices: readonly T[]) => asserts value is T} */
function checkOneOf(value, name, choices) {
  if (choices.some((choice) => choice === value)) return;
  const words = choices.map((choice) => (typeof choice === 'string' ? `'${choice}'` : `${choice}`));
  throw errors().invalidArgValue(name, value, `must be one of: ${words.join(', ')}`);
}

/**
 * Accepts undefined, and any object with `aborted`, since packages bring their own signals.
 * @type {(value: unknown, name: string) => asserts value is AbortSignal | undefined}
 */
function checkSignal(value, name) {
  if (value !== undefined && (typeof value !== 'object' || !value || !('aborted' in value))) {
    throw errors().invalidArgType(name, 'AbortSignal', value);
  }
}

module.exports = {
  checkArray,
  checkBoolean,
  checkBytes,
  checkFunction,
  checkInt32,
  checkInteger,
  checkNumber,
  checkObject,
  checkOneOf,
  checkSignal,
  checkString,
  checkUint32,
};
