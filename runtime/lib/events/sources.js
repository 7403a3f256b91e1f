'use strict';

// The functions of `node:events` that take either an emitter or an EventTarget.

const { queueMicrotask } = require('../../bind/timers');
const { invalidArgType } = require('../internal/errors');
const validate = require('../internal/validate');
const settings = require('../main/settings');

/** @typedef {import('node:events').EventEmitter} Emitter */
/** @typedef {Emitter | EventTarget} Source */

/**
 * @param {unknown} source
 * @param {keyof Emitter} method
 * @returns {source is Emitter}
 */
function offers(source, method) {
  return typeof Object(source)[method] === 'function';
}

/**
 * @param {unknown} source
 * @param {string} name
 */
function targetState(source, name) {
  const state = require('../web/event-target').stateOfTarget(source);
  if (state === undefined) throw invalidArgType(name, ['EventEmitter', 'EventTarget'], source);
  return state;
}

/**
 * @param {Source} source
 * @param {string | symbol} name
 */
function getEventListeners(source, name) {
  if (offers(source, 'listeners')) return source.listeners(name);
  const entries = targetState(source, 'emitter').listeners.get(String(name));
  return Array.from(entries?.values() ?? [], (entry) => entry.callback);
}

/**
 * @param {Source} source
 * @param {string | symbol} name
 */
function listenerCount(source, name) {
  if (offers(source, 'listenerCount')) return source.listenerCount(name);
  return getEventListeners(source, name).length;
}

/** @param {Source} source */
function getMaxListeners(source) {
  if (offers(source, 'getMaxListeners')) return source.getMaxListeners();
  return targetState(source, 'emitter').maxListeners ?? settings.defaultMaxListeners;
}

/**
 * @param {number} [limit]
 * @param {Source[]} sources With none, sets the default.
 */
function setMaxListeners(limit = settings.defaultMaxListeners, ...sources) {
  validate.checkNumber(limit, 'setMaxListeners', 0);
  if (sources.length === 0) settings.defaultMaxListeners = limit;
  for (const source of sources) {
    if (offers(source, 'setMaxListeners')) source.setMaxListeners(limit);
    else targetState(source, 'eventTargets').maxListeners = limit;
  }
}

/**
 * Hears the abort even when an earlier listener stops the event's propagation.
 * @param {AbortSignal} signal
 * @param {(event?: Event) => void} listener
 * @returns {Disposable}
 */
function addAbortListener(signal, listener) {
  validate.checkSignal(signal ?? null, 'signal');
  validate.checkFunction(listener, 'listener');
  if (signal.aborted) {
    queueMicrotask(() => listener());
  } else {
    const { UNSTOPPABLE } = require('../web/event-target');
    signal.addEventListener('abort', listener, { once: true, [UNSTOPPABLE]: true });
  }
  return { [Symbol.dispose]: () => signal.removeEventListener('abort', listener) };
}

/**
 * @param {Source} source
 * @param {string | symbol} name
 * @param {(...args: unknown[]) => void} listener
 * @param {'on' | 'once'} [method] An emitter may be a wrapper whose two differ, as in tinypool.
 * @returns {() => void} Stops listening.
 */
function listen(source, name, listener, method = 'on') {
  if (offers(source, 'on')) {
    source[method](name, listener);
    return () => source.removeListener?.(name, listener);
  }
  if (typeof source?.addEventListener !== 'function') {
    throw invalidArgType('emitter', 'EventEmitter', source);
  }
  source.addEventListener(String(name), listener);
  return () => source.removeEventListener(String(name), listener);
}

module.exports = {
  addAbortListener,
  getEventListeners,
  getMaxListeners,
  listen,
  listenerCount,
  offers,
  setMaxListeners,
};
