'use strict';

const timers = require('../../bind/timers');
const { repeat, wait } = require('./waiting');

const errors = () => require('../internal/errors');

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

const KEY = Symbol('the one scheduler');

class Scheduler {
  #brand = true;

  /** @param {unknown} key */
  constructor(key) {
    if (key !== KEY)
      throw errors().nodeError(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
  }

  /** @param {object} self */
  static #check(self) {
    if (!(#brand in Object(self)))
      throw errors().nodeError(
        TypeError,
        'ERR_INVALID_THIS',
        'Value of "this" must be of type Scheduler',
      );
  }

  yield() {
    Scheduler.#check(this);
    return setImmediate();
  }

  /** @param {number} delay @param {Options} [options] */
  wait(delay, options) {
    Scheduler.#check(this);
    return setTimeout(delay, undefined, options);
  }
}

const scheduler = new Scheduler(KEY);

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
