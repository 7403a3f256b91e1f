'use strict';

const icu = require('../../bind/intl');
const { Digits, needIcu, notationSkeleton, readCompactDisplay, readNotation } = require('./digits');
const { memoize } = require('./memo');
const { requestedLocales, resolveWithDigits } = require('./negotiation');
const { Options, WIDTHS, isObject, withoutUndefined } = require('./options');

/** @typedef {InstanceType<typeof Options>} Reader */

const UNITS =
  `acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit
gigabyte gram hectare hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter
microsecond mile mile-scandinavian milliliter millimeter millisecond minute month nanosecond ounce
percent petabyte pound second stone terabit terabyte week yard year`.split(/\s/);

/** @type {Record<string, string>} */
const UNIT_WIDTHS = {
  code: 'iso-code',
  symbol: 'short',
  narrowSymbol: 'narrow',
  name: 'full-name',
  short: 'short',
  narrow: 'narrow',
  long: 'full-name',
};

/** @type {Record<string, string>} */
const GROUPINGS = { min2: 'min2', auto: 'auto', always: 'on-aligned', false: 'off' };

/** @type {Record<string, [standard: string, accounting: string]>} */
const SIGNS = {
  auto: ['auto', 'accounting'],
  never: ['never', 'never'],
  always: ['always', 'accounting-always'],
  exceptZero: ['except-zero', 'accounting-except-zero'],
  negative: ['negative', 'accounting-negative'],
};

/** By UNumberFormatFields. */
const PART_TYPES =
  `integer fraction decimal exponentSeparator exponentMinusSign exponentInteger group
currency percentSign literal sign unit compact approximatelySign`.split(/\s/);

const HAS_SKELETONS = icu.version >= 62;
const formatNumber = HAS_SKELETONS ? icu.formatNumber : icu.formatPlainNumber;
const openFormat = memoize(icu.openNumberFormat);
const openRangeFormat = memoize(icu.openNumberRangeFormat);

/** @param {string} unit */
function isUnit(unit) {
  const units = unit.split('-per-');
  return units.length <= 2 && units.every((simple) => UNITS.includes(simple));
}

/** @param {Reader} options */
function readStyle(options) {
  const style = options.choice('style', ['decimal', 'percent', 'currency', 'unit']) ?? 'decimal';
  const currency = options.string('currency');
  if (currency === undefined && style === 'currency')
    throw new TypeError('Currency code is required with currency style.');
  if (currency !== undefined && !/^[a-z]{3}$/i.test(currency))
    throw new RangeError(`Invalid currency code : ${currency}`);
  const currencyDisplay =
    options.choice('currencyDisplay', ['code', 'symbol', 'narrowSymbol', 'name']) ?? 'symbol';
  const currencySign = options.choice('currencySign', ['standard', 'accounting']) ?? 'standard';
  const unit = options.string('unit');
  if (unit === undefined ? style === 'unit' : !isUnit(unit)) {
    const message = `Invalid unit argument for ${options.caller}() '${unit ?? ''}'`;
    throw unit === undefined ? new TypeError(message) : new RangeError(message);
  }
  const unitDisplay = options.choice('unitDisplay', WIDTHS) ?? 'short';
  if (style === 'currency')
    return { style, currency: currency?.toUpperCase(), currencyDisplay, currencySign };
  return style === 'unit' ? { style, unit, unitDisplay } : { style };
}

/** @param {ReturnType<readStyle>} chosen */
function styleSkeleton({ style, currency, currencyDisplay, unit, unitDisplay }) {
  if (currencyDisplay) return `currency/${currency} unit-width-${UNIT_WIDTHS[currencyDisplay]}`;
  if (!unitDisplay) return style === 'percent' ? 'percent scale/100' : '';
  needIcu(67, 'Formatting a unit');
  return `unit/${unit} unit-width-${UNIT_WIDTHS[unitDisplay]}`;
}

/** @type {(options: Reader, notation: string) => string | false} */
function readGrouping(options, notation) {
  const usual = notation === 'compact' ? 'min2' : 'auto';
  const { useGrouping } = options.values;
  if (useGrouping === undefined) return usual;
  if (useGrouping === true) return 'always';
  if (!useGrouping) return false;
  const value = `${useGrouping}`;
  if (value === 'true' || value === 'false') return usual;
  if (!Object.hasOwn(GROUPINGS, value)) throw options.outOfRange('useGrouping', value);
  return value;
}

/** @param {Record<PropertyKey, any>} object */
function toPrimitive(object) {
  const convert = object[Symbol.toPrimitive];
  // Date's method works on any object, and does what is usual.
  const value = (convert ?? Date.prototype[Symbol.toPrimitive]).call(object, 'number');
  if (isObject(value)) throw new TypeError('Cannot convert object to primitive value');
  return value;
}

/**
 * A BigInt or a string keeps all its digits, as a decimal string.
 * @param {any} given
 * @returns {number | string}
 */
function toExact(given) {
  if (typeof given === 'number') return given;
  const value = isObject(given) ? toPrimitive(given) : given;
  if (typeof value === 'bigint') return `${value}`;
  const number = Number(value);
  if (typeof value !== 'string' || number === 0 || !Number.isFinite(number)) return number;
  return /^\s*0[box]/i.test(value) ? `${BigInt(value)}` : value.trim();
}

/** @param {number | string} value */
const toDecimal = (value) => (Object.is(value, -0) ? '-0' : `${value}`);

/** @type {(field: number, value: number | string) => string} */
function partType(field, value) {
  const type = PART_TYPES[field];
  if (type === 'sign') return toDecimal(value)[0] === '-' ? 'minusSign' : 'plusSign';
  if (type !== 'integer' || typeof value === 'string' || Number.isFinite(value)) return type;
  return Number.isNaN(value) ? 'nan' : 'infinity';
}

class NumberFormat {
  /** @type {icu.Handle<any>} */
  #handle;
  #dataLocale;
  #skeleton;
  #isUnit;

  /**
   * @param {unknown} locales
   * @param {unknown} given
   */
  constructor(locales, given, caller = 'Intl.NumberFormat') {
    const requested = requestedLocales(locales);
    const options = new Options(given, caller);
    const { locale, numberingSystem, dataLocale } = resolveWithDigits(requested, options);
    const style = readStyle(options);
    const notation = readNotation(options);
    const cents = style.currency && notation === 'standard' && icu.currencyDigits(style.currency);
    const most = style.style === 'percent' ? 0 : 3;
    const digits = new Digits(
      options,
      typeof cents === 'number' ? [cents, cents] : [0, most],
      notation,
    );
    const compactDisplay = readCompactDisplay(options, notation);
    const useGrouping = readGrouping(options, notation);
    const signDisplay = options.choice('signDisplay', Object.keys(SIGNS)) ?? 'auto';
    if (signDisplay === 'negative') needIcu(69, "signDisplay 'negative'");

    this.#dataLocale = dataLocale;
    this.#isUnit = style.style === 'unit';
    this.#skeleton = [
      notationSkeleton(notation, compactDisplay),
      digits.skeleton(),
      `group-${GROUPINGS[`${useGrouping}`]}`,
      `sign-${SIGNS[signDisplay][style.currencySign === 'accounting' ? 1 : 0]}`,
      styleSkeleton(style),
    ].join(' ');
    this.resolvedOptions = () =>
      withoutUndefined({
        locale,
        numberingSystem,
        ...style,
        ...digits.counts(),
        useGrouping,
        notation,
        compactDisplay,
        signDisplay,
        ...digits.rounding(),
      });
    this.#handle = HAS_SKELETONS
      ? openFormat(dataLocale, this.#skeleton)
      : require('./plain-numbers').openPlainFormat(dataLocale, this.resolvedOptions());
  }

  /** @param {unknown} value */
  format(value) {
    return formatNumber(this.#handle, toExact(value));
  }

  /** @type {(fields: icu.Fields, values: (number | string)[]) => import('./parts').Part[]} */
  #toParts(fields, values) {
    const { CATEGORY, toParts } = require('./parts');
    /** @type {(field: number, span?: number) => string} */
    const typeOf = (field, span = 0) => {
      const type = partType(field, values[span]);
      return type === 'percentSign' && this.#isUnit ? 'unit' : type;
    };
    return toParts(fields, CATEGORY.number, typeOf, values.length > 1);
  }

  /** @param {unknown} given */
  formatToParts(given) {
    const value = toExact(given);
    return this.#toParts(icu.formatNumberFields(this.#handle, value), [value]);
  }

  /**
   * @param {unknown} start
   * @param {unknown} end
   */
  #formatRange(start, end) {
    if (start === undefined) throw new TypeError('Invalid start : undefined');
    if (end === undefined) throw new TypeError('Invalid end : undefined');
    const values = [toExact(start), toExact(end)];
    if (Number.isNaN(values[0])) throw new RangeError('Invalid start : NaN');
    if (Number.isNaN(values[1])) throw new RangeError('Invalid end : NaN');
    const handle = openRangeFormat(this.#dataLocale, this.#skeleton);
    const fields = icu.formatNumberRange(handle, toDecimal(values[0]), toDecimal(values[1]));
    return { fields, values };
  }

  /** @type {(start: unknown, end: unknown) => string} */
  formatRange(start, end) {
    return this.#formatRange(start, end).fields[0];
  }

  /** @type {(start: unknown, end: unknown) => import('./parts').Part[]} */
  formatRangeToParts(start, end) {
    needIcu(70, 'Formatting a range of numbers to parts');
    const { fields, values } = this.#formatRange(start, end);
    return this.#toParts(fields, values);
  }
}

module.exports = { NumberFormat, UNITS, openFormat, openRangeFormat, partType, toDecimal };
