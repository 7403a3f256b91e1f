'use strict';
// One sentence on why a step comes next. docs/ordering.md has the rules.
const { HANDLES } = require('../record/names');

/** @typedef {(list: string) => number} Count How many wait in that list. */

const AT_ONCE = 'Running code goes on to its end: nothing that waits can interrupt it.';

/** @type {Record<string, string>} */
const QUEUED = {
  nextTick: 'It will run as soon as the stack is empty.',
  microtask: 'It will run once the stack is empty, and the ticks have run.',
  timer: 'It waits for a timers phase in which its delay is over.',
  immediate: 'It waits for the next check phase.',
};
/** @type {Record<string, string>} */
const QUEUED_BY_MICROTASK = {
  ...QUEUED,
  nextTick: 'The microtask queue is being emptied, so it will run after all that joins that queue.',
  microtask: 'The microtask queue is being emptied, so it will run before any tick.',
};

/** @param {string} list @param {string | undefined} running The queue of the code that adds to it. */
const whyQueued = (list, running) => (running === 'microtask' ? QUEUED_BY_MICROTASK : QUEUED)[list];

/** @param {import('./moments').Run} run @param {boolean} followsJob */
function whyCallback({ call }, followsJob) {
  if (followsJob) return 'The poll phase finds that the pool has finished this job.';
  const subject = `the ${HANDLES[call?.handleType ?? 0] || 'handle'}`.replace('tcp', 'socket');
  switch (call?.phase) {
    case 'poll':
      return call.call === 'wake-up'
        ? 'The poll phase finds that another thread has something for this loop.'
        : `The poll phase finds ${subject} ready (${call.call}).`;
    case 'pending':
      return 'The pending phase gives results that were known at once, but put off.';
    case 'close':
      return `The close phase tells that ${subject} has closed.`;
    default:
      return call
        ? `The loop has reached its ${call.phase} phase.`
        : 'Node calls it as the program starts or ends.';
  }
}

/**
 * @param {import('./moments').Run} run
 * @param {{ count: Count, previous?: string, followsJob: boolean }} context `previous` is the queue of the run before.
 */
function whyRun(run, { count, previous, followsJob }) {
  if (run.isModule)
    return 'An ES module runs within a microtask, so its microtasks go before its ticks.';
  switch (run.queue) {
    case 'nextTick':
      return previous === 'microtask'
        ? 'The microtask queue is empty, so the ticks queued meanwhile have their turn.'
        : 'The stack is empty, and ticks go before all else, oldest first.';
    case 'microtask':
      return count('nextTick') > 0
        ? 'Once begun, the microtask queue is emptied before any tick runs.'
        : 'The stack is empty and no tick waits, so microtasks run, oldest first.';
    case 'timer':
      return 'The loop is in its timers phase, and this is the first timer whose delay is over.';
    case 'immediate':
      return 'The check phase follows the poll phase, and runs the immediates, oldest first.';
    case 'main':
      return previous === undefined
        ? 'The script runs to its end before the loop begins.'
        : 'Nothing is left to wait for, or the program has asked to exit.';
    default:
      return whyCallback(run, followsJob);
  }
}

module.exports = { AT_ONCE, whyQueued, whyRun };
