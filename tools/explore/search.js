'use strict';
// Decides which order to try next: systematically, fewest departures first, while that can cover
// the program; otherwise alternating with random priorities.
const { keyOf } = require('./log');
const { HOLD, MAX_DEPARTURES } = require('./schedule');
const { asDelay, asHold } = require('./variations');

/**
 * @typedef {import('./schedule').Departure} Departure
 * @typedef {{ departures: Departure[], random?: import('./plan').Plan['random'] }} Trial
 */

const MAX_WAITING = 100_000;
const MAX_PRIORITY_CHANGES = 3;
// Among trials with equally many departures, those that change the most go first.
const RANK = { longest: 0, shorter: 1, early: 2, count: 3 };

/** @param {import('./log').Step} step @param {number} value @returns {Departure} */
const departureAt = ({ process, variation, event, kind }, value) => ({
  process,
  variation,
  event,
  kind,
  value,
});

/** The departures that reproduce a run. @param {import('./log').Log} log */
function departuresOf({ steps }) {
  return steps
    .filter(({ departed }) => departed)
    .map((step) => departureAt(step, step.value))
    .slice(0, MAX_DEPARTURES);
}

class Search {
  /** @type {{ before: Departure[], last: Departure }[][]} By number of departures, then by rank. */
  #waiting = [];
  #waitingCount = 0;
  #stepCount = 1;
  #issued = 0;
  #firstLevelCount = 0;
  /** @type {number[]} How many departures each systematic trial in progress has. */
  #inProgress = [];
  #hasOverflowed = false;
  randomRuns = 0;

  /** @param {number} seed @param {{ index: number, count: number }} shard */
  constructor(seed, shard) {
    this.seed = seed;
    this.shard = shard;
  }

  /** Every order with up to this many departures has been tried; Infinity if there is no other. */
  get covered() {
    const next = this.#waiting.findIndex((trials) => trials?.length > 0);
    const level = Math.min(
      next < 0 ? Infinity : Math.floor(next / RANK.count),
      ...this.#inProgress,
    );
    return this.#hasOverflowed ? 0 : level - 1;
  }

  /** @param {Departure[]} before @param {Departure} last @param {number} rank */
  #add(before, last, rank) {
    // Shards share out the first departures, and each keeps all that follows from its own.
    if (
      before.length === 0 &&
      rank !== RANK.shorter &&
      this.#firstLevelCount++ % this.shard.count !== this.shard.index - 1
    )
      return;
    this.#hasOverflowed ||= this.#waitingCount >= MAX_WAITING;
    if (this.#waitingCount >= MAX_WAITING) return;
    (this.#waiting[(before.length + 1) * RANK.count + rank] ??= []).push({ before, last });
    this.#waitingCount++;
  }

  /** @param {number} runsLeft @returns {Trial | undefined} Nothing if there is nothing to try for now. */
  next(runsLeft) {
    const isTooLarge = this.#waitingCount > runsLeft / 2 || this.#hasOverflowed;
    if (isTooLarge && (this.#issued++ % 2 === 1 || this.#waitingCount === 0)) {
      const seed =
        (this.seed * 1_000_003 + this.randomRuns * this.shard.count + this.shard.index) % 2 ** 53;
      return {
        departures: [],
        random: { seed, steps: this.#stepCount, changes: this.randomRuns++ % MAX_PRIORITY_CHANGES },
      };
    }
    const trial = this.#waiting.find((trials) => trials?.length > 0)?.shift();
    if (trial === undefined) return undefined;
    this.#waitingCount--;
    this.#inProgress.push(trial.before.length + 1);
    return { departures: [...trial.before, trial.last] };
  }

  /** Adds the orders that lie one departure beyond a run's. @param {Trial} trial @param {import('./log').Log} log */
  learn({ departures, random }, { steps }) {
    if (random) return;
    const last = departures.at(-1);
    const chosen = steps.filter(({ kind }) => kind !== 'pass');
    let open = chosen;
    if (last === undefined) {
      this.#stepCount = Math.max(1, chosen.length);
    } else {
      this.#inProgress.splice(this.#inProgress.indexOf(departures.length), 1);
      const place = steps.findIndex((step) => keyOf(step) === keyOf(last));
      if (place < 0) return;
      const waited = asDelay(last) ? 0 : (steps[place].waited ?? steps[place].value);
      if (last.value === HOLD.longest) {
        for (let value = 1; value < Math.min(waited, 2 * this.#stepCount); value++)
          this.#add(departures.slice(0, -1), { ...last, value }, RANK.shorter);
      }
      // What came before it became possible is another branch's to vary.
      const taken = new Set(departures.map(keyOf));
      open = steps
        .slice(Math.max(0, place - Math.max(waited, 0)))
        .filter((step) => step.kind !== 'pass' && !taken.has(keyOf(step)));
    }
    for (const step of open) {
      if (step.other !== undefined)
        this.#add(departures, departureAt(step, step.other), RANK.longest);
      if (asHold(step)?.canBeEarly)
        this.#add(departures, departureAt(step, HOLD.early), RANK.early);
    }
  }
}

module.exports = { Search, departuresOf };
