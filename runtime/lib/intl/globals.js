'use strict';

// Globals: Intl

// Packages make formatters as they load, so making one succeeds even where using it is refused.

/** @typedef {(locales?: any, options?: any) => object} Maker */

const METHODS = {
  Collator: 'compare',
  DateTimeFormat: 'format formatToParts formatRange formatRangeToParts resolvedOptions',
  ListFormat: 'format formatToParts resolvedOptions',
  NumberFormat: 'format formatToParts resolvedOptions',
  PluralRules: 'select',
  RelativeTimeFormat: 'format resolvedOptions',
};

// These can be passed around without their formatter, as to `sort` and `map`.
const BOUND = ['Collator.compare', 'DateTimeFormat.format', 'NumberFormat.format'];

/** @type {Record<string, () => Maker>} Each gives those methods. */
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
  const names = list.split(' ');
  /** @type {WeakMap<object, Record<string, Function>>} */
  const made = new WeakMap();
  /** @type {Maker} */
  function Formatter(locales, options) {
    const formatter = Object.create(new.target?.prototype ?? Formatter.prototype);
    /** @type {[string, Function][]} */
    let methods;
    try {
      methods = Object.entries(MAKERS[name]()(locales, options));
    } catch (error) {
      if (error.code !== 'ERR_GYRE_UNSUPPORTED') throw error;
      const refuse = () => {
        throw error;
      };
      methods = names.map((method) => [method, refuse]);
    }
    made.set(formatter, Object.fromEntries(methods));
    return formatter;
  }
  for (const method of names) {
    /** @type {(formatter: object) => Function} */
    const methodOf = (formatter) => {
      const found = made.get(formatter)?.[method];
      if (found) return found;
      throw new TypeError(
        `Method Intl.${name}.prototype.${method} called on incompatible receiver`,
      );
    };
    /** @type {PropertyDescriptor & ThisType<object>} */
    const property = BOUND.includes(`${name}.${method}`)
      ? {
          get() {
            return methodOf(this);
          },
        }
      : {
          value(/** @type {unknown[]} */ ...args) {
            return methodOf(this)(...args);
          },
          writable: true,
        };
    Object.defineProperty(Formatter.prototype, method, { ...property, configurable: true });
  }
  Formatter.supportedLocalesOf = (/** @type {string | string[]} */ locales = []) =>
    [locales].flat().filter(require('./english').isEnglish);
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
    if (this.#granularity !== 'grapheme')
      throw require('../internal/errors').unsupported(`Intl.Segmenter by ${this.#granularity}`);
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
  Segmenter,
  [Symbol.toStringTag]: 'Intl',
};

module.exports = { Intl };
