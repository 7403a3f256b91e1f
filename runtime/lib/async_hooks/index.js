'use strict';

const { nodeError } = require('../internal/errors');
const hooks = require('./hooks');
const { AsyncLocalStorage, AsyncResource } = require('./storage');

const NAMES = /** @type {const} */ (['init', 'before', 'after', 'destroy', 'promiseResolve']);

/** Loading it starts it. */
const tracker = () => require('./tracker');

class AsyncHook {
  /** @type {Partial<Record<import('./hooks').HookName, Function>>} */
  #callbacks = {};

  /** @param {Partial<Record<import('./hooks').HookName, unknown>>} callbacks */
  constructor(callbacks) {
    for (const name of NAMES) {
      const callback = callbacks[name];
      if (callback !== undefined && typeof callback !== 'function')
        throw nodeError(TypeError, 'ERR_ASYNC_CALLBACK', `hook.${name} must be a function`);
      this.#callbacks[name] = callback;
    }
  }

  enable() {
    tracker().setHasAsyncHooks(hooks.setHook(this, this.#callbacks) > 0);
    return this;
  }

  disable() {
    tracker().setHasAsyncHooks(hooks.setHook(this) > 0);
    return this;
  }
}

function running() {
  tracker();
  return hooks.running();
}

module.exports = {
  AsyncLocalStorage,
  AsyncResource,
  createHook: (/** @type {ConstructorParameters<typeof AsyncHook>[0]} */ callbacks) =>
    new AsyncHook(callbacks),
  executionAsyncId: () => running().id,
  executionAsyncResource: () => running().resource,
  triggerAsyncId: () => running().triggerId,
};
