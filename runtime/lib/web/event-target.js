'use strict';
// Globals: EventTarget

const { webInterface } = require('../internal/define');
const validate = require('../internal/validate');
const { showFields } = require('./describe');

const errors = () => require('../internal/errors');

/** The option for a listener that is called even after stopImmediatePropagation. */
const UNSTOPPABLE = Symbol('unstoppable');

/** The option for a listener that is given the value which its event carries. */
const NODE_STYLE = Symbol('node style');

/** @type {WeakMap<object, { value: unknown }>} */
const carried = new WeakMap();

/**
 * @typedef {{ callback: any, key: object, once: boolean, passive: boolean, unstoppable: boolean, isNodeStyle: boolean, removed: boolean, unfollow?: () => void }} Listener
 * @typedef {object} State
 * @property {Map<string, Map<object, Listener>>} listeners By type, then by keyOf.
 * @property {number} [maxListeners]
 * @property {boolean} [warned]
 * @property {Map<string, { handler: unknown }>} [handlers] The values of `onabort` and the like.
 * @property {(type: string, count: number, isAdded: boolean) => void} [onListenersChanged]
 */

/** @type {(target: unknown) => State | undefined} */
let stateOfTarget;

/** @param {unknown} target */
function checkedState(target) {
  const state = stateOfTarget(target);
  if (state === undefined) throw errors().invalidThis('EventTarget');
  return state;
}

/** @param {unknown} error */
function throwLater(error) {
  process.nextTick(() => {
    throw error;
  });
}

/** @type {(state: State, type: string, listener: Listener) => void} */
function remove(state, type, listener) {
  if (listener.removed) return;
  listener.removed = true;
  listener.unfollow?.();
  const listeners = state.listeners.get(type) ?? new Map();
  listeners.delete(listener.key);
  if (listeners.size === 0) state.listeners.delete(type);
  state.onListenersChanged?.(type, listeners.size, false);
}

/**
 * The signal may live far longer than the listener, so it forgets one that is removed first.
 * @type {(signal: AbortSignal, state: State, type: string, listener: Listener) => void}
 */
function removeOnAbort(signal, state, type, listener) {
  const onAbort = () => remove(state, type, listener);
  signal.addEventListener('abort', onAbort, /** @type {object} */ ({ [UNSTOPPABLE]: true }));
  listener.unfollow = () => signal.removeEventListener('abort', onAbort);
}

/** @type {(target: object, state: State, type: string, count: number) => void} */
function warnOfLeak(target, state, type, count) {
  const limit = state.maxListeners ?? require('../main/settings').defaultMaxListeners;
  if (state.warned || limit === 0 || count <= limit) return;
  state.warned = true;
  const warning = new Error(
    `Possible EventTarget memory leak detected. ${count} ${type} listeners added to ${target.constructor.name}. ` +
      `MaxListeners is ${limit}. Use events.setMaxListeners() to increase limit`,
  );
  process.emitWarning(
    Object.assign(warning, { name: 'MaxListenersExceededWarning', target, type, count }),
  );
}

/** @type {WeakMap<object, object>} */
const captureKeys = new WeakMap();

/**
 * One callback may listen twice: with `capture` and without.
 * @type {(callback: any, capture: boolean) => object}
 */
function keyOf(callback, capture) {
  if (!capture) return callback;
  if (!captureKeys.has(callback)) captureKeys.set(callback, {});
  return /** @type {object} */ (captureKeys.get(callback));
}

/** @type {(callback: unknown) => boolean} */
function isListener(callback) {
  if (callback != null && Object(callback) !== callback)
    throw errors().invalidArgType('listener', 'EventListener', callback);
  return callback != null;
}

/** @type {(target: object, state: State, type: string, listener: Listener, argument: unknown) => void} */
function notify(target, state, type, listener, argument) {
  if (listener.once) remove(state, type, listener);
  const { callback } = listener;
  try {
    const result =
      typeof callback === 'function'
        ? callback.call(target, argument)
        : callback.handleEvent?.(argument);
    if (typeof result?.then === 'function') result.then(undefined, throwLater);
  } catch (error) {
    throwLater(error);
  }
}

class EventTarget {
  /** @type {State} */
  #state = { listeners: new Map() };

  static {
    stateOfTarget = (target) =>
      target instanceof Object && #state in target ? target.#state : undefined;
  }

  /** @type {(type: string, callback: unknown, options?: any) => void} */
  addEventListener(type, callback, options = undefined) {
    const state = checkedState(this);
    if (arguments.length < 2) throw errors().missingArgs('type', 'listener');
    if (typeof options === 'boolean') options = { capture: options };
    else if (options != null && Object(options) !== options)
      validate.checkObject(options, 'options');
    const signal = options?.signal;
    validate.checkSignal(signal, 'options.signal');
    const [capture, once, passive] = [!!options?.capture, !!options?.once, !!options?.passive];
    if (!isListener(callback) || signal?.aborted) return;
    type = `${type}`;
    const listeners = state.listeners.get(type) ?? new Map();
    const key = keyOf(callback, capture);
    if (listeners.has(key)) return;
    /** @type {Listener} */
    const listener = {
      callback,
      key,
      once,
      passive,
      unstoppable: !!options?.[UNSTOPPABLE],
      isNodeStyle: !!options?.[NODE_STYLE],
      removed: false,
    };
    state.listeners.set(type, listeners.set(key, listener));
    if (listeners.size > 1 && state.maxListeners !== 0)
      warnOfLeak(this, state, type, listeners.size);
    state.onListenersChanged?.(type, listeners.size, true);
    if (signal) removeOnAbort(signal, state, type, listener);
  }

  /** @type {(type: string, callback: unknown, options?: any) => void} */
  removeEventListener(type, callback, options = undefined) {
    const state = checkedState(this);
    if (arguments.length < 2) throw errors().missingArgs('type', 'listener');
    if (!isListener(callback)) return;
    const capture = options === true || options?.capture === true;
    const listener = state.listeners.get(`${type}`)?.get(keyOf(callback, capture));
    if (listener) remove(state, `${type}`, listener);
  }

  /** @param {{ type: string, defaultPrevented: boolean }} event */
  dispatchEvent(event) {
    const state = checkedState(this);
    if (arguments.length === 0) throw errors().missingArgs('event');
    const progress = require('./event').progressOf(event);
    if (progress === undefined) throw errors().invalidArgType('event', 'Event', event);
    const { type } = event;
    if (progress.dispatching) {
      throw errors().nodeError(
        Error,
        'ERR_EVENT_RECURSION',
        `The event "${type}" is already being dispatched`,
      );
    }
    progress.target = this;
    progress.dispatching = true;
    for (const listener of [...(state.listeners.get(type)?.values() ?? [])]) {
      if (listener.removed || (progress.stopped && !listener.unstoppable)) continue;
      progress.passive = listener.passive;
      const load = listener.isNodeStyle ? carried.get(event) : undefined;
      notify(this, state, type, listener, load ? load.value : event);
    }
    progress.dispatching = progress.passive = false;
    return !event.defaultPrevented;
  }
}
webInterface(EventTarget);
showFields(EventTarget, []);

/**
 * Adds an `on...` property. Its handler keeps the place among listeners that the first one took.
 * @type {(Class: { prototype: EventTarget }, type: string) => void}
 */
function defineEventHandler(Class, type) {
  Object.defineProperty(Class.prototype, `on${type}`, {
    enumerable: true,
    configurable: true,
    get() {
      return checkedState(this).handlers?.get(type)?.handler ?? null;
    },
    set(handler) {
      const handlers = (checkedState(this).handlers ??= new Map());
      /** @type {any} */
      const slot = handlers.get(type) ?? {
        handleEvent: (/** @type {unknown} */ event) => slot.handler.call(this, event),
      };
      handlers.set(type, slot);
      slot.handler = typeof handler === 'function' ? handler : null;
      if (slot.handler) this.addEventListener(type, slot);
      else this.removeEventListener(type, slot);
    },
  });
}

/**
 * Makes the event only if some listener wants one.
 * @type {(target: EventTarget, type: string, value: unknown, makeEvent: () => any) => void}
 */
function emitValue(target, type, value, makeEvent) {
  const state = checkedState(target);
  const listeners = [...(state.listeners.get(type)?.values() ?? [])];
  if (listeners.every((listener) => listener.isNodeStyle)) {
    for (const listener of listeners)
      if (!listener.removed) notify(target, state, type, listener, value);
    return;
  }
  const event = makeEvent();
  carried.set(event, { value });
  EventTarget.prototype.dispatchEvent.call(target, event);
}

module.exports = {
  EventTarget,
  NODE_STYLE,
  emitValue,
  UNSTOPPABLE,
  defineEventHandler,
  stateOfTarget,
  stateOf: checkedState,
};
