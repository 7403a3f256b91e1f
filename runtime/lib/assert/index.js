'use strict';
// node:assert. The code that reports a failure is loaded only when an assertion fails.

const { defineLazy } = require('../internal/define');
const validate = require('../internal/validate');

/** @typedef {{ diff?: string, skipPrototype?: boolean } | undefined} Settings */

const errors = () => require('../internal/errors');
/** @type {typeof import('./failure').failure} */
const failure = (...args) => require('./failure').failure(...args);
/** @param {unknown} value */
const inspect = (value) => require('../util/inspect').inspect(value);

const SETTINGS = Symbol('settings');

/**
 * The text of the call to `callee` that is running, if it is on one line of a file.
 * @param {Function} callee
 */
function callText(callee) {
  const holder = { stack: '' };
  Error.captureStackTrace(holder, callee);
  const [, file, line, column] =
    /^ +at (?:.*?\()?(?:file:\/\/)?(\/.*):(\d+):(\d+)\)?$/m.exec(holder.stack) ?? [];
  try {
    const text = require('../fs').readFileSync(file, 'utf8').split('\n')[+line - 1];
    // The column is that of the callee's last name, and the text starts at its first.
    const calls = [...text.matchAll(/(?<![\w$.\x80-\uffff])[\w$.\x80-\uffff]+\(/g)].filter(
      ({ index }) => index < +column,
    );
    const rest = text.slice(calls.at(-1)?.index);
    for (const { index } of rest.matchAll(/\)/g)) {
      try {
        require('acorn').parse(rest.slice(0, index + 1), {
          ecmaVersion: 'latest',
          allowAwaitOutsideFunction: true,
        });
        return rest.slice(0, index + 1);
      } catch {
        // That bracket closed something inside the call.
      }
    }
  } catch {
    // Without the source, the values will do.
  }
  return undefined;
}

/** @type {(callee: Function, args: unknown[]) => Error} */
function falsyFailure(callee, args) {
  const [actual, ...message] = args;
  const call = args.length > 0 && message[0] == null ? callText(callee) : undefined;
  const generated =
    args.length === 0
      ? 'No value argument passed to `assert.ok()`'
      : call && `The expression evaluated to a falsy value:\n\n  ${call}\n`;
  return failure(
    { actual, expected: true, operator: '==', stackStartFn: callee },
    message,
    generated,
  );
}

/** @type {(name: string) => any} */
function truthAssertion(name) {
  /** @param {unknown[]} args */
  const assertion = (...args) => {
    if (!args[0]) throw falsyFailure(assertion, args);
  };
  return Object.defineProperty(assertion, 'name', { value: name });
}

/** @type {(mode: 'loose' | 'strict' | 'partial') => (a: unknown, b: unknown, settings: Settings) => boolean} */
const deep = (mode) => (a, b, settings) =>
  require('../util/deep-equal').deepEqual(mode, a, b, settings?.skipPrototype);
/** @type {(a: unknown, b: unknown) => boolean} */
// eslint-disable-next-line eqeqeq
const looselyEqual = (a, b) => a == b || Object.is(a, b);

/** Each comparison's test, the result that it wants, and its operator if that is not its name. */
const COMPARISONS = /** @type {const} */ ({
  equal: [looselyEqual, true, '=='],
  notEqual: [looselyEqual, false, '!='],
  deepEqual: [deep('loose'), true],
  notDeepEqual: [deep('loose'), false],
  deepStrictEqual: [deep('strict'), true],
  notDeepStrictEqual: [deep('strict'), false],
  strictEqual: [Object.is, true],
  notStrictEqual: [Object.is, false],
  partialDeepStrictEqual: [deep('partial'), true],
});

/** @type {Record<string, any>} */
const methods = {
  ok: truthAssertion('ok'),
  /** @param {unknown} [message] */
  fail(message) {
    throw failure(
      { operator: 'fail', stackStartFn: methods.fail },
      [message instanceof Error || message == null ? message : `${message}`],
      'Failed',
    );
  },
  /** @param {any} actual */
  ifError(actual) {
    if (actual == null) return;
    const text =
      typeof actual.message === 'string'
        ? actual.message || (actual.constructor?.name ?? '')
        : inspect(actual);
    throw failure({ actual, expected: null, operator: 'ifError', stackStartFn: methods.ifError }, [
      `ifError got unwanted exception: ${text}`,
    ]);
  },
};

for (const [name, [test, wanted, operator = name]] of Object.entries(COMPARISONS)) {
  /** @type {(this: any, actual: unknown, expected: unknown, ...message: unknown[]) => void} */
  const assertion = function (actual, expected, ...message) {
    if (arguments.length < 2) throw errors().missingArgs('actual', 'expected');
    const settings = this?.[SETTINGS];
    if (test(actual, expected, settings) === wanted) return;
    throw failure(
      { actual, expected, operator, stackStartFn: assertion, diff: settings?.diff },
      message,
    );
  };
  methods[name] = Object.defineProperty(assertion, 'name', { value: name });
}

for (const [operator, complaint] of [
  ['match', 'did not match'],
  ['doesNotMatch', 'was expected to not match'],
]) {
  /** @type {(actual: unknown, expected: RegExp, ...message: unknown[]) => void} */
  const assertion = (actual, expected, ...message) => {
    if (!require('../util/types').isRegExp(expected))
      throw errors().invalidArgType('regexp', 'RegExp', expected);
    if (typeof actual === 'string' && expected.test(actual) === (operator === 'match')) return;
    const generated =
      typeof actual === 'string'
        ? `The input ${complaint} the regular expression ${inspect(expected)}. Input:\n\n${inspect(actual)}\n`
        : `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`;
    throw failure({ actual, expected, operator, stackStartFn: assertion }, message, generated);
  };
  methods[operator] = Object.defineProperty(assertion, 'name', { value: operator });
}

const strictMethods = {
  equal: methods.strictEqual,
  notEqual: methods.notStrictEqual,
  deepEqual: methods.deepStrictEqual,
  notDeepEqual: methods.notDeepStrictEqual,
};

/** @type {<T extends object>(target: T, overrides?: object) => T} */
const equip = (target, overrides) =>
  defineLazy(Object.assign(target, methods, overrides), {
    AssertionError: () => require('./assertion-error').AssertionError,
    throws: () => require('./exceptions').throws,
    rejects: () => require('./exceptions').rejects,
    doesNotThrow: () => require('./exceptions').doesNotThrow,
    doesNotReject: () => require('./exceptions').doesNotReject,
  });

class Assert {
  /** @param {Settings & { strict?: boolean }} [options] */
  constructor({ strict = true, diff = 'simple', skipPrototype = false } = {}) {
    validate.checkOneOf(diff, 'options.diff', ['simple', 'full']);
    equip(this, { ...(strict && strictMethods), [SETTINGS]: { diff, skipPrototype } });
  }
}

const strict = equip(truthAssertion('strict'), { ...strictMethods, Assert });
strict.strict = strict;

module.exports = /** @type {typeof import('node:assert')} */ (
  equip(methods.ok, { strict, Assert })
);
