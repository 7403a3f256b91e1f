'use strict';

// Globals: DisposableStack, AsyncDisposableStack, SuppressedError

class SuppressedError extends Error {
  /**
   * @param {unknown} error
   * @param {unknown} suppressed
   * @param {string} [message]
   */
  constructor(error, suppressed, message) {
    super(message);
    const hidden = { writable: true, configurable: true };
    Object.defineProperties(this, {
      error: { value: error, ...hidden },
      suppressed: { value: suppressed, ...hidden },
    });
  }
}
Object.defineProperty(SuppressedError.prototype, 'name', {
  value: 'SuppressedError',
  writable: true,
  configurable: true,
});

/** @typedef {Record<symbol, unknown> | null | undefined} Resource */

/** @type {WeakMap<object, (() => unknown)[]>} What each stack has yet to do, until it is disposed. */
const pending = new WeakMap();

/** @param {object} stack */
function actionsOf(stack) {
  const actions = pending.get(stack);
  if (!actions) throw new ReferenceError(`The ${stack.constructor.name} is already disposed`);
  return actions;
}

/**
 * @param {object} stack
 * @param {unknown} action
 * @param {unknown} self
 * @param {unknown[]} args
 */
function add(stack, action, self, ...args) {
  const actions = actionsOf(stack);
  if (typeof action !== 'function') throw new TypeError(`${String(action)} is not a function`);
  actions.push(() => action.apply(self, args));
}

/** @param {object} stack */
function takeActions(stack) {
  const actions = pending.get(stack) ?? [];
  pending.delete(stack);
  return actions.reverse();
}

/** @param {unknown[]} errors */
function throwAll(errors) {
  if (errors.length === 0) return;
  throw errors.reduce(
    (earlier, error) =>
      new SuppressedError(error, earlier, 'An error was suppressed during disposal'),
  );
}

class Stack {
  constructor() {
    pending.set(this, []);
  }

  get disposed() {
    return !pending.has(this);
  }

  /** @type {<T>(value: T, release: (value: T) => unknown) => T} */
  adopt(value, release) {
    add(this, release, undefined, value);
    return value;
  }

  /** @param {() => unknown} action */
  defer(action) {
    add(this, action, undefined);
  }

  move() {
    const moved =
      this instanceof DisposableStack ? new DisposableStack() : new AsyncDisposableStack();
    pending.set(moved, actionsOf(this));
    pending.delete(this);
    return moved;
  }
}

class DisposableStack extends Stack {
  /** @param {Resource} resource */
  use(resource) {
    add(this, resource == null ? () => {} : resource[Symbol.dispose], resource);
    return resource;
  }

  dispose() {
    const errors = [];
    for (const action of takeActions(this)) {
      try {
        action();
      } catch (error) {
        errors.push(error);
      }
    }
    throwAll(errors);
  }

  [Symbol.dispose]() {
    this.dispose();
  }
}

class AsyncDisposableStack extends Stack {
  /** @param {Resource} resource */
  use(resource) {
    add(
      this,
      resource == null ? () => {} : (resource[Symbol.asyncDispose] ?? resource[Symbol.dispose]),
      resource,
    );
    return resource;
  }

  async disposeAsync() {
    const errors = [];
    for (const action of takeActions(this)) {
      try {
        await action();
      } catch (error) {
        errors.push(error);
      }
    }
    throwAll(errors);
  }

  [Symbol.asyncDispose]() {
    return this.disposeAsync();
  }
}

module.exports = { AsyncDisposableStack, DisposableStack, SuppressedError };
