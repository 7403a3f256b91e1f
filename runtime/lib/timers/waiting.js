'use strict';
// A timer, real or mocked, as a promise or an iterator that a signal can abort.

const validate = require('../internal/validate');

/** @typedef {{ signal?: AbortSignal, ref?: boolean }} Options */
/** @typedef {{ unref(): unknown, [Symbol.dispose](): void }} Handle */

/** @param {AbortSignal} signal */
const abortError = (signal) => require('../internal/errors').abortError(signal);

/**
 * @param {Options} options
 * @param {unknown} [delay]
 */
function check(options, delay) {
  if (delay !== undefined) validate.checkNumber(delay, 'delay');
  validate.checkObject(options, 'options');
  const { signal, ref = true } = options;
  validate.checkSignal(signal, 'options.signal');
  validate.checkBoolean(ref, 'options.ref');
  if (signal?.aborted) throw abortError(signal);
  return { signal, ref };
}

/**
 * @template T
 * @param {(resolve: (value: T) => void) => Handle} start
 * @param {Options} options
 * @param {number} [delay]
 * @returns {Promise<T>}
 */
function wait(start, options, delay) {
  /** @type {(() => void) | undefined} */
  let release;
  /** @type {Promise<T>} */
  const promise = new Promise((resolve, reject) => {
    const { signal, ref } = check(options, delay);
    const handle = start(resolve);
    if (!ref) handle.unref();
    if (!signal) return;
    const onAbort = () => {
      handle[Symbol.dispose]();
      reject(abortError(signal));
    };
    signal.addEventListener('abort', onAbort);
    release = () => signal.removeEventListener('abort', onAbort);
  });
  return release ? promise.finally(release) : promise;
}

/**
 * Intervals that elapse while the consumer is busy are kept for it.
 * @template T
 * @param {(beat: () => void) => Handle} start
 * @param {T} value
 * @param {Options} options
 * @param {number} [delay]
 */
async function* repeat(start, value, options, delay) {
  const { signal, ref } = check(options, delay);
  let beats = 0;
  let wake = () => {};
  const interval = start(() => {
    beats++;
    wake();
  });
  if (!ref) interval.unref();
  const onAbort = () => {
    interval[Symbol.dispose]();
    wake();
  };
  signal?.addEventListener('abort', onAbort);
  try {
    while (!signal?.aborted) {
      if (beats === 0) await new Promise((resolve) => (wake = () => resolve(undefined)));
      for (; beats > 0; beats--) yield value;
    }
    throw abortError(signal);
  } finally {
    interval[Symbol.dispose]();
    signal?.removeEventListener('abort', onAbort);
  }
}

module.exports = { wait, repeat };
