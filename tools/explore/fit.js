'use strict';
// Whether a run took the order that its schedule asks for.
const { keyOf, aliasOf, scopeIn, traceOf } = require('./log');
const { NO_TEST } = require('./schedule');
const { isHold } = require('./variations');

/** @typedef {import('./schedule').Departure} Departure */

/**
 * Version 1 numbers its events, so a change to the program may give a number to another.
 * @param {Departure[]} departures @param {import('./log').Log} log
 * @returns {string | undefined} Where the run stopped fitting, in words.
 */
function findDivergence(departures, log) {
  const { steps } = scopeIn(log, NO_TEST);
  let reached = 0;
  for (const departure of departures) {
    const { variation, event, kind, value } = departure;
    const wanted = isHold(departure)
      ? `the ${kind} event ${variation}:${event}`
      : `a reading of the clock (${variation}:${event})`;
    const trace = traceOf(log, departure);
    if (trace === undefined)
      return `diverged at step ${reached + 1}: the schedule expects ${wanted}, which never came`;
    const { step } = trace;
    if (step === undefined || step.hint === 'offered') continue;
    const place = steps.indexOf(step) + 1;
    if (step.kind !== kind)
      return `diverged at step ${place}: the schedule expects ${wanted}, but found ${step.kind}`;
    const least = value === 'longest' ? 1 : value === 'early' ? -1 : parseInt(value, 10);
    if (step.waited < least && step.hint !== 'gone')
      return `diverged at step ${place}: ${wanted} should wait, but nothing else was left to happen`;
    reached = Math.max(reached, place);
  }
  return undefined;
}

/**
 * The first departure that could not be made, and why.
 * @param {Departure[]} departures @param {import('./log').Log} log
 * @returns {{ departure: Departure, hasCome: boolean } | undefined}
 */
function findImpossible(departures, log) {
  for (const departure of departures) {
    const trace = traceOf(log, departure);
    const [variation, event = ''] = String(departure.after).split(' ');
    const overtaker = { loop: departure.loop, variation, event };
    /** @param {import('./log').Step} step */
    const isOvertaker = (step) =>
      keyOf(step) === keyOf(overtaker) || aliasOf(step) === aliasOf(overtaker);
    if (trace === undefined) return { departure, hasCome: false };
    if (departure.after && !trace.passed.some(isOvertaker)) return { departure, hasCome: true };
  }
  return undefined;
}

module.exports = { findDivergence, findImpossible };
