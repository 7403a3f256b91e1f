'use strict';
// Has each test scheduled by itself. Tests that overlap are scheduled as one, under the first's key.
const { keyOfTest } = require('./random');
const { watchTests } = require('./runners');

const MAX_TEXT_LENGTH = 4000;

/** @type {(() => void)[]} */
const afterEachTest = [];

/** @param {{ file: string, titles: string[] }} test */
function identify({ file, titles }) {
  const title = titles.join(' > ');
  return { file, title, key: keyOfTest({ file, title }) };
}

/**
 * @param {import('./scheduler').Scheduler} scheduler
 * @param {(note: object) => void} note
 * @param {(realm: typeof globalThis, text: string) => void} reseed
 */
function followTests(scheduler, note, reseed) {
  /** @type {Map<object, { key: string, beganMs: number }>} */
  const running = new Map();
  /** @type {Map<string, number>} So that a test which runs again draws other numbers. */
  const attempts = new Map();
  let scope = '';
  watchTests({
    skips: (test) => Boolean(scheduler.skipsTest(identify(test).key)),
    begin(test, realm) {
      const { file, title, key } = identify(test);
      attempts.set(key, (attempts.get(key) ?? 0) + 1);
      if (running.size === 0) {
        scheduler.beginTest((scope = key));
        reseed(realm, `${key} ${attempts.get(key)}`);
      }
      const beganMs = scheduler.wallMs();
      running.set(test, { key, beganMs });
      note({ type: 'begin', key, scope, file, title, startMs: Math.round(beganMs) % 1000 });
    },
    end(test, failure) {
      const began = running.get(test);
      if (began === undefined) return;
      running.delete(test);
      note({
        type: 'end',
        key: began.key,
        elapsedMs: Math.round(scheduler.wallMs() - began.beganMs),
        delayMs: scheduler.delayMs(),
        error: failure && {
          ...failure,
          message: failure.message.slice(0, MAX_TEXT_LENGTH),
          stack: failure.stack.slice(-MAX_TEXT_LENGTH),
        },
      });
      if (running.size === 0) scheduler.endTest();
      for (const task of afterEachTest) task();
    },
  });
}

module.exports = { followTests, afterEachTest };
//# sourceURL=node:gyre/tests
