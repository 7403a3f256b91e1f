'use strict';
// Explains a stall in which the nextTick or the microtask queue never ran dry.
const { describeFrames } = require('../../record/names');
const { hasStarted } = require('../../record/threads');
const { duration } = require('../../words');
const { startingWithin, rank } = require('../evidence');
const { ongoingStall, stallsOf } = require('../stalls');
const { hotStacks, lateTimers } = require('../suspects');

/** @typedef {import('../evidence').Evidence} Evidence */

const REFILLING_SHARE = 1 / 3;

/**
 * @param {Evidence} evidence
 * @param {import('../suspects').Stretch & { isOngoing?: boolean }} stall
 * @returns {import('../evidence').Finding | undefined} Nothing if the stall had another cause.
 */
function explainStarvation(evidence, stall) {
  const [top] = rank(
    startingWithin(evidence.eventsOf('refill', stall.thread), stall),
    ({ queue }) => queue,
    ({ durationUs }) => durationUs,
  );
  if (top === undefined || top.weight < REFILLING_SHARE * stall.durationUs) return undefined;
  const [{ queue }] = top.members;
  const hot = hotStacks(evidence, stall).find(({ frames }) => frames.length > 0);
  // The frame that the queue calls is the outermost.
  const culprit = hot?.frames.slice(-1) ?? [];
  const ending = stall.isOngoing ? ', and is still doing so' : '';
  return {
    atUs: stall.startUs,
    costUs: stall.durationUs,
    cause: `${queue} ${culprit[0]?.function}`,
    summary: `The ${queue} queue kept refilling and starved the loop for ${duration(stall.durationUs)}${ending}`,
    details: [
      ...(hot ? [`mostly with ${describeFrames(culprit)}`] : []),
      ...lateTimers(evidence, stall),
      'Yield with setImmediate, or wait for the event.',
    ],
    culprit,
  };
}

/** A main script is not a stall, but may starve the loop before its first turn. @param {Evidence} evidence @param {import('../../record/file').Thread} loop */
function explainStarvedStart(evidence, { index, turns, busySinceUs }) {
  const refills = evidence.eventsOf('refill', index).filter(({ phase }) => phase === 'outside');
  if (refills.length === 0) return undefined;
  const [{ startUs }, { endUs }] = [refills[0], refills[refills.length - 1]];
  const isOngoing = turns === 0 && busySinceUs === 0;
  const span = { startUs, endUs, durationUs: endUs - startUs, thread: index, isOngoing };
  return span.durationUs >= evidence.record.stallUs ? explainStarvation(evidence, span) : undefined;
}

/** @type {import('.').Kind} */
const kind = {
  name: 'starvation',
  isStall: true,
  find: (evidence) => [
    ...evidence.loops.flatMap((loop) => explainStarvedStart(evidence, loop) ?? []),
    ...stallsOf(evidence).flatMap((stall) => explainStarvation(evidence, stall) ?? []),
  ],
  findOngoing(evidence, loop) {
    if (!hasStarted(loop)) return explainStarvedStart(evidence, loop);
    const stall = ongoingStall(evidence, loop);
    return stall && explainStarvation(evidence, stall);
  },
};

module.exports = { kind, explainStarvation, explainStarvedStart };
