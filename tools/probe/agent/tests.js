'use strict';
// Has each test scheduled by itself. Tests that overlap are scheduled as one, under the first's key.
const { keyOfTest } = require('./random');
const { watchTests } = require('./runners');

/** @typedef {import('./runners').Test} Test */

const MAX_TEXT_LENGTH = 4000;

/** @type {(() => void)[]} */
const afterEachTest = [];

/** Tests that share a title are told apart by their places, in the order that the runner asks of them. */
class Namesakes {
  /** @type {Map<string, { asked: number, toRun: number[], last: number }>} */
  #byKey = new Map();

  /** @param {Test} test */
  #entryOf({ file, titles }) {
    const key = keyOfTest({ file, title: titles.join(' > ') });
    if (!this.#byKey.has(key)) this.#byKey.set(key, { asked: 0, toRun: [], last: 1 });
    return /** @type {{ asked: number, toRun: number[], last: number }} */ (this.#byKey.get(key));
  }

  /** @param {Test} test @param {number} place */
  #identify({ file, titles }, place) {
    const title = titles.join(' > ') + (place > 1 ? ` (${place})` : '');
    return { file, title, key: keyOfTest({ file, title }) };
  }

  /** @param {Test} test @param {(key: string) => boolean} isSkipped */
  ask(test, isSkipped) {
    const entry = this.#entryOf(test);
    const skips = isSkipped(this.#identify(test, ++entry.asked).key);
    if (!skips) entry.toRun.push(entry.asked);
    return skips;
  }

  /** One that nobody asked of is another attempt at the last. @param {Test} test */
  begin(test) {
    const entry = this.#entryOf(test);
    entry.last = entry.toRun.shift() ?? entry.last;
    return this.#identify(test, entry.last);
  }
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
  const namesakes = new Namesakes();
  let scope = '';
  watchTests({
    skips: (test) => namesakes.ask(test, (key) => Boolean(scheduler.skipsTest(key))),
    begin(test, realm) {
      const { file, title, key } = namesakes.begin(test);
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
