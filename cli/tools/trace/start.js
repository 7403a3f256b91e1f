'use strict';
// Explains what held the loop before its first turn.
const { EVENT, PHASES } = require('../record/format');
const { duration } = require('../words');
const { explainStarvation } = require('./starvation');
const { hotStacks, lateTimers } = require('./suspects');

/**
 * @typedef {import('./evidence').Evidence} Evidence
 * @typedef {import('./evidence').Finding} Finding
 */

/** A main script is not a stall, but may starve the loop before its first turn. @param {Evidence} evidence @param {import('../record/file').Thread} loop */
function explainStarvedStart(evidence, { index, turns, busySinceUs }) {
  const refills = evidence
    .eventsOf(EVENT.refill, index)
    .filter(({ phase }) => PHASES[phase] === 'outside');
  if (refills.length === 0) return undefined;
  const [{ startUs }, { endUs }] = [refills[0], refills[refills.length - 1]];
  const hasEnded = turns > 0 || busySinceUs > 0;
  const span = {
    startUs,
    endUs,
    durationUs: endUs - startUs,
    thread: index,
    amount: hasEnded ? 0 : undefined,
  };
  return span.durationUs >= evidence.record.stallUs ? explainStarvation(evidence, span) : undefined;
}

/**
 * Nor is a slow start worth telling, unless it made a timer late or the user gave up waiting.
 * @param {Evidence} evidence
 * @param {import('../record/file').Thread} loop
 * @returns {Finding | undefined}
 */
function explainSlowStart(evidence, { index, turns, busySinceUs }) {
  const { record, eventsOf } = evidence;
  const [firstWait] = eventsOf(EVENT.wait, index);
  if (firstWait?.subject > 1) return undefined; // the start is no longer on record
  const firstCall = eventsOf(EVENT.call, index).find(({ phase }) => PHASES[phase] !== 'outside');
  const isGoing = evidence.isRunning && turns === 0 && busySinceUs === 0;
  const endUs = Math.min(
    ...[firstWait, firstCall].map((event) => event?.startUs ?? evidence.endUs),
  );
  const [firstLate] = eventsOf(EVENT.lateTimer, index);
  const startUs = isGoing ? record.startedUs : (firstLate?.startUs ?? endUs);
  const durationUs = endUs - startUs - evidence.stoppedUs(startUs, endUs);
  const span = { startUs, endUs, durationUs, thread: index };
  const late = lateTimers(evidence, span);
  if (span.durationUs < record.stallUs || (late.length === 0 && !isGoing)) return undefined;
  const hot = hotStacks(evidence, span);
  return {
    kind: 'start',
    atUs: startUs,
    costUs: span.durationUs,
    cause: '',
    summary: isGoing
      ? `The main script has run for ${duration(span.durationUs)} and is still going, so the loop has not started`
      : `The main script ran on for ${duration(span.durationUs)} after a timer was due`,
    details: [...hot.map(({ text }) => text), ...late],
    culprit: hot[0]?.frames ?? [],
  };
}

/** @param {Evidence} evidence @returns {Finding[]} */
const findSlowStarts = (evidence) =>
  evidence.loops.flatMap(
    (loop) => explainStarvedStart(evidence, loop) ?? explainSlowStart(evidence, loop) ?? [],
  );

module.exports = { findSlowStarts, explainStarvedStart };
