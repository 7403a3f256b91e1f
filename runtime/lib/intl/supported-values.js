'use strict';

const icu = require('../../bind/intl');
const { calendarsOf, collationsOf, isNumberingSystem } = require('./negotiation');

const LOCATION_ZONES = 2;

function currencies() {
  const names = icu.openNames('en', true, false, false);
  // V8 departs from ICU's list of those in use by these few.
  const codes = new Set([...icu.currencies(), 'SVC', 'XDR', 'XSU', 'ZWL']);
  codes.delete('VEF');
  return [...codes].filter((code) => icu.displayName(names, 'currency', code));
}

/** @type {Record<string, () => string[]>} */
const VALUES = {
  calendar: () => calendarsOf('und', false),
  collation: () => collationsOf(),
  currency: currencies,
  numberingSystem: () =>
    icu.readResource('numberingSystems', 'numberingSystems').filter(isNumberingSystem),
  timeZone: () => icu.zones(LOCATION_ZONES),
  unit: () => require('./numbers').UNITS,
};

/** @param {string} key */
function supportedValues(key) {
  if (!Object.hasOwn(VALUES, key)) throw new RangeError(`Invalid key : ${key}`);
  return VALUES[key]().toSorted();
}

module.exports = { supportedValues };
