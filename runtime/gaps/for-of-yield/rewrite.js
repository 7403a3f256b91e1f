'use strict';

// The engine cannot compile `for (x of yield y)`, which is what TypeScript makes of
// `for (x of await y)` for older targets. So an outer loop, which runs once, gets the value first.

const { findLoops } = require('../source/loops');

/** @param {string} source */
function hoistYields(source) {
  let result = '';
  let copied = 0;
  for (const { start, afterOf, headEnd } of findLoops(source)) {
    const items = source.slice(afterOf, headEnd);
    if (start < copied || !/\byield\b/.test(items)) continue;
    const once = `for(let $$items=(${items}),$$once=true;$$once;$$once=false)`;
    result += `${source.slice(copied, start)}${once}${source.slice(start, afterOf)} $$items`;
    copied = headEnd;
  }
  return result + source.slice(copied);
}

module.exports = { hoistYields };
