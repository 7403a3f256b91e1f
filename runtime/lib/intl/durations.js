'use strict';

const icu = require('../../bind/intl');
const { ListFormat } = require('./lists');
const { memoize } = require('./memo');
const { requestedLocales, resolveWithDigits } = require('./negotiation');
const { NumberFormat } = require('./numbers');
const { Options, WIDTHS, describe, isObject, toNumber, withoutUndefined } = require('./options');

/** @typedef {import('./parts').Part} Part */
/** @typedef {{ style: string, display: string }} Layout Of one unit. */

const UNITS =
  'years months weeks days hours minutes seconds milliseconds microseconds nanoseconds'.split(' ');
const [DAYS, HOURS, MINUTES, SECONDS] = [3, 4, 5, 6];
/** From days on. */
const NANOSECONDS = [86400e9, 3600e9, 60e9, 1e9, 1e6, 1e3, 1].map(BigInt);

/** @param {string | undefined} style */
const isNumeric = (style) => style === 'numeric' || style === '2-digit' || style === 'fractional';

/** @param {unknown} value */
const invalid = (value) => new RangeError(`Invalid object : ${describe(value)}`);

/**
 * @param {InstanceType<typeof Options>} options
 * @param {number} unit
 * @param {string} base The style of the whole.
 * @param {string} [previous] That of the next larger unit.
 * @returns {Layout}
 */
function readLayout(options, unit, base, previous) {
  const isClock = unit >= HOURS && unit <= SECONDS;
  const followsHours = unit === MINUTES || unit === SECONDS;
  const allowed = [...WIDTHS, ...(unit > DAYS ? ['numeric'] : []), ...(isClock ? ['2-digit'] : [])];
  let style = options.choice(UNITS[unit], allowed);
  let isUsuallyShown = true;
  if (style === undefined) {
    if (base === 'digital') style = unit > DAYS ? 'numeric' : 'short';
    else style = isNumeric(previous) ? 'numeric' : base;
    isUsuallyShown = base === 'digital' ? isClock : followsHours && isNumeric(previous);
  }
  if (style === 'numeric' && unit > SECONDS) [style, isUsuallyShown] = ['fractional', false];
  const display =
    options.choice(`${UNITS[unit]}Display`, ['auto', 'always']) ??
    (isUsuallyShown ? 'always' : 'auto');
  const conflicts =
    style === 'fractional'
      ? display === 'always'
      : previous === 'fractional' || (isNumeric(previous) && !isNumeric(style));
  if (conflicts) throw invalid(options.values);
  return { style: followsHours && isNumeric(previous) ? '2-digit' : style, display };
}

/** @type {(amounts: number[], from: number) => bigint} Of that unit and the smaller ones. */
const totalNanoseconds = (amounts, from) =>
  amounts
    .slice(from)
    .reduce((sum, amount, i) => sum + BigInt(amount) * NANOSECONDS[from + i - DAYS], 0n);

/**
 * @param {unknown} duration
 * @returns {number[]} By unit.
 */
function readDuration(duration) {
  if (typeof duration === 'string') throw invalid(duration);
  if (!isObject(duration))
    throw new TypeError('Temporal error: Duration argument must be an object.');
  const amounts = UNITS.map(() => 0);
  let isEmpty = true;
  for (const name of UNITS.toSorted()) {
    const value = duration[name];
    if (value === undefined) continue;
    const amount = toNumber(value);
    if (!Number.isInteger(amount)) throw new RangeError('Temporal error: Number not integral.');
    amounts[UNITS.indexOf(name)] = amount || 0;
    isEmpty = false;
  }
  if (isEmpty) {
    const lack = 'Duration argument must contain at least one date/time field.';
    throw new TypeError(`Temporal error: ${lack}`);
  }
  const sizes = amounts.map(Math.abs);
  const isMixed = amounts.some((amount) => amount < 0) && amounts.some((amount) => amount > 0);
  const isTooLong =
    sizes.slice(0, DAYS).some((size) => size >= 2 ** 32) ||
    totalNanoseconds(sizes, DAYS) >= 2n ** 53n * 1_000_000_000n;
  if (isMixed || isTooLong) throw invalid(duration);
  return amounts;
}

/** @type {(sizes: number[], unit: number) => string} With the smaller units as its fraction. */
function withFraction(sizes, unit) {
  const total = totalNanoseconds(sizes, unit);
  const one = NANOSECONDS[unit - DAYS];
  return `${total / one}.${`${one + (total % one)}`.slice(1)}`;
}

/** @type {(locale: string, numberingSystem: string) => string} */
const timeSeparator = memoize((locale, numberingSystem) => {
  const subtags = locale.split('-');
  const path = `NumberElements/${numberingSystem}/symbols/timeSeparator`;
  for (let count = subtags.length; count > 0; count--) {
    const found = icu.readResource(subtags.slice(0, count).join('_'), path);
    if (found) return found;
  }
  return icu.readResource('root', path) ?? ':';
});

class DurationFormat {
  /** @type {Layout[]} */
  #layouts;
  /** @type {Map<string, InstanceType<typeof NumberFormat>>} */
  #formats = new Map();
  #list;
  #dataLocale;
  #separator;
  #fractionalDigits;

  /**
   * @param {unknown} locales
   * @param {unknown} given
   */
  constructor(locales, given) {
    const requested = requestedLocales(locales);
    const options = new Options(given, 'Intl.DurationFormat', true);
    const { locale, base, numberingSystem, dataLocale } = resolveWithDigits(requested, options);
    const style = options.choice('style', [...WIDTHS, 'digital']) ?? 'short';
    /** @type {Layout | undefined} */
    let previous;
    const layouts = UNITS.map(
      (_, unit) => (previous = readLayout(options, unit, style, previous?.style)),
    );
    const fractionalDigits = options.integer('fractionalDigits', 0, 9);
    this.#layouts = layouts;
    this.#fractionalDigits = fractionalDigits;
    this.#dataLocale = dataLocale;
    this.#separator = timeSeparator(base, numberingSystem);
    const listStyle = style === 'digital' ? 'short' : style;
    this.#list = new ListFormat(base, { __proto__: null, type: 'unit', style: listStyle });
    this.resolvedOptions = () => {
      const entries = layouts.flatMap((layout, unit) => [
        [UNITS[unit], layout.style === 'fractional' ? 'numeric' : layout.style],
        [`${UNITS[unit]}Display`, layout.display],
      ]);
      const units = Object.fromEntries(entries);
      return withoutUndefined({ locale, numberingSystem, style, ...units, fractionalDigits });
    };
  }

  /**
   * @param {number} unit
   * @param {boolean} hasFraction
   */
  #formatOf(unit, hasFraction) {
    const { style } = this.#layouts[unit];
    const format =
      this.#formats.get(UNITS[unit]) ??
      new NumberFormat(this.#dataLocale, {
        __proto__: null,
        ...(isNumeric(style)
          ? { useGrouping: false, minimumIntegerDigits: style === '2-digit' ? 2 : 1 }
          : { style: 'unit', unit: UNITS[unit].slice(0, -1), unitDisplay: style }),
        ...(hasFraction && {
          minimumFractionDigits: this.#fractionalDigits ?? 0,
          maximumFractionDigits: this.#fractionalDigits ?? 9,
          roundingMode: 'trunc',
        }),
      });
    this.#formats.set(UNITS[unit], format);
    return format;
  }

  /**
   * The units to show, with their sizes.
   * @param {number[]} sizes
   */
  #shownUnits(sizes) {
    const layouts = this.#layouts;
    const units = layouts
      .map(({ style, display }, unit) => {
        const hasFraction = layouts[unit + 1]?.style === 'fractional';
        const size = hasFraction ? withFraction(sizes, unit) : `${BigInt(sizes[unit])}`;
        const isShown = display === 'always' || Number(size) !== 0;
        return { unit, style, size, hasFraction, isShown };
      })
      .filter(({ style }) => style !== 'fractional');
    // A clock cannot skip its minutes.
    if (isNumeric(layouts[HOURS].style) && units[HOURS].isShown && units[SECONDS].isShown)
      units[MINUTES].isShown = true;
    return units.filter(({ isShown }) => isShown);
  }

  /**
   * The items of the list, of which a clock's digits are one.
   * @param {unknown} duration
   */
  #items(duration) {
    const amounts = readDuration(duration);
    const sign = amounts.some((amount) => amount < 0) ? '-' : '';
    const shown = this.#shownUnits(amounts.map(Math.abs));
    /** @type {Part[][]} */
    let items = [];
    shown.forEach(({ unit, style, size, hasFraction }, i) => {
      const parts = this.#formatOf(unit, hasFraction)
        .formatToParts(i === 0 ? sign + size : size)
        .map((part) => ({ ...part, unit: UNITS[unit].slice(0, -1) }));
      const joinsClock = isNumeric(style) && isNumeric(shown[i - 1]?.style);
      const start = joinsClock
        ? [...(items.pop() ?? []), { type: 'literal', value: this.#separator }]
        : [];
      items = [...items, [...start, ...parts]];
    });
    return items;
  }

  /** @param {unknown} duration */
  format(duration) {
    return this.#list.format(this.#items(duration).map(textOf));
  }

  /** @param {unknown} duration */
  formatToParts(duration) {
    const items = this.#items(duration);
    return this.#list
      .formatToParts(items.map(textOf))
      .flatMap((part) => (part.type === 'element' ? (items.shift() ?? []) : part));
  }
}

/** @param {Part[]} parts */
const textOf = (parts) => parts.map(({ value }) => value).join('');

module.exports = { DurationFormat };
