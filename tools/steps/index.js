'use strict';
// The step-through: the state of each loop after every thing that the program did.
const fs = require('node:fs');
const { THREAD_FLAG } = require('../record/layout');
const { counted } = require('../words');
const { readMoments } = require('./moments');
const { Sources } = require('./sources');
const { Teller } = require('./teller');

/**
 * @typedef {import('../page/stepper').Step} Step
 * @typedef {{ name: string, record: import('../record/file').RecordFile, thread: number }} Loop
 * @typedef {{ remark: string, swaps: { offset: number, text: string }[] }} Orders Which lines of the
 *   output came in another order in some other run, by where they start.
 * @typedef {{ output?: Buffer, orders?: Orders, leavesOut?: string[] }} Options
 */

const MAX_STEPS = 10_000;
const MAX_LOOPS = 32;
const MAX_PRINT_BYTES = 64 << 10;
/** A record's time is that of its last growth, and a program may run on after that. */
const LIVE_MS = 5000;

/** @param {Options} options @param {number} offset @param {number} length @returns {Partial<Step>} */
function readOutput({ output, orders, leavesOut }, offset, length) {
  const swaps = orders?.swaps.filter(
    (each) => each.offset >= offset && each.offset < offset + length,
  );
  if (leavesOut?.includes('output')) return { swap: swaps?.[0] && 'It may come in another order.' };
  if (output === undefined || length === 0 || offset >= output.length)
    return { lostOutput: 'what it printed was not kept' };
  const kept = Math.min(length, MAX_PRINT_BYTES, output.length - offset);
  return {
    output: output.toString('utf8', offset, offset + kept),
    lostOutput: kept < length ? `${counted(length - kept, 'more byte')} left out` : undefined,
    swap: swaps?.[0]?.text,
  };
}

/** @param {Teller} teller @param {Loop} loop @param {boolean} isCut */
function tellEnd(teller, { record, thread }, isCut) {
  const last = teller.steps.at(-1);
  if (last === undefined) return;
  const { flags, phase } = record.status().threads[thread];
  const running = teller.open.findLast(({ isTold }) => isTold)?.run;
  if (isCut) {
    const why = `A page holds only the start of a run: here ${counted(teller.steps.length, 'step')}, and their output.`;
    teller.add(last.phase, {
      kind: 'end',
      what: 'The program goes on, but the steps end here.',
      why,
    });
  } else if (running?.endUs === Infinity && running.queue !== 'main') {
    const stack = teller.steps.findLast((step) => step.stack.length > 0)?.stack.slice(-1);
    const why =
      'It had not returned when the run was stopped, and nothing else could run until it did.';
    teller.add(last.phase, {
      kind: 'end',
      what: `${stack?.[0].name} is still running.`,
      why,
      stack: stack?.map(({ name }) => ({ name })),
    });
  } else if (flags & THREAD_FLAG.ranDry) {
    teller.open = [];
    teller.add('outside', {
      kind: 'end',
      what: 'The loop has ended.',
      why: `Nothing that keeps it alive is left${teller.lists.count('timer') > 0 ? ": an unref'd timer does not" : ''}.`,
    });
  } else {
    teller.open = [];
    teller.add(phase, {
      kind: 'end',
      what: 'The run ends here.',
      why: 'The program exited, crashed or was stopped.',
    });
  }
}

/** @param {Loop} loop @param {Sources} sources @param {Options} options @param {boolean} hasCompany @returns {import('../page/stepper').LoopSteps} */
function stepThrough(loop, sources, options, hasCompany) {
  const { moments, hasEngine, isCoarse, isCut } = readMoments(loop.record, loop.thread);
  const teller = new Teller(loop.record, sources, {
    hasEngine,
    isCoarse,
    hasCompany,
    readOutput: (offset, length) => readOutput(options, offset, length),
  });
  for (const moment of moments) {
    if (teller.steps.length >= MAX_STEPS) break;
    /** @type {(moment: import('./moments').Moment) => void} */ (teller[moment.type]).call(
      teller,
      moment,
    );
  }
  tellEnd(teller, loop, isCut || teller.steps.length >= MAX_STEPS);
  const unknown = hasEngine
    ? isCoarse
      ? ['microtask', 'queued', 'running', 'finished']
      : []
    : ['nextTick', 'microtask', 'timer', 'immediate'];
  return { name: loop.name, steps: teller.steps, items: teller.lists.sorted(), unknown };
}

/** @param {Loop[]} loops The first is the program's main one. @param {Options} options @returns {import('../page/stepper').StepThrough} */
function buildStepThrough(loops, options) {
  const endedMs = Math.max(...loops.map(({ record }) => fs.statSync(record.file).mtimeMs));
  const sources = new Sources(endedMs + LIVE_MS);
  const told = loops
    .slice(0, MAX_LOOPS)
    .map((loop) => stepThrough(loop, sources, options, loops.length > 1));
  const hidesSource = options.leavesOut?.includes('source');
  return {
    loops: told,
    files: sources.files.map((file) =>
      hidesSource ? { path: file.path, absence: 'Source was left out of this page.' } : file,
    ),
    remarks: [
      ...(options.orders ? [options.orders.remark] : []),
      ...(loops.length > MAX_LOOPS ? [`Only the first ${MAX_LOOPS} loops have steps.`] : []),
      "What Node and packages queue for their own ends is not shown, unless your code's call is behind it.",
    ],
  };
}

module.exports = { buildStepThrough };
