'use strict';
// Explains each long time between two polls: what ran, and which timers it made late.
const { nameOf, describeSpan, withSite } = require('../../record/names');
const { duration, counted } = require('../../words');
const { startingWithin, rank, greatest } = require('../evidence');
const { explainStarvation } = require('./starvation');
const { ongoingStall, stallsOf } = require('../stalls');
const { hotStacks, lateTimers } = require('../suspects');

/**
 * @typedef {import('../evidence').Evidence} Evidence
 * @typedef {import('../evidence').Finding} Finding
 * @typedef {import('../stalls').Stall} Stall
 */

const TOLD_LIVE_AFTER_US = 1_000_000;

/** The callbacks that ran. An engine's timers, which share one of the loop's, count singly. @param {Evidence} evidence @param {Stall} stall */
function callbacksIn({ eventsOf }, stall) {
  const runs = eventsOf('run', stall.thread);
  let outerEndUs = 0;
  return startingWithin(eventsOf('call', stall.thread), stall).flatMap(
    /** @returns {import('../evidence').EventOf<'call' | 'run'>[]} */ (call) => {
      // Pool results come within the wake-up that announces them.
      if (
        call.call === 'wake-up' &&
        startingWithin(eventsOf('call', stall.thread), call).length > 1
      )
        return [];
      if (call.endUs <= outerEndUs) return [];
      outerEndUs = call.endUs;
      const own = startingWithin(runs, call).filter(({ queue }) =>
        ['timer', 'immediate'].includes(queue),
      );
      const covered = own.reduce((sum, { durationUs }) => sum + durationUs, 0);
      return covered > call.durationUs / 2 ? own : [call];
    },
  );
}

/** @param {Stall} stall */
function howSpent(stall) {
  if (stall.isOngoing) return 'and still going';
  const { cpuUs, durationUs, slept } = stall;
  if (cpuUs >= 0.8 * durationUs) return 'on CPU throughout';
  // We know that it slept, but not for how much of the time.
  const asleep =
    cpuUs < 0.1 * durationUs ? 'blocked in a system call' : 'blocked or waiting for a CPU';
  return `${duration(cpuUs)} of it on CPU and the rest ${slept ? asleep : 'waiting for a CPU'}`;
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
  if (phase === undefined || (stall.isOngoing && phase.weight < stall.durationUs / 2)) {
    const now = status.threads[stall.thread];
    const what = stall.isOngoing
      ? `one ${now.phase}-phase callback ${nameOf(record, now.name)}`.trim()
      : 'the loop itself';
    return { what, span: stall, details: [], name: stall.isOngoing ? now.name : 0 };
  }
  const longest = greatest(callbacks, ({ durationUs }) => durationUs);
  if (longest.durationUs >= stall.durationUs / 2) {
    const details = [
      `the callback: ${describeSpan(record, longest)}${withSite(record, longest.origin, 'from')}`,
    ];
    return {
      what: `one ${longest.phase}-phase callback`,
      span: longest,
      details,
      name: longest.name,
    };
  }
  const [{ members }] = rank(
    phase.members,
    (each) => `${each.type === 'call' ? each.call : each.queue} ${each.name}`,
    ({ durationUs }) => durationUs,
  );
  const commonest = describeSpan(record, members[0], false);
  const details = [
    `none took more than ${duration(longest.durationUs)}; the commonest: ${members.length} x ${commonest}`,
  ];
  return {
    what: `${counted(phase.members.length, `${members[0].phase}-phase callback`)} of one turn`,
    span: stall,
    details,
    name: members[0].name,
  };
}

/** @param {Evidence} evidence @param {Stall} stall @returns {Finding} */
function explainStall(evidence, stall) {
  const base = {
    atUs: stall.startUs,
    costUs: stall.durationUs,
  };
  const late = lateTimers(evidence, stall);
  // The program would have kept up, had it been given a processor.
  if (!stall.isOngoing && !stall.slept && stall.cpuUs < evidence.record.stallUs / 5) {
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
const explainUnlessStarved = (evidence, stall) =>
  explainStarvation(evidence, stall) ? undefined : explainStall(evidence, stall);

/** @type {import('.').Kind} */
const kind = {
  name: 'stall',
  isStall: true,
  find: (evidence) =>
    stallsOf(evidence).flatMap((stall) => explainUnlessStarved(evidence, stall) ?? []),
  findOngoing(evidence, loop) {
    const stall = ongoingStall(evidence, loop);
    return stall && stall.durationUs >= TOLD_LIVE_AFTER_US
      ? explainUnlessStarved(evidence, stall)
      : undefined;
  },
};

module.exports = { kind };
