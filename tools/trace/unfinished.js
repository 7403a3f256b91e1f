'use strict';
// What a process was in the middle of when its record ended. An event is written only once it is over.
const { CHUNK_FLAG, THREAD_FLAG } = require('../record/layout');
const { jobName, nameOf, withSite } = require('../record/names');
const { hasStarted } = require('../record/threads');

/**
 * @typedef {import('../record/file').Thread} Thread
 * @typedef {import('./labels').Labels} Labels
 * @typedef {{ startUs: number, label: import('./labels').Label }} Unfinished
 */

const SHORTEST_US = 2000; // a program that exits from a callback is still in it for a moment

/** @param {Thread} loop @param {import('./spans').ThreadReader} reader @param {number} endUs @returns {Unfinished[]} */
function unfinishedOnLoop(loop, reader, endUs) {
  const { labels, settledUs, samples } = reader;
  const { record } = labels;
  const { busySinceUs, phase, flags } = loop;
  if (flags & (THREAD_FLAG.hasEnded | THREAD_FLAG.ranDry)) return [];
  if (!hasStarted(loop)) {
    // What the script queued may be what holds it, and a script that exits leaves no sample this late.
    const { mainEndUs } = reader;
    if (!(Number(samples.at(-1)?.startUs) > mainEndUs)) return [];
    const name = (mainEndUs && labels.functionIn(reader.sampleSince(mainEndUs))) || 'main script';
    const label = labels.of(`${name} (still running)`, '', 'outside');
    const firstUs = loop.id === record.pid ? record.startedUs : samples[0].startUs;
    return [{ startUs: mainEndUs || firstUs, label }];
  }
  // The agent's timer may have turned the loop a moment ago, which does not end the program's wait.
  const startUs = (busySinceUs === 0 && reader.idleSinceUs) || Math.max(busySinceUs, settledUs);
  if (startUs === 0 || endUs - startUs < SHORTEST_US) return [];
  if (busySinceUs === 0) {
    const label = labels.of('still waiting', '', 'waiting');
    return phase === 'poll' ? [{ startUs, label }] : [];
  }
  const run = reader.begun.findLast((each) => each.startUs >= startUs);
  const name =
    nameOf(record, run?.name || loop.name) ||
    labels.functionIn(reader.sampleSince(startUs)) ||
    'a callback';
  const stall = { startUs: busySinceUs, label: labels.of('stall (still going)', '', 'stall') };
  return [
    { startUs, label: labels.of(`${name} (still running)`, '', phase) },
    ...(endUs - busySinceUs >= record.stallUs ? [stall] : []),
  ];
}

/** @param {Labels} labels @param {{ name: number, origin: number }} job @param {string} state */
const labelOfJob = (labels, job, state) =>
  labels.of(
    `${jobName(labels.record, job)} (${state})`,
    withSite(labels.record, job.origin, 'from').trim(),
    'pool',
  );

/** @param {Thread} thread @param {Labels} labels @returns {Unfinished[]} */
const unfinishedOnPool = (thread, labels) =>
  thread.busySinceUs > 0
    ? [{ startUs: thread.busySinceUs, label: labelOfJob(labels, thread, 'still running') }]
    : [];

/** @param {Labels} labels @returns {Unfinished[]} */
const stillQueued = (labels) =>
  labels.record
    .presentChunks()
    .filter(({ flags }) => flags & CHUNK_FLAG.table)
    .flatMap((chunk) => labels.record.eventsOf(chunk))
    .filter(({ type }) => type === 'queuedJob')
    .map((job) => ({ startUs: job.startUs, label: labelOfJob(labels, job, 'still queued') }));

module.exports = { unfinishedOnLoop, unfinishedOnPool, stillQueued };
