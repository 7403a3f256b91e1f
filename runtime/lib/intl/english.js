'use strict';
// There is locale data for American English alone, which is Node's default. Whatever would need more
// is refused rather than answered wrongly.

/** @typedef {string | string[] | undefined} Locales */
/** @typedef {Record<string, any>} Options */
/** @typedef {{ type: string, value: string }} Part */
/** @typedef {Record<string, readonly unknown[] | [least: number, most: number] | null>} Schema */

/** @type {(what: string) => Error} */
const refusal = (what) => require('../internal/errors').unsupported(`Intl's ${what}`);

/** @param {unknown} locale */
const isEnglish = (locale) => /^(?:en|en-US|default)$/i.test(`${locale}`);

/**
 * Returns the options that are set.
 * @param {Locales} locales
 * @param {Options | undefined} options
 * @param {Schema} schema Each option's values, or its range, or null if anything goes.
 * @param {string} lacking The options that exist but are not honoured, separated by spaces.
 * @returns {Options}
 */
function readOptions(locales, options, schema, lacking = '') {
  const [locale = 'en-US'] = [locales].flat();
  if (!isEnglish(locale)) throw refusal(`locale ${locale}`);
  /** @type {Options} */
  const chosen = { locale: locale === 'en' ? locale : 'en-US' };
  if (options === undefined) return chosen;
  const odd = lacking.split(' ').find((name) => options[name] !== undefined);
  if (odd) throw refusal(`option ${odd}`);
  for (const [name, allowed] of Object.entries(schema)) {
    const value = options[name];
    if (value === undefined) continue;
    if (typeof allowed?.[0] === 'number') {
      if (!(value >= allowed[0] && value <= Number(allowed[1])))
        throw new RangeError(`${name} value is out of range.`);
      chosen[name] = Math.floor(value);
    } else if (allowed === null || allowed.includes(value)) {
      chosen[name] = value;
    } else {
      throw Object.assign(new RangeError(refusal(`${name} '${value}'`).message), {
        code: 'ERR_GYRE_UNSUPPORTED',
      });
    }
  }
  return chosen;
}

/** @type {(type: string, value: unknown) => Part} */
const part = (type, value) => ({ type, value: `${value}` });

/** @type {(groups: Part[][], separator: string) => Part[]} Empty groups are left out. */
const joined = (groups, separator) =>
  groups
    .filter((group) => group.length > 0)
    .flatMap((group, i) => (i > 0 ? [part('literal', separator), ...group] : group));

/** @param {Part[]} parts */
const textOf = (parts) => parts.map(({ value }) => value).join('');

module.exports = { isEnglish, joined, part, readOptions, refusal, textOf };
