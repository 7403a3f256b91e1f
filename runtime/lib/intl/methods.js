'use strict';

// The locale methods, whose versions in the engine ignore locales. These give American
// English, Node's default, and refuse what would need locale data. Each takes `this` first.

/** @typedef {string | string[] | undefined} Locales */

/** ASCII's other characters in Unicode's default order, which puts them before digits. */
const SYMBOL_ORDER = '\t\n\v\f\r _-,;:!?.\'"()[]{}@*/\\&#%`^+<=>|~$';
const PLAIN = /^[ a-zA-Z\d]*$/;
const MARKS = /\p{M}/gu;

const COLLATION = { numeric: null, sensitivity: ['base', 'accent', 'case', 'variant'] };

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
  if (locales !== undefined || options !== undefined) {
    const lacking = 'caseFirst collation ignorePunctuation';
    require('./english').readOptions(locales, options, COLLATION, lacking);
  }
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

/** @type {ReturnType<typeof import('./numbers').NumberFormat> | undefined} */
let plainNumbers;

/** @type {(value: number | bigint, locales?: Locales, options?: object) => string} */
function formatNumber(value, locales, options) {
  const { NumberFormat } = require('./numbers');
  const isPlain = locales === undefined && options === undefined;
  return (
    isPlain ? (plainNumbers ??= NumberFormat(locales)) : NumberFormat(locales, options)
  ).format(value);
}

/**
 * @param {'date' | 'time' | 'both'} kind
 * @returns {(date: Date, locales?: Locales, options?: object) => string}
 */
function dateMethod(kind) {
  return (date, locales, options) =>
    Number.isNaN(date.getTime())
      ? 'Invalid Date'
      : require('./dates').DateTimeFormat(locales, options, kind).format(date.getTime());
}

const formatDate = dateMethod('both');

/** @type {(self: Date | number | bigint, locales?: Locales, options?: object) => string} */
function toLocaleString(self, locales, options) {
  const isDate = typeof self === 'object' && 'getTime' in self;
  return isDate
    ? formatDate(self, locales, options)
    : formatNumber(self.valueOf(), locales, options);
}

module.exports = {
  localeCompare,
  toLocaleDateString: dateMethod('date'),
  toLocaleString,
  toLocaleTimeString: dateMethod('time'),
};
