'use strict';

const { invalidArgType } = require('../internal/errors');
const { isAsyncFunction } = require('../util/types');

const NAMES = /** @type {const} */ (['init', 'before', 'after', 'settled']);

/** An asynchronous one would call itself for its own promise. @param {(typeof NAMES)[number]} name @param {any} hook */
function check(name, hook) {
  if (typeof hook !== 'function' || isAsyncFunction(hook))
    throw invalidArgType(`${name}Hook`, ['function'], hook);
}

/** @param {(typeof NAMES)[number]} name */
const adder = (name) => (/** @type {any} */ hook) => {
  check(name, hook);
  return require('../async_hooks/tracker').addPromiseHook(name, hook);
};

/** @param {Partial<Record<(typeof NAMES)[number], Function>>} [callbacks] */
function createHook(callbacks = {}) {
  const given = NAMES.filter((name) => callbacks[name]);
  for (const name of given) check(name, callbacks[name]);
  const stops = given.map((name) => adder(name)(callbacks[name]));
  return () => stops.forEach((stop) => stop());
}

module.exports = {
  createHook,
  onInit: adder('init'),
  onBefore: adder('before'),
  onAfter: adder('after'),
  onSettled: adder('settled'),
};
