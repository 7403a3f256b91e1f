'use strict';

// What carries a program's own context from where a callback is scheduled to where it runs.

const context = require('../../bind/async_context');
const validate = require('../internal/validate');
const hooks = require('./hooks');
const { runIn } = require('./run-in');

/** @typedef {import('../../bind/async_context').Context} Context */

class AsyncLocalStorage {
  #defaultValue;
  #name;

  /** @param {{ defaultValue?: unknown, name?: string }} [options] */
  constructor(options = {}) {
    validate.checkObject(options, 'options');
    this.#defaultValue = options.defaultValue;
    this.#name = options.name === undefined ? '' : `${options.name}`;
  }

  /** @param {Function} callback */
  static bind(callback) {
    return AsyncResource.bind(callback);
  }

  static snapshot() {
    const captured = context.get();
    /** @type {(callback: Function, ...args: unknown[]) => unknown} */
    return (callback, ...args) => runIn(captured, callback, undefined, args);
  }

  get name() {
    return this.#name;
  }

  getStore() {
    const stores = context.get();
    return stores?.has(this) ? stores.get(this) : this.#defaultValue;
  }

  /** @param {unknown} store */
  enterWith(store) {
    context.set(new Map(context.get()).set(this, store));
  }

  /** @type {(store: unknown, callback: Function, ...args: unknown[]) => unknown} */
  run(store, callback, ...args) {
    return runIn(new Map(context.get()).set(this, store), callback, null, args);
  }

  /** @type {(callback: Function, ...args: unknown[]) => unknown} */
  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }

  /** @param {unknown} store */
  withScope(store) {
    const previous = this.getStore();
    let isOpen = true;
    this.enterWith(store);
    const dispose = () => {
      if (isOpen) this.enterWith(previous);
      isOpen = false;
    };
    return { dispose, [Symbol.dispose]: dispose };
  }

  disable() {
    const stores = new Map(context.get());
    if (stores.delete(this)) context.set(stores);
  }
}

/** @typedef {import('./hooks').Execution & { context: Context, isDestroyed?: boolean }} ResourceState */
const STATE = Symbol('asyncResource');

class ResourceMethods {
  /**
   * @param {Function} callback
   * @param {string} [type]
   * @param {unknown} [self]
   * @returns {Function}
   */
  static bind(callback, type, self) {
    validate.checkFunction(callback, 'fn');
    return new AsyncResource(type || callback.name || 'bound-anonymous-fn').bind(callback, self);
  }

  /** @type {(callback: Function, self?: unknown, ...args: unknown[]) => any} */
  runInAsyncScope(callback, self, ...args) {
    hooks.enter(stateOf(this));
    try {
      return runIn(stateOf(this).context, callback, self, args);
    } finally {
      hooks.leave();
    }
  }

  /**
   * @param {Function} callback
   * @param {unknown} [self]
   */
  bind(callback, self) {
    validate.checkFunction(callback, 'fn');
    const resource = this;
    /** @type {(this: unknown, ...args: unknown[]) => unknown} */
    function bound(...args) {
      return resource.runInAsyncScope(callback, self === undefined ? this : self, ...args);
    }
    return Object.defineProperty(bound, 'length', { value: callback.length });
  }

  emitDestroy() {
    const state = stateOf(this);
    hooks.keepAlive(state);
    if (!state.isDestroyed) hooks.destroy(state.id);
    state.isDestroyed = true;
    return this;
  }

  asyncId() {
    return stateOf(this).id;
  }

  triggerAsyncId() {
    return stateOf(this).triggerId;
  }
}

/** @typedef {ResourceMethods} AsyncResource */

/** @type {(resource: object) => ResourceState} */
const stateOf = (resource) => Reflect.get(resource, STATE);

/**
 * @this {ResourceMethods}
 * @param {string} type
 * @param {number | { triggerAsyncId?: number, requireManualDestroy?: boolean }} [options]
 */
function setUpResource(type, options = {}) {
  validate.checkString(type, 'type');
  const given = typeof options === 'number' ? options : options.triggerAsyncId;
  if (given !== undefined && !(Number.isSafeInteger(given) && given >= -1))
    throw require('../internal/errors').nodeError(
      RangeError,
      'ERR_INVALID_ASYNC_ID',
      `Invalid triggerAsyncId value: ${given}`,
    );
  // A hook may ask the resource for its id as it is told of it.
  const state = {
    context: context.get(),
    id: hooks.nextId(),
    triggerId: given ?? hooks.running().id,
    resource: this,
  };
  Object.defineProperty(this, STATE, { value: state, configurable: true });
  hooks.emit('init', state.id, type, state.triggerId, this);
  if (typeof options === 'number' || !options.requireManualDestroy)
    hooks.destroyWhenFreed(this, state.id, state);
}

Object.defineProperty(ResourceMethods, 'name', { value: 'AsyncResource' });
const AsyncResource = require('../internal/define').callableClass(ResourceMethods, setUpResource);

module.exports = { AsyncLocalStorage, AsyncResource };
