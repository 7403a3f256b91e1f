'use strict';

const icu = require('../../bind/intl');
const { memoize } = require('./memo');
const { requestedLocales, resolveLocale } = require('./negotiation');
const { Options, WIDTHS, describe } = require('./options');

/** By UListFormatterType. */
const TYPES = ['conjunction', 'disjunction', 'unit'];
const ELEMENT_FIELD = 1;

const openFormat = memoize(icu.openListFormat);

/** @param {any} list */
function toStrings(list = []) {
  return Array.from(
    // Array.from would also take what only looks like an array.
    { [Symbol.iterator]: () => list[Symbol.iterator]() },
    (item) => {
      if (typeof item === 'string') return item;
      throw new TypeError(`Iterable yielded ${describe(item)} which is not a string`);
    },
  );
}

class ListFormat {
  #handle;

  /**
   * @param {unknown} locales
   * @param {unknown} given
   */
  constructor(locales, given) {
    const requested = requestedLocales(locales);
    const options = new Options(given, 'Intl.ListFormat', true);
    options.checkMatcher();
    const { locale, base } = resolveLocale(requested);
    const type = options.choice('type', TYPES) ?? 'conjunction';
    const style = options.choice('style', WIDTHS) ?? 'long';
    this.#handle = openFormat(base, TYPES.indexOf(type), WIDTHS.indexOf(style));
    this.resolvedOptions = () => ({ locale, type, style });
  }

  /** @param {unknown} list */
  format(list) {
    return icu.formatList(this.#handle, toStrings(list), false);
  }

  /** @param {unknown} list */
  formatToParts(list) {
    const { CATEGORY, toParts } = require('./parts');
    const fields = icu.formatList(this.#handle, toStrings(list), true);
    return toParts(fields, CATEGORY.list, (field) =>
      field === ELEMENT_FIELD ? 'element' : 'literal',
    );
  }
}

module.exports = { ListFormat };
