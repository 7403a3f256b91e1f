'use strict';

// A connection's run-time limits.

const { check, codedError, isInt32, outOfRange } = require('./checks');

// In the order of their numbers in SQLite.
const NAMES = `length sqlLength column exprDepth compoundSelect vdbeOp functionArg attach
likePatternLength variableNumber triggerDepth`.split(/\s/);

const LARGEST = 2 ** 31 - 1;

/**
 * @param {Record<string, number | undefined>} limits The constructor's option.
 * @returns {number[]} By number; negative for those that stay as they are.
 */
function readLimits(limits) {
  return NAMES.map((name) => {
    const value = limits[name];
    if (value === undefined) return -1;
    check(value, `options.limits.${name}`, 'an integer');
    if (value < 0) throw outOfRange(`options.limits.${name}`, 'non-negative');
    return value;
  });
}

/** @param {unknown} value */
function toLimit(value) {
  if (value === Infinity) return LARGEST;
  if (!isInt32(value)) {
    const message = 'Limit value must be a non-negative integer or Infinity.';
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
  }
  if (value < 0)
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE', 'Limit value must be non-negative.');
  return value;
}

/**
 * An object whose properties are the limits.
 * @param {() => import('../../bind/sqlite').Connection} connection
 */
function liveLimits(connection) {
  const limits = {};
  NAMES.forEach((name, id) => {
    Object.defineProperty(limits, name, {
      enumerable: true,
      get: () => connection().limit(id, -1),
      set(value) {
        connection().limit(id, toLimit(value));
      },
    });
  });
  // Node's are data properties, so their values are shown.
  return Object.defineProperty(limits, Symbol.for('nodejs.util.inspect.custom'), {
    value: () => ({ ...limits }),
  });
}

module.exports = { liveLimits, readLimits };
