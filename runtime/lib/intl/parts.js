'use strict';

// Cuts ICU's formatted text, whose fields can nest, into ECMA-402's flat parts.

/** @typedef {import('../../bind/intl').Fields} Fields */
/** @typedef {{ type: string, value: string, source?: string, unit?: string }} Part */

/** UFieldCategory. A span is one end of a range, or one item of a list. */
const CATEGORY = { date: 1, number: 2, list: 3, span: 0x1000 };

/**
 * For each unit of the text, the place in `fields` of the narrowest field that covers it, or 0.
 * @type {(fields: any[], isWanted: (category: number) => boolean) => Int32Array}
 */
function coverage(fields, isWanted) {
  const owners = new Int32Array(fields[0].length);
  /** @param {number} place */
  const width = (place) => fields[place + 3] - fields[place + 2];
  const places = Array.from({ length: fields.length >> 2 }, (_, i) => 1 + 4 * i)
    .filter((place) => isWanted(fields[place]))
    .sort((a, b) => width(b) - width(a));
  for (const place of places) owners.fill(place, fields[place + 2], fields[place + 3]);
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
  /** @param {number} place */
  const fieldAt = (place) => /** @type {number} */ (fields[place + 1]);
  return Array.from(runs(owners, spans), ([start, end]) => {
    const span = spans?.[start] ? fieldAt(spans[start]) : undefined;
    const type = owners[start] ? typeOf(fieldAt(owners[start]), span) : 'literal';
    const value = text.slice(start, end);
    if (!isRange) return { type, value };
    return {
      type,
      value,
      source: span === undefined ? 'shared' : ['startRange', 'endRange'][span],
    };
  });
}

/**
 * The stretches over which neither changes.
 * @param {Int32Array} owners
 * @param {Int32Array} [spans]
 */
function* runs(owners, spans) {
  for (let start = 0, end = 1; end <= owners.length; end++) {
    if (owners[end] === owners[start] && spans?.[end] === spans?.[start]) continue;
    yield [start, end];
    start = end;
  }
}

/** @param {Fields} fields */
const hasSpans = (fields) =>
  fields.some((value, i) => i % 4 === 1 && /** @type {number} */ (value) > CATEGORY.span);

module.exports = { CATEGORY, hasSpans, toParts };
