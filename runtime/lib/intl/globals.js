'use strict';

// Globals: Intl

// Packages make formatters as they load, so making one succeeds even where using it is refused.

const { refusing, refusingAll } = require('../unsupported/stand-in');

/** @typedef {(locales?: any, options?: any) => object} Maker */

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

/** @type {Record<string, () => Maker>} Each gives the methods that work. */
const MAKERS = {
  Collator: () => (locales, options) => ({
    compare: (/** @type {string} */ a, /** @type {string} */ b) =>
      require('./methods').localeCompare(a, b, locales, options),
  }),
  DateTimeFormat: () => require('./dates').DateTimeFormat,
  ListFormat: () => require('./phrases').ListFormat,
  NumberFormat: () => require('./numbers').NumberFormat,
  PluralRules: () => require('./phrases').PluralRules,
  RelativeTimeFormat: () => require('./phrases').RelativeTimeFormat,
};

/**
 * @param {string} name
 * @param {string} list
 */
function formatterClass(name, list) {
  const names = `${list} resolvedOptions`;
  /** @type {Maker} */
  function Formatter(locales, options) {
    const formatter = Object.create(new.target?.prototype ?? Formatter.prototype);
    /** @type {[string, unknown][]} */
    let methods;
    try {
      methods = Object.entries(MAKERS[name]?.()(locales, options) ?? {});
    } catch (error) {
      if (error.code !== 'ERR_GYRE_UNSUPPORTED') throw error;
      const refuse = () => {
        throw error;
      };
      methods = names.split(' ').map((method) => [method, refuse]);
    }
    for (const [method, value] of methods)
      Object.defineProperty(formatter, method, { value, writable: true, configurable: true });
    return formatter;
  }
  Object.assign(Formatter.prototype, refusingAll(`Intl.${name}`, names));
  Formatter.supportedLocalesOf = (/** @type {string | string[]} */ locales = []) =>
    name in MAKERS ? [locales].flat().filter(require('./english').isEnglish) : [];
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
