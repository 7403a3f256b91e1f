'use strict';
// The root of a file's tests: it takes their stray errors, reports them and sets the exit code.

const timers = require('../../bind/timers');
const { options } = require('../main/settings');
const { RESULTS_FD, Reporter, hasRunner, showError } = require('./reporter');
const { Test, running } = require('./test');

/** @import { Result } from './reporter' */

/** @param {Test} test */
function placeOf({ place }) {
  return place && require('../path').relative(process.cwd(), place.file) + place.position;
}

/** @type {(test: Test) => Result} */
function resultOf(test) {
  const {
    name,
    isSuite,
    durationMs,
    notes,
    options: { skip, todo, expectFailure },
  } = test;
  const failure = test.hasEnded
    ? test.failure
    : { cause: 'the process exited first', isCancel: true };
  const reason = [skip, todo, expectFailure].find(Boolean);
  const label = skip ? 'SKIP' : todo ? 'TODO' : 'EXPECTED FAILURE';
  const ending = failure?.isCancel ? 'cancelled' : failure ? 'fail' : 'pass';
  return {
    name,
    isSuite,
    durationMs,
    notes,
    outcome: skip && !failure ? 'skipped' : todo ? 'todo' : ending,
    hasFailed: failure !== undefined,
    directive: typeof reason === 'string' ? reason : reason ? label : undefined,
    error: failure && !('isInherited' in failure) ? showError(failure.cause) : undefined,
    place: failure && placeOf(test),
    children: test.children.filter((child) => !child.isDropped).map(resultOf),
  };
}

/** @type {(error: unknown, event: string, test?: Test) => string} */
function strayErrorNote(error, event, test) {
  const owner = test?.parent ? `Test "${test.name}" at ${placeOf(test)}` : 'Code outside any test';
  const shown = error instanceof Error ? `${error}` : showError(error);
  return `Error: ${owner} raised "${shown}" as an ${event}, too late to fail a test.`;
}

function createRoot() {
  const timeout = options.get('--test-timeout')?.at(-1);
  const root = new Test(
    undefined,
    '<root>',
    { timeout: Number(timeout) || undefined },
    undefined,
    false,
  );
  const reporter = hasRunner ? undefined : new Reporter();
  let reported = 0;

  /** @param {Result | string} entry A string is an error that belongs to no running test. */
  function publish(entry) {
    if (reporter) reporter.add(entry);
    else require('../fs').writeFileSync(RESULTS_FD, `${JSON.stringify(entry)}\n`);
  }

  /** @param {Test} test */
  function publishTest(test) {
    if (!test.isDropped) publish(resultOf(test));
  }

  // The `after` hooks cannot wait for the loop to empty: they may be what closes a server.
  const tearDownIfIdle = () => root.isIdle && root.tearDown();
  root.onChildEnd = () => {
    while (root.children[reported]?.hasEnded) publishTest(root.children[reported++]);
    if (root.isIdle) timers.setImmediate(tearDownIfIdle);
  };

  /** @type {(event: string) => (error: unknown) => void} */
  const takeStray = (event) => (error) => {
    const test = running.getStore();
    if (test && !test.hasEnded) return test.fail(error);
    publish(strayErrorNote(error, event, test));
    if (!test) process.stderr.write(`${showError(error)}\n`);
  };
  for (const event of ['uncaughtException', 'unhandledRejection'])
    process.on(event, takeStray(event));

  process.on('beforeExit', () => {
    if (root.isIdle) return void root.tearDown();
    /** @type {(test: Test) => Test | undefined} */
    const waiting = (test) => test.children.find((child) => !child.hasEnded);
    let stuck = root;
    for (let next; (next = waiting(stuck));) stuck = next;
    const cause = 'Promise resolution is still pending but the event loop has already resolved';
    // A test that has not begun may be waiting for a `before` hook above it.
    (stuck.failure ? root : stuck).fail(cause, true);
    if (!root.failure) timers.setImmediate(() => {});
  });

  process.on('exit', (code) => {
    root.children.slice(reported).forEach(publishTest);
    if (root.failure) publish(`Error in a top-level hook: ${showError(root.failure.cause)}`);
    if (reporter?.finish() === false && !code) process.exitCode = 1;
  });
  return root;
}

/** @type {Test | undefined} */
let root;

module.exports = { rootTest: () => (root ??= createRoot()) };
