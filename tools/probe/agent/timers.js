'use strict';
// Names the program's timers, tells how late each is, and lists those that keep the loop alive.
const timers = require('node:timers');
const timerPromises = require('node:timers/promises');
const { QUEUE, record, nameOf, backingOff, disguised } = require('./record');

/** @typedef {NodeJS.Timeout & { _idleStart: number, _idleTimeout: number, _destroyed: boolean }} Timeout */

const MOMENT_MS = 100;

const { hrtime } = process;
const { setInterval } = timers;
const nowMs = () => Number(hrtime.bigint()) / 1e6;

/** @type {Map<Pick<Timeout, 'hasRef' | '_idleTimeout' | '_destroyed'>, { name: number, origin: number }>} */
const started = new Map();
let pruneAt = 1024;
const timeoutSite = backingOff((delayMs) => record.timerSite(delayMs, 0));

function prune() {
  for (const [timer, { origin }] of started) {
    if (!timer._destroyed) continue;
    started.delete(timer);
    record.timerEnded(origin);
  }
  pruneAt = 2 * started.size + 1024;
}

/** @param {Function} start */
const watching = (start) =>
  disguised(
    start,
    function (
      /** @type {unknown} */ callback,
      /** @type {any} */ delayMs,
      /** @type {unknown[]} */ ...rest
    ) {
      if (typeof callback !== 'function') return start(callback, delayMs, ...rest);
      const origin = start === setInterval ? record.timerSite(delayMs, 1) : timeoutSite(delayMs);
      return origin < 0 || (origin === 0 && !record.wantsDetail())
        ? start(callback, delayMs, ...rest)
        : startTimer(start, origin, callback, [delayMs, ...rest]);
    },
  );

/** @param {Function} start @param {number} origin @param {Function} callback @param {unknown[]} args */
function startTimer(start, origin, callback, args) {
  const name = nameOf(callback);
  // An interval outlives the request that started it.
  const cause = start === setInterval ? 0 : record.cause();
  const watched = new Proxy(callback, {
    apply(target, self, values) {
      const lateMs = nowMs() - (epochMs + timer._idleStart + timer._idleTimeout);
      record.lateTimer(QUEUE.timer, name, origin, 0, lateMs * 1000);
      const isEntered = !record.wantsDetail();
      if (isEntered) record.enter(QUEUE.timer, name, origin);
      record.resumeFrom(cause, origin);
      let hasReturned = false;
      try {
        const result = Reflect.apply(target, self, values);
        hasReturned = true;
        return result;
      } finally {
        // A crash is put down to its request.
        if (hasReturned) record.resumeFrom(0, 0);
        if (isEntered) record.leave();
      }
    },
  });
  /** @type {Timeout} */
  const timer = start(watched, ...args);
  const epochMs = nowMs() - timer._idleStart;
  if (started.set(timer, { name, origin }).size > pruneAt) prune();
  return timer;
}

/** Node keeps this timer to itself, so we stand in for it. @param {Function} sleep @param {unknown} receiver @param {any[]} args */
function startSleep(sleep, receiver, args) {
  const promise = Reflect.apply(sleep, receiver, args);
  const [delayMs, , options] = args;
  if (typeof delayMs !== 'number') return promise;
  const origin = timeoutSite(delayMs);
  if (origin <= 0) return promise;
  const dueMs = nowMs() + delayMs;
  const timer = {
    _idleTimeout: delayMs,
    hasRef: () => options?.ref !== false,
    get _destroyed() {
      return !(nowMs() < dueMs) || Boolean(options?.signal?.aborted);
    },
  };
  if (started.set(timer, { name: 0, origin }).size > pruneAt) prune();
  // With options it may be rejected, and watching it would change whether that counts as handled.
  if (options === undefined)
    promise.then(() => record.lateTimer(QUEUE.timer, 0, origin, 0, (nowMs() - dueMs) * 1000));
  return promise;
}

function listTimers() {
  prune();
  for (const [timer, { name, origin }] of started) {
    if (timer.hasRef()) record.addTimer(QUEUE.timer, name, origin, timer._idleTimeout);
  }
  record.publishTimers();
}

function watchTimers() {
  for (const name of /** @type {const} */ (['setTimeout', 'setInterval'])) {
    const watched = { [name]: watching(timers[name]) };
    Object.assign(globalThis, watched);
    Object.assign(timers, watched);
  }
  Object.assign(timerPromises, {
    setTimeout: new Proxy(timerPromises.setTimeout, { apply: startSleep }),
  });
}

/** Without keeping the program alive. Its runs have a name by which pictures leave them out. @param {() => void} task */
function everyMoment(task) {
  const name = record.text('node:gyre/moment');
  setInterval(() => {
    record.enter(QUEUE.callback, name, 0);
    try {
      task();
    } finally {
      record.leave();
    }
  }, MOMENT_MS).unref();
}

module.exports = { watchTimers, listTimers, everyMoment };
//# sourceURL=node:gyre/timers
