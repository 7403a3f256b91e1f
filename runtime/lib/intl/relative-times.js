'use strict';

const icu = require('../../bind/intl');
const { memoize } = require('./memo');
const { requestedLocales, resolveWithDigits } = require('./negotiation');
const { Options, WIDTHS, toNumber } = require('./options');

/** By URelativeDateTimeUnit. */
const UNITS = ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second'];

const openFormat = memoize(icu.openRelativeFormat);

/**
 * @param {string} method
 * @param {unknown} value
 * @param {unknown} name
 */
function readArguments(method, value, name) {
  const amount = toNumber(value);
  const text = `${name}`;
  const caller = `Intl.RelativeTimeFormat.prototype.${method}()`;
  if (!Number.isFinite(amount))
    throw new RangeError(`Value need to be finite number for ${caller}`);
  const unit = UNITS.indexOf(text.endsWith('s') ? text.slice(0, -1) : text);
  if (unit < 0) throw new RangeError(`Invalid unit argument for ${caller} '${text}'`);
  return { amount, unit };
}

class RelativeTimeFormat {
  #handle;
  #isNumeric;

  /**
   * @param {unknown} locales
   * @param {unknown} given
   */
  constructor(locales, given) {
    const requested = requestedLocales(locales);
    const options = new Options(given, 'Intl.RelativeTimeFormat');
    const { locale, numberingSystem, dataLocale } = resolveWithDigits(requested, options);
    const style = options.choice('style', WIDTHS) ?? 'long';
    const numeric = options.choice('numeric', ['always', 'auto']) ?? 'always';
    this.#handle = openFormat(dataLocale, WIDTHS.indexOf(style));
    this.#isNumeric = numeric === 'always';
    this.resolvedOptions = () => ({ locale, style, numeric, numberingSystem });
  }

  /** @type {(value: unknown, name: unknown) => string} */
  format(value, name) {
    const { amount, unit } = readArguments('format', value, name);
    return icu.formatRelative(this.#handle, amount, unit, this.#isNumeric, false);
  }

  /** @type {(value: unknown, name: unknown) => import('./parts').Part[]} */
  formatToParts(value, name) {
    const { CATEGORY, toParts } = require('./parts');
    const { partType } = require('./numbers');
    const { amount, unit } = readArguments('formatToParts', value, name);
    const fields = icu.formatRelative(this.#handle, amount, unit, this.#isNumeric, true);
    return toParts(fields, CATEGORY.number, (field) => partType(field, amount)).map((part) =>
      part.type === 'literal' ? part : { ...part, unit: UNITS[unit] },
    );
  }
}

module.exports = { RelativeTimeFormat };
