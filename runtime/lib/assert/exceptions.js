'use strict';
// assert.throws and the related assertions.

const errors = require('../internal/errors');
const validate = require('../internal/validate');
const { deepEqual, isError } = require('../util/deep-equal');
const { isRegExp } = require('../util/types');
const { AssertionError, inspect } = require('./assertion-error');
const { failure } = require('./failure');

/** @typedef {{ thrown: any } | undefined} Outcome */

/** @type {(action: unknown) => Outcome} */
function outcomeOf(action) {
  validate.checkFunction(action, 'fn');
  try {
    action();
    return undefined;
  } catch (thrown) {
    return { thrown };
  }
}

/** @type {(source: any) => Promise<Outcome>} */
async function settlementOf(source) {
  const promise = typeof source === 'function' ? source() : source;
  if (typeof promise?.then !== 'function' || typeof promise.catch !== 'function') {
    throw typeof source === 'function'
      ? errors.invalidReturnValue('instance of Promise', 'promiseFn', promise)
      : errors.invalidArgType('promiseFn', ['function', 'Promise'], source);
  }
  try {
    await promise;
    return undefined;
  } catch (thrown) {
    return { thrown };
  }
}

/** The class's name appears above both sides of the diff in a message. */
class Comparison {}

/** @type {(actual: unknown, expected: unknown) => string} */
const differenceOf = (actual, expected) =>
  new AssertionError({ actual, expected, operator: 'deepStrictEqual' }).message;

/** @type {(actual: any, expected: any) => string | undefined} */
function propertyMismatch(actual, expected) {
  if (typeof actual !== 'object' || actual === null) return differenceOf(actual, expected);
  const keys = [
    ...Object.keys(expected),
    ...(expected instanceof Error ? ['name', 'message'] : []),
  ];
  if (keys.length === 0)
    throw errors.invalidArgValue('error', expected, 'may not be an empty object');
  /** @param {string} key */
  const fitsPattern = (key) =>
    typeof actual[key] === 'string' &&
    isRegExp(expected[key]) &&
    actual[key].search(expected[key]) >= 0;
  if (
    keys.every(
      (key) =>
        fitsPattern(key) || (key in actual && deepEqual('strict', actual[key], expected[key])),
    )
  )
    return undefined;
  /** @param {any} side */
  const summary = (side) =>
    Object.assign(
      new Comparison(),
      ...keys
        .filter((key) => key in side)
        .map((key) => ({ [key]: (fitsPattern(key) ? actual : side)[key] })),
    );
  return differenceOf(summary(actual), summary(expected));
}

/**
 * Describes how the thrown value differs from the expected one, if it does.
 * @type {(actual: any, expected: any) => string | undefined}
 */
function mismatch(actual, expected) {
  if (isRegExp(expected)) {
    if (String(actual).search(expected) >= 0) return undefined;
    return `The input did not match the regular expression ${inspect(expected)}. Input:\n\n${inspect(String(actual))}\n`;
  }
  if (typeof expected !== 'function') return propertyMismatch(actual, expected);
  if (expected.prototype !== undefined && actual instanceof expected) return undefined;
  if (expected === Error || expected.prototype instanceof Error) {
    const opening = `The error is expected to be an instance of "${expected.name}". Received`;
    if (!isError(actual)) return `${opening} "${inspect(actual, { depth: -1 })}"`;
    const name = actual.constructor?.name || actual.name;
    const received =
      name === expected.name
        ? 'an error with identical name but a different prototype.'
        : `"${name}"`;
    return `${opening} ${received}${actual.message ? `\n\nError message:\n\n${actual.message}` : ''}`;
  }
  const verdict = expected.call({}, actual);
  if (verdict === true) return undefined;
  const caught = isError(actual) ? `\n\nCaught error:\n\n${actual}` : '';
  return `The ${expected.name && `"${expected.name}" `}validation function is expected to return "true". Received ${inspect(verdict)}${caught}`;
}

/** @param {Function} assertion */
const nounFor = (assertion) => (/reject/i.test(assertion.name) ? 'rejection' : 'exception');

/** @type {(assertion: Function, outcome: Outcome, expected?: any, message?: any) => void} */
function expectFailure(assertion, outcome, expected, message) {
  const actual = outcome?.thrown;
  if (typeof expected === 'string' && message === undefined) {
    if (outcome && (actual?.message ?? actual) === expected) {
      const subject = typeof actual === 'string' ? 'error' : 'error message';
      const text = `The "error/message" argument is ambiguous. The ${subject} "${expected}" is identical to the message.`;
      throw errors.nodeError(TypeError, 'ERR_AMBIGUOUS_ARGUMENT', text);
    }
    [expected, message] = [undefined, expected];
  } else if (expected != null && Object(expected) !== expected) {
    throw errors.invalidArgType('error', ['function', 'Error', 'RegExp', 'Object'], expected);
  }
  const facts = { actual, expected, operator: assertion.name, stackStartFn: assertion };
  if (!outcome) {
    const details = `${expected?.name ? ` (${expected.name})` : ''}${message ? `: ${message}` : '.'}`;
    throw failure(facts, [`Missing expected ${nounFor(assertion)}${details}`]);
  }
  const reason = expected == null ? undefined : mismatch(actual, expected);
  if (reason !== undefined) throw failure(facts, [message], reason);
}

/** @type {(assertion: Function, outcome: Outcome, expected?: any, message?: any) => void} */
function expectSuccess(assertion, outcome, expected, message) {
  if (!outcome) return;
  const actual = outcome.thrown;
  if (typeof expected === 'string') [expected, message] = [undefined, expected];
  if (expected && typeof expected !== 'function' && !isRegExp(expected)) {
    throw errors.invalidArgType('expected', ['function', 'RegExp'], expected);
  }
  if (expected && mismatch(actual, expected) !== undefined) throw actual;
  const text = `Got unwanted ${nounFor(assertion)}${message ? `: ${message}` : '.'}\nActual message: "${actual?.message}"`;
  throw failure({ actual, expected, operator: assertion.name, stackStartFn: assertion }, [text]);
}

/** @type {Record<string, (subject: unknown, ...rest: [unknown?, unknown?]) => unknown>} */
const assertions = {
  throws: (action, ...rest) => expectFailure(assertions.throws, outcomeOf(action), ...rest),
  rejects: async (source, ...rest) =>
    expectFailure(assertions.rejects, await settlementOf(source), ...rest),
  doesNotThrow: (action, ...rest) =>
    expectSuccess(assertions.doesNotThrow, outcomeOf(action), ...rest),
  doesNotReject: async (source, ...rest) =>
    expectSuccess(assertions.doesNotReject, await settlementOf(source), ...rest),
};

module.exports = assertions;
