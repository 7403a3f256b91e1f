'use strict';
// For a stretch in which the loop did not poll: where the time went, and which timers suffered.
const { nameOf, stackOf, describeFrames, withSite } = require('../record/names');
const { duration, counted } = require('../words');
const { startingWithin, rank, greatest } = require('./evidence');

/**
 * @typedef {import('./evidence').Evidence} Evidence
 * @typedef {{ startUs: number, endUs: number, durationUs: number, thread: number }} Stretch
 */

const LATE_TIMERS_NAMED = 3;
const RUNNER_UP_SHARE = 0.25;
const TIMER_SLACK_US = 10_000; // a timer that a stall delayed fires just after it

/** The stacks in which the time went, if samples show any. @param {Evidence} evidence @param {Stretch} span */
function hotStacks({ record, eventsOf }, span) {
  // A sample stands for the time since the one before, which is long after a native call.
  const samples = startingWithin(eventsOf('sample', span.thread), span).map(
    ({ origin, startUs }, index, all) => ({
      ...stackOf(record, origin),
      weightUs: startUs - (all[index - 1] ?? span).startUs,
    }),
  );
  const known = samples.filter(
    ({ frames, api }) => frames.length > 0 || api === '(garbage collector)',
  );
  const keyOf = (/** @type {typeof known[0]} */ { frames }) =>
    frames
      .slice(0, 3)
      .map((frame) => frame.function + frame.file)
      .join();
  return rank(known, keyOf, ({ weightUs }) => weightUs)
    .filter(({ weight }, place) => place === 0 || weight >= RUNNER_UP_SHARE * span.durationUs)
    .map(({ members: [{ frames }] }) => ({
      frames,
      text: frames.length > 0 ? `in ${describeFrames(frames)}` : 'in garbage collection',
    }));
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
        stackOf(record, origin).frames.length > 0 || record.text(name).startsWith('@'),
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

module.exports = { hotStacks, lateTimers };
