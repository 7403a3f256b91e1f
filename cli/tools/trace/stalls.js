'use strict';
// Explains each long time between two polls: what ran, and which timers it made late.
const { EVENT, EVENT_FLAG, PHASES, QUEUES, CALLS } = require('../record/format');
const { nameOf, stackOf, describeFrames, describeSpan, withSite } = require('../record/names');
const { duration, counted } = require('../words');
const { startingWithin, rank, greatest } = require('./evidence');

/**
 * @typedef {import('./evidence').Evidence} Evidence
 * @typedef {import('./evidence').Event} Event
 * @typedef {import('./evidence').Finding} Finding
 * @typedef {Pick<Event, 'startUs' | 'endUs' | 'durationUs' | 'thread'> & Partial<Event>} Stall
 */

const LATE_TIMERS_NAMED = 3;
const RUNNER_UP_SHARE = 0.25;
const TIMER_SLACK_US = 10_000; // a timer that a stall delayed fires just after it

/** The stacks in which the time went, if samples show any. @param {Evidence} evidence @param {Stall} span */
function hotStacks({ record, eventsOf }, span) {
  // A sample stands for the time since the one before, which is long after a native call.
  const samples = startingWithin(eventsOf(EVENT.sample, span.thread), span).map(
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

/** @param {Evidence} evidence @param {Stall} stall */
function lateTimers({ record, eventsOf }, stall) {
  const late = startingWithin(eventsOf(EVENT.lateTimer, stall.thread), {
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

/** The callbacks that ran. An engine's timers, which share one of the loop's, count singly. @param {Evidence} evidence @param {Stall} stall */
function callbacksIn({ eventsOf }, stall) {
  const runs = eventsOf(EVENT.run, stall.thread);
  let outerEndUs = 0;
  return startingWithin(eventsOf(EVENT.call, stall.thread), stall).flatMap((call) => {
    // Pool results come within the wake-up that announces them.
    if (
      CALLS[call.kind] === 'wake-up' &&
      startingWithin(eventsOf(EVENT.call, stall.thread), call).length > 1
    )
      return [];
    if (call.endUs <= outerEndUs) return [];
    outerEndUs = call.endUs;
    const own = startingWithin(runs, call).filter(({ kind }) =>
      ['timer', 'immediate'].includes(QUEUES[kind]),
    );
    const covered = own.reduce((sum, { durationUs }) => sum + durationUs, 0);
    return covered > call.durationUs / 2 ? own : [call];
  });
}

/** @param {Stall} stall */
function howSpent({ amount, durationUs, flags = 0 }) {
  if (amount === undefined) return 'and still going';
  if (amount >= 0.8 * durationUs) return 'on CPU throughout';
  // We know that it slept, but not for how much of the time.
  const asleep =
    amount < 0.1 * durationUs ? 'blocked in a system call' : 'blocked or waiting for a CPU';
  return `${duration(amount)} of it on CPU and the rest ${flags & EVENT_FLAG.slept ? asleep : 'waiting for a CPU'}`;
}

/** @param {Evidence} evidence @param {Stall} stall */
function describeCallbacks(evidence, stall) {
  const { record, status } = evidence;
  const callbacks = callbacksIn(evidence, stall);
  const [phase] = rank(
    callbacks,
    (each) => each.phase,
    ({ durationUs }) => durationUs,
  );
  if (phase === undefined || (stall.amount === undefined && phase.weight < stall.durationUs / 2)) {
    const now = status.threads[stall.thread];
    const what =
      stall.amount === undefined
        ? `one ${PHASES[now.phase]}-phase callback ${nameOf(record, now.name)}`.trim()
        : 'the loop itself';
    return { what, span: stall, details: [], name: stall.amount === undefined ? now.name : 0 };
  }
  const longest = greatest(callbacks, ({ durationUs }) => durationUs);
  if (longest.durationUs >= stall.durationUs / 2) {
    const details = [
      `the callback: ${describeSpan(record, longest)}${withSite(record, longest.origin, 'from')}`,
    ];
    return {
      what: `one ${PHASES[longest.phase]}-phase callback`,
      span: longest,
      details,
      name: longest.name,
    };
  }
  const [{ members }] = rank(
    phase.members,
    ({ kind, name }) => `${kind} ${name}`,
    ({ durationUs }) => durationUs,
  );
  const commonest = describeSpan(record, { ...members[0], subject: 0 });
  const details = [
    `none took more than ${duration(longest.durationUs)}; the commonest: ${members.length} x ${commonest}`,
  ];
  return {
    what: `${counted(phase.members.length, `${PHASES[members[0].phase]}-phase callback`)} of one turn`,
    span: stall,
    details,
    name: members[0].name,
  };
}

/** @param {Evidence} evidence @param {Stall} stall @returns {Finding} */
function explainStall(evidence, stall) {
  const base = {
    kind: /** @type {const} */ ('stall'),
    atUs: stall.startUs,
    costUs: stall.durationUs,
  };
  const late = lateTimers(evidence, stall);
  // The program would have kept up, had it been given a processor.
  if (
    stall.amount !== undefined &&
    !(Number(stall.flags) & EVENT_FLAG.slept) &&
    stall.amount < evidence.record.stallUs / 5
  ) {
    const summary = `The loop stood for ${duration(stall.durationUs)}, mostly waiting for a CPU: the machine was busy`;
    return { ...base, cause: 'machine', summary, details: late, culprit: [] };
  }
  const { what, span, details, name } = describeCallbacks(evidence, stall);
  const hot = hotStacks(evidence, span);
  const called = nameOf(evidence.record, name);
  const culprit = hot[0]?.frames ?? (called ? [{ function: called, file: '', line: 0 }] : []);
  return {
    ...base,
    cause: `${what.replace(/^\d+/, '')} ${culprit.slice(0, 3).map((frame) => frame.function + frame.file)}`,
    summary: `The loop was held for ${duration(stall.durationUs)} by ${what}, ${howSpent(stall)}`,
    details: [...hot.map(({ text }) => text), ...details, ...late],
    culprit,
  };
}

/** @param {Evidence} evidence @param {Stall} stall @param {number} queue @returns {Finding} */
function explainStarvation(evidence, stall, queue) {
  const [hot] = hotStacks(evidence, stall);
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

/** @param {Evidence} evidence @param {Stall} stall */
function starvingQueue({ eventsOf }, stall) {
  const [top] = rank(
    startingWithin(eventsOf(EVENT.refill, stall.thread), stall),
    ({ kind }) => kind,
    ({ durationUs }) => durationUs,
  );
  return top?.weight >= stall.durationUs / 3 ? top.members[0].kind : undefined;
}

/** @param {Evidence} evidence @param {Stall} stall */
function explain(evidence, stall) {
  const queue = starvingQueue(evidence, stall);
  return queue === undefined
    ? explainStall(evidence, stall)
    : explainStarvation(evidence, stall, queue);
}

/** The stall that a thread is in now, if any. @param {Evidence} evidence @param {import('../record/file').Thread} loop */
function explainPresentStall(evidence, { index, busySinceUs }) {
  const { endUs, record } = evidence;
  if (busySinceUs === 0 || endUs - busySinceUs < record.stallUs) return undefined;
  return explain(evidence, {
    startUs: busySinceUs,
    endUs,
    durationUs: endUs - busySinceUs,
    thread: index,
  });
}

/** A main script is not a stall, but may starve the loop before its first turn. @param {Evidence} evidence @param {import('../record/file').Thread} loop */
function explainStarvedStart(evidence, { index, turns, busySinceUs }) {
  const refills = evidence
    .eventsOf(EVENT.refill, index)
    .filter(({ phase }) => PHASES[phase] === 'outside');
  if (refills.length === 0) return undefined;
  const [{ startUs }, { endUs }] = [refills[0], refills[refills.length - 1]];
  const hasEnded = turns > 0 || busySinceUs > 0;
  const span = {
    startUs,
    endUs,
    durationUs: endUs - startUs,
    thread: index,
    amount: hasEnded ? 0 : undefined,
  };
  const queue =
    span.durationUs >= evidence.record.stallUs ? starvingQueue(evidence, span) : undefined;
  return queue === undefined ? undefined : explainStarvation(evidence, span, queue);
}

/**
 * Nor is a slow start worth telling, unless it made a timer late or the user gave up waiting.
 * @param {Evidence} evidence
 * @param {import('../record/file').Thread} loop
 * @returns {Finding | undefined}
 */
function explainSlowStart(evidence, { index, turns, busySinceUs }) {
  const { record, eventsOf } = evidence;
  const [firstWait] = eventsOf(EVENT.wait, index);
  if (firstWait?.subject > 1) return undefined; // the start is no longer on record
  const firstCall = eventsOf(EVENT.call, index).find(({ phase }) => PHASES[phase] !== 'outside');
  const isGoing = evidence.isRunning && turns === 0 && busySinceUs === 0;
  const endUs = Math.min(
    ...[firstWait, firstCall].map((event) => event?.startUs ?? evidence.endUs),
  );
  const [firstLate] = eventsOf(EVENT.lateTimer, index);
  const startUs = isGoing ? record.startedUs : (firstLate?.startUs ?? endUs);
  const span = { startUs, endUs, durationUs: endUs - startUs, thread: index };
  const late = lateTimers(evidence, span);
  if (span.durationUs < record.stallUs || (late.length === 0 && !isGoing)) return undefined;
  const hot = hotStacks(evidence, span);
  return {
    kind: 'start',
    atUs: startUs,
    costUs: span.durationUs,
    cause: '',
    summary: isGoing
      ? `The main script has run for ${duration(span.durationUs)} and is still going, so the loop has not started`
      : `The main script ran on for ${duration(span.durationUs)} after a timer was due`,
    details: [...hot.map(({ text }) => text), ...late],
    culprit: hot[0]?.frames ?? [],
  };
}

/** @param {Evidence} evidence @returns {Finding[]} */
function findStalls(evidence) {
  return evidence.loops.flatMap((loop) =>
    [
      explainStarvedStart(evidence, loop) ?? explainSlowStart(evidence, loop),
      ...evidence.eventsOf(EVENT.stall, loop.index).map((stall) => explain(evidence, stall)),
      explainPresentStall(evidence, loop),
    ].filter((finding) => finding !== undefined),
  );
}

module.exports = { findStalls, explainPresentStall, explainStarvedStart };
