'use strict';

const timers = require('../../bind/timers');
const validate = require('../internal/validate');

/** @typedef {{ signal?: AbortSignal, ref?: boolean }} Options */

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
 * @param {(resolve: (value: T) => void) => NodeJS.Timeout | NodeJS.Immediate} start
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

/** @type {<T>(delay?: number, value?: T, options?: Options) => Promise<T | undefined>} */
function setTimeout(delay, value, options = {}) {
  return wait((resolve) => timers.setTimeout(resolve, delay, value), options, delay);
}

/** @type {<T>(value?: T, options?: Options) => Promise<T | undefined>} */
function setImmediate(value, options = {}) {
  return wait((resolve) => timers.setImmediate(resolve, value), options);
}

/**
 * Beats that come while the consumer is busy are kept for it.
 * @template T
 * @param {number} [delay]
 * @param {T} [value]
 * @param {Options} [options]
 */
async function* setInterval(delay, value, options = {}) {
  const { signal, ref } = check(options, delay);
  let beats = 0;
  let wake = () => {};
  const interval = timers.setInterval(() => {
    beats++;
    wake();
  }, delay);
  if (!ref) interval.unref();
  const onAbort = () => {
    interval.close();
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
    interval.close();
    signal?.removeEventListener('abort', onAbort);
  }
}

const scheduler = {
  yield: () => setImmediate(),
  /** @type {(delay: number, options?: Options) => Promise<unknown>} */
  wait: (delay, options) => setTimeout(delay, undefined, options),
};

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
