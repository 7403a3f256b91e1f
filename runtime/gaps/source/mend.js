'use strict';

/**
 * Rewrites the constructs that the engine gets wrong. Line numbers do not change.
 * @param {string} original
 */
function mendSource(original) {
  let source = original;
  if (source.includes('yield') && /\sof\b[^;{]{0,200}?\byield\b/.test(source)) {
    source = require('../for-of-yield/rewrite').hoistYields(source);
  }
  if (source.includes('await') && /for\s+await\s*\(/.test(source)) {
    source = require('../for-await/rewrite').awaitLoopExits(source);
  }
  return source;
}

module.exports = { mendSource };
