'use strict';

// Globals: Intl

// There is no locale data. Packages make formatters as they load, so that succeeds and using one
// fails. The exceptions are sorting and plain numbers in English, and splitting into graphemes.

const { refusing, refusingAll } = require('./stand-in');

const METHODS = {
  Collator: 'compare',
  DateTimeFormat: 'format formatToParts formatRange formatRangeToParts',
  DisplayNames: 'of',
  DurationFormat: 'format formatToParts',
  ListFormat: 'format formatToParts',
  NumberFormat: 'format formatToParts formatRange formatRangeToParts',
  PluralRules: 'select selectRange',
  RelativeTimeFormat: 'format formatToParts',
};

const english = () => require('../../gaps/missing-builtins/locale');

/** @type {Record<string, (locales?: string, options?: object) => object>} */
const IN_ENGLISH = {
  Collator: (locales, options) => ({
    compare: (/** @type {string} */ a, /** @type {string} */ b) =>
      english().localeCompare(a, b, locales, options),
  }),
  NumberFormat: (locales, options) => ({
    format: (/** @type {unknown} */ value) =>
      english().formatNumber(typeof value === 'bigint' ? value : Number(value), locales, options),
  }),
};

/**
 * @param {string} name
 * @param {string} methods
 */
function formatterClass(name, methods) {
  /** @type {(locales?: string, options?: object) => object} */
  function Formatter(locales, options) {
    const formatter = Object.create(new.target?.prototype ?? Formatter.prototype);
    return Object.assign(formatter, IN_ENGLISH[name]?.(locales, options));
  }
  Object.assign(Formatter.prototype, refusingAll(`Intl.${name}`, `${methods} resolvedOptions`));
  Formatter.supportedLocalesOf = () => /** @type {string[]} */ ([]);
  return Object.defineProperty(Formatter, 'name', { value: name });
}

class Segmenter {
  #granularity;

  /**
   * @param {unknown} [_locales]
   * @param {{ granularity?: string }} [options]
   */
  constructor(_locales, { granularity = 'grapheme' } = {}) {
    this.#granularity = granularity;
  }

  /** @param {unknown} text */
  segment(text) {
    if (this.#granularity !== 'grapheme') refusing(`Intl.Segmenter by ${this.#granularity}`)();
    const input = `${text}`;
    const { GRAPHEME } = require('../readline/width');
    const segments = () =>
      input.matchAll(GRAPHEME).map(({ 0: segment, index }) => ({ segment, index, input }));
    return {
      [Symbol.iterator]: segments,
      containing: (at = 0) =>
        segments().find(({ segment, index }) => at >= index && at < index + segment.length),
    };
  }
}

const Intl = {
  ...Object.fromEntries(
    Object.entries(METHODS).map(([name, methods]) => [name, formatterClass(name, methods)]),
  ),
  ...refusingAll('Intl', 'Locale getCanonicalLocales supportedValuesOf'),
  Segmenter,
  [Symbol.toStringTag]: 'Intl',
};

module.exports = { Intl };
