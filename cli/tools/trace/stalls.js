'use strict';
// Explains each long time between two polls: what ran, and which timers it made late.
const { EVENT, EVENT_FLAG, PHASES, QUEUES, CALLS } = require('../record/format');
const { nameOf, describeSpan, withSite } = require('../record/names');
const { duration, counted } = require('../words');
const { startingWithin, rank, greatest } = require('./evidence');
const { explainStarvation } = require('./starvation');
const { hotStacks, lateTimers } = require('./suspects');

/**
 * @typedef {import('./evidence').Evidence} Evidence
 * @typedef {import('./evidence').Event} Event
 * @typedef {import('./evidence').Finding} Finding
 * @typedef {import('./suspects').Stall} Stall
 */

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

/** @param {Evidence} evidence @param {Stall} stall */
const explain = (evidence, stall) =>
  explainStarvation(evidence, stall) ?? explainStall(evidence, stall);

/** The stall that a thread is in now, if any. @param {Evidence} evidence @param {import('../record/file').Thread} loop */
function explainPresentStall(evidence, { index, busySinceUs }) {
  const { endUs, record } = evidence;
  const durationUs = endUs - busySinceUs - evidence.stoppedUs(busySinceUs, endUs);
  if (busySinceUs === 0 || durationUs < record.stallUs) return undefined;
  return explain(evidence, {
    startUs: busySinceUs,
    endUs,
    durationUs,
    thread: index,
  });
}

/** @param {Evidence} evidence @returns {Finding[]} */
function findStalls(evidence) {
  return evidence.loops.flatMap((loop) =>
    [
      ...evidence.eventsOf(EVENT.stall, loop.index).map((stall) => explain(evidence, stall)),
      explainPresentStall(evidence, loop),
    ].filter((finding) => finding !== undefined),
  );
}

module.exports = { findStalls, explainPresentStall };
