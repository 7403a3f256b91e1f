'use strict';
// Lists, plurals and relative times in American English.

const { part, readOptions, textOf } = require('./english');
const { NumberFormat } = require('./numbers');

/** @import { Locales, Options } from './english' */

const UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'];

/** @type {(locales: Locales, given?: Options) => object} */
function ListFormat(locales, given) {
  const schema = {
    type: ['conjunction', 'disjunction', 'unit'],
    style: ['long', 'short', 'narrow'],
  };
  const { locale, type = 'conjunction', style = 'long' } = readOptions(locales, given, schema);
  const and = type === 'conjunction' ? { long: 'and', short: '&' }[String(style)] : undefined;
  const word = type === 'disjunction' ? 'or' : and;
  const comma = type === 'unit' && style === 'narrow' ? ' ' : ', ';
  /** @param {Iterable<string>} [list] */
  function formatToParts(list = []) {
    const items = [...list];
    const last = word ? `${items.length > 2 ? comma : ' '}${word} ` : comma;
    return items.flatMap((item, i) => {
      if (typeof item !== 'string')
        throw new TypeError(`Iterable yielded ${item} which is not a string`);
      const before = i === 0 ? [] : [part('literal', i === items.length - 1 ? last : comma)];
      return [...before, part('element', item)];
    });
  }
  return {
    format: (/** @type {Iterable<string>=} */ list) => textOf(formatToParts(list)),
    formatToParts,
    resolvedOptions: () => ({ locale, type, style }),
  };
}

/** @type {(locales: Locales, given?: Options) => object} */
function PluralRules(locales, given) {
  const { type } = readOptions(locales, given, { type: ['cardinal', 'ordinal'] });
  const numbers = NumberFormat(locales, { ...given, useGrouping: false, signDisplay: 'never' });
  return {
    select(/** @type {number} */ value) {
      const text = numbers.format(value);
      if (type !== 'ordinal') return text === '1' ? 'one' : 'other';
      const isTeen = Math.floor(Number(text) / 10) % 10 === 1;
      return (!isTeen && ['other', 'one', 'two', 'few'][Number(text) % 10]) || 'other';
    },
  };
}

/** @type {(unit: string) => string[]} The words for one before, none and one after. */
function wordsFor(unit) {
  if (unit === 'day') return ['yesterday', 'today', 'tomorrow'];
  if (UNITS.indexOf(unit) > UNITS.indexOf('day'))
    return [`last ${unit}`, `this ${unit}`, `next ${unit}`];
  return ['', unit === 'second' ? 'now' : `this ${unit}`, ''];
}

/** @type {(locales: Locales, given?: Options) => object} */
function RelativeTimeFormat(locales, given) {
  const schema = { style: ['long'], numeric: ['always', 'auto'] };
  const { locale, numeric = 'always' } = readOptions(locales, given, schema);
  const numbers = NumberFormat(locales, { signDisplay: 'never' });
  return {
    format(/** @type {number} */ amount, /** @type {string} */ name) {
      const [value, unit] = [Number(amount), `${name}`.replace(/s$/, '')];
      if (!Number.isFinite(value)) throw new RangeError(`Invalid amount of time: ${value}`);
      if (!UNITS.includes(unit))
        throw new RangeError(`Invalid unit argument for format() '${name}'`);
      const word = numeric === 'auto' && wordsFor(unit)[value + 1];
      const count = numbers.format(value);
      const span = `${count} ${unit}${count === '1' ? '' : 's'}`;
      return word || (value < 0 || Object.is(value, -0) ? `${span} ago` : `in ${span}`);
    },
    resolvedOptions: () => ({ locale, style: 'long', numeric, numberingSystem: 'latn' }),
  };
}

module.exports = { ListFormat, PluralRules, RelativeTimeFormat };
