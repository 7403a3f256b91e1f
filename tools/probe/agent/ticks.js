'use strict';
// Passes on to a tick or an immediate what its scheduler was working for. So a socket that a package
// opens a tick later is put down to the program's own call, and to its request.
const timers = require('node:timers');
const { QUEUE, record, refillCounter, backingOff, disguised } = require('./record');

const taskSite = backingOff(() => record.taskSite());

/** @param {unknown} callback */
function carrying(callback) {
  const site = taskSite();
  if (site < 0) return callback;
  const cause = record.cause();
  if (typeof callback !== 'function' || (site === 0 && cause === 0)) return callback;
  return new Proxy(callback, {
    apply(target, receiver, args) {
      record.resumeFrom(cause, site);
      const result = Reflect.apply(target, receiver, args);
      record.resumeFrom(0, 0);
      return result;
    },
  });
}

/** @param {boolean} diagnoses */
function watchTicks(diagnoses) {
  const count = diagnoses ? refillCounter(QUEUE.tick) : () => {};
  const original = process.nextTick;
  process.nextTick = function nextTick(callback, ...args) {
    count();
    original(/** @type {Function} */ (carrying(callback)), ...args);
  };
  if (!diagnoses) return;
  const { setImmediate } = timers;
  /** @param {unknown} callback @param {unknown[]} args */
  function watched(callback, ...args) {
    return setImmediate(/** @type {any} */ (carrying(callback)), ...args);
  }
  for (const owner of [timers, globalThis])
    Object.assign(owner, { setImmediate: disguised(setImmediate, watched) });
}

module.exports = { watchTicks };
//# sourceURL=node:gyre/ticks
