'use strict';
// The long times between two polls, which several kinds of finding explain.
const { isOwn, stackOf } = require('../record/names');
const { startingWithin } = require('./evidence');
const { lateTimers } = require('./suspects');
const { findChild } = require('./whose');

/**
 * @typedef {import('./evidence').Evidence} Evidence
 * @typedef {import('./suspects').Stretch & { isOngoing: true }} OngoingStall
 * @typedef {(import('./evidence').EventOf<'stall'> & { isOngoing?: false }) | OngoingStall} Stall
 */

/**
 * The stall that a loop is in now, if any.
 * @param {Evidence} evidence
 * @param {import('../record/file').Thread} loop
 * @returns {OngoingStall | undefined}
 */
function ongoingStall({ endUs, record, stoppedUs }, { index, busySinceUs }) {
  const durationUs = endUs - busySinceUs - stoppedUs(busySinceUs, endUs);
  if (busySinceUs === 0 || durationUs < record.stallUs) return undefined;
  return { startUs: busySinceUs, endUs, durationUs, thread: index, isOngoing: true };
}

const WORKER_START_US = 5_000_000;

/** A new worker, in which no code of the program's has been seen. @param {Evidence} evidence @param {Stall} stall @param {{ origin: number }[]} samples */
function isWorkerStarting(evidence, stall, samples) {
  const { record, status } = evidence;
  const id = status.threads[stall.thread]?.engineId;
  const { startUs = record.startedUs } = (id && findChild(evidence, id, true)) || {};
  const runsProgram = samples.some(({ origin }) => stackOf(record, origin).frames.some(isOwn));
  return id > 0 && stall.startUs - startUs < WORKER_START_US && !runsProgram;
}

/** The program was loading its modules, and nothing was waiting for it. @param {Evidence} evidence @param {Stall} stall */
function isStartUp(evidence, stall) {
  const samples = startingWithin(evidence.eventsOf('sample', stall.thread), stall);
  // A native call gives one sample however long it takes, so each counts for the time before it.
  const sinceUs = (/** @type {number} */ index) => (samples[index - 1] ?? stall).startUs;
  const loadingUs = samples.reduce(
    (sum, each, index) => sum + (each.isStartUp ? each.startUs - sinceUs(index) : 0),
    0,
  );
  const isLoading = loadingUs > 0 && loadingUs >= (sinceUs(samples.length) - stall.startUs) / 2;
  return (
    (isLoading || isWorkerStarting(evidence, stall, samples)) &&
    lateTimers(evidence, stall).length === 0
  );
}

/** Those that have newly ended. @param {Evidence} evidence @returns {Stall[]} */
const pastStalls = (evidence) =>
  evidence.loops
    .flatMap(({ index }) => evidence.fresh('stall', index))
    .filter((stall) => !isStartUp(evidence, stall));

/** @param {Evidence} evidence @returns {Stall[]} */
const presentStalls = (evidence) =>
  evidence.loops
    .flatMap((loop) => ongoingStall(evidence, loop) ?? [])
    .filter((stall) => !isStartUp(evidence, stall));

/** Workers whose script has yet to return, and is no stall so far. @param {Evidence} evidence @returns {Stall[]} */
const startingWorkers = (evidence) =>
  evidence.loops
    .filter(({ engineId, turns }) => engineId > 0 && turns === 0)
    .flatMap((loop) => ongoingStall(evidence, loop) ?? [])
    .filter((stall) => isStartUp(evidence, stall));

module.exports = { pastStalls, presentStalls, startingWorkers };
