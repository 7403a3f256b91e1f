'use strict';
// The long times between two polls, which several kinds of finding explain.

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

/** @param {Evidence} evidence @returns {Stall[]} */
const stallsOf = (evidence) =>
  evidence.loops.flatMap((loop) => [
    ...evidence.eventsOf('stall', loop.index),
    ...[ongoingStall(evidence, loop) ?? []].flat(),
  ]);

module.exports = { ongoingStall, stallsOf };
