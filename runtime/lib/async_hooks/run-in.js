'use strict';

const context = require('../../bind/async_context');

/**
 * Calls it in another async context.
 * @param {import('../../bind/async_context').Context} inner
 * @param {Function} callback
 * @param {unknown} self
 * @param {unknown[]} args
 */
function runIn(inner, callback, self, args) {
  const outer = context.get();
  context.set(inner);
  try {
    return Reflect.apply(callback, self, args);
  } finally {
    context.set(outer);
  }
}

module.exports = { runIn };
