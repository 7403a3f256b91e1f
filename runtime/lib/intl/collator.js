'use strict';

const icu = require('../../bind/intl');
const { memoize } = require('./memo');
const { requestedLocales, resolveLocale, withKeywords } = require('./negotiation');
const { Options } = require('./options');

// UColAttribute and UColAttributeValue
const [ALTERNATE, CASE_FIRST, CASE_LEVEL, NORMALIZATION, STRENGTH, NUMERIC] = [1, 2, 3, 4, 5, 7];
const [OFF, ON, SHIFTED, NON_IGNORABLE, LOWER_FIRST, UPPER_FIRST] = [16, 17, 20, 21, 24, 25];

/** @type {Record<string, number>} */
const STRENGTHS = { base: 0, accent: 1, case: 0, variant: 2 };
/** @type {Record<string, number>} */
const CASE_ORDERS = { upper: UPPER_FIRST, lower: LOWER_FIRST, false: OFF };

/**
 * What is undefined is left to the locale.
 * @param {string} locale
 * @param {string} sensitivity
 * @param {boolean} numeric
 * @param {string | undefined} caseFirst
 * @param {boolean | undefined} ignorePunctuation
 */
function open(locale, sensitivity, numeric, caseFirst, ignorePunctuation) {
  const handle = icu.openCollator(locale);
  /** @type {(attribute: number, value?: number) => number} */
  const set = (attribute, value) => icu.collatorAttribute(handle, attribute, value);
  set(NORMALIZATION, ON);
  set(STRENGTH, STRENGTHS[sensitivity]);
  set(CASE_LEVEL, sensitivity === 'case' ? ON : OFF);
  set(NUMERIC, numeric ? ON : OFF);
  if (caseFirst) set(CASE_FIRST, CASE_ORDERS[caseFirst]);
  if (ignorePunctuation !== undefined) set(ALTERNATE, ignorePunctuation ? SHIFTED : NON_IGNORABLE);
  return handle;
}

const openCollator = memoize(open);

class Collator {
  #resolved;
  #addsCollation;

  /**
   * @param {unknown} locales
   * @param {unknown} given
   */
  constructor(locales, given, caller = 'Intl.Collator') {
    const requested = requestedLocales(locales);
    const options = new Options(given, caller);
    const usage = options.choice('usage', ['sort', 'search']) ?? 'sort';
    options.checkMatcher();
    const co = options.keyword('collation');
    const kn = options.boolean('numeric')?.toString().replace('true', '');
    const kf = options.choice('caseFirst', Object.keys(CASE_ORDERS));
    const { locale, base, keywords } = resolveLocale(requested, { co, kn, kf }, 'Collator');
    const sensitivity = options.choice('sensitivity', Object.keys(STRENGTHS)) ?? 'variant';
    const numeric = keywords.kn === '';
    this.handle = openCollator(
      withKeywords(base, { co: usage === 'sort' ? keywords.co : 'search' }),
      sensitivity,
      numeric,
      keywords.kf,
      options.boolean('ignorePunctuation'),
    );
    const collation = usage === 'sort' ? keywords.co : undefined;
    this.#resolved = { locale, usage, sensitivity, collation, numeric };
    this.#addsCollation = !requested.some((name) => name.includes('-co-'));
  }

  resolvedOptions() {
    const { locale, usage, sensitivity, collation, numeric } = this.#resolved;
    const order = icu.collatorAttribute(this.handle, CASE_FIRST);
    return {
      locale: collation && this.#addsCollation ? withCollation(locale, collation) : locale,
      usage,
      sensitivity,
      ignorePunctuation: icu.collatorAttribute(this.handle, ALTERNATE) === SHIFTED,
      collation: collation ?? (usage === 'sort' ? usualCollation(locale) : 'default'),
      numeric,
      caseFirst: Object.keys(CASE_ORDERS).find((name) => CASE_ORDERS[name] === order),
    };
  }

  /** A sort calls this with no JavaScript in between. */
  bound() {
    return icu.compare.bind(undefined, this.handle);
  }
}

/**
 * Only Chinese has no standard order.
 * @param {string} locale
 */
function usualCollation(locale) {
  const [first] = icu.collations(locale);
  return first === 'standard' ? 'default' : icu.keywordValue('co', first);
}

/**
 * V8 adds a collation to the locale even if it came from the options.
 * @type {(locale: string, collation: string) => string}
 */
function withCollation(locale, collation) {
  const { formatTag, validTag } = require('./tags');
  const tag = validTag(locale);
  tag.keywords.set('co', collation);
  return formatTag(tag);
}

module.exports = { Collator };
