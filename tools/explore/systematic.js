'use strict';
// Goes through the orders of a small program's jobs and events, fewest departures first.
const { keyOf } = require('./log');
const { isHold } = require('./variations');

/** @typedef {import('./schedule').Departure} Departure */

const MAX_WAITING = 100_000;
// Among trials with equally many departures, those that change the most go first.
const RANK = { longest: 0, shorter: 1, early: 2, count: 3 };

/** @param {import('./log').Step} step */
const isTaken = (step) => isHold(step) && step.hint !== 'gap' && step.hint !== 'offered';

class Systematic {
  /** @type {{ before: Departure[], last: Departure }[][]} By number of departures, then by rank. */
  #waiting = [];
  #waitingCount = 0;
  #stepCount = 1;
  #firstLevelCount = 0;
  /** @type {number[]} How many departures each trial has that has not been learnt from. */
  #unfinished = [];
  #hasGaps = false;

  /** @param {string} test @param {{ index: number, count: number }} shard @param {number} budgetMs */
  constructor(test, shard, budgetMs) {
    this.test = test;
    this.shard = shard;
    this.budgetMs = budgetMs;
  }

  /** Every order with up to this many departures has been tried; Infinity if there is no other. */
  get covered() {
    const next = this.#waiting.findIndex((trials) => trials?.length > 0);
    const level = Math.min(
      next < 0 ? Infinity : Math.floor(next / RANK.count),
      ...this.#unfinished,
    );
    return this.#hasGaps ? 0 : level - 1;
  }

  /** @param {Departure[]} before @param {Omit<Departure, 'test' | 'value'>} at @param {string} value @param {number} rank */
  #add(before, { loop, variation, event }, value, rank) {
    // Shards share out the first departures, and each keeps all that follows from its own.
    if (
      before.length === 0 &&
      rank !== RANK.shorter &&
      this.#firstLevelCount++ % this.shard.count !== this.shard.index - 1
    )
      return;
    this.#hasGaps ||= this.#waitingCount >= MAX_WAITING;
    if (this.#waitingCount >= MAX_WAITING) return;
    const last = { test: this.test, loop, variation, event, value };
    (this.#waiting[(before.length + 1) * RANK.count + rank] ??= []).push({ before, last });
    this.#waitingCount++;
  }

  /** @returns {Departure[] | undefined} Nothing if there is nothing to try for now. */
  next() {
    const trial = this.#waiting.find((trials) => trials?.length > 0)?.shift();
    if (trial === undefined) return undefined;
    this.#waitingCount--;
    this.#unfinished.push(trial.before.length + 1);
    return [...trial.before, trial.last];
  }

  /** @param {import('./log').Step} step @param {import('./log').Step[]} later */
  #canWait({ hasRival, hint, timerMs }, later) {
    if (hasRival || hint === 'due' || this.budgetMs === 0) return hasRival;
    const passing = later.find(({ variation }) => variation === 'pass');
    return passing?.hint === 'busy' || (timerMs >= 0 && timerMs <= this.budgetMs);
  }

  /** Adds the orders that lie one departure beyond a run's. @param {Departure[]} departures @param {import('./log').Scope} scope */
  learn(departures, scope) {
    // What others do is not in the order, so the same departures may not give the same run.
    this.#hasGaps ||= scope.externals.size > 0 || scope.uses.has('overflow');
    const last = departures.at(-1);
    let { steps } = scope;
    if (last === undefined) {
      this.#stepCount = Math.max(1, steps.filter(isTaken).length);
    } else {
      this.#unfinished.splice(this.#unfinished.indexOf(departures.length), 1);
      const from = scope.departures.get(keyOf(last))?.place;
      this.#hasGaps ||= from === undefined;
      if (from === undefined) return;
      const waited = steps.find((step) => isTaken(step) && keyOf(step) === keyOf(last))?.waited;
      const most = Math.min(waited ?? steps.length - from, 2 * this.#stepCount);
      for (let value = 1; last.value === 'longest' && value < most; value++)
        this.#add(departures.slice(0, -1), last, String(value), RANK.shorter);
      // What came before it became possible is another branch's to vary.
      steps = steps.slice(from);
    }
    const taken = new Set(departures.map(keyOf));
    steps.forEach((step, index) => {
      if (!isTaken(step) || taken.has(keyOf(step))) return;
      if (this.#canWait(step, steps.slice(index, index + this.#stepCount + 2)))
        this.#add(departures, step, 'longest', RANK.longest);
      if (step.variation === 'run') this.#add(departures, step, 'early', RANK.early);
    });
  }
}

module.exports = { Systematic, isTaken };
