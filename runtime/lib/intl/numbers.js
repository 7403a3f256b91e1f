'use strict';
// Numbers, percentages and money in American English.

const { joined, part, readOptions, textOf } = require('./english');

/** @import { Locales, Options, Part } from './english' */

const SCHEMA = {
  numberingSystem: ['latn'],
  style: ['decimal', 'percent', 'currency'],
  currency: null,
  currencyDisplay: ['symbol', 'code'],
  currencySign: ['standard'],
  minimumIntegerDigits: [1, 21],
  minimumFractionDigits: [0, 100],
  maximumFractionDigits: [0, 100],
  minimumSignificantDigits: [1, 21],
  maximumSignificantDigits: [1, 21],
  useGrouping: [true, false, 'auto', 'always', 'min2'],
  notation: ['standard', 'compact'],
  compactDisplay: ['short'],
  signDisplay: ['auto', 'always', 'exceptZero', 'negative', 'never'],
  roundingMode: ['halfExpand'],
};
const LACKING = 'roundingIncrement roundingPriority trailingZeroDisplay';

/** @type {Record<string, string>} Other currencies go by their codes. */
// prettier-ignore
const SYMBOLS = {
  AUD: 'A$', BRL: 'R$', CAD: 'CA$', CNY: 'CN¥', EUR: '€', GBP: '£', HKD: 'HK$', ILS: '₪', INR: '₹',
  JPY: '¥', KRW: '₩', MXN: 'MX$', NZD: 'NZ$', PHP: '₱', TWD: 'NT$', USD: '$', VND: '₫', XAF: 'FCFA',
  XCD: 'EC$', XCG: 'Cg.', XOF: 'F\u202fCFA', XPF: 'CFPF',
};
const WITHOUT_CENTS = `AFN ALL BIF CLP COP DJF GNF HUF IDR IQD IRR ISK JPY KMF KPW KRW LAK LBP
MGA MMK PKR PYG RWF SLL SOS SYP UGX VND VUV XAF XOF XPF YER`;
const WITH_THOUSANDTHS = 'BHD JOD KWD LYD OMR TND';
const COMPACT_SUFFIXES = ['', 'K', 'M', 'B', 'T'];

/**
 * A size of 0.DIGITS × 10^point. Rounding its shortest decimal form makes 1.005 give 1.01, as ICU does.
 * @typedef {{ digits: string, point: number }} Decimal
 */

/** @type {(digits: string, point: number) => Decimal} */
function decimal(digits, point) {
  const significant = digits.replace(/^0+/, '');
  if (significant === '') return { digits: '', point: 1 };
  return {
    digits: significant.replace(/0+$/, ''),
    point: point - (digits.length - significant.length),
  };
}

/** @type {(size: Decimal, kept: number) => Decimal} */
function round({ digits, point }, kept) {
  if (kept >= digits.length) return { digits, point };
  if (kept < 0) return decimal('', 0);
  const result = `${BigInt(digits.slice(0, kept)) + BigInt(digits[kept] >= '5')}`;
  return decimal(result, point + result.length - kept);
}

/** @type {(options: Options) => Options} Fills in the limits on digits. */
function withLimits(options) {
  const {
    style,
    currency,
    notation,
    minimumFractionDigits: least,
    maximumFractionDigits: most,
  } = options;
  if (options.minimumSignificantDigits ?? options.maximumSignificantDigits) {
    const { minimumSignificantDigits = 1, maximumSignificantDigits = 21 } = options;
    if (minimumSignificantDigits > maximumSignificantDigits)
      throw new RangeError('maximumSignificantDigits value is out of range.');
    return { ...options, minimumSignificantDigits, maximumSignificantDigits };
  }
  if (least > most) throw new RangeError('maximumFractionDigits value is out of range.');
  if (notation === 'compact' && (least ?? most) === undefined) return options;
  const cents = WITHOUT_CENTS.includes(currency) ? 0 : WITH_THOUSANDTHS.includes(currency) ? 3 : 2;
  const isMoney = style === 'currency' && notation === 'standard';
  const [usualLeast, usualMost] = isMoney ? [cents, cents] : [0, style === 'percent' ? 0 : 3];
  return {
    ...options,
    minimumFractionDigits: least ?? Math.min(usualLeast, most ?? Infinity),
    maximumFractionDigits: most ?? Math.max(usualMost, least ?? 0),
  };
}

/** @type {(size: Decimal, options: Options) => { size: Decimal, suffix: string }} */
function roundAndScale({ digits, point }, options) {
  const { maximumSignificantDigits, maximumFractionDigits, notation } = options;
  const lastStep = notation === 'compact' ? COMPACT_SUFFIXES.length - 1 : 0;
  // Rounding may carry into the next step: 999,999 is 1M.
  for (let step = Math.max(0, Math.min(Math.floor((point - 1) / 3), lastStep)); ; step++) {
    const whole = point - 3 * step;
    const kept =
      maximumSignificantDigits ??
      (maximumFractionDigits === undefined ? Math.max(whole, 2) : whole + maximumFractionDigits);
    const size = round({ digits, point: whole }, kept);
    if (size.point <= 3 || step === lastStep) return { size, suffix: COMPACT_SUFFIXES[step] };
  }
}

/** @type {(size: Decimal, options: Options) => Part[]} */
function digitParts({ digits, point }, options) {
  const {
    minimumIntegerDigits,
    minimumFractionDigits = 0,
    minimumSignificantDigits,
    useGrouping,
  } = options;
  const places = minimumSignificantDigits
    ? minimumSignificantDigits - point
    : minimumFractionDigits;
  const whole = (point > 0 ? digits.padEnd(point, '0').slice(0, point) : '').padStart(
    minimumIntegerDigits,
    '0',
  );
  const fraction = (point > 0 ? digits.slice(point) : '0'.repeat(-point) + digits).padEnd(
    places,
    '0',
  );
  const isGrouped = useGrouping && whole.length > (useGrouping === 'min2' ? 4 : 3);
  const parts = [];
  for (
    let start = 0, end = isGrouped ? whole.length % 3 || 3 : whole.length;
    start < whole.length;
    start = end, end += 3
  )
    parts.push([part('integer', whole.slice(start, end))]);
  const grouped = joined(parts, ',').map((each) =>
    each.type === 'literal' ? part('group', ',') : each,
  );
  return fraction ? [...grouped, part('decimal', '.'), part('fraction', fraction)] : grouped;
}

/** @type {(isNegative: boolean, isZero: boolean, display: string) => Part[]} */
function signParts(isNegative, isZero, display) {
  if (display === 'never' || (isZero && (display === 'exceptZero' || display === 'negative')))
    return [];
  if (isNegative) return [part('minusSign', '-')];
  return display === 'always' || display === 'exceptZero' ? [part('plusSign', '+')] : [];
}

/** @type {(value: unknown, options: Options) => Part[]} */
function numberParts(value, options) {
  const { style, currency, currencyDisplay, signDisplay } = options;
  // Decimal text and BigInts keep digits that a Number would lose.
  const isExact =
    typeof value === 'bigint' ||
    (typeof value === 'string' && /^-?\d{1,300}(?:\.\d+)?$/.test(value));
  const text = isExact ? `${value}` : Object.is(Number(value), -0) ? '-0' : `${Number(value)}`;
  const [, whole, fraction = '', exponent = 0] = /^-?(\d+)(?:\.(\d+))?(?:e(.*))?$/.exec(text) ?? [];
  let body = [text === 'NaN' ? part('nan', text) : part('infinity', '∞')];
  let isZero = text === 'NaN';
  if (whole) {
    const shift = Number(exponent) + (style === 'percent' ? 2 : 0);
    const { size, suffix } = roundAndScale(
      decimal(whole + fraction, whole.length + shift),
      options,
    );
    body = [...digitParts(size, options), ...(suffix ? [part('compact', suffix)] : [])];
    isZero = size.digits === '';
  }
  if (style === 'percent')
    body.push(part(options.notation === 'compact' ? 'unit' : 'percentSign', '%'));
  if (style === 'currency') {
    const symbol = (currencyDisplay !== 'code' && SYMBOLS[currency]) || currency;
    const gap = whole && /[A-Z.]$/.test(symbol) ? [part('literal', '\u00a0')] : [];
    body.unshift(part('currency', symbol), ...gap);
  }
  return [...signParts(text[0] === '-', isZero, signDisplay), ...body];
}

/**
 * @param {Locales} locales
 * @param {Options} [given]
 */
function NumberFormat(locales, given) {
  const { locale, ...chosen } = readOptions(locales, given, SCHEMA, LACKING);
  if (chosen.currency !== undefined) {
    if (!/^[a-z]{3}$/i.test(chosen.currency))
      throw new RangeError(`Invalid currency code : ${chosen.currency}`);
    chosen.currency = `${chosen.currency}`.toUpperCase();
  } else if (chosen.style === 'currency') {
    throw new TypeError('Currency code is required with currency style.');
  }
  const options = withLimits({
    locale,
    numberingSystem: 'latn',
    style: 'decimal',
    minimumIntegerDigits: 1,
    useGrouping: chosen.notation === 'compact' ? 'min2' : 'auto',
    notation: 'standard',
    signDisplay: 'auto',
    ...chosen,
  });
  return {
    format: (/** @type {unknown} */ value) => textOf(numberParts(value, options)),
    formatToParts: (/** @type {unknown} */ value) => numberParts(value, options),
    resolvedOptions: () => ({ ...options }),
  };
}

module.exports = { NumberFormat };
