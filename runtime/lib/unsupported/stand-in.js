'use strict';

/**
 * A function that can be imported, stored and extended, but throws when called or constructed.
 * @param {string} feature
 */
function refusing(feature) {
  function refuse() {
    throw require('../internal/errors').unsupported(feature);
  }
  // scripts/api-coverage does not count what has this mark.
  Object.defineProperty(refuse, Symbol.for('gyre.unsupported'), { value: true });
  return Object.defineProperty(refuse, 'name', { value: feature.replace(/.*\./, '') });
}

/**
 * @param {string} owner
 * @param {string} names Separated by white space.
 */
function refusingAll(owner, names) {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, refusing(`${owner}.${name}`)]));
}

module.exports = { refusing, refusingAll };
