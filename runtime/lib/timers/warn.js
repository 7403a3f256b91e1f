'use strict';

/** @type {Set<string>} */
const given = new Set();

/** @param {number} delay One that is out of range. */
function warnOfDelay(delay) {
  const [type, fault] =
    delay > 0
      ? ['TimeoutOverflowWarning', 'does not fit into a 32-bit signed integer']
      : delay < 0
        ? ['TimeoutNegativeWarning', 'is a negative number']
        : ['TimeoutNaNWarning', 'is not a number'];
  if (given.has(type)) return;
  if (!(delay > 0)) given.add(type);
  process.emitWarning(`${delay} ${fault}.\nTimeout duration was set to 1.`, type);
}

module.exports = { warnOfDelay };
