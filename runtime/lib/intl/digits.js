'use strict';

// The options for digits and rounding that NumberFormat and PluralRules share, and the words for
// them in ICU's number skeletons.

const icu = require('../../bind/intl');
const { toInteger } = require('./options');

/** @typedef {InstanceType<typeof import('./options').Options>} Options */

const NOTATIONS = ['standard', 'scientific', 'engineering', 'compact'];
const INCREMENTS = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];

/** @type {Record<string, string>} */
const ROUNDING_MODES = {
  ceil: 'ceiling',
  floor: 'floor',
  expand: 'up',
  trunc: 'down',
  halfCeil: 'half-ceiling',
  halfFloor: 'half-floor',
  halfExpand: 'half-up',
  halfTrunc: 'half-down',
  halfEven: 'half-even',
};

/** @type {(version: number, feature: string) => void} */
function needIcu(version, feature) {
  if (icu.version >= version) return;
  const message = `${feature} needs ICU ${version} or later; this system has ICU ${icu.version}`;
  throw Object.assign(new Error(message), { code: 'ERR_NO_ICU' });
}

/** @typedef {[min: number, max: number]} Bounds */

/** @type {(least: unknown, most: unknown, usual: Bounds) => Bounds} */
function fractionBounds(least, most, usual) {
  let min = toInteger(least, 'minimumFractionDigits', 0, 100);
  let max = toInteger(most, 'maximumFractionDigits', 0, 100);
  min ??= Math.min(usual[0], max ?? Infinity);
  max ??= Math.max(usual[1], min);
  if (min > max) throw new RangeError('maximumFractionDigits value is out of range.');
  return [min, max];
}

/** @type {(least: unknown, most: unknown) => Bounds} */
function significantBounds(least, most) {
  const min = toInteger(least, 'minimumSignificantDigits', 1, 21) ?? 1;
  return [min, toInteger(most, 'maximumSignificantDigits', min, 21) ?? 21];
}

/** @type {(required: string, bounds: Bounds) => string} */
const digitPattern = (required, [min, max]) => required.repeat(min) + '#'.repeat(max - min);

class Digits {
  /** @type {Bounds | undefined} */
  fraction;
  /** @type {Bounds | undefined} */
  significant;
  #roundsCompactly = false;

  /**
   * @param {Options} options
   * @param {Bounds} usualFraction
   * @param {string} notation
   */
  constructor(options, usualFraction, notation) {
    this.integer = options.integer('minimumIntegerDigits', 1, 21) ?? 1;
    const { minimumFractionDigits: minFraction, maximumFractionDigits: maxFraction } =
      options.values;
    const { minimumSignificantDigits: minSignificant, maximumSignificantDigits: maxSignificant } =
      options.values;
    this.increment = options.integer('roundingIncrement', 1, 5000) ?? 1;
    if (!INCREMENTS.includes(this.increment))
      throw new RangeError('roundingIncrement value is out of range.');
    this.mode = options.choice('roundingMode', Object.keys(ROUNDING_MODES)) ?? 'halfExpand';
    this.priority =
      options.choice('roundingPriority', ['auto', 'morePrecision', 'lessPrecision']) ?? 'auto';
    this.zeros = options.choice('trailingZeroDisplay', ['auto', 'stripIfInteger']) ?? 'auto';

    const hasSignificant = minSignificant !== undefined || maxSignificant !== undefined;
    const hasFraction = minFraction !== undefined || maxFraction !== undefined;
    const needsBoth = this.priority !== 'auto';
    if (needsBoth || hasSignificant)
      this.significant = significantBounds(minSignificant, maxSignificant);
    if (needsBoth || (!hasSignificant && (hasFraction || notation !== 'compact'))) {
      const [min, max] = usualFraction;
      const most = this.increment === 1 ? max : min;
      this.fraction = fractionBounds(minFraction, maxFraction, [min, most]);
    } else if (!hasSignificant) {
      this.#roundsCompactly = true;
      this.fraction = [0, 0];
      this.significant = [1, 2];
      this.priority = 'morePrecision';
    }
    if (this.increment === 1) return;
    if (this.significant) throw new TypeError('RoundingType is not fractionDigits');
    if (this.fraction?.[0] !== this.fraction?.[1])
      throw new RangeError('maximumFractionDigits value is out of range.');
  }

  #precision() {
    const { fraction, significant, increment } = this;
    if (!fraction) return digitPattern('@', /** @type {Bounds} */ (significant));
    const [, places] = fraction;
    if (increment !== 1) {
      const digits = `${increment}`.padStart(places + 1, '0');
      const point = digits.length - places;
      return `precision-increment/${digits.slice(0, point)}${places ? '.' : ''}${digits.slice(point)}`;
    }
    const pattern = `.${digitPattern('0', fraction)}`;
    if (!significant) return pattern;
    needIcu(69, 'roundingPriority');
    return `${pattern}/${digitPattern('@', significant)}${this.priority === 'morePrecision' ? 'r' : 's'}`;
  }

  skeleton() {
    if (this.mode === 'halfCeil' || this.mode === 'halfFloor')
      needIcu(69, `Rounding by ${this.mode}`);
    let words = `rounding-mode-${ROUNDING_MODES[this.mode]}`;
    if (this.integer > 1) words += ` integer-width/+${'0'.repeat(this.integer)}`;
    // That is what ICU does by itself, in every version.
    if (this.#roundsCompactly) return words;
    if (this.zeros === 'auto') return `${words} ${this.#precision()}`;
    needIcu(69, 'trailingZeroDisplay');
    return `${words} ${this.#precision()}/w`;
  }

  counts() {
    return {
      minimumIntegerDigits: this.integer,
      minimumFractionDigits: this.fraction?.[0],
      maximumFractionDigits: this.fraction?.[1],
      minimumSignificantDigits: this.significant?.[0],
      maximumSignificantDigits: this.significant?.[1],
    };
  }

  rounding() {
    return {
      roundingIncrement: this.increment,
      roundingMode: this.mode,
      // As V8 reports it, though the priority still applies.
      roundingPriority: this.zeros === 'auto' ? this.priority : 'auto',
      trailingZeroDisplay: this.zeros,
    };
  }
}

/** @param {Options} options */
const readNotation = (options) => options.choice('notation', NOTATIONS) ?? 'standard';

/** @type {(options: Options, notation: string) => string | undefined} */
function readCompactDisplay(options, notation) {
  const display = options.choice('compactDisplay', ['short', 'long']) ?? 'short';
  return notation === 'compact' ? display : undefined;
}

/** @type {(notation: string, compactDisplay?: string) => string} */
function notationSkeleton(notation, compactDisplay) {
  if (compactDisplay) return `compact-${compactDisplay}`;
  return notation === 'standard' ? 'notation-simple' : notation;
}

module.exports = { Digits, needIcu, notationSkeleton, readCompactDisplay, readNotation };
