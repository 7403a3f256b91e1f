'use strict';
// Tells a listener which test is running, under node:test, mocha, Jest, Vitest or ava.
const { safely } = require('./intercept');

/**
 * @typedef {object} Test
 * @property {string} file absolute
 * @property {string[]} titles those of the enclosing suites, then its own
 *
 * @typedef {object} Failure
 * @property {string} message without colour codes
 * @property {string} stack
 * @property {boolean} isTimeout
 * @property {string} [subtest] the titles of the one that failed
 * @property {boolean} isMapped whether the stack has been through the source maps already
 *
 * @typedef {object} Listener
 * @property {(test: Test) => boolean} skips may be asked long before the test's turn
 * @property {(test: Test, realm: typeof globalThis) => void} begin before its beforeEach hooks
 * @property {(test: Test, failure: Failure | undefined) => void} end after its afterEach hooks
 */

const VITEST_FORK = /\/(vitest\/dist\/workers\/\w+|tinypool\/dist\/(esm\/)?entry\/process)\.js$/;
const AVA_FORK = /\/ava\/lib\/worker\/base\.js$/;

/** Vitest and ava need a trap on Object.prototype, which no other program should have to bear. */
function watchWorker(/** @type {Listener} */ listener) {
  // A thread learns its script only after the agent has run. The list spares loading the module.
  const isThread = Reflect.get(process, 'moduleLoadList')?.includes('NativeModule worker_threads');
  const threads = isThread ? require('node:worker_threads') : undefined;
  const script = process.argv[1] ?? '';
  const options = threads?.workerData?.options;
  if (AVA_FORK.test(script) || (options?.workerThreads && options.projectDir))
    require('./ava').watchAva(listener);
  else if (process.env.VITEST && (threads?.isMainThread === false || VITEST_FORK.test(script)))
    require('./vitest').watchVitest(listener);
}

/** @param {Listener} listener */
function watchTests(listener) {
  /** @type {Listener} */
  const guarded = {
    skips: (test) => Boolean(safely(() => listener.skips(test))),
    begin: (test, realm) => safely(() => listener.begin(test, realm)),
    end: (test, failure) => safely(() => listener.end(test, failure)),
  };
  safely(() => require('./mocha').watchMocha(guarded));
  // The runtime has a node:test of its own, and cannot run the other three.
  if (process.versions.gyre) return;
  safely(() => require('./node-test').watchNodeTest(guarded));
  safely(() => require('./jest').watchJest(guarded));
  safely(() => watchWorker(guarded));
}

module.exports = { watchTests };
//# sourceURL=node:gyre/runners
