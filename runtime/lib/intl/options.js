'use strict';

// Reads options as ECMA-402 prescribes, with V8's messages.

/** A value of a locale's keyword, such as a calendar. */
const KEYWORD_VALUE = /^[a-z\d]{3,8}(?:-[a-z\d]{3,8})*$/i;
const WIDTHS = ['long', 'short', 'narrow'];
const HOUR_CYCLES = ['h11', 'h12', 'h23', 'h24'];
const NONE = Object.freeze(Object.create(null));

/** @type {(value: unknown) => value is Record<PropertyKey, any>} */
const isObject = (value) => Object(value) === value;

/** @param {unknown} value */
const describe = (value) =>
  isObject(value) ? `#<${value.constructor?.name ?? 'Object'}>` : String(value);

/**
 * Unlike `Number`, it refuses a BigInt.
 * @param {any} value
 */
function toNumber(value) {
  if (typeof value === 'bigint') throw new TypeError('Cannot convert a BigInt value to a number');
  return +value;
}

/**
 * A copy without the properties that are undefined.
 * @param {Record<string, unknown>} object
 */
const withoutUndefined = (object) =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));

class Options {
  /**
   * @param {unknown} options
   * @param {string} caller For messages.
   * @param {boolean} [isStrict] The newer classes refuse a primitive value.
   */
  constructor(options, caller, isStrict) {
    if (isStrict && options !== undefined && !isObject(options))
      throw new TypeError('invalid_argument');
    if (options === null) throw new TypeError(`${caller} called on null or undefined`);
    /** @type {Record<string, any>} */
    this.values = options === undefined ? NONE : Object(options);
    this.caller = caller;
  }

  /** @type {(name: string, value: string) => RangeError} */
  outOfRange(name, value) {
    return new RangeError(
      `Value ${value} out of range for ${this.caller} options property ${name}`,
    );
  }

  /** @param {string} name */
  string(name) {
    const value = this.values[name];
    return value === undefined ? undefined : `${value}`;
  }

  /**
   * @param {string} name
   * @param {string[]} allowed
   */
  choice(name, allowed) {
    const value = this.string(name);
    if (value !== undefined && !allowed.includes(value)) throw this.outOfRange(name, value);
    return value;
  }

  /** @param {string} name */
  boolean(name) {
    const value = this.values[name];
    return value === undefined ? undefined : Boolean(value);
  }

  /** @type {(name: string, min: number, max: number) => number | undefined} */
  integer(name, min, max) {
    return toInteger(this.values[name], name, min, max);
  }

  /** @param {string} name */
  keyword(name) {
    const value = this.string(name);
    if (value !== undefined && !KEYWORD_VALUE.test(value))
      throw new RangeError(`Invalid ${name} : ${value}`);
    return value?.toLowerCase();
  }

  /** Both matchers give the same result, as in V8. */
  checkMatcher() {
    this.choice('localeMatcher', ['lookup', 'best fit']);
  }
}

/** @type {(value: unknown, name: string, min: number, max: number) => number | undefined} */
function toInteger(value, name, min, max) {
  if (value === undefined) return undefined;
  const number = toNumber(value);
  if (!(number >= min && number <= max)) throw new RangeError(`${name} value is out of range.`);
  return Math.floor(number);
}

module.exports = {
  HOUR_CYCLES,
  KEYWORD_VALUE,
  Options,
  WIDTHS,
  describe,
  isObject,
  toInteger,
  toNumber,
  withoutUndefined,
};
