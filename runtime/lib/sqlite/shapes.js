'use strict';

// Gives this module's classes the shapes of Node's, which are native.

const { exposeMethods } = require('../internal/define');

/**
 * Makes the methods enumerable, and takes the getters off the prototype: each instance has its own.
 * @param {{ prototype: object }} Class
 * @returns {PropertyDescriptorMap} The getters.
 */
function likeNative({ prototype }) {
  exposeMethods(prototype);
  if (Object.hasOwn(prototype, Symbol.dispose))
    Object.defineProperty(prototype, Symbol.dispose, { enumerable: true });
  /** @type {PropertyDescriptorMap} */
  const getters = {};
  for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (!get) continue;
    getters[name] = { get, enumerable: true };
    Reflect.deleteProperty(prototype, name);
  }
  return getters;
}

/**
 * A constructor that stands for `Class`, and throws a chosen error if called without `new`.
 * @template {Function} T
 * @param {T} Class
 * @param {() => Error} refusal
 * @returns {T}
 */
function callRefused(Class, refusal) {
  /** @param {unknown[]} args */
  function Public(...args) {
    if (!new.target) throw refusal();
    return Reflect.construct(Class, args, new.target);
  }
  Object.defineProperty(Public, 'name', { value: Class.name });
  Public.prototype = Class.prototype;
  Public.prototype.constructor = Public;
  return /** @type {never} */ (Public);
}

module.exports = { callRefused, likeNative };
