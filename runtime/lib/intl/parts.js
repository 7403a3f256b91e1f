'use strict';

// Cuts ICU's formatted text, whose fields can nest, into ECMA-402's flat parts.

/** @typedef {import('../../bind/intl').Fields} Fields */
/** @typedef {{ type: string, value: string, source?: string, unit?: string }} Part */

/** UFieldCategory. A span is one end of a range, or one item of a list. */
const CATEGORY = { date: 1, number: 2, list: 3, span: 0x1000 };
const SOURCES = ['startRange', 'endRange', 'shared'];

/**
 * For each unit of the text, the place in `fields` of the narrowest field that covers it, or 0.
 * @type {(fields: any[], isWanted: (category: number) => boolean) => Int32Array}
 */
function coverage(fields, isWanted) {
  const owners = new Int32Array(fields[0].length);
  for (let place = 1; place < fields.length; place += 4) {
    if (!isWanted(fields[place])) continue;
    const start = fields[place + 2];
    const end = fields[place + 3];
    for (let i = start; i < end; i++) {
      const other = owners[i];
      if (!other || end - start <= fields[other + 3] - fields[other + 2]) owners[i] = place;
    }
  }
  return owners;
}

/**
 * @param {Fields} fields
 * @param {number} category
 * @param {(field: number, span: number | undefined) => string} typeOf
 * @param {boolean} [isRange]
 * @returns {Part[]}
 */
function toParts(fields, category, typeOf, isRange) {
  const [text] = fields;
  const owners = coverage(fields, (found) => found === category);
  const spans = isRange ? coverage(fields, (found) => found > CATEGORY.span) : undefined;
  /** @type {Part[]} */
  const parts = [];
  for (let start = 0, end = 1; end <= text.length; end++) {
    if (end < text.length && owners[end] === owners[start]) continue;
    const isInSpan = spans?.[start] && spans[start] === spans[end - 1];
    const span = isInSpan ? Number(fields[spans[start] + 1]) : undefined;
    const type = owners[start] ? typeOf(Number(fields[owners[start] + 1]), span) : 'literal';
    const value = text.slice(start, end);
    parts.push(isRange ? { type, value, source: SOURCES[span ?? 2] } : { type, value });
    start = end;
  }
  return parts;
}

/** @param {Fields} fields */
const hasSpans = (fields) =>
  fields.some((value, i) => i % 4 === 1 && /** @type {number} */ (value) > CATEGORY.span);

module.exports = { CATEGORY, hasSpans, toParts };
