'use strict';
// Names the program's timers, tells how late each is, and lists those that keep the loop alive.
const timers = require('node:timers');
const timerPromises = require('node:timers/promises');
const { QUEUE, record, storeStack, callSites, nameOf } = require('./record');

/** @typedef {NodeJS.Timeout & { _idleStart: number, _idleTimeout: number, _destroyed: boolean }} Timeout */

const { hrtime } = process;
const nowMs = () => Number(hrtime.bigint()) / 1e6;

/** @type {Map<Pick<Timeout, 'hasRef' | '_idleTimeout' | '_destroyed'>, { name: number, origin: number }>} */
const started = new Map();
let pruneAt = 1024;

function prune() {
  for (const timer of started.keys()) if (timer._destroyed) started.delete(timer);
  pruneAt = 2 * started.size + 1024;
}

/** @param {Function} start @param {unknown} receiver @param {unknown[]} args */
function startTimer(start, receiver, [callback, ...rest]) {
  if (typeof callback !== 'function') return Reflect.apply(start, receiver, [callback, ...rest]);
  const name = nameOf(callback);
  const origin = storeStack(start.name, callSites());
  const watched = new Proxy(callback, {
    apply(target, self, args) {
      const lateMs = nowMs() - (epochMs + timer._idleStart + timer._idleTimeout);
      record.lateTimer(QUEUE.timer, name, origin, 0, lateMs * 1000);
      if (record.wantsDetail()) return Reflect.apply(target, self, args);
      record.enter(QUEUE.timer, name, origin);
      try {
        return Reflect.apply(target, self, args);
      } finally {
        record.leave();
      }
    },
  });
  /** @type {Timeout} */
  const timer = Reflect.apply(start, receiver, [watched, ...rest]);
  const epochMs = nowMs() - timer._idleStart;
  if (started.set(timer, { name, origin }).size > pruneAt) prune();
  return timer;
}

/** Node keeps this timer to itself, so we stand in for it. @param {Function} sleep @param {unknown} receiver @param {any[]} args */
function startSleep(sleep, receiver, args) {
  const promise = Reflect.apply(sleep, receiver, args);
  const [delayMs, , options] = args;
  if (typeof delayMs !== 'number') return promise;
  const origin = storeStack('setTimeout', callSites());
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

/** Returns the function that lists them. */
function watchTimers() {
  for (const name of /** @type {const} */ (['setTimeout', 'setInterval'])) {
    const watched = { [name]: new Proxy(timers[name], { apply: startTimer }) };
    Object.assign(globalThis, watched);
    Object.assign(timers, watched);
  }
  Object.assign(timerPromises, {
    setTimeout: new Proxy(timerPromises.setTimeout, { apply: startSleep }),
  });
  return listTimers;
}

module.exports = { watchTimers, setInterval: timers.setInterval };
//# sourceURL=node:gyre/timers
