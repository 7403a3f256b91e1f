'use strict';
// For a stretch in which the loop did not poll: where the time went, and which timers suffered.
const {
  nameOf,
  stackOf,
  describeFrames,
  inPackage,
  isOwn,
  ownFrames,
  packageOf,
  withSite,
} = require('../record/names');
const { duration, counted } = require('../words');
const { startingWithin, rank, greatest } = require('./evidence');

/**
 * @typedef {import('./evidence').Evidence} Evidence
 * @typedef {{ startUs: number, endUs: number, durationUs: number, thread: number }} Stretch
 */

const LATE_TIMERS_NAMED = 3;
const ANSWER_SLACK_US = 10_000;
const RUNNER_UP_SHARE = 0.25;
const TIMER_SLACK_US = 10_000; // a timer that a stall delayed fires just after it

/** @param {ReturnType<typeof samplesIn>[0]} sample */
function describeHot({ frames, api, before }) {
  if (frames.length === 0) return api ? 'in garbage collection' : '';
  const own = frames.findIndex(isOwn);
  if (own < 0 && before.length > 0)
    return `in ${inPackage(frames[0])}, after ${describeFrames(before, 1)} had run`;
  if (own < 0)
    return `in the package ${packageOf(frames[0])}, with no frame of the program's: ${describeFrames([frames[0], ...frames.slice(1).slice(-1)])}`;
  const called = frames[own - 1];
  const through = called && `, inside ${inPackage(called)}`;
  return `in ${describeFrames(ownFrames(frames))}${through ?? ''}`;
}

/** @param {Evidence} evidence @param {Stretch} span */
function samplesIn({ record, eventsOf }, span) {
  // A sample stands for the time since the one before, which is long after a native call.
  return startingWithin(eventsOf('sample', span.thread), span).map(
    ({ origin, route, lastSite, startUs }, index, all) => ({
      ...stackOf(record, origin),
      route: record.text(route),
      before: stackOf(record, lastSite).frames.filter(isOwn),
      weightUs: startUs - (all[index - 1] ?? span).startUs,
    }),
  );
}

/** @param {{ weightUs: number }} sample */
const weigh = ({ weightUs }) => weightUs;

/** The stacks in which the time went, if samples show any, each at its hottest line. @param {Evidence} evidence @param {Stretch} span */
function hotStacks(evidence, span) {
  const known = samplesIn(evidence, span).filter(
    ({ frames, api }) => frames.length > 0 || api === '(garbage collector)',
  );
  const keyOf = (/** @type {typeof known[0]} */ { frames }) =>
    frames.some(isOwn) || frames.length === 0
      ? ownFrames(frames)
          .slice(0, 3)
          .map((frame) => frame.function + frame.file)
          .join()
      : packageOf(frames[0]);
  return rank(known, keyOf, weigh)
    .filter(({ weight }, place) => place === 0 || weight >= RUNNER_UP_SHARE * span.durationUs)
    .map(({ members }) => {
      const [hottest] = rank(members, ({ frames }) => ownFrames(frames)[0]?.line, weigh)[0].members;
      return {
        frames: ownFrames([...hottest.frames, ...hottest.before]),
        text: describeHot(hottest),
      };
    });
}

/** The request that most of the time went to, if any did. @param {Evidence} evidence @param {Stretch} span */
function routeOf(evidence, span) {
  const { record, eventsOf } = evidence;
  const samples = samplesIn(evidence, span);
  const [top] = rank(
    samples.filter(({ route }) => route),
    ({ route }) => route,
    weigh,
  );
  if (top?.weight >= span.durationUs / 3) return top.members[0].route;
  const calls = startingWithin(eventsOf('call', span.thread), span).filter(({ route }) => route);
  const [longest] = rank(
    calls,
    ({ route }) => record.text(route),
    ({ durationUs }) => durationUs,
  );
  return longest?.weight >= span.durationUs / 2
    ? record.text(longest.members[0].route)
    : waitingRoute(evidence, span);
}

/** For a worker's stall: the one request that was waiting all the while, and no longer. @param {Evidence} evidence @param {Stretch} span */
function waitingRoute({ record, status, eventsOf }, span) {
  if (!status.threads[span.thread]?.engineId) return undefined;
  const main = status.threads.find(({ id }) => id === record.pid)?.index ?? 0;
  const answers = startingWithin(eventsOf('call', main), {
    startUs: span.endUs - ANSWER_SLACK_US,
    endUs: span.endUs + ANSWER_SLACK_US,
  }).filter(({ call, route }) => call === 'wake-up' && route);
  return answers.length === 1 ? record.text(answers[0].route) : undefined;
}

/** @param {Evidence} evidence @param {Stretch} stall */
function lateTimers({ record, eventsOf }, stall) {
  const late = startingWithin(eventsOf('lateTimer', stall.thread), {
    startUs: stall.startUs - TIMER_SLACK_US,
    endUs: stall.endUs,
  });
  const timers = rank(late, ({ name, origin }) => `${name} ${origin}`)
    .map(({ members }) => greatest(members, ({ durationUs }) => durationUs))
    // A library's or the runtime's own timers mean nothing to the reader.
    .filter(
      ({ origin, name }) =>
        stackOf(record, origin).frames.some(isOwn) || record.text(name).startsWith('@'),
    )
    .sort((a, b) => b.durationUs - a.durationUs);
  const lines = timers.slice(0, LATE_TIMERS_NAMED).map(({ name, origin, durationUs }) => {
    const called = nameOf(record, name);
    return `made ${called ? `the timer ${called}` : 'a timer'} ${duration(durationUs)} late${withSite(record, origin, '- set at')}`;
  });
  if (timers.length > lines.length)
    lines.push(`and ${counted(timers.length - lines.length, 'other timer')} late`);
  return lines;
}

module.exports = { hotStacks, lateTimers, routeOf };
