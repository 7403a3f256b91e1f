'use strict';
// Explains what held the loop before its first turn.
const { duration } = require('../../words');
const { explainStarvedStart } = require('./starvation');
const { hotStacks, lateTimers } = require('../suspects');

/**
 * @typedef {import('../evidence').Evidence} Evidence
 * @typedef {import('../evidence').Finding} Finding
 */

/**
 * A slow start is not worth telling, unless it made a timer late or the user gave up waiting.
 * @param {Evidence} evidence
 * @param {import('../../record/file').Thread} loop
 * @returns {Finding | undefined}
 */
function explainSlowStart(evidence, { index, turns, busySinceUs }) {
  const { record, eventsOf } = evidence;
  const [firstWait] = eventsOf('wait', index);
  if (firstWait?.turn > 1) return undefined; // the start is no longer on record
  const firstCall = eventsOf('call', index).find(({ phase }) => phase !== 'outside');
  const isGoing = evidence.isRunning && turns === 0 && busySinceUs === 0;
  const endUs = Math.min(
    ...[firstWait, firstCall].map((event) => event?.startUs ?? evidence.endUs),
  );
  const [firstLate] = eventsOf('lateTimer', index);
  const startUs = isGoing ? record.startedUs : (firstLate?.startUs ?? endUs);
  const durationUs = endUs - startUs - evidence.stoppedUs(startUs, endUs);
  const span = { startUs, endUs, durationUs, thread: index };
  const late = lateTimers(evidence, span);
  if (span.durationUs < record.stallUs || (late.length === 0 && !isGoing)) return undefined;
  const hot = hotStacks(evidence, span);
  return {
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

/** @type {import('.').Kind} */
const kind = {
  name: 'start',
  find: (evidence) =>
    evidence.loops
      .filter((loop) => !explainStarvedStart(evidence, loop))
      .flatMap((loop) => explainSlowStart(evidence, loop) ?? []),
};

module.exports = { kind };
