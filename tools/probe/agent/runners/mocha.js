'use strict';
// Mocha's runner is an event emitter, found as it is made, whether mocha is CommonJS or not.
const { EventEmitter } = require('node:events');
const { resolve } = require('node:path');
const { failureOf } = require('./failure');
const { hasMethods, onAssign, onCall } = require('./intercept');

const TIMEOUT = /^Timeout of \d+ms exceeded/;

/** @param {any} own @returns {import('./index').Test} */
const testOf = (own) => ({
  file: resolve(own.file ?? own.parent.file ?? process.argv[1]),
  titles: own.titlePath(),
});

/** @param {any} runner @param {import('./index').Listener} listener */
function watchRunner(runner, listener) {
  /** @type {{ own: any, test: import('./index').Test, failure?: import('./index').Failure } | undefined} */
  let running;

  function end() {
    const ended = running;
    running = undefined;
    if (ended) listener.end(ended.test, ended.failure);
  }

  /** @param {any} own */
  const wouldRun = (own) =>
    !own.isPending() && (own.fullTitle().search(runner._grep) === -1) === Boolean(runner._invert);

  onCall(runner, 'runTests', ([suite]) => {
    /** @type {any[]} */
    const tests = suite.tests;
    const skipped = new Set(tests.filter((own) => wouldRun(own) && listener.skips(testOf(own))));
    if (!runner.forbidPending) return skipped.forEach((own) => (own.pending = true));
    // A pending test would fail this run. The runner takes its copy of the list at once.
    suite.tests = tests.filter((own) => !skipped.has(own));
    return () => (suite.tests = tests);
  });

  onCall(runner, 'hookDown', () => {
    end();
    running = { own: runner.test, test: testOf(runner.test) };
    listener.begin(running.test, globalThis);
  });

  onCall(runner, 'hookUp', (args) => {
    const goOn = args[1];
    args[1] = (/** @type {unknown} */ error, /** @type {any} */ suite) => {
      // When an afterEach hook fails, those of the outer suites are run by another call.
      if (!error || !suite?.parent) end();
      return goOn(error, suite);
    };
  });

  // The 'fail' event would be too late, since the runner has cut the stack by then.
  onCall(runner, 'fail', ([culprit, error]) => {
    const current = running;
    if (!current || (culprit !== current.own && culprit.type !== 'hook')) return;
    const failure = failureOf(error, TIMEOUT);
    const { failures } = runner;
    return () => {
      if (runner.failures > failures) current.failure ??= failure;
    };
  });

  runner.on('end', end);
}

/** @param {import('./index').Listener} listener */
function watchMocha(listener) {
  onAssign(EventEmitter.prototype, '_defaultGrep', (runner) => {
    if (hasMethods(runner, 'runTests', 'hookDown', 'hookUp', 'fail')) watchRunner(runner, listener);
  });
}

module.exports = { watchMocha };
//# sourceURL=node:gyre/runners/mocha
