'use strict';
// An ava worker makes one runner, of a class that it does not export, before it loads the tests.
const { failureOf } = require('./failure');
const { hasMethods, onAssign, onCall, safely } = require('./intercept');

const TIMEOUT = /^(Test timeout exceeded|(Promise|Observable) returned by test never \w+)$/;

/** Ava wraps what a test throws, and keeps an assertion's values apart. @param {any} error */
function unwrap(error) {
  const inner = error.cause ?? error.savedError;
  if (!error.assertion && inner?.stack) return inner;
  /** @type {{ label: string, formatted: string }[]} */
  const details = error.formattedDetails ?? error.values ?? [];
  const lines = [error.message, ...details.flatMap(({ label, formatted }) => [label, formatted])];
  return {
    message: lines.filter(Boolean).join('\n') || `${error.assertion} failed`,
    stack: error.assertionStack || inner?.stack || error.stack,
  };
}

/** Acts ahead of whoever awaits the promise, and delays nobody. @param {Promise<any>} promise @param {(value: any) => void} act */
function onceResolved(promise, act) {
  promise.then(
    (value) => safely(() => act(value)),
    () => {},
  );
}

/** @param {any} runner @param {import('./index').Listener} listener */
function watchRunner(runner, listener) {
  const testOf = (/** @type {any} */ task) => ({ file: runner.file, titles: [task.title] });
  // By the context that a test shares with its hooks.
  /** @type {WeakMap<object, { failure?: import('./index').Failure }>} */
  const outcomes = new WeakMap();

  onCall(runner, 'start', () => {
    for (const task of [...runner.tasks.serial, ...runner.tasks.concurrent]) {
      const { skipped, selected, exclusive } = task.metadata;
      const wouldRun = !skipped && selected !== false && (exclusive || !runner.runOnlyExclusive);
      if (wouldRun && listener.skips(testOf(task))) task.metadata.skipped = true;
    }
  });

  onCall(runner, 'runTest', ([task, context]) => {
    const test = testOf(task);
    /** @type {{ failure?: import('./index').Failure }} */
    const outcome = {};
    outcomes.set(context, outcome);
    listener.begin(test, globalThis);
    return (promise) => onceResolved(promise, () => listener.end(test, outcome.failure));
  });

  onCall(runner, 'runSingle', ([runnable]) => {
    const outcome = outcomes.get(runnable.contextRef);
    if (!outcome) return;
    // A test may word its own timeout.
    /** @type {string | undefined} */
    let timeoutMessage;
    onCall(runnable, 'timeout', ([, message]) => void (timeoutMessage = message));
    return (promise) =>
      onceResolved(promise, ({ passed, error }) => {
        if (passed || outcome.failure) return;
        outcome.failure = failureOf(unwrap(error), TIMEOUT);
        outcome.failure.isTimeout ||= outcome.failure.message === timeoutMessage;
      });
  });
}

/** @param {import('./index').Listener} listener */
function watchAva(listener) {
  const removeTrap = onAssign(Object.prototype, 'boundCompareTestSnapshot', (runner) => {
    removeTrap();
    if (hasMethods(runner, 'start', 'runTest', 'runSingle')) watchRunner(runner, listener);
  });
}

module.exports = { watchAva };
//# sourceURL=node:gyre/runners/ava
