'use strict';
// Names the program's timers, tells how late each is, and lists those that keep the loop alive.
const timers = require('node:timers');
const { QUEUE, record, storeStack, callSites, nameOf } = require('./record');

/** @typedef {NodeJS.Timeout & { _idleStart: number, _idleTimeout: number, _destroyed: boolean }} Timeout */

const { hrtime } = process;
const nowMs = () => Number(hrtime.bigint()) / 1e6;

/** @type {Map<Timeout, { name: number, origin: number }>} */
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
  return listTimers;
}

module.exports = { watchTimers, setInterval: timers.setInterval };
