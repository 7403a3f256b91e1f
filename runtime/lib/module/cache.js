'use strict';

const { findText, keepText } = require('../../bind/cache');

/**
 * The result of `make`, from an earlier run if there was one. What it throws is not kept.
 * @param {string} kind A word for what is made.
 * @param {string} source
 * @param {string} name Anything else that the result depends on, such as a path or options; or ''.
 * @param {() => string} make
 */
function cached(kind, source, name, make) {
  let text = findText(kind, source, name);
  if (text === undefined) keepText(kind, source, name, (text = make()));
  return text;
}

module.exports = { cached };
