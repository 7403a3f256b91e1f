'use strict';

// The locale methods, which the engine answers as if there were no locales. These give American
// English, Node's default, and refuse what would need locale data. Each takes `this` first.

/** @typedef {string | string[] | undefined} Locales */

/** ASCII's other characters in Unicode's default order, which puts them before digits. */
const SYMBOL_ORDER = '\t\n\v\f\r _-,;:!?.\'"()[]{}@*/\\&#%`^+<=>|~$';
const PLAIN = /^[ a-zA-Z\d]*$/;
const MARKS = /\p{M}/gu;

/**
 * @param {string} method
 * @param {Locales} locales
 * @param {object | undefined} options
 * @param {string[]} known The options that the method honours.
 */
function checkSupported(method, locales, options, known) {
  if (locales === undefined && options === undefined) return;
  const [locale = 'en'] = [locales].flat();
  const [odd] =
    Object.entries(options ?? {}).find(
      ([key, value]) => value !== undefined && !known.includes(key),
    ) ?? [];
  if (!odd && /^(?:en|en-US|default)$/i.test(locale)) return;
  const feature = `Intl's ${odd ? `option ${odd}` : `locale ${locale}`} in ${method}()`;
  throw require('../../lib/internal/errors').unsupported(feature);
}

/** @type {(a: string, b: string) => number} */
const order = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

/** @param {string} digits */
function byMagnitude(digits) {
  const significant = digits.replace(/^0+/, '');
  return `0${String.fromCharCode(significant.length)}${significant}`;
}

/**
 * Text that sorts by letters alone.
 * @param {string} folded Decomposed, in lower case.
 * @param {boolean} [numeric]
 */
function letterKey(folded, numeric) {
  const key = folded
    .replace(MARKS, '')
    .replace(/[\t-\r -/:-@[-`{-~]/g, (symbol) => String.fromCharCode(SYMBOL_ORDER.indexOf(symbol)));
  return numeric ? key.replace(/\d+/g, byMagnitude) : key;
}

/**
 * Letters decide first, then accents, then case.
 * @param {unknown} self
 * @param {unknown} other
 * @param {Locales} [locales]
 * @param {Intl.CollatorOptions} [options]
 */
function localeCompare(self, other, locales, options) {
  if (locales === undefined && options === undefined && PLAIN.test(`${self}${other}`)) {
    // ASCII has these in the right order, but for putting capitals first.
    return order(`${self}`.toLowerCase(), `${other}`.toLowerCase()) || order(`${other}`, `${self}`);
  }
  checkSupported('localeCompare', locales, options, ['numeric', 'sensitivity', 'usage']);
  const a = `${self}`.normalize('NFD');
  const b = `${other}`.normalize('NFD');
  const foldedA = a.toLowerCase();
  const foldedB = b.toLowerCase();
  const byLetters = order(
    letterKey(foldedA, options?.numeric),
    letterKey(foldedB, options?.numeric),
  );
  const sensitivity = options?.sensitivity ?? 'variant';
  if (byLetters !== 0 || sensitivity === 'base') return byLetters;
  const accents = (/** @type {string} */ text) => text.replace(/\d/g, '').replace(/\P{M}/gu, ' ');
  const byAccents = sensitivity === 'case' ? 0 : order(accents(foldedA), accents(foldedB));
  if (byAccents !== 0 || sensitivity === 'accent') return byAccents;
  const cases = (/** @type {string} */ text) =>
    text
      .replace(/\P{L}/gu, '')
      .replace(/\P{Lu}/gu, '0')
      .replace(/\p{Lu}/gu, '1');
  return order(cases(a), cases(b));
}

/**
 * Rounds the shortest decimal form, so that 1.005 gives 1.01 as it does with ICU.
 * @param {number | bigint} size
 * @param {number} places
 */
function scaledDigits(size, places) {
  const [, whole, fraction = '', exponent = 0] =
    /^(\d+)(?:\.(\d+))?(?:e(.*))?$/.exec(`${size}`) ?? [];
  const shift = Number(exponent) + places - fraction.length;
  const scale = 10n ** BigInt(Math.abs(shift));
  const digits = BigInt(whole + fraction);
  return `${shift >= 0 ? digits * scale : (digits + scale / 2n) / scale}`.padStart(places + 1, '0');
}

/** @type {(value: number | bigint, locales?: Locales, options?: Intl.NumberFormatOptions) => string} */
function formatNumber(value, locales, options) {
  checkSupported('toLocaleString', locales, options, [
    'minimumFractionDigits',
    'maximumFractionDigits',
    'useGrouping',
  ]);
  if (Number.isNaN(value)) return 'NaN';
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  const size = sign ? -value : value;
  if (size === Infinity) return `${sign}∞`;
  const { minimumFractionDigits: least = 0, maximumFractionDigits: most = Math.max(least, 3) } =
    options ?? {};
  if (!(least >= 0 && least <= most && most <= 100))
    throw new RangeError('The number of fraction digits is out of range.');
  const digits = scaledDigits(size, most);
  const whole = digits.slice(0, digits.length - most);
  const fraction = digits.slice(whole.length).replace(/0+$/, '').padEnd(least, '0');
  return (
    sign +
    (options?.useGrouping === false ? whole : whole.replace(/\B(?=(?:\d{3})+$)/g, ',')) +
    (fraction && `.${fraction}`)
  );
}

/** @param {Date} date */
const dayText = (date) => `${date.getMonth() + 1}/${date.getDate()}/${date.getFullYear()}`;

/** @param {Date} date */
function timeText(date) {
  const hour = date.getHours();
  return `${hour % 12 || 12}${date.toTimeString().slice(2, 8)} ${hour < 12 ? 'AM' : 'PM'}`;
}

/**
 * @param {string} method
 * @param {(date: Date) => string} format
 * @returns {(date: Date, locales?: Locales, options?: object) => string}
 */
function dateMethod(method, format) {
  return (date, locales, options) => {
    checkSupported(method, locales, options, []);
    return Number.isNaN(date.getTime()) ? 'Invalid Date' : format(date);
  };
}

const formatDate = dateMethod('toLocaleString', (date) => `${dayText(date)}, ${timeText(date)}`);

/** @type {(self: Date | number | bigint, locales?: Locales, options?: object) => string} */
function toLocaleString(self, locales, options) {
  const isDate = typeof self === 'object' && 'getTime' in self;
  return isDate
    ? formatDate(self, locales, options)
    : formatNumber(self.valueOf(), locales, options);
}

module.exports = {
  formatNumber,
  localeCompare,
  toLocaleDateString: dateMethod('toLocaleDateString', dayText),
  toLocaleString,
  toLocaleTimeString: dateMethod('toLocaleTimeString', timeText),
};
