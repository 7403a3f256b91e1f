'use strict';
// Cuts a failing run down to the fewest departures that still make it fail.
const { keyOf, scopeIn } = require('./log');
const { VARIATIONS, isHold } = require('./variations');

/**
 * @typedef {import('./schedule').Schedule} Schedule
 * @typedef {(schedule: Schedule) => Promise<import('./runner').Result | undefined>} RunIfSame
 *   Gives the result only if the run fails in the same way.
 */

const MAX_RUNS = 60;
const HANG_COST = 12; // in runs, since each hang takes the whole timeout
const TRIES_AMONG_OTHERS = 2;

/** @param {Schedule} schedule One that is known to fail. @param {RunIfSame} runIfSame @param {boolean} hasExternals */
async function shrink(schedule, runIfSame, hasExternals) {
  let best = schedule.departures;
  let runsLeft = MAX_RUNS;

  /** @param {typeof best} departures */
  async function adopt(departures) {
    // Another process can make a run fail by luck.
    for (let i = 0; i < (hasExternals ? TRIES_AMONG_OTHERS : 1); i++) {
      const result = runsLeft-- > 0 ? await runIfSame({ ...schedule, departures }) : undefined;
      if (result === undefined) return false;
      // Leaving one out may mean that the events of others never come.
      departures = departures.filter((each) =>
        scopeIn(result, each.test).departures.has(keyOf(each)),
      );
      if (result.hung) runsLeft -= HANG_COST;
      if (result.hung) break;
    }
    best = departures;
    return true;
  }

  for (let size = best.length; size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let end = best.length; end > 0; end = Math.min(end - size, best.length)) {
      await adopt(best.filter((_, index) => index < end - size || index >= end));
    }
  }
  // One long hold can often stand for several short ones, and does not depend on others' timing.
  for (let index = 0; index < best.length; index++) {
    const { value } = best[index];
    const isFragile = hasExternals || /^\d+$/.test(value);
    if (!isHold(best[index]) || value === 'early' || !(best.length > 1 || isFragile)) continue;
    const longest = { ...best[index], value: 'longest' };
    if ((best.length > 1 || value !== 'longest') && (await adopt([longest]))) break;
    if (best.length > index + 2 && (await adopt(best.toSpliced(index, 2, longest)))) index--;
  }
  // It needs a gap within a job only if the whole job, held back, will not do.
  for (let index = 0; index < best.length; index++) {
    const { variation, event } = best[index];
    const whole = { ...best[index], event: event.replace(/\.\d+$/, '') };
    if (variation === 'call' && !(await adopt(best.with(index, { ...whole, variation: 'done' }))))
      await adopt(best.with(index, { ...whole, variation: 'run' }));
  }
  // Among other processes, a delay that is only just enough is not always.
  if (hasExternals && best.length === 1 && VARIATIONS[best[0].variation].noun === 'delay')
    await adopt([{ ...best[0], value: `${schedule.maxDelayMs}ms` }]);
  return { ...schedule, departures: best };
}

module.exports = { shrink };
