'use strict';

// Reports an emitter's listener leaks, unhandled 'error' events and rejected listeners.

const { nodeError } = require('../internal/errors');

/** @typedef {import('node:events').EventEmitter} Emitter */

/**
 * @param {object} source An emitter or an EventTarget.
 * @param {string | symbol} type
 * @param {number} count
 * @param {number} limit
 */
function warnOfLeak(source, type, count, limit) {
  const isEmitter = 'emit' in source;
  const shown = require('../util/inspect').inspect(source, { depth: -1 });
  const warning = new Error(
    `Possible ${isEmitter ? 'EventEmitter' : 'EventTarget'} memory leak detected. ` +
      `${count} ${String(type)} listeners added to ${shown}. MaxListeners is ${limit}. ` +
      `Use ${isEmitter ? 'emitter' : 'events'}.setMaxListeners() to increase limit`,
  );
  warning.name = 'MaxListenersExceededWarning';
  const facts = { [isEmitter ? 'emitter' : 'target']: source, type, count };
  process.emitWarning(Object.assign(warning, facts));
}

/**
 * @param {unknown} value What was emitted as 'error' with nobody listening.
 * @returns {Error} What to throw.
 */
function unhandledError(value) {
  if (value instanceof Error) return value;
  const shown = require('../util/inspect').inspect(value);
  const error = nodeError(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`);
  return Object.assign(error, { context: value });
}

/**
 * Calls the listeners, and reports to the emitter each one whose promise rejects.
 * @param {Emitter} emitter
 * @param {string | symbol} name
 * @param {Function[]} listeners
 * @param {unknown[]} args
 * @param {symbol} switchKey The emitter's property that turns capturing on.
 */
function emitCapturing(emitter, name, listeners, args, switchKey) {
  /** @param {unknown} reason */
  function report(reason) {
    const handler = Reflect.get(emitter, Symbol.for('nodejs.rejection'));
    if (typeof handler === 'function') {
      handler.call(emitter, reason, name, ...args);
      return;
    }
    // An 'error' listener that rejects would otherwise be called for ever.
    Reflect.set(emitter, switchKey, false);
    try {
      emitter.emit('error', reason);
    } finally {
      Reflect.set(emitter, switchKey, true);
    }
  }

  for (const listener of listeners) {
    const result = Reflect.apply(listener, emitter, args);
    try {
      const then = result?.then;
      if (typeof then !== 'function') continue;
      then.call(result, undefined, (/** @type {unknown} */ why) => process.nextTick(report, why));
    } catch (error) {
      emitter.emit('error', error);
    }
  }
}

module.exports = { emitCapturing, unhandledError, warnOfLeak };
