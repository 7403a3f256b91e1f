'use strict';
// From callbacks to promises, and back.

const { checkFunction } = require('../internal/validate');

const CUSTOM = Symbol.for('nodejs.util.promisify.custom');

/** A callback with several results lists their names under this key, and resolves to an object. */
const RESULT_NAMES = Symbol('customPromisifyArgs');

/** @type {(promiseForm: Function) => Function} */
const markAsFinal = (promiseForm) =>
  Object.defineProperty(promiseForm, CUSTOM, { value: promiseForm, configurable: true });

/** @type {((original: any) => any) & { custom?: symbol }} */
const promisify = (original) => {
  checkFunction(original, 'original');
  const custom = Reflect.get(original, CUSTOM);
  if (custom) {
    checkFunction(custom, 'util.promisify.custom');
    return markAsFinal(custom);
  }
  /** @type {string[] | undefined} */
  const names = Reflect.get(original, RESULT_NAMES);
  /** @type {(this: unknown, ...args: unknown[]) => Promise<unknown>} */
  function promiseForm(...args) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (/** @type {unknown[]} */ ...[error, ...results]) => {
        if (error) reject(error);
        else if (!names || results.length < 2) resolve(results[0]);
        else resolve(Object.fromEntries(names.map((name, index) => [name, results[index]])));
      });
    });
  }
  Object.setPrototypeOf(markAsFinal(promiseForm), Object.getPrototypeOf(original));
  return Object.defineProperties(promiseForm, Object.getOwnPropertyDescriptors(original));
};
promisify.custom = CUSTOM;

/** @param {unknown} reason */
function falsyRejection(reason) {
  const message = 'Promise was rejected with falsy value';
  const error = require('../internal/errors').nodeError(
    Error,
    'ERR_FALSY_VALUE_REJECTION',
    message,
  );
  return Object.assign(error, { reason });
}

/** @param {(...args: unknown[]) => Promise<unknown>} original */
function callbackify(original) {
  checkFunction(original, 'original');
  /** @type {(this: unknown, ...args: unknown[]) => void} */
  function callbackForm(...args) {
    const callback = args.pop();
    checkFunction(callback, 'last argument');
    const done = callback.bind(this);
    original.apply(this, args).then(
      (result) => process.nextTick(done, null, result),
      (reason) => process.nextTick(done, reason || falsyRejection(reason)),
    );
  }
  return Object.defineProperties(callbackForm, {
    ...Object.getOwnPropertyDescriptors(original),
    length: { value: original.length + 1, configurable: true },
    name: { value: `${original.name}Callbackified`, configurable: true },
  });
}

module.exports = { RESULT_NAMES, callbackify, promisify };
