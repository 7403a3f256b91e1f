'use strict';
// Explains each long time between two polls: what ran, and which timers it made late.
const { nameOf, describeSpan, isOwn, packageOf, withSite } = require('../../record/names');
const { duration, counted, serving } = require('../../words');
const { startingWithin, rank, greatest } = require('../evidence');
const { explainStarvation } = require('./starvation');
const { explainCollection } = require('./collection');
const { pastStalls, presentStalls } = require('../stalls');
const { hotStacks, lateTimers, routeOf } = require('../suspects');

/**
 * @typedef {import('../evidence').Evidence} Evidence
 * @typedef {import('../evidence').Finding} Finding
 * @typedef {import('../stalls').Stall} Stall
 */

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
  const { cpuUs, durationUs, slept, runnableUs } = stall;
  if (cpuUs >= 0.8 * durationUs) return 'on CPU throughout';
  const restUs = durationUs - cpuUs;
  let rest = `${duration(runnableUs)} waiting for a CPU, and the rest blocked in a system call`;
  if (!slept || runnableUs >= 0.8 * restUs) rest = 'the rest waiting for a CPU';
  else if (runnableUs < 0 && cpuUs >= 0.1 * durationUs)
    rest = 'the rest blocked or waiting for a CPU';
  else if (runnableUs <= 0.2 * restUs) rest = 'the rest blocked in a system call';
  return `${duration(cpuUs)} of it on CPU and ${rest}`;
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
      : now?.engineId
        ? 'one task'
        : 'the loop itself';
    return { what, span: stall, details: [], name: stall.isOngoing ? now.name : 0 };
  }
  const longest = greatest(callbacks, ({ durationUs }) => durationUs);
  if (longest.durationUs >= stall.durationUs / 2) {
    const text = `${describeSpan(record, longest)}${withSite(record, longest.origin, 'from')}`;
    // A bare kind only repeats the phase.
    const details = text.includes(' ') ? [`the callback: ${text}`] : [];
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
    what: `${!stall.isOngoing && stall.isCrowded ? 'over ' : ''}${counted(phase.members.length, `${members[0].phase}-phase callback`)} of one turn`,
    span: stall,
    details,
    name: members[0].name,
  };
}

/** @param {import('../../record/names').Frame[]} frames */
const causeOf = (frames) =>
  frames.some(isOwn)
    ? frames
        .slice(0, 3)
        .map((frame) => frame.function + frame.file)
        .join()
    : frames.slice(0, 1).map(packageOf).join();

/** @param {import('../evidence').EventOf<'stall'>} stall @param {number} stallUs */
const wantedOnlyACpu = ({ slept, cpuUs, durationUs, runnableUs }, stallUs) =>
  runnableUs < 0 ? !slept && cpuUs < stallUs / 5 : durationUs - runnableUs < stallUs / 2;

/** @param {Evidence} evidence @param {Stall} stall @returns {Finding} */
function explainStall(evidence, stall) {
  const base = {
    atUs: stall.startUs,
    costUs: stall.durationUs,
    thread: stall.thread,
  };
  const late = lateTimers(evidence, stall);
  // The program would have kept up, had it been given a processor.
  if (!stall.isOngoing && wantedOnlyACpu(stall, evidence.record.stallUs)) {
    const summary = `The loop stood for ${duration(stall.durationUs)}, mostly waiting for a CPU: the machine was busy`;
    return { ...base, cause: 'machine', summary, details: late, culprit: [] };
  }
  const { what, span, details, name } = describeCallbacks(evidence, stall);
  const hot = hotStacks(evidence, span);
  const called = nameOf(evidence.record, name);
  const culprit = hot[0]?.frames ?? (called ? [{ function: called, file: '', line: 0 }] : []);
  const route = routeOf(evidence, span);
  return {
    ...base,
    route,
    cause: causeOf(culprit) || what.replace(/^(over )?\d+/, ''),
    summary: `The loop was held for ${duration(stall.durationUs)} by ${what}${serving(route)}, ${howSpent(stall)}`,
    details: [...hot.map(({ text }) => text), ...details, ...late],
    culprit,
  };
}

/** @param {Evidence} evidence @param {Stall[]} stalls */
const explainPlainOnes = (evidence, stalls) =>
  stalls
    .filter((stall) => !explainStarvation(evidence, stall) && !explainCollection(evidence, stall))
    .map((stall) => explainStall(evidence, stall));

/** @type {import('.').Kind} */
const kind = {
  name: 'stall',
  isStall: true,
  toldAfterUs: 1_000_000,
  find: (evidence) => explainPlainOnes(evidence, pastStalls(evidence)),
  findPresent: (evidence) => explainPlainOnes(evidence, presentStalls(evidence)),
};

module.exports = { kind };
