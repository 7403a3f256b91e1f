'use strict';
// Each operation is written once, in the binding's style: it takes `done` first, and without one it
// is synchronous. These turn it into Node's three styles, and join operations into larger ones.

/** @import { Done } from '../../bind/fs' */
/** @typedef {(done: Done, ...args: any[]) => any} Operation Its arguments are the program's, as yet unchecked. */
/** @typedef {Generator<[Operation, ...unknown[]] | Promise<unknown>, any, any>} Steps */

/** @type {(operation: Operation) => (...args: unknown[]) => unknown} */
const syncStyle = (operation) => (a, b, c, d, e) => operation(undefined, a, b, c, d, e);

/**
 * `checkFirst` throws for the arguments that Node looks at before it misses the callback.
 * @type {(operation: Operation, checkFirst?: (...args: any[]) => unknown) => (...args: any[]) => void}
 */
function callbackStyle(operation, checkFirst) {
  return function (a, b, c, d, e, f) {
    // If optional arguments are left out, the callback is the first function among them.
    if (typeof f === 'function') operation(f, a, b, c, d, e);
    else if (typeof b === 'function') operation(b, a);
    else if (typeof c === 'function') operation(c, a, b);
    else if (typeof d === 'function') operation(d, a, b, c);
    else if (typeof e === 'function') operation(e, a, b, c, d);
    else {
      checkFirst?.(a, b, c);
      throw require('../internal/errors').invalidArgType('cb', 'function', f ?? e ?? d ?? c);
    }
  };
}

/** @type {<T = unknown>(operation: Operation, ...args: unknown[]) => Promise<T>} */
const promised = (operation, ...args) =>
  new Promise((resolve, reject) => {
    operation(
      (error, result) => (error ? reject(error) : resolve(/** @type {never} */ (result))),
      ...args,
    );
  });

/**
 * A failed system call is reported by the loop, with no frames. Called after an `await`, this gives
 * its error those of the functions that are waiting.
 * @param {unknown} error
 */
function withAwaiters(error) {
  if (error instanceof Error && Object.hasOwn(error, 'errno') && !Object.hasOwn(error, 'info'))
    Error.captureStackTrace(error, withAwaiters);
  return error;
}

/** @type {(operation: Operation) => (...args: unknown[]) => Promise<any>} */
const promiseStyle =
  (operation) =>
  async (...args) => {
    try {
      return await promised(operation, ...args);
    } catch (error) {
      throw withAwaiters(error);
    }
  };

/**
 * Gives a result that needs no system call.
 * @type {<T>(done: Done<T>, error: unknown, result?: T) => T | void}
 */
function settle(done, error, result) {
  if (done) return process.nextTick(done, ...(error ? [error] : [null, result]));
  if (error) throw error;
  return result;
}

/**
 * Runs a generator that yields operations with their arguments, and receives their results or
 * errors. An asynchronous run may also yield promises.
 * @type {(done: Done, steps: Steps) => any}
 */
function runSteps(done, steps) {
  /** @type {(error: unknown, result?: unknown) => IteratorResult<any>} */
  const resume = (error, result) => (error ? steps.throw(error) : steps.next(result));
  if (done === undefined) {
    for (let error, result; ;) {
      const step = resume(error, result);
      if (step.done) return step.value;
      const [operation, ...args] = step.value;
      try {
        [error, result] = [null, operation(undefined, ...args)];
      } catch (thrown) {
        error = thrown;
      }
    }
  }
  /** @type {NonNullable<Done>} */
  let report = (...outcome) => process.nextTick(done, ...outcome);
  /** @type {(error: unknown, result?: unknown) => void} */
  function advance(error, result) {
    let step;
    try {
      step = resume(error, result);
    } catch (thrown) {
      return report(thrown);
    }
    if (step.done) return step.value === undefined ? report(null) : report(null, step.value);
    const { value } = step;
    try {
      if (Array.isArray(value)) value[0](advance, ...value.slice(1));
      else
        value.then(
          (/** @type {unknown} */ settled) => process.nextTick(advance, null, settled),
          (/** @type {unknown} */ reason) => process.nextTick(advance, reason),
        );
    } catch (thrown) {
      advance(thrown);
    }
  }
  advance(null);
  report = done;
  return undefined;
}

/**
 * Runs one operation and converts its result.
 * @type {<From, To>(done: Done<To>, convert: (result: From) => To, operation: Operation, ...args: unknown[]) => To | undefined}
 */
function converted(done, convert, operation, ...args) {
  if (done === undefined) return convert(operation(undefined, ...args));
  return operation(
    (error, result) => (error ? done(error) : done(null, convert(/** @type {never} */ (result)))),
    ...args,
  );
}

module.exports = {
  callbackStyle,
  converted,
  promiseStyle,
  promised,
  runSteps,
  settle,
  syncStyle,
  withAwaiters,
};
