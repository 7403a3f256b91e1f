'use strict';

const { displayWidth } = require('../readline/width');
const { inspect } = require('../util/inspect');

/** @typedef {[heading: string, cells: (string | undefined)[]]} Column */

/**
 * @param {object} data
 * @param {string[] | undefined} wanted
 * @param {(value: unknown) => string} show
 * @returns {Column[]}
 */
function columnsOf(data, wanted, show) {
  if (data instanceof Map || data instanceof Set) {
    const values = [...data.values()].map(show);
    /** @type {Column[]} */
    const keys = data instanceof Map ? [['Key', [...data.keys()].map(show)]] : [];
    return [['(iteration index)', values.map((_, i) => show(i))], ...keys, ['Values', values]];
  }
  /** @type {Record<string, string[]>} */
  const fields = Object.create(null);
  /** @type {string[]} */
  const plain = [];
  for (const name of wanted ?? []) fields[name] = [];
  Object.values(data).forEach((row, index) => {
    if (Object(row) !== row) {
      if (!wanted) plain[index] = show(row);
      return;
    }
    for (const name of wanted ?? Object.keys(row)) {
      if (Object.hasOwn(row, name)) (fields[name] ??= [])[index] = show(row[name]);
    }
  });
  /** @type {Column[]} */
  const rest = plain.length > 0 ? [['Values', plain]] : [];
  return [['(index)', Object.keys(data)], ...Object.entries(fields), ...rest];
}

/**
 * @param {object} data
 * @param {string[] | undefined} wanted
 * @param {import('node:util').InspectOptions} options
 */
function drawTable(data, wanted, options) {
  const columns = columnsOf(data, wanted, (value) => {
    const isLarge =
      Object(value) === value && !Array.isArray(value) && Object.keys(Object(value)).length > 2;
    return inspect(value, {
      depth: isLarge ? -1 : 0,
      maxArrayLength: 3,
      breakLength: Infinity,
      ...options,
    });
  });
  const widths = columns.map(([heading, cells]) =>
    cells.reduce((most, cell = '') => Math.max(most, displayWidth(cell)), displayWidth(heading)),
  );
  /** @param {string} corners */
  const rule = (corners) =>
    corners[0] + widths.map((width) => '─'.repeat(width + 2)).join(corners[1]) + corners[2];
  /** @param {(string | undefined)[]} cells */
  const row = (cells) =>
    `│ ${cells.map((cell = '', i) => cell + ' '.repeat(widths[i] - displayWidth(cell))).join(' │ ')} │`;
  const body = columns[0][1].map((_, index) => row(columns.map(([, cells]) => cells[index])));
  return [
    rule('┌┬┐'),
    row(columns.map(([heading]) => heading)),
    rule('├┼┤'),
    ...body,
    rule('└┴┘'),
  ].join('\n');
}

module.exports = { drawTable };
