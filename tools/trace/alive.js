'use strict';
// What keeps a running process alive.
const { CHUNK_FLAG, THREAD_FLAG } = require('../record/layout');
const { HANDLES, nameOf, stackOf, jobName, withSite } = require('../record/names');
const { duration, counted, serving } = require('../words');
const { rank } = require('./evidence');
const { describePeers } = require('./peers');
const { describeWorker, findChild } = require('./whose');

/**
 * @typedef {import('./evidence').Evidence} Evidence
 * @typedef {import('./evidence').EventOf<'liveHandle' | 'liveTimer'>} Live
 * @typedef {{ what: string, count: number, origin: import('../record/names').Frame[] }} Holder
 */

/** Node's, and the runtime's. */
const WORKER_MODULES = ['worker', 'worker_threads/worker'];

/** @param {Live} live */
const typeOf = (live) => (live.type === 'liveTimer' ? 'timer' : String(HANDLES[live.handleType]));

/** What tells it from others of its type. @param {Live} live */
function detailOf(live) {
  if (live.type === 'liveTimer' || typeOf(live) === 'timer') return live.delayMs;
  return typeOf(live) === 'tcp' || typeOf(live) === 'udp' ? live.port : live.number;
}

/** @param {Live} live */
const lastReferenceOf = (live) => (live.type === 'liveHandle' ? live.lastReference : 0);

/** An engine's Workers and ports are async handles of the loop. @param {Evidence} evidence @param {Live} live */
function describePort(evidence, live) {
  const { record, loops, eventsOf } = evidence;
  const sites = [live.origin, lastReferenceOf(live)];
  if (!sites.some((site) => WORKER_MODULES.includes(stackOf(record, site).module)))
    return "message port or addon's handle";
  const places = sites.map((site) => withSite(record, site, ''));
  const made = eventsOf('child', live.thread).filter(
    ({ isWorker, origin }) => isWorker && places.includes(withSite(record, origin, '')),
  );
  const thread = loops.find(({ engineId }) => made.some(({ id }) => id === engineId));
  return describeWorker(evidence, thread?.index)?.name ?? 'worker';
}

/** @param {Evidence} evidence @param {Live[]} handles Those of one kind, from one place. */
function describeHandles(evidence, handles) {
  const { record, status } = evidence;
  const [handle, detail] = [typeOf(handles[0]), detailOf(handles[0])];
  const called = nameOf(record, handles[0].name);
  if (handle === 'async handle' && status.threads[handles[0].thread]?.flags & THREAD_FLAG.hasEngine)
    return describePort(evidence, handles[0]);
  if (handle === 'idle handle' && status.threads[handles[0].thread]?.flags & THREAD_FLAG.hasEngine)
    return 'immediate';
  const peers = handle === 'pipe' ? describePeers(record.pid, handles.map(detailOf)) : '';
  if (peers) return `pipe, held open by ${peers}`;
  const child =
    handle === 'child process' && handles.length === 1 && findChild(evidence, detail, false);
  if (child) return `child process ${detail} (${record.text(child.name)})`;
  if (handles.some((each) => detailOf(each) !== detail)) return `${handle} ${called}`.trim();
  if (handle === 'timer') return `timer${called && ` ${called}`}, ${duration(detail * 1000)}`;
  if (handle === 'tcp' || handle === 'udp')
    return called ? `${handle} ${called}:${detail}` : handle;
  return detail > 0 || handle === 'pipe' || handle === 'terminal' ? `${handle} ${detail}` : handle;
}

/** @param {Evidence} evidence @param {import('../record/file').Chunk} snapshot @returns {Holder[]} */
function handlesIn(evidence, snapshot) {
  const { record } = evidence;
  const events = record
    .eventsOf(snapshot)
    .filter((each) => each.type === 'liveHandle' || each.type === 'liveTimer');
  // An engine's timers are all served by one of the loop's.
  const hasTimers = events.some(({ type }) => type === 'liveTimer');
  const shown = events.filter(
    (each) => !hasTimers || each.type === 'liveTimer' || typeOf(each) !== 'timer',
  );
  const holders = rank(shown, (each) =>
    [
      each.type,
      typeOf(each),
      record.text(each.name),
      ...[each.origin, lastReferenceOf(each)].map((site) => withSite(record, site, '')),
    ].join(),
  ).map(({ members }) => {
    const [{ origin }] = members;
    const lastReference = lastReferenceOf(members[0]);
    const sites =
      withSite(record, origin, '- made at') +
      (lastReference === origin ? '' : withSite(record, lastReference, '- last ref() at'));
    const tally = evidence.pending('tally').find((each) => each.origin === origin);
    return {
      what: describeHandles(evidence, members) + sites + serving(record.text(tally?.name ?? 0)),
      count: members.length,
      origin: stackOf(record, origin).frames,
    };
  });
  return snapshot.leftOut > 0
    ? [...holders, { what: 'other handles and timers', count: snapshot.leftOut, origin: [] }]
    : holders;
}

/** @param {Evidence} evidence @returns {Holder[]} */
function findHolders(evidence) {
  const { record, status, loops, workers, endUs } = evidence;
  const isLive = (/** @type {number} */ thread) =>
    // What a Worker holds keeps only that alive.
    loops.some(
      ({ index, flags, engineId }) =>
        index === thread && engineId === 0 && !(flags & THREAD_FLAG.hasEnded),
    );
  const holders = record
    .presentChunks()
    .filter(({ flags, thread }) => flags & CHUNK_FLAG.snapshot && isLive(thread))
    .flatMap((snapshot) => handlesIn(evidence, snapshot));
  for (const { members } of rank(
    workers.filter(({ busySinceUs }) => busySinceUs > 0),
    ({ name, origin }) => `${name} ${origin}`,
  )) {
    const [job] = members;
    const what = `${jobName(record, job)}, unfinished on a pool thread after ${duration(endUs - job.busySinceUs)}${withSite(record, job.origin, '- asked for at')}`;
    holders.push({
      what: `${what}; this blocks process.exit() too`,
      count: members.length,
      origin: stackOf(record, job.origin).frames,
    });
  }
  for (const { members } of rank(evidence.pending('request'), ({ name }) => record.text(name))) {
    const oldestUs = Math.min(...members.map(({ startUs }) => startUs));
    const what = `${record.text(members[0].name)}, unanswered after ${duration(endUs - oldestUs)}`;
    if (endUs - oldestUs >= record.stallUs)
      holders.push({ what, count: members.length, origin: [] });
  }
  if (status.queuedJobs > 0)
    holders.push({
      what: `${counted(status.queuedJobs, 'request')} queued for the pool`,
      count: 1,
      origin: [],
    });
  return holders;
}

module.exports = { findHolders };
