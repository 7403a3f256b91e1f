'use strict';
// The promise of Atomics.waitAsync. As in Node, a wait does not keep the thread alive.

const { clearTimeout, setTimeout } = require('../../bind/timers');

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * @param {string | { onNotified(callback: () => void): void, expire(): boolean }} wait
 *   The outcome, or the handle of runtime/core/atomics.c.
 * @param {number} timeoutMs
 */
function resultOfWait(wait, timeoutMs) {
  if (typeof wait === 'string') return { async: false, value: wait };
  const { promise, resolve } = Promise.withResolvers();
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  /** @param {number} leftMs */
  const countDown = (leftMs) => {
    const stepMs = Math.min(leftMs, LONGEST_TIMER_MS);
    if (leftMs > 0) timer = setTimeout(countDown, Math.ceil(stepMs), leftMs - stepMs).unref();
    else if (wait.expire()) resolve('timed-out');
  };
  if (timeoutMs < Infinity) countDown(timeoutMs);
  wait.onNotified(() => {
    clearTimeout(timer);
    resolve('ok');
  });
  return { async: true, value: promise };
}

module.exports = { resultOfWait };
