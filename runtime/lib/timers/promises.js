'use strict';

const timers = require('../../bind/timers');
const { repeat, wait } = require('./waiting');

/** @typedef {import('./waiting').Options} Options */

/** @type {<T>(delay?: number, value?: T, options?: Options) => Promise<T | undefined>} */
function setTimeout(delay, value, options = {}) {
  return wait((resolve) => timers.setTimeout(resolve, delay, value), options, delay);
}

/** @type {<T>(value?: T, options?: Options) => Promise<T | undefined>} */
function setImmediate(value, options = {}) {
  return wait((resolve) => timers.setImmediate(resolve, value), options);
}

/** @type {<T>(delay?: number, value?: T, options?: Options) => AsyncGenerator<T | undefined>} */
function setInterval(delay, value, options = {}) {
  return repeat((beat) => timers.setInterval(beat, delay), value, options, delay);
}

const scheduler = {
  yield: () => setImmediate(),
  /** @type {(delay: number, options?: Options) => Promise<unknown>} */
  wait: (delay, options) => setTimeout(delay, undefined, options),
};

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
