'use strict';

const context = require('../../bind/async_context');
const validate = require('../internal/validate');

/** @typedef {import('../../bind/async_context').Context} Context */

/**
 * @param {Context} inner
 * @param {Function} callback
 * @param {unknown} self
 * @param {unknown[]} args
 */
function runIn(inner, callback, self, args) {
  const outer = context.get();
  context.set(inner);
  try {
    return Reflect.apply(callback, self, args);
  } finally {
    context.set(outer);
  }
}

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

const topLevelResource = {};
let lastId = 1;

/** @type {AsyncResource | undefined} Only resources that a program makes have ids. */
let running;

const executionAsyncId = () => running?.asyncId() ?? 0;

/** @typedef {{ context: Context, id: number, triggerId: number }} ResourceState */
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
    const outer = running;
    running = this;
    try {
      return runIn(stateOf(this).context, callback, self, args);
    } finally {
      running = outer;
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
 * @param {number | { triggerAsyncId?: number }} [options]
 */
function setUpResource(type, options = {}) {
  validate.checkString(type, 'type');
  const given = typeof options === 'number' ? options : options.triggerAsyncId;
  const state = { context: context.get(), id: ++lastId, triggerId: given ?? executionAsyncId() };
  Object.defineProperty(this, STATE, { value: state, configurable: true });
}

Object.defineProperty(ResourceMethods, 'name', { value: 'AsyncResource' });
const AsyncResource = require('../internal/define').callableClass(ResourceMethods, setUpResource);

/** Packages make a hook as they load, and enable it only when asked to trace. */
function createHook() {
  return {
    enable() {
      throw require('../internal/errors').unsupported('async_hooks.createHook()');
    },
    disable() {
      return this;
    },
  };
}

module.exports = {
  AsyncLocalStorage,
  AsyncResource,
  createHook,
  executionAsyncId,
  executionAsyncResource: () => running ?? topLevelResource,
  triggerAsyncId: () => running?.triggerAsyncId() ?? 0,
};
