'use strict';
// Sorts runs by how they ended.
const { hasFailed } = require('./endings');

/**
 * @typedef {import('./schedule').Schedule} Schedule
 * @typedef {object} Tally
 * @property {number} count
 * @property {number} firstRun
 * @property {Schedule} plan
 * @property {Schedule[]} plans The shortest few that led here.
 * @property {string} [schedule] The file that holds `plan`.
 * @property {boolean} [failsUnscheduled] Whether it also fails when Gyre only watches.
 * @property {string} [follows] The title of a test that had failed before it in its process, every time.
 * @property {import('./diagnose').Diagnosis} [diagnosis]
 * @typedef {import('./endings').Ending & Tally} Outcome
 */

const PLANS_KEPT = 3;
const MAX_OUTCOMES = 1000;

/** A suite's failure that no order explains. @param {Outcome} outcome */
const alwaysFails = ({ failsUnscheduled, plan }) => failsUnscheduled === true && plan.isSuite;

/** A failure is listed apart only if no run met it without one. @param {Schedule} plan */
const splitsIn = ({ departures }) => Number(departures.some((each) => each.variation === 'split'));

class Outcomes {
  /** @type {Map<string, Outcome>} */
  #bySignature = new Map();

  /** @param {import('./endings').Ending} ending */
  has = ({ signature }) => this.#bySignature.has(signature);

  /** @param {import('./endings').Ending} ending @param {Schedule} plan @param {number} run @param {string} [follows] */
  add(ending, plan, run, follows) {
    const isOneTooMany = this.#bySignature.size >= MAX_OUTCOMES && !this.has(ending);
    const key = isOneTooMany ? `${ending.verdict} ${ending.exit}` : ending.signature;
    const outcome = this.#bySignature.get(key) ?? {
      ...ending,
      count: 0,
      firstRun: run,
      follows,
      plan,
      plans: [],
    };
    this.#bySignature.set(key, outcome);
    outcome.count++;
    outcome.follows &&= follows;
    outcome.plans = [...outcome.plans, plan]
      .sort((a, b) => splitsIn(a) - splitsIn(b) || a.departures.length - b.departures.length)
      .slice(0, PLANS_KEPT);
    [outcome.plan] = outcome.plans;
    return outcome;
  }

  get failures() {
    return [...this.#bySignature.values()].filter(hasFailed);
  }

  /** Failures first, and among them the simplest, and those that no other may have caused. */
  sorted() {
    return [...this.#bySignature.values()].sort(
      (a, b) =>
        Number(hasFailed(b)) - Number(hasFailed(a)) ||
        Number(a.follows !== undefined) - Number(b.follows !== undefined) ||
        (a.test ? a.firstRun - b.firstRun : a.plan.departures.length - b.plan.departures.length) ||
        b.count - a.count,
    );
  }
}

module.exports = { Outcomes, alwaysFails };
