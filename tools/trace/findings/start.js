'use strict';
// Explains what held the loop before its first turn.
const { hasStarted } = require('../../record/threads');
const { duration } = require('../../words');
const { explainStarvedStart } = require('./starvation');
const { startingWorkers } = require('../stalls');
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
  if (firstWait ? firstWait.turn > 1 : turns > 1) return undefined; // the start is no longer on record
  const firstCall = eventsOf('call', index).find(({ phase }) => phase !== 'outside');
  const isGoing = evidence.isRunning && turns === 0 && busySinceUs === 0;
  const [firstLate] = eventsOf('lateTimer', index);
  const endUs = Math.min(
    ...[firstWait, firstCall].map((event) => event?.startUs ?? evidence.endUs),
    // A call is on record only once it has returned.
    firstLate ? firstLate.startUs + firstLate.durationUs : Infinity,
  );
  const startUs = isGoing ? record.startedUs : (firstLate?.startUs ?? endUs);
  const durationUs = endUs - startUs - evidence.stoppedUs(startUs, endUs);
  const span = { startUs, endUs, durationUs, thread: index };
  const late = lateTimers(evidence, span);
  if (span.durationUs < record.stallUs || (late.length === 0 && !isGoing)) return undefined;
  const hot = hotStacks(evidence, span);
  return {
    thread: index,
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

/** @param {Evidence} evidence @param {boolean} areOver */
const explainStarts = (evidence, areOver) =>
  evidence.loops
    // A worker's script counts as one of its loop's callbacks.
    .filter(({ engineId }) => engineId === 0)
    .filter((loop) => (hasStarted(loop) || !evidence.isRunning) === areOver)
    .filter((loop) => !explainStarvedStart(evidence, loop))
    .flatMap((loop) => explainSlowStart(evidence, loop) ?? []);

/** @param {Evidence} evidence @returns {Finding[]} */
const explainStartingWorkers = (evidence) =>
  (evidence.isRunning ? startingWorkers(evidence) : []).map((span) => {
    const hot = hotStacks(evidence, span);
    return {
      thread: span.thread,
      atUs: span.startUs,
      costUs: span.durationUs,
      cause: '',
      summary: `The worker's script has run for ${duration(span.durationUs)} and is still going, so its loop has not started`,
      details: hot.map(({ text }) => text),
      culprit: hot[0]?.frames ?? [],
    };
  });

/** @type {import('.').Kind} */
const kind = {
  name: 'start',
  toldAfterUs: Infinity, // a script may be all that the program is
  find: (evidence) =>
    explainStarts(evidence, true).filter(({ thread }) => evidence.once(`start ${thread}`)),
  findPresent: (evidence) => [
    ...explainStarts(evidence, false),
    ...explainStartingWorkers(evidence),
  ],
};

module.exports = { kind };
