'use strict';

// Follows every callback and promise, for async_hooks and v8.promiseHooks. It starts when a program
// first asks, and runtime/core/async_hooks.c then calls it.

const binding = require('../../bind/async_context');
const hooks = require('./hooks');

/**
 * @typedef {import('../../bind/async_context').Context} Context
 * @typedef {import('./hooks').Execution} Execution
 * @typedef {(promise: Promise<unknown>, parent?: Promise<unknown>) => void} PromiseHook
 */

/** By rt_queue. A binding's callback has the type of the module that gave it. */
const TYPES = [undefined, undefined, 'TickObject', 'Microtask', 'Timeout', 'Immediate'];
/** @type {Record<string, string>} */
const TYPES_BY_MODULE = {
  fs: 'FSREQCALLBACK',
  net: 'TCPWRAP',
  http: 'HTTPINCOMINGMESSAGE',
  tls: 'TLSWRAP',
  dgram: 'UDPWRAP',
  dns: 'GETADDRINFOREQWRAP',
  zlib: 'ZLIB',
  crypto: 'HASHREQUEST',
  child_process: 'PROCESSWRAP',
  process: 'SIGNALWRAP',
  tty: 'TTYWRAP',
};

/** What a callback carries in place of its context. */
class Carried {
  /** @param {Context} context @param {Execution | undefined} execution @param {string} type @param {Promise<unknown>} [promise] */
  constructor(context, execution, type, promise) {
    this.context = context;
    this.execution = execution;
    this.type = type;
    this.promise = promise;
  }
}

/** Stands for the callback of a handle or a request. A hook may keep it, so it does not keep that alive. */
class BindingResource {
  #carried;

  /** @param {object} callback @param {Carried} carried */
  constructor(callback, carried) {
    this.callback = callback;
    this.#carried = new WeakRef(carried);
  }

  hasRef() {
    const carried = this.#carried.deref();
    return carried !== undefined && !binding.isUnheld(carried);
  }
}

/** @type {Record<'init' | 'before' | 'after' | 'settled', PromiseHook[]>} Each list is replaced when it changes. */
const promiseHooks = { init: [], before: [], after: [], settled: [] };
/** @type {WeakMap<object, Execution>} */
const promises = new WeakMap();
/** @type {{ carried?: Carried, threw: boolean }[]} */
const calls = [];
/** @type {{ promise?: Promise<unknown>, parent?: Promise<unknown> }} For the reaction that is about to be added. */
let newest = {};
let hasAsyncHooks = false;

/** @param {keyof typeof promiseHooks} name @param {Parameters<PromiseHook>} args */
function tellPromiseHooks(name, ...args) {
  const errors = [];
  for (const hook of promiseHooks[name]) {
    try {
      hook(...args);
    } catch (error) {
      errors.push(error);
    }
  }
  for (const error of errors) require('../process/uncaught').onUncaught(error);
}

function typeOfBinding() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: undefined, stackTraceLimit: 8 });
  const { stack = '' } = new Error();
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const modules = [...stack.matchAll(/node:(\w+)/g)].map(([, name]) => TYPES_BY_MODULE[name]);
  return modules.find(Boolean) ?? 'NONE';
}

/** @param {Carried | undefined} carried */
function begin(carried) {
  calls.push({ carried, threw: false });
  if (carried?.promise) tellPromiseHooks('before', carried.promise);
  if (carried?.execution) hooks.enter(carried.execution);
}

function end() {
  const { execution, type, promise } = calls.pop()?.carried ?? {};
  if (execution) hooks.leave();
  if (promise) tellPromiseHooks('after', promise);
  if (execution === undefined) return;
  const { resource, id } = execution;
  const isOver = type === 'Timeout' ? !Reflect.get(resource, '_repeat') : TYPES.includes(type);
  if (isOver && (hooks.keepAlive(execution) || type !== 'Timeout')) hooks.destroy(id);
}

function reported() {
  while (calls.at(-1)?.threw) end();
}

/** @type {import('../../bind/async_context').Tracker} */
const tracker = {
  scheduled(context, queue, owner) {
    if (hooks.state.isMuted) return context;
    const type = TYPES[queue] ?? (hasAsyncHooks ? typeOfBinding() : 'NONE');
    const carried = new Carried(context, undefined, type);
    let resource = owner;
    if (TYPES[queue] === undefined) resource = new BindingResource(owner, carried);
    else if (typeof owner === 'function') resource = { callback: owner };
    const execution = (carried.execution = hooks.init(type, resource));
    // A handle or a request drops its callback when it ends, and so does a timer that is cleared.
    hooks.destroyWhenFreed(carried, execution.id, execution);
    return carried;
  },
  reaction(context, parent, isAwait) {
    let promise = !isAwait && newest.parent === parent ? newest.promise : undefined;
    // An await makes no promise of its own, where V8 makes one for the hooks to see.
    if (promise === undefined)
      tracker.promiseMade((promise = hooks.unreported(() => new Promise(() => {}))), parent);
    newest = {};
    return new Carried(context, promises.get(promise), 'PROMISE', promise);
  },
  enter(given) {
    const carried = given instanceof Carried ? given : undefined;
    begin(carried);
    return carried ? carried.context : /** @type {Context} */ (given);
  },
  leave(threw) {
    const call = calls.findLast((each) => !each.threw);
    if (call) call.threw = true;
    if (!threw) reported();
  },
  reported,
  promiseMade(promise, parent) {
    if (hooks.state.isMuted) return;
    if (hasAsyncHooks) {
      const execution = hooks.init('PROMISE', promise, parent && promises.get(parent)?.id);
      promises.set(promise, execution);
      hooks.destroyWhenFreed(promise, execution.id);
    }
    tellPromiseHooks('init', promise, parent);
    if (parent) newest = { promise, parent };
  },
  promiseSettled(promise) {
    const execution = promises.get(promise);
    if (execution) hooks.emit('promiseResolve', execution.id);
    tellPromiseHooks('settled', promise);
  },
  beforeThenable: (promise) =>
    begin(new Carried(undefined, promises.get(promise), 'PROMISE', promise)),
  afterThenable(promise) {
    if (calls.at(-1)?.carried?.promise === promise) end();
  },
};

function reconsiderPromises() {
  binding.trackPromises(
    hasAsyncHooks || Object.values(promiseHooks).some((list) => list.length > 0),
  );
}

binding.trackCallbacks(tracker);

module.exports = {
  /** @param {boolean} hasAny */
  setHasAsyncHooks(hasAny) {
    hasAsyncHooks = hasAny;
    reconsiderPromises();
  },
  /** Returns a function that removes it. @param {keyof typeof promiseHooks} name @param {PromiseHook} hook */
  addPromiseHook(name, hook) {
    promiseHooks[name] = [...promiseHooks[name], hook];
    reconsiderPromises();
    let isAdded = true;
    return () => {
      if (isAdded)
        promiseHooks[name] = promiseHooks[name].toSpliced(promiseHooks[name].indexOf(hook), 1);
      isAdded = false;
      reconsiderPromises();
    };
  },
};
