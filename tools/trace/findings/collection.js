'use strict';
// Explains a stall that went mostly to garbage collection.
const { describeSite, stackOf } = require('../../record/names');
const { duration, serving } = require('../../words');
const { startingWithin, rank } = require('../evidence');
const { pastStalls } = require('../stalls');
const { lateTimers } = require('../suspects');

/** @typedef {import('../evidence').Evidence} Evidence */

const RECENT_US = 3_000_000;

/** The place that has most often set off a long collection, of those that still do. @param {Evidence} evidence @param {import('../stalls').Stall} stall */
function allocatorIn({ record, pending }, { thread, startUs }) {
  const tallies = pending('tally').filter(
    (each) => each.thing === 'memory' && each.thread === thread && each.endUs > startUs - RECENT_US,
  );
  const [top] = rank(
    tallies,
    ({ origin }) => describeSite(stackOf(record, origin)),
    ({ made }) => made,
  );
  return (
    top && {
      stack: stackOf(record, top.members[0].origin),
      route: record.text(top.members[0].name),
    }
  );
}

/**
 * @param {Evidence} evidence
 * @param {import('../stalls').Stall} stall
 * @returns {import('../evidence').Finding | undefined} Nothing if the stall had another cause.
 */
function explainCollection(evidence, stall) {
  const pauses = startingWithin(evidence.eventsOf('collection', stall.thread), stall);
  const pausedUs = pauses.reduce((sum, { durationUs }) => sum + durationUs, 0);
  // Work that would be a stall even without them is the cause of its own garbage.
  if (stall.isOngoing || pausedUs < stall.durationUs / 2) return undefined;
  if (stall.durationUs - pausedUs >= evidence.record.stallUs) return undefined;
  const allocator = allocatorIn(evidence, stall);
  return {
    thread: stall.thread,
    route: allocator?.route,
    atUs: stall.startUs,
    costUs: stall.durationUs,
    cause: '',
    summary: `Garbage collection held the loop for ${duration(pausedUs)}, and left ${Math.round(pauses[pauses.length - 1].heapMb)} MB in use`,
    details: [
      allocator
        ? `long collections mostly began at ${describeSite(allocator.stack)}${serving(allocator.route)}`
        : '',
      ...lateTimers(evidence, stall),
      'Pauses grow with what the program keeps.',
    ],
    culprit: allocator?.stack.frames ?? [],
  };
}

/** @type {import('.').Kind} */
const kind = {
  name: 'collection',
  isStall: true,
  find: (evidence) =>
    pastStalls(evidence).flatMap((stall) => explainCollection(evidence, stall) ?? []),
};

module.exports = { kind, explainCollection };
