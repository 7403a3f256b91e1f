'use strict';
// A shortest edit between two lists, by Myers's algorithm.

const validate = require('../internal/validate');

/** Past this many edits the rest is given as replaced whole, which bounds time and memory. */
const MAX_EDITS = 2000;

/** @typedef {[operation: -1 | 0 | 1, item: string]} Step 1: only in `actual`; -1: only in `expected`. */

/** @type {(actual: ArrayLike<string>, expected: ArrayLike<string>, same: (a: string, b: string) => boolean) => Step[]} */
function shortestEdit(actual, expected, same) {
  /** After d edits, reach[d][i] is how far into `actual` a path gets with i of them from it. @type {Int32Array[]} */
  const reach = [];
  /** @type {(edits: number, i: number) => boolean} */
  const cameFromExpected = (edits, i) =>
    i === 0 || (i < edits && reach[edits - 1][i - 1] < reach[edits - 1][i]);
  /** @type {(edits: number, i: number) => number} */
  const startOf = (edits, i) =>
    edits === 0
      ? 0
      : cameFromExpected(edits, i)
        ? reach[edits - 1][i]
        : reach[edits - 1][i - 1] + 1;

  /** @type {(edits: number, i: number) => Step[]} */
  function retrace(edits, i) {
    /** @type {Step[]} */
    const steps = [];
    for (; edits >= 0; edits--) {
      const start = startOf(edits, i);
      const diagonal = 2 * i - edits;
      for (let x = reach[edits][i] - 1; x >= start; x--) {
        steps.push([
          0,
          actual[x].length < expected[x - diagonal].length ? expected[x - diagonal] : actual[x],
        ]);
      }
      if (edits === 0) break;
      if (cameFromExpected(edits, i)) {
        steps.push([-1, expected[start - diagonal - 1]]);
      } else {
        steps.push([1, actual[start - 1]]);
        i--;
      }
    }
    return steps.reverse();
  }

  for (let edits = 0; edits <= MAX_EDITS; edits++) {
    reach.push(new Int32Array(edits + 1));
    for (let i = 0; i <= edits; i++) {
      let x = startOf(edits, i);
      let y = x - (2 * i - edits);
      for (; x < actual.length && y < expected.length && same(actual[x], expected[y]); x++) y++;
      reach[edits][i] = x;
      if (x >= actual.length && y >= expected.length) return retrace(edits, i);
    }
  }
  /** @type {(items: ArrayLike<string>, operation: 1 | -1) => Step[]} */
  const all = (items, operation) => Array.from(items, (item) => [operation, item]);
  return all(actual, 1).concat(all(expected, -1));
}

/** @type {(actual: string | string[], expected: string | string[]) => Step[]} */
function diff(actual, expected) {
  if (actual === expected) return [];
  for (const [name, input] of Object.entries({ actual, expected })) {
    if (Array.isArray(input))
      input.forEach((item, index) => validate.checkString(item, `${name}[${index}]`));
    else validate.checkString(input, name);
  }
  return shortestEdit(actual, expected, Object.is);
}

module.exports = { diff, shortestEdit };
