'use strict';
// jest-circus sends its events to the test environment's handleTestEvent, so we join that.
const { failureOf } = require('./failure');
const { onCall, safely } = require('./intercept');

const CIRCUS = /\/jest-circus\/(build\/)?runner\.js$/;
const TIMEOUT = /^(thrown: ")?Exceeded timeout of /;
const RETRY_TIMES = Symbol.for('RETRY_TIMES');
const { now } = Date;

/** The describe blocks around a test, from the root inwards. @param {any} own @returns {any[]} */
const blocksAround = ({ parent }) => (parent ? [...blocksAround(parent), parent] : []);

/** @param {any} own @returns {string[]} */
const titlesOf = (own) => [...blocksAround(own).slice(1), own].map(({ name }) => name);

/** @param {any} block @returns {any[]} */
const testsIn = (block) => (block.children ? [...block.children].flatMap(testsIn) : [block]);

/** Jest announces the start of tests that it goes on to skip. @param {any} own @param {any} state */
const wouldRun = (own, { hasFocusedTests, testNamePattern }) =>
  (own.mode === 'only' || (!own.mode && !hasFocusedTests)) &&
  own.parent.mode !== 'skip' &&
  (!testNamePattern || testNamePattern.test(titlesOf(own).join(' ')));

/** @param {any} entry what was thrown, or that and an error made where the test was declared */
function failureIn(entry) {
  const [thrown, declaration] = Array.isArray(entry) ? entry : [entry];
  const failure = failureOf(thrown ?? declaration, TIMEOUT, true);
  return { ...failure, stack: failure.stack || (declaration?.stack ?? '') };
}

/** @param {any} environment @param {string} file @param {import('./index').Listener} listener */
function watchFile(environment, file, listener) {
  /** @type {Map<any, { test: import('./index').Test, isDoomed: boolean, error?: unknown }>} */
  const running = new Map();
  /** @type {Map<object, number>} */
  const retriesByBlock = new Map();

  /** Jest reads the setting once for a block, just before its first child. @param {any} child */
  function noteRetries({ parent }) {
    if (parent && !retriesByBlock.has(parent))
      retriesByBlock.set(parent, parseInt(environment.global[RETRY_TIMES], 10) || 0);
  }

  /** @param {any} own */
  function begin(own) {
    if (running.has(own)) return;
    const test = { file, titles: titlesOf(own) };
    // Errors that it has already are those of a beforeAll hook.
    running.set(own, { test, isDoomed: own.errors.length > 0 });
    const before = now();
    listener.begin(test, environment.global);
    if (own.startedAt) own.startedAt += now() - before;
  }

  /** @param {any} own @param {any} state @param {boolean} isDoomed */
  function willBeRetried(own, state, isDoomed) {
    const attempts = blocksAround(own)
      .map((block) => state.describeRetryOptions?.get(block))
      .filter(Boolean)
      .map(({ numRetries }) => 1 + (parseInt(numRetries, 10) || 0));
    if (attempts.length > 0) return own.invocations < attempts.reduce((all, each) => all * each);
    return !isDoomed && own.invocations <= (retriesByBlock.get(own.parent) ?? 0);
  }

  /** @param {any} own @param {any} state */
  function end(own, state) {
    const attempt = running.get(own);
    if (!attempt) return;
    running.delete(own);
    const hasFailed = own.errors.length > 0 && !willBeRetried(own, state, attempt.isDoomed);
    listener.end(attempt.test, hasFailed ? failureIn(attempt.error ?? own.errors[0]) : undefined);
  }

  /** @param {any} own */
  function prepare(own) {
    if (listener.skips({ file, titles: titlesOf(own) })) {
      own.mode = 'skip';
    } else if (own.concurrent) {
      // Jest 28 and 29 start these ahead of their events.
      own.fn = new Proxy(own.fn, {
        apply(body, receiver, args) {
          if (own.status !== 'done') safely(() => begin(own));
          return Reflect.apply(body, receiver, args);
        },
      });
    }
  }

  onCall(environment, 'handleTestEvent', ([{ name, test: own, describeBlock }, state]) => () => {
    if (name === 'run_start') {
      for (const each of testsIn(state.rootDescribeBlock)) if (wouldRun(each, state)) prepare(each);
    } else if (name === 'run_describe_start') {
      noteRetries(describeBlock);
    } else if (name === 'test_start') {
      noteRetries(own);
      if (wouldRun(own, state)) begin(own);
    } else if (name === 'test_done' || name === 'test_skip') {
      end(own, state);
    } else {
      // By the test's end, Jest has turned the errors of node:assert into its own prose.
      for (const [each, attempt] of running) attempt.error ??= each.errors[0];
    }
  });
}

/** @param {import('./index').Listener} listener */
function watchJest(listener) {
  // Requiring node:module for this would load all of the ES module loader.
  onCall(Object.getPrototypeOf(module), 'load', ([path], loaded) => {
    if (!CIRCUS.test(path)) return;
    return () => {
      const [owner, name] = loaded.exports.default
        ? [loaded.exports, 'default']
        : [loaded, 'exports'];
      if (typeof owner[name] !== 'function') return;
      onCall(owner, name, ([, , environment, , file]) => {
        if (typeof file === 'string') watchFile(environment, file, listener);
      });
    };
  });
}

module.exports = { watchJest };
//# sourceURL=node:gyre/runners/jest
