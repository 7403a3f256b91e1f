'use strict';
// Sorts runs by how they ended.

/**
 * @typedef {import('./schedule').Schedule} Schedule
 * @typedef {Pick<import('./runner').Result, 'stdout' | 'stderr' | 'exit' | 'signal' | 'hung'>} Ending
 * @typedef {object} Tally
 * @property {number} count
 * @property {number} firstRun
 * @property {Schedule} plan
 * @property {Schedule[]} plans The shortest few that led here.
 * @property {string} [schedule] The file that holds `plan`.
 * @property {{ from: number, repeats: number, attempts: number, sentences: string[], reasons: string[] }} [shrunk]
 * @typedef {Ending & Tally} Outcome
 */

const PLANS_KEPT = 6;
const MAX_OUTCOMES = 1000;

/** @param {Ending} ending */
const hasFailed = ({ exit, hung }) => exit !== 0 || hung;

/** Test runners print how long they took, which does not make another outcome. @param {Ending} ending */
const signature = ({ stdout, exit, hung }) =>
  `${exit} ${hung} ${stdout.replace(/(duration_ms:? )[\d.]+| \([\d.]+ ?m?s\)/g, '$1')}`;

class Outcomes {
  /** @type {Map<string, Outcome>} */
  #bySignature = new Map();
  runs = 0;
  failures = 0;
  hangs = 0;

  /** @param {Ending} ending @param {Schedule} plan */
  add({ stdout, stderr, exit, signal, hung }, plan) {
    const ending = { stdout, stderr, exit, signal, hung };
    this.hangs += Number(hung);
    this.runs++;
    this.failures += Number(hasFailed(ending));
    let key = signature(ending);
    if (this.#bySignature.size >= MAX_OUTCOMES && !this.#bySignature.has(key))
      key = `${exit} ${hung}`;
    const outcome = this.#bySignature.get(key) ?? {
      ...ending,
      count: 0,
      firstRun: this.runs,
      plan,
      plans: [],
    };
    this.#bySignature.set(key, outcome);
    outcome.count++;
    outcome.plans = [...outcome.plans, plan]
      .sort((a, b) => a.departures.length - b.departures.length)
      .slice(0, PLANS_KEPT);
    [outcome.plan] = outcome.plans;
    return outcome;
  }

  /** Failures first, and the simplest first among them. */
  sorted() {
    return [...this.#bySignature.values()].sort(
      (a, b) =>
        Number(hasFailed(b)) - Number(hasFailed(a)) ||
        a.plan.departures.length - b.plan.departures.length ||
        b.count - a.count,
    );
  }
}

module.exports = { Outcomes, hasFailed, signature };
