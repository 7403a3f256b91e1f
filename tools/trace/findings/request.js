'use strict';
// Explains requests that were slow to be answered, or have not been, by where they waited.
const { describeFrames, describeSite, ownFrames, stackOf } = require('../../record/names');
const { counted, duration } = require('../../words');
const { rank, greatest } = require('../evidence');

/**
 * @typedef {import('../evidence').Evidence} Evidence
 * @typedef {import('../evidence').Finding} Finding
 * @typedef {import('../evidence').EventOf<'request'>} Request
 */

const SLOW_US = 500_000; // as in tools/probe/requests.c
const FORGOTTEN_US = 120_000_000; // beyond any usual long poll
const SHOWN_SHARE = 0.1;

/**
 * The probe has left out those that set themselves a deadline.
 * @param {Evidence} evidence
 * @param {Request} request
 * @param {{ origin: number, promise: number }} wait The one that it spent its time in.
 */
function isLongPoll({ record }, request, { origin, promise }) {
  const names = [
    record.text(request.name),
    ...stackOf(record, origin).frames.map((frame) => frame.function),
  ];
  return stackOf(record, promise).module === 'events' || /poll|watch/i.test(names.join());
}

/** How much of that time the loop was held up, which other findings explain. @param {Evidence} evidence @param {Request} request */
const stalledUs = ({ eventsOf }, { thread, startUs, endUs }) =>
  eventsOf('stall', thread).reduce(
    (sum, stall) =>
      sum + Math.max(0, Math.min(stall.endUs, endUs) - Math.max(stall.startUs, startUs)),
    0,
  );

/** @param {Evidence} evidence @param {Request} request */
function waitsOf({ record, eventsOf }, request) {
  const waits = eventsOf('requestWait', request.thread).filter(
    (each) => each.request === request.id,
  );
  const framesOf = (/** @type {typeof waits[0]} */ { origin }) =>
    ownFrames(stackOf(record, origin).frames);
  return rank(
    waits,
    (wait) => describeFrames(framesOf(wait), 1),
    ({ durationUs }) => durationUs,
  ).map(({ members, weight }) => {
    const longest = greatest(members, ({ durationUs }) => durationUs);
    const count = members.reduce((sum, each) => sum + each.count, 0);
    const overlapping = members.reduce((sum, each) => sum + each.overlapping, 0);
    return {
      ...longest,
      frames: framesOf(longest),
      totalUs: weight,
      count,
      inARow: overlapping < count / 2,
    };
  });
}

/** @param {Evidence} evidence @param {Request} request @returns {Finding | undefined} */
function explainSlow(evidence, request) {
  const { durationUs } = request;
  const waits = waitsOf(evidence, request);
  const [top] = waits;
  if (durationUs - stalledUs(evidence, request) < Math.max(durationUs / 2, SLOW_US / 2))
    return undefined;
  if (top?.count === 1 && isLongPoll(evidence, request, top)) return undefined;
  const details = waits
    .filter(({ totalUs }) => totalUs >= SHOWN_SHARE * durationUs)
    .map(({ totalUs, count, inARow, frames }) => {
      const order = count === 1 ? '' : inARow ? ', one after another,' : ', side by side,';
      return `${duration(totalUs)} in ${counted(count, 'wait')}${order} at ${describeFrames(frames)}`;
    });
  if (!request.isFollowed)
    details.push('The program was busy, so only some of its waits were followed.');
  else if (details.length === 0)
    details.push("It waited in callbacks or packages, at no await of the program's.");
  const route = evidence.record.text(request.name);
  return {
    thread: request.thread,
    route,
    atUs: request.startUs,
    costUs: durationUs,
    cause: '',
    summary: request.isAbandoned
      ? `${route} was still unanswered when its client left after ${duration(durationUs)}`
      : `${route} took ${duration(durationUs)} to answer`,
    details,
    culprit: top?.frames ?? [],
  };
}

/** The innermost of the awaits that the request's latest run left. @param {import('../evidence').EventOf<'await'>[]} awaits */
function innermost(awaits) {
  const own = awaits.some(({ isOwn }) => isOwn) ? awaits.filter(({ isOwn }) => isOwn) : awaits;
  const { startUs } = greatest(own, (each) => each.startUs);
  return greatest(
    own.filter((each) => startUs - each.startUs < 5000),
    (each) => -each.startUs,
  );
}

/** @param {Evidence} evidence @param {Request} request @param {import('../evidence').EventOf<'await'>[]} awaits @returns {Finding | undefined} */
function explainStuck(evidence, request, awaits) {
  const { record, endUs, stoppedUs } = evidence;
  const since = (/** @type {number} */ startUs) => endUs - startUs - stoppedUs(startUs, endUs);
  const wait = awaits.length > 0 ? innermost(awaits) : undefined;
  const isPlain = wait && !request.isParked && !isLongPoll(evidence, request, wait);
  if (
    since((wait ?? request).startUs) < (isPlain ? Math.max(SLOW_US, record.stallUs) : FORGOTTEN_US)
  )
    return undefined;
  const route = record.text(request.name);
  const frames = ownFrames(stackOf(record, wait?.origin ?? 0).frames);
  const maker = describeSite(stackOf(record, wait?.promise ?? 0));
  return {
    thread: request.thread,
    route,
    atUs: request.startUs,
    costUs: since(request.startUs),
    cause: 'unanswered',
    summary: `${route} is still unanswered after ${duration(since(request.startUs))}`,
    details: wait
      ? [
          `it ${request.isFollowed ? `has waited ${duration(since(wait.startUs))}` : 'was last seen waiting'} at ${describeFrames(frames)}`,
          maker && maker !== describeSite(stackOf(record, wait.origin))
            ? `for a promise made at ${maker}`
            : '',
          'If that waits for a pool, see that every connection is given back.',
        ]
      : [],
    culprit: frames,
  };
}

/** @type {import('.').Kind} */
const kind = {
  name: 'request',
  toldAfterUs: 5_000_000,
  find: (evidence) =>
    evidence.loops
      .flatMap(({ index }) => evidence.fresh('request', index))
      .flatMap((request) => explainSlow(evidence, request) ?? []),
  findPresent(evidence) {
    const old = evidence
      .pending('request')
      .filter(({ startUs }) => evidence.endUs - startUs >= SLOW_US);
    const awaits = Map.groupBy(
      old.length > 0 ? evidence.pending('await') : [],
      (each) => `${each.thread} ${each.request}`,
    );
    return old.flatMap(
      (each) => explainStuck(evidence, each, awaits.get(`${each.thread} ${each.id}`) ?? []) ?? [],
    );
  },
};

module.exports = { kind };
