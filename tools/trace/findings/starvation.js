'use strict';
// Explains a stall in which the nextTick or the microtask queue never ran dry.
const { describeFrames } = require('../../record/names');
const { hasStarted } = require('../../record/threads');
const { duration, serving } = require('../../words');
const { startingWithin, rank } = require('../evidence');
const { pastStalls, presentStalls } = require('../stalls');
const { hotStacks, lateTimers, routeOf } = require('../suspects');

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
  const route = routeOf(evidence, stall);
  return {
    thread: stall.thread,
    route,
    atUs: stall.startUs,
    costUs: stall.durationUs,
    cause: `${queue} ${culprit[0]?.function}`,
    summary: `The ${queue} queue kept refilling and starved the loop for ${duration(stall.durationUs)}${serving(route)}${ending}`,
    details: [
      ...(hot ? [`mostly with ${describeFrames(culprit)}`] : []),
      ...lateTimers(evidence, stall),
      'Yield with setImmediate, or wait for the event.',
    ],
    culprit,
  };
}

/** A main script is not a stall, but may starve the loop before its first turn. @param {Evidence} evidence @param {import('../../record/file').Thread} loop */
function explainStarvedStart(evidence, { index, turns, busySinceUs, engineId }) {
  const refills = evidence.eventsOf('refill', index).filter(({ phase }) => phase === 'outside');
  if (refills.length === 0 || engineId > 0) return undefined;
  const [{ startUs }, { endUs }] = [refills[0], refills[refills.length - 1]];
  const isOngoing = turns === 0 && busySinceUs === 0;
  const span = { startUs, endUs, durationUs: endUs - startUs, thread: index, isOngoing };
  return span.durationUs >= evidence.record.stallUs ? explainStarvation(evidence, span) : undefined;
}

/** @type {import('.').Kind} */
const kind = {
  name: 'starvation',
  isStall: true,
  toldAfterUs: 250_000,
  find: (evidence) => [
    ...evidence.loops
      .filter(hasStarted)
      .flatMap((loop) => explainStarvedStart(evidence, loop) ?? [])
      .filter(({ thread }) => evidence.once(`starved start ${thread}`)),
    ...pastStalls(evidence).flatMap((stall) => explainStarvation(evidence, stall) ?? []),
  ],
  findPresent: (evidence) => [
    ...evidence.loops
      .filter((loop) => !hasStarted(loop))
      .flatMap((loop) => explainStarvedStart(evidence, loop) ?? []),
    ...presentStalls(evidence).flatMap((stall) => explainStarvation(evidence, stall) ?? []),
  ],
};

module.exports = { kind, explainStarvation, explainStarvedStart };
