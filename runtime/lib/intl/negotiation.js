'use strict';

// Chooses among the locales that a program asks for.

const icu = require('../../bind/intl');
const { canonicalize, likelySubtags } = require('./aliases');
const { instances } = require('./instances');
const { memoize } = require('./memo');
const { HOUR_CYCLES, Options, isObject, toNumber } = require('./options');
const { baseName, formatTag, validTag } = require('./tags');

const canonicalName = memoize((/** @type {string} */ text) =>
  formatTag(canonicalize(validTag(text))),
);

/**
 * @param {any} locales
 * @returns {string[]}
 */
function requestedLocales(locales) {
  if (locales === undefined) return [];
  if (locales === null) throw new TypeError('Cannot convert undefined or null to object');
  if (typeof locales === 'string') return [canonicalName(locales)];
  const list = instances.Locale.has(locales) ? [locales] : Object(locales);
  /** @type {Set<string>} */
  const names = new Set();
  const length = Math.trunc(toNumber(list.length));
  for (let i = 0; i < length; i++) {
    if (!(i in list)) continue;
    const item = list[i];
    if (typeof item !== 'string' && !isObject(item))
      throw new TypeError('Language ID should be string or object.');
    names.add(canonicalName(`${instances.Locale.get(item) ?? item}`));
  }
  return [...names];
}

/** @typedef {'Collator' | 'PluralRules' | 'other'} Service Those two have fewer locales. */

const availableLocales = memoize(
  (/** @type {Service} */ service) =>
    /** @type {Set<string>} */ (
      new Set(
        service === 'PluralRules'
          ? icu.readResource('plurals', 'locales')
          : icu.availableLocales(service === 'Collator'),
      )
    ),
);

/** @type {(service: Service, tag: import('./tags').Tag) => boolean} */
function isAvailable(service, tag) {
  const available = availableLocales(service);
  /** @param {string} [script] */
  const has = (script) => available.has(baseName({ ...tag, script }).replaceAll('-', '_'));
  if (has(tag.script)) return true;
  // ICU lists zh-TW as zh-Hant-TW.
  return !tag.script && tag.region !== undefined && has(likelySubtags(tag, true).script);
}

/** The longest start of a locale's name for which there is data. */
const lookUp = memoize((/** @type {Service} */ service, /** @type {string} */ name) => {
  const subtags = baseName(validTag(name)).split('-');
  for (let count = subtags.length; count > 0; count--) {
    const candidate = subtags.slice(0, count).join('-');
    if (isAvailable(service, validTag(candidate))) return candidate;
  }
  return undefined;
});

/** @type {(className: string, locales: unknown, options: unknown) => string[]} */
function supportedLocales(className, locales, options) {
  const requested = requestedLocales(locales);
  new Options(options, `Intl.${className}.supportedLocalesOf`).checkMatcher();
  const service = className === 'Collator' || className === 'PluralRules' ? className : 'other';
  return requested.filter((name) => lookUp(service, name));
}

/** @type {(key: string, values: string[]) => string[]} */
const asKeywords = (key, values) => values.map((value) => icu.keywordValue(key, value));

/** @type {(locale: string, onlyCommon: boolean) => string[]} */
const calendarsOf = memoize((locale, onlyCommon) =>
  asKeywords('ca', icu.calendars(locale, onlyCommon)),
);

/** @param {string} [locale] */
const collationsOf = (locale) =>
  asKeywords('co', icu.collations(locale))
    .filter((name) => name !== 'standard' && name !== 'search' && !name.startsWith('private'))
    .sort();

/** @param {string} name */
const isNumberingSystem = (name) =>
  icu.readResource('numberingSystems', `numberingSystems/${name}/algorithmic`) === 0;

/** @type {Record<string, (value: string, locale: string) => boolean>} */
const SUPPORTS = {
  ca: (value) => calendarsOf('und', false).includes(value),
  co: (value, locale) => collationsOf(locale).includes(value),
  hc: (value) => HOUR_CYCLES.includes(value),
  kf: (value) => ['upper', 'lower', 'false'].includes(value),
  kn: (value) => value === '' || value === 'false',
  nu: isNumberingSystem,
};

/**
 * @typedef {object} Resolved
 * @property {string} locale As `resolvedOptions` gives it.
 * @property {string} base Without keywords.
 * @property {Record<string, string | undefined>} keywords Those that were chosen and are supported.
 */

/** @type {(service: Service, name: string | undefined, choices: string) => Resolved} */
const resolveOne = memoize((service, name, choices) => {
  const base = (name && lookUp(service, name)) ?? baseName(validTag(icu.defaultLocale()));
  const inName = name ? validTag(name).keywords : new Map();
  const tag = validTag(base);
  if (inName.get('va') === 'posix') tag.keywords.set('va', 'posix');
  /** @type {Resolved['keywords']} */
  const keywords = Object.create(null);
  for (const [key, given] of JSON.parse(choices)) {
    const named = inName.get(key);
    if (named !== undefined && SUPPORTS[key](named, base)) {
      keywords[key] = named;
      tag.keywords.set(key, named);
    }
    const option = given && icu.keywordValue(key, given);
    if (option !== null && option !== keywords[key] && SUPPORTS[key](option, base)) {
      keywords[key] = option;
      tag.keywords.delete(key);
    }
  }
  return { locale: formatTag(tag), base, keywords };
});

/**
 * @param {string[]} requested
 * @param {Record<string, string | undefined>} [choices] The keywords that matter, each with the
 *   value that the options give it.
 * @param {Service} [service]
 */
function resolveLocale(requested, choices = {}, service = 'other') {
  const name = requested.find((candidate) => lookUp(service, candidate));
  return resolveOne(service, name, JSON.stringify(Object.entries(choices)));
}

/** @type {(base: string, keywords: Record<string, string | undefined>) => string} */
function withKeywords(base, keywords) {
  let text = '';
  for (const key of Object.keys(keywords)) if (keywords[key]) text += `-${key}-${keywords[key]}`;
  return text && !base.includes('-u-') ? `${base}-u${text}` : base + text;
}

const numberingSystemOf = memoize(icu.numberingSystem);

/**
 * For the classes whose only keyword is the numbering system.
 * @param {string[]} requested
 * @param {InstanceType<typeof Options>} options
 */
function resolveWithDigits(requested, options) {
  options.checkMatcher();
  const { locale, base, keywords } = resolveLocale(requested, {
    nu: options.keyword('numberingSystem'),
  });
  const numberingSystem = keywords.nu ?? numberingSystemOf(base);
  return { locale, base, numberingSystem, dataLocale: withKeywords(base, keywords) };
}

module.exports = {
  calendarsOf,
  canonicalName,
  collationsOf,
  isNumberingSystem,
  numberingSystemOf,
  requestedLocales,
  resolveLocale,
  resolveWithDigits,
  supportedLocales,
  withKeywords,
};
