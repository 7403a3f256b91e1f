'use strict';
// Cuts a failing run down to the fewest departures that still make it fail.
const { findDivergence, keyOf } = require('./log');
const { HOLD } = require('./schedule');
const { asDelay } = require('./variations');

const MAX_RUNS = 80;
const HANG_COST = 16; // in runs, since each hang takes the whole timeout
const CONFIRMATIONS = 3;

/**
 * @param {import('./schedule').Schedule} schedule
 * @param {(schedule: import('./schedule').Schedule) => Promise<import('./runner').Result | undefined>} runIfSame
 *   Gives the result only if the run fails in the same way.
 * @returns {Promise<{ schedule: import('./schedule').Schedule, repeats: number, attempts: number }>}
 */
async function shrink(schedule, runIfSame) {
  let best = schedule.departures;
  let runsLeft = MAX_RUNS;
  let hasExternals = false;
  let hangs = false;

  /** @param {typeof best} departures */
  async function adopt(departures) {
    // Another process can make a run fail by luck.
    for (let i = 0; i < (hasExternals && !hangs ? CONFIRMATIONS : 1); i++) {
      const result = runsLeft-- > 0 ? await runIfSame({ ...schedule, departures }) : undefined;
      if (result === undefined) return false;
      hangs ||= result.hung;
      if (result.hung) runsLeft -= HANG_COST;
      hasExternals ||= result.externals.size > 0;
      const steps = new Map(result.steps.map((step) => [keyOf(step), step]));
      // Leaving one out may have changed what the others refer to.
      departures = departures.flatMap((departure) => {
        const step = steps.get(keyOf(departure));
        if (!step?.departed) return [];
        return {
          ...departure,
          kind: step.kind,
          value: departure.value === HOLD.longest ? HOLD.longest : step.value,
        };
      });
    }
    best = departures;
    return true;
  }

  await adopt(best);
  for (let size = best.length; size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let end = best.length; end > 0; end = Math.min(end - size, best.length)) {
      await adopt(best.filter((_, index) => index < end - size || index >= end));
    }
  }
  // One long hold can often stand for several short ones, and does not depend on others' timing.
  for (let index = 0; index < best.length && (best.length > 1 || hasExternals); index++) {
    if (asDelay(best[index]) || best[index].value === HOLD.early) continue;
    const longest = { ...best[index], value: HOLD.longest };
    if (await adopt([longest])) break;
    if (best.length > index + 1 && (await adopt(best.toSpliced(index, 2, longest)))) index--;
  }

  const shrunk = { ...schedule, departures: best };
  let repeats = 0;
  const attempts = hangs ? 1 : hasExternals ? 3 * CONFIRMATIONS : CONFIRMATIONS;
  for (let i = 0; i < attempts; i++) {
    const result = await runIfSame(shrunk);
    if (result && !findDivergence(shrunk, result)) repeats++;
  }
  return { schedule: shrunk, repeats, attempts };
}

/**
 * With other processes involved, a run may have failed by luck. Then the next plan is tried.
 * @param {import('./schedule').Schedule[]} plans
 * @param {Parameters<typeof shrink>[1]} runIfSame
 */
async function shrinkSteadiest(plans, runIfSame) {
  const results = [];
  for (const plan of plans) {
    const result = { from: plan.departures.length, ...(await shrink(plan, runIfSame)) };
    if (result.repeats === result.attempts) return result;
    results.push(result);
  }
  return results.sort((a, b) => b.repeats - a.repeats)[0];
}

module.exports = { shrinkSteadiest };
