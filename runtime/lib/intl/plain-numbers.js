'use strict';

// ICU 60, which RHEL 8 has, knows no number skeletons. Its older formatter does the usual things.

const icu = require('../../bind/intl');
const { needIcu } = require('./digits');
const { withKeywords } = require('./negotiation');

/** @type {Record<string, number>} UNumberFormatStyle, by style or by how a currency is shown. */
const STYLES = { decimal: 1, percent: 3, symbol: 2, code: 10, name: 11 };

/** @type {Record<string, number>} UNumberFormatAttribute */
const ATTRIBUTES = {
  minimumIntegerDigits: 4,
  maximumFractionDigits: 6,
  minimumFractionDigits: 7,
  minimumSignificantDigits: 17,
  maximumSignificantDigits: 18,
};
const [GROUPING_USED, ROUNDING_MODE, SIGNIFICANT_DIGITS_USED] = [1, 11, 16];

/** By UNumberFormatRoundingMode. */
const MODES = ['ceil', 'floor', 'trunc', 'expand', 'halfEven', 'halfTrunc', 'halfExpand'];

/** @type {Record<string, unknown[]>} */
const SUPPORTED = {
  currencyDisplay: [undefined, 'symbol', 'code', 'name'],
  currencySign: [undefined, 'standard'],
  notation: ['standard'],
  roundingIncrement: [1],
  signDisplay: ['auto'],
  useGrouping: ['auto', 'always', false],
};

/**
 * @param {string} locale
 * @param {Record<string, any>} options As resolved.
 */
function openPlainFormat(locale, options) {
  for (const [name, values] of Object.entries(SUPPORTED))
    if (!values.includes(options[name])) needIcu(62, `${name} '${options[name]}'`);
  const attributes = [
    [GROUPING_USED, options.useGrouping ? 1 : 0],
    [ROUNDING_MODE, MODES.indexOf(options.roundingMode)],
    [SIGNIFICANT_DIGITS_USED, options.minimumSignificantDigits ? 1 : 0],
    ...Object.keys(ATTRIBUTES)
      .filter((name) => name in options)
      .map((name) => [ATTRIBUTES[name], options[name]]),
  ];
  const handle = icu.openPlainNumberFormat(
    withKeywords(locale, { cu: options.currency?.toLowerCase() }),
    STYLES[options.currencyDisplay ?? options.style],
  );
  for (const [attribute, value] of attributes) icu.setNumberAttribute(handle, attribute, value);
  return handle;
}

module.exports = { openPlainFormat };
