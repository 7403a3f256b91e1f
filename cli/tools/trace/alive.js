'use strict';
// What keeps a running process alive.
const { EVENT, CHUNK_FLAG, HANDLES, THREAD_FLAG } = require('../record/format');
const { nameOf, stackOf, jobName, withSite } = require('../record/names');
const { duration, counted } = require('../words');
const { rank } = require('./evidence');

/**
 * @typedef {import('./evidence').Evidence} Evidence
 * @typedef {{ what: string, count: number, origin: import('../record/names').Frame[] }} Holder
 */

/** @param {Evidence} evidence @param {import('./evidence').Event[]} handles Those of one kind, from one place. */
function describeHandles({ record }, handles) {
  const [{ type, kind, name, subject }] = handles;
  const areAlike = handles.every((each) => each.subject === subject);
  const called = nameOf(record, name);
  const handle = type === EVENT.liveTimer ? 'timer' : HANDLES[kind];
  if (!areAlike) return `${handle} ${called}`.trim();
  if (handle === 'timer') return `timer${called && ` ${called}`}, ${duration(subject * 1000)}`;
  if (handle === 'tcp' || handle === 'udp')
    return called ? `${handle} ${called}:${subject}` : handle;
  return subject > 0 || handle === 'pipe' || handle === 'terminal'
    ? `${handle} ${subject}`
    : String(handle);
}

/** @param {Evidence} evidence @param {import('../record/file').Chunk} snapshot @returns {Holder[]} */
function handlesIn(evidence, snapshot) {
  const { record } = evidence;
  const events = record.eventsOf(snapshot);
  // An engine's timers are all served by one of the loop's.
  const hasTimers = events.some(({ type }) => type === EVENT.liveTimer);
  const shown = events.filter(
    ({ type, kind }) => !hasTimers || type === EVENT.liveTimer || HANDLES[kind] !== 'timer',
  );
  const holders = rank(shown, ({ type, kind, origin, name, amount }) =>
    [type, kind, origin, name, amount].join(),
  ).map(({ members }) => {
    const [{ origin, amount: lastReference }] = members;
    const sites =
      withSite(record, origin, '- made at') +
      (lastReference === origin ? '' : withSite(record, lastReference, '- last ref() at'));
    return {
      what: describeHandles(evidence, members) + sites,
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
    loops.some(({ index, flags }) => index === thread && !(flags & THREAD_FLAG.hasEnded));
  const holders = record
    .chunks()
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
  if (status.queuedJobs > 0)
    holders.push({
      what: `${counted(status.queuedJobs, 'request')} queued for the pool`,
      count: 1,
      origin: [],
    });
  return holders;
}

module.exports = { findHolders };
