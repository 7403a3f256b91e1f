'use strict';
// Explains a stall in which the nextTick or the microtask queue never ran dry.
const { EVENT, QUEUES } = require('../record/format');
const { describeFrames } = require('../record/names');
const { duration } = require('../words');
const { startingWithin, rank } = require('./evidence');
const { hotStacks, lateTimers } = require('./suspects');

const REFILLING_SHARE = 1 / 3;

/**
 * @param {import('./evidence').Evidence} evidence
 * @param {import('./suspects').Stall} stall
 * @returns {import('./evidence').Finding | undefined} Nothing if the stall had another cause.
 */
function explainStarvation(evidence, stall) {
  const [top] = rank(
    startingWithin(evidence.eventsOf(EVENT.refill, stall.thread), stall),
    ({ kind }) => kind,
    ({ durationUs }) => durationUs,
  );
  if (top === undefined || top.weight < REFILLING_SHARE * stall.durationUs) return undefined;
  const queue = top.members[0].kind;
  const hot = hotStacks(evidence, stall).find(({ frames }) => frames.length > 0);
  // The frame that the queue calls is the outermost.
  const culprit = hot?.frames.slice(-1) ?? [];
  const ending = stall.amount === undefined ? ', and is still doing so' : '';
  return {
    kind: 'starvation',
    atUs: stall.startUs,
    costUs: stall.durationUs,
    cause: `${queue} ${culprit[0]?.function}`,
    summary: `The ${QUEUES[queue]} queue kept refilling and starved the loop for ${duration(stall.durationUs)}${ending}`,
    details: [
      ...(hot ? [`mostly with ${describeFrames(culprit)}`] : []),
      ...lateTimers(evidence, stall),
      'Yield with setImmediate, or wait for the event.',
    ],
    culprit,
  };
}

module.exports = { explainStarvation };
