'use strict';

const icu = require('../../bind/intl');
const { Digits, notationSkeleton, readCompactDisplay, readNotation } = require('./digits');
const { memoize } = require('./memo');
const { requestedLocales, resolveLocale } = require('./negotiation');
const { openFormat, openRangeFormat, toDecimal } = require('./numbers');
const { Options, toNumber, withoutUndefined } = require('./options');

const CATEGORIES = ['zero', 'one', 'two', 'few', 'many', 'other'];

const openRules = memoize(icu.openPluralRules);

class PluralRules {
  #rules;
  #format;
  #locale;
  #skeleton;

  /**
   * @param {unknown} locales
   * @param {unknown} given
   */
  constructor(locales, given) {
    const requested = requestedLocales(locales);
    const options = new Options(given, 'Intl.PluralRules');
    options.checkMatcher();
    const type = options.choice('type', ['cardinal', 'ordinal']) ?? 'cardinal';
    const notation = readNotation(options);
    const compactDisplay = readCompactDisplay(options, notation);
    const digits = new Digits(options, [0, 3], notation);
    const { locale, base } = resolveLocale(requested, {}, 'PluralRules');
    const rules = (this.#rules = openRules(base, type === 'ordinal'));
    this.#locale = base;
    this.#skeleton = `${notationSkeleton(notation, compactDisplay)} ${digits.skeleton()}`;
    this.#format = openFormat(base, this.#skeleton);
    this.resolvedOptions = () => {
      const used = icu.pluralCategories(rules);
      return withoutUndefined({
        locale,
        type,
        notation,
        compactDisplay,
        ...digits.counts(),
        // V8 leaves these out, though they count.
        ...(digits.significant && {
          minimumFractionDigits: undefined,
          maximumFractionDigits: undefined,
        }),
        pluralCategories: CATEGORIES.filter((category) => used.includes(category)),
        ...digits.rounding(),
      });
    };
  }

  /** @param {unknown} value */
  select(value) {
    return icu.selectPlural(this.#rules, this.#format, toNumber(value));
  }

  /** @type {(start: unknown, end: unknown) => string} */
  selectRange(start, end) {
    if (start === undefined) throw new TypeError('Invalid startRange : undefined');
    if (end === undefined) throw new TypeError('Invalid endRange : undefined');
    const [from, to] = [toNumber(start), toNumber(end)];
    if (Number.isNaN(from)) throw new RangeError('Invalid startRange : NaN');
    if (Number.isNaN(to)) throw new RangeError('Invalid endRange : NaN');
    const format = openRangeFormat(this.#locale, this.#skeleton);
    return icu.selectPluralRange(this.#rules, format, toDecimal(from), toDecimal(to));
  }
}

module.exports = { PluralRules };
