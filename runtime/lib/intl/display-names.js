'use strict';

const icu = require('../../bind/intl');
const { memoize } = require('./memo');
const { canonicalName, requestedLocales, resolveLocale } = require('./negotiation');
const { KEYWORD_VALUE, Options, WIDTHS, withoutUndefined } = require('./options');
const { SUBTAGS, parseTag } = require('./tags');

/** @type {Record<string, number>} UDateTimePatternField */
const DATE_FIELDS = {
  era: 0,
  year: 1,
  quarter: 2,
  month: 3,
  weekOfYear: 4,
  weekday: 6,
  day: 9,
  dayPeriod: 10,
  hour: 11,
  minute: 12,
  second: 13,
  timeZoneName: 15,
};

/** @type {Record<string, (code: string) => unknown>} */
const IS_CODE = {
  language: (code) => !/-\w\b/.test(code) && parseTag(code),
  region: (code) => SUBTAGS.region.test(code),
  script: (code) => SUBTAGS.script.test(code),
  currency: (code) => /^[a-z]{3}$/i.test(code),
  calendar: (code) => KEYWORD_VALUE.test(code),
  dateTimeField: (code) => Object.hasOwn(DATE_FIELDS, code),
};

const openNames = memoize(icu.openNames);

class DisplayNames {
  #resolved;
  #handle;

  /**
   * @param {unknown} locales
   * @param {unknown} given
   */
  constructor(locales, given) {
    const requested = requestedLocales(locales);
    const options = new Options(given, 'Intl.DisplayNames', true);
    options.checkMatcher();
    const { locale } = resolveLocale(requested);
    const style = options.choice('style', WIDTHS) ?? 'long';
    const type = options.choice('type', Object.keys(IS_CODE));
    if (!type) throw new TypeError('invalid_argument');
    const fallback = options.choice('fallback', ['code', 'none']) ?? 'code';
    const display = options.choice('languageDisplay', ['dialect', 'standard']) ?? 'dialect';
    const languageDisplay = type === 'language' ? display : undefined;
    this.#resolved = { locale, style, type, fallback, languageDisplay };
    this.#handle = openNames(locale, style === 'long', display === 'dialect', fallback === 'code');
  }

  resolvedOptions() {
    return withoutUndefined(this.#resolved);
  }

  /** @param {unknown} given */
  of(given) {
    const { locale, style, type, fallback } = this.#resolved;
    const code = `${given}`;
    if (!IS_CODE[type](code)) throw new RangeError('invalid_argument');
    if (type === 'dateTimeField') {
      const generator = require('./date-patterns').openGenerator(locale);
      return icu.fieldName(generator, DATE_FIELDS[code], WIDTHS.indexOf(style));
    }
    if (type === 'language') return icu.displayName(this.#handle, type, canonicalName(code));
    const key =
      type === 'calendar' && !/[A-Z]/.test(code) ? icu.keywordValue('ca', code, true) : code;
    const name = icu.displayName(this.#handle, type, key);
    // ICU gives an unknown currency's code, whatever it was told.
    if (type === 'currency' && name === code) return fallback === 'code' ? code : undefined;
    return name;
  }
}

module.exports = { DisplayNames };
