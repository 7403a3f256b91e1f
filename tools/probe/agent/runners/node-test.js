'use strict';
// node:test exports no class, but its tests are async resources that give themselves a number.
const { AsyncResource } = require('node:async_hooks');
const { resolve } = require('node:path');
const { failureOf } = require('./failure');
const { hasMethods, onAssign, onCall } = require('./intercept');

const TIMEOUT = /^(test timed out after \d|Promise resolution is still pending)/;
const { getPrototypeOf } = Object;

/** @param {any} test */
const hasFailed = (test) => !test.passed && !test.isTodo;

/** The first that failed, the first of its own, and so on. @param {any} test @returns {any[]} */
function failedSubtestsOf({ error, subtests }) {
  const subtest = error?.failureType === 'subtestsFailed' && subtests.find(hasFailed);
  return subtest ? [subtest, ...failedSubtestsOf(subtest)] : [];
}

/** What the test, its hook or its subtest threw, out of the runner's wrappers. @param {any} test @returns {unknown} */
function thrownBy(test) {
  const { error } = failedSubtestsOf(test).at(-1) ?? test;
  return error?.code === 'ERR_TEST_FAILURE' ? (error.cause ?? error) : error;
}

/** @param {any} prototype that of plain tests @param {import('./index').Listener} listener */
function watchClass(prototype, listener) {
  /** @type {WeakMap<object, import('./index').Test>} */
  const running = new WeakMap();
  // Suites, hooks and the stand-ins for child processes are subclasses. The root has no parent.
  const isTest = (/** @type {any} */ each) => getPrototypeOf(each) === prototype && each.parent;

  onCall(prototype, 'run', (_args, own) => {
    if (!isTest(own) || own.skipped) return;
    const titles = [own.name];
    for (let outer = own.parent; outer.parent; outer = outer.parent) {
      if (isTest(outer)) return;
      titles.unshift(outer.name);
    }
    const test = { file: resolve(own.entryFile ?? process.argv[1] ?? '[eval]'), titles };
    if (listener.skips(test)) {
      Object.assign(own, { fn() {}, skipped: true, expectedAssertions: undefined });
    } else {
      running.set(own, test);
      listener.begin(test, globalThis);
    }
  });

  // By this call the verdict takes in the subtests, and the next test has not started.
  onCall(prototype, 'addReadySubtest', ([own]) => {
    const test = running.get(own);
    if (!test) return;
    running.delete(own);
    const isFailure = hasFailed(own) && !own.skipped;
    const failure = isFailure ? failureOf(thrownBy(own), TIMEOUT) : undefined;
    const names = failedSubtestsOf(own).map(({ name }) => name);
    listener.end(test, failure && { ...failure, subtest: names.join(' > ') || undefined });
  });
}

/** @param {import('./index').Listener} listener */
function watchNodeTest(listener) {
  const removeTrap = onAssign(AsyncResource.prototype, 'testNumber', (first) => {
    let prototype = getPrototypeOf(first);
    while (getPrototypeOf(prototype) !== AsyncResource.prototype)
      prototype = getPrototypeOf(prototype);
    if (!hasMethods(prototype, 'run', 'addReadySubtest')) return;
    removeTrap();
    watchClass(prototype, listener);
  });
}

module.exports = { watchNodeTest };
//# sourceURL=node:gyre/runners/node-test
