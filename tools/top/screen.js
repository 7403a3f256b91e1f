'use strict';
// The lines that `gyre top` shows.
const { HISTOGRAM_FIRST_US, HISTOGRAM_SIZE } = require('../record/layout');
const { processName } = require('../trace/whose');
const { duration, printable } = require('../words');

/**
 * @typedef {import('../trace/evidence').Evidence} Evidence
 * @typedef {ReturnType<typeof takeReading>} Reading
 * @typedef {{ evidence: Evidence, reading: Reading, before: Reading, findings: import('../trace/diagnosis').Folded[] }} Row
 */

const FINDINGS_SHOWN = 5;
const HEADINGS = [
  'PID',
  'BUSY',
  'TURNS/S',
  'DELAY',
  'STALLS',
  'POOL',
  'HANDLES',
  'REQUESTS',
  'NOW',
  'PROGRAM',
];

/** @param {Evidence} evidence */
function takeReading({ record, status, endUs }) {
  const {
    turns = 0,
    busyUs = 0,
    busySinceUs = 0,
  } = status.threads.find(({ id }) => id === record.pid) ?? {};
  const heldUs = busySinceUs > 0 ? endUs - busySinceUs : 0;
  return { atUs: endUs, turns, heldUs, busyUs: busyUs + heldUs, ...record.totals() };
}

/** The longest time between two polls since the last reading. @param {Row} row */
function worstDelay({ reading, before }) {
  const bucket = reading.loopDelay
    .slice(0, -1)
    .findLastIndex((count, index) => count > before.loopDelay[index]);
  if (bucket < 0) return '-';
  const isLast = bucket === HISTOGRAM_SIZE - 2;
  return `${isLast ? '>' : '<'}${duration(HISTOGRAM_FIRST_US * 2 ** (bucket - Number(isLast)))}`;
}

/** @param {Row} row */
function cellsOf(row) {
  const { evidence, reading, before } = row;
  const { record, status, workers } = evidence;
  const passedUs = reading.atUs - before.atUs || Infinity;
  return [
    record.pid,
    `${Math.min(100, Math.round((100 * (reading.busyUs - before.busyUs)) / passedUs))}%`,
    Math.round((1e6 * (reading.turns - before.turns)) / passedUs),
    worstDelay(row),
    reading.stalls,
    `${workers.filter(({ busySinceUs }) => busySinceUs > 0).length}+${status.queuedJobs}`,
    reading.handles.reduce((sum, count) => sum + Math.max(0, count), reading.timers),
    evidence.pending('request').length,
    reading.heldUs >= record.stallUs ? `held ${duration(reading.heldUs)}` : 'turning',
    processName(evidence),
  ].map(String);
}

/** The first, and the first that names a line. @param {string[]} details */
function mostTelling(details) {
  const placed = details.findIndex((detail) => /\.\w+:\d/.test(detail));
  return details.filter((_detail, index) => index === 0 || index === placed);
}

/** @param {Row} row */
const findingsOf = ({ evidence, findings }) =>
  findings.length === 0
    ? []
    : [
        '',
        `${processName(evidence)} ${evidence.record.pid}:`,
        ...findings
          .slice(0, FINDINGS_SHOWN)
          .flatMap(({ count, summary, details }) => [
            `  ${count > 1 ? `${count} x ` : ''}${summary}`,
            ...mostTelling(details).map((detail) => `      ${detail}`),
          ]),
      ];

/** @param {Row[]} rows @param {number} columns */
function drawScreen(rows, columns) {
  if (rows.length === 0)
    return ['No process of yours is being traced. Start one with: gyre trace -- PROGRAM [ARG...]'];
  const table = [HEADINGS, ...rows.map(cellsOf)];
  const widths = HEADINGS.map((_, index) => Math.max(...table.map((cells) => cells[index].length)));
  const lines = table.map((cells) =>
    cells
      .map((cell, index) => (index < HEADINGS.length - 1 ? cell.padStart(widths[index]) : cell))
      .join('  '),
  );
  return [...lines, ...rows.flatMap(findingsOf)].map((line) =>
    printable(line).slice(0, columns || Infinity),
  );
}

module.exports = { drawScreen, takeReading };
