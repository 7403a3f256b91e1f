'use strict';
// Ways into a runner's objects. What goes wrong on our side never reaches the runner.
const { apply, defineProperty, deleteProperty } = Reflect;

/** @template T @param {() => T} act @returns {T | undefined} */
function safely(act) {
  try {
    return act();
  } catch {
    return undefined;
  }
}

/**
 * Calls `before` ahead of each call of a method, which need not exist. It may change the
 * arguments, and may return a function to be given the method's result.
 * @param {any} owner @param {string} name
 * @param {(args: any[], receiver: any) => ((result: any) => void) | void} before
 */
function onCall(owner, name, before) {
  const original = owner[name];
  /** @this {unknown} @param {any[]} args */
  function value(...args) {
    const after = safely(() => before(args, this));
    const result = original ? apply(original, this, args) : undefined;
    if (after) safely(() => after(result));
    return result;
  }
  defineProperty(owner, name, { value, configurable: true, writable: true });
}

/**
 * Finds instances of a class that nothing exports, by a property that they are given: `found` gets
 * each heir of `prototype` that is assigned `name`. Returns a function that takes the trap away.
 * @param {object} prototype @param {string} name @param {(heir: any) => void} found
 */
function onAssign(prototype, name, found) {
  defineProperty(prototype, name, {
    configurable: true,
    set(value) {
      safely(() => {
        defineProperty(this, name, { value, configurable: true, enumerable: true, writable: true });
        found(this);
      });
    },
  });
  return () => void deleteProperty(prototype, name);
}

/** @param {any} object @param {string[]} names */
const hasMethods = (object, ...names) => names.every((name) => typeof object[name] === 'function');

module.exports = { safely, onCall, onAssign, hasMethods };
//# sourceURL=node:gyre/runners/intercept
