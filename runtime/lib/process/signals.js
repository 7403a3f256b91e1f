'use strict';

// A signal is caught for as long as the process has a listener for it.

const { SignalWatcher, numbers } = require('../../bind/signal');

/** @type {Map<string | symbol, SignalWatcher>} */
const watchers = new Map();

/**
 * @param {NodeJS.Process} process
 * @param {string | symbol} event
 */
function watch(process, event) {
  const name = /** @type {NodeJS.Signals} */ (event);
  const number = numbers[name];
  if (number === undefined || watchers.has(name)) return;
  watchers.set(name, new SignalWatcher(number, () => process.emit(name, name, number)));
}

/**
 * @param {NodeJS.Process} process
 * @param {string | symbol} event
 */
function release(process, event) {
  if (process.listenerCount(event) > 0) return;
  watchers.get(event)?.close();
  watchers.delete(event);
}

module.exports = { release, watch };
