'use strict';
// Node's spec reporter.

const { uptimeMs } = require('../../bind/process');
const { inspect, styleText } = require('../util');

/**
 * @typedef {object} Result
 * @property {string} name
 * @property {'pass' | 'fail' | 'cancelled' | 'skipped' | 'todo'} outcome
 * @property {boolean} hasFailed A test that is still to do may fail without counting.
 * @property {Result[]} children
 * @property {string[]} notes
 * @property {boolean} [isSuite]
 * @property {number} [durationMs]
 * @property {string} [directive]
 * @property {string} [error] Absent if only its children failed.
 * @property {string} [place]
 */

/** How a file's process knows the runner that started it, and where it sends results as JSON lines. */
const RUNNER_VARIABLE = 'GYRE_TEST_RUNNER';
const RESULTS_FD = 3;

/** Whether this process is one file of a `gyre --test`. Its own children inherit the variable. */
const hasRunner = process.env[RUNNER_VARIABLE] === `${process.ppid}`;

/** @type {(color: 'red' | 'green' | 'yellow' | 'blue' | 'gray', text: string) => string} */
const paint = (color, text) => styleText(color, text, { stream: process.stdout });

/** @param {unknown} error */
const showError = (error) =>
  inspect(error, { colors: paint('red', '') !== '', breakLength: Infinity });

/** @param {number} durationMs */
const rounded = (durationMs) => Number(durationMs.toFixed(6));

/** @param {Result} result */
function heading({ name, outcome, hasFailed, durationMs, directive }) {
  const time = durationMs === undefined ? '' : ` ${paint('gray', `(${rounded(durationMs)}ms)`)}`;
  const rest = `${time}${directive ? ` # ${directive}` : ''}`;
  if (outcome === 'skipped') return paint('gray', `﹣ ${name}`) + rest;
  if (!hasFailed) return paint('green', `✔ ${name}`) + rest;
  return (outcome === 'todo' ? paint('yellow', `⚠ ${name}`) : paint('red', `✖ ${name}`)) + rest;
}

class Reporter {
  #counts = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
  /** @type {string[]} */ #failures = [];
  /** @type {string[]} */ #strays = [];
  #hasPassed = true;
  // Taken now, since tests replace it.
  #write = process.stdout.write.bind(process.stdout);

  /** @param {Result | string} entry */
  add(entry) {
    if (typeof entry === 'string') this.#strays.push(entry);
    else this.#write(this.#describe(entry, ''));
  }

  /** @type {(result: Result, indent: string) => string} */
  #describe(result, indent) {
    const { name, outcome, children, notes, error, place } = result;
    const opening = children.length > 0 ? `${indent}▶ ${name}\n` : '';
    const inner = children.map((child) => this.#describe(child, `${indent}  `)).join('');
    this.#counts[result.isSuite ? 'suites' : 'tests']++;
    if (!result.isSuite) this.#counts[outcome]++;
    if (outcome === 'fail' || outcome === 'cancelled') this.#hasPassed = false;
    if (error !== undefined) {
      const where = place ? `test at ${place}\n` : '';
      this.#failures.push(`\n${where}${heading(result)}\n${error.replace(/^/gm, '  ')}\n`);
    }
    const remarks = notes.map((note) => `${indent}${paint('blue', `ℹ ${note}`)}\n`).join('');
    return `${opening}${inner}${indent}${heading(result)}\n${remarks}`;
  }

  /** Prints the summary, and tells whether the run has passed. */
  finish() {
    const totals = Object.entries({ ...this.#counts, duration_ms: rounded(uptimeMs()) });
    const lines = [...this.#strays, ...totals.map((pair) => pair.join(' '))];
    this.#write(lines.map((line) => `${paint('blue', `ℹ ${line}`)}\n`).join(''));
    if (this.#failures.length > 0)
      this.#write(`\n${paint('red', '✖ failing tests:')}\n${this.#failures.join('')}`);
    return this.#hasPassed && this.#strays.length === 0;
  }
}

module.exports = { RESULTS_FD, RUNNER_VARIABLE, Reporter, hasRunner, showError };
