'use strict';

// Between DateTimeFormat's options and ICU's patterns (UTS #35, part 4).

const icu = require('../../bind/intl');
const { memoize } = require('./memo');

/** @type {(letter: string) => Record<string, string>} */
const digits = (letter) => ({ numeric: letter, '2-digit': letter.repeat(2) });
/** @type {(letter: string, short?: string) => Record<string, string>} */
const words = (letter, short = letter) => ({
  short,
  long: letter.repeat(4),
  narrow: letter.repeat(5),
});

/** @type {Record<string, Record<string, string>>} In the order of reading, each value's symbol. */
const COMPONENTS = {
  weekday: words('E'),
  era: words('G'),
  year: digits('y'),
  month: { ...digits('M'), ...words('M', 'MMM') },
  day: digits('d'),
  dayPeriod: words('B'),
  hour: digits('j'),
  minute: digits('m'),
  second: digits('s'),
  fractionalSecondDigits: { 1: 'S', 2: 'SS', 3: 'SSS' },
  timeZoneName: {
    short: 'z',
    long: 'zzzz',
    shortOffset: 'O',
    longOffset: 'OOOO',
    shortGeneric: 'v',
    longGeneric: 'vvvv',
  },
};

/** @type {Record<string, string>} */
const HOUR_LETTERS = { h11: 'K', h12: 'h', h23: 'H', h24: 'k' };

/** @type {Record<string, string>} Letters that stand for the same component as another. */
const SYNONYMS = { c: 'E', e: 'E', L: 'M', b: 'B', h: 'j', H: 'j', k: 'j', K: 'j' };

const openGenerator = memoize(icu.openPatternGenerator);

/** @param {string} pattern */
const withoutLiterals = (pattern) => pattern.replace(/'[^']*'/g, ' ');

/** @param {string} pattern */
function hourCycleOf(pattern) {
  const letter = /[hHkK]/.exec(withoutLiterals(pattern))?.[0];
  return Object.keys(HOUR_LETTERS).find((cycle) => HOUR_LETTERS[cycle] === letter);
}

/** @type {(locale: string) => string} */
const usualHourCycle = memoize(
  (locale) => hourCycleOf(icu.bestPattern(openGenerator(locale), 'j')) ?? 'h23',
);

/** @type {(locale: string, skeleton: string, hourCycle: string) => string} */
const bestPattern = memoize((locale, skeleton, hourCycle) => {
  const letter = HOUR_LETTERS[hourCycle];
  return icu
    .bestPattern(openGenerator(locale), skeleton.replace(/[jhHkK]/g, letter))
    .replace(/'[^']*'|[hHkK]/g, (found) => (found.length === 1 ? letter : found));
});

/** @param {Record<string, string | number | undefined>} components */
const toSkeleton = (components) =>
  Object.keys(COMPONENTS)
    .map((name) => COMPONENTS[name][components[name] ?? ''] ?? '')
    .join('');

/**
 * What a pattern shows, which can differ from what was asked for.
 * @param {string} pattern
 */
function componentsOf(pattern) {
  const symbols = (withoutLiterals(pattern).match(/([a-z])\1*/gi) ?? []).map((symbol) =>
    symbol.replace(/./g, (letter) => SYNONYMS[letter] ?? letter).replace(/^([EGBz])\1{1,2}$/, '$1'),
  );
  const entries = Object.entries(COMPONENTS).map(([name, values]) => {
    const value = Object.keys(values).find((key) => symbols.includes(values[key]));
    return [name, name === 'fractionalSecondDigits' && value ? Number(value) : value];
  });
  return Object.fromEntries(entries);
}

module.exports = {
  COMPONENTS,
  bestPattern,
  componentsOf,
  hourCycleOf,
  openGenerator,
  toSkeleton,
  usualHourCycle,
};
