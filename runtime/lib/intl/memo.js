'use strict';

const LIMIT = 100;

/**
 * Remembers the latest results, since ICU's objects are slow to make and never change afterwards.
 * @template {unknown[]} Args
 * @template Result
 * @param {(...args: Args) => Result} make It takes primitive values.
 * @returns {(...args: Args) => Result}
 */
function memoize(make) {
  /** @type {Map<unknown, Result>} */
  const results = new Map();
  return (...args) => {
    const key = args.length === 1 ? args[0] : args.join('\0');
    let result = results.get(key);
    if (result === undefined && !results.has(key)) {
      result = make(...args);
      if (results.size === LIMIT) results.delete(results.keys().next().value);
      results.set(key, result);
    }
    return /** @type {Result} */ (result);
  };
}

module.exports = { memoize };
