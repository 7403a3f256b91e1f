'use strict';
// Node does not tell when a promise's reaction joins the microtask queue. But as it runs, that can be
// worked out: it joined when it was made or when the promise that it waits for settled, whichever was later.
const { promiseHooks } = require('node:v8');
const { record } = require('./record');

/**
 * @typedef {{ atUs: number, stack: number }} Moment
 * @typedef {{ made: Moment, parent?: object, resolved?: Moment }} History
 */

/** @type {WeakMap<object, History>} */
const histories = new WeakMap();
/** @type {Function | undefined} */
let stopHooks;

const now = () => ({ stack: record.presentStack(), atUs: record.nowUs() });

function start() {
  stopHooks = promiseHooks.createHook({
    init: (promise, parent) => void histories.set(promise, { made: now(), parent }),
    // A promise that is resolved with another comes here twice.
    settled(promise) {
      const history = histories.get(promise);
      if (history) history.resolved = now();
    },
  });
}

function stop() {
  stopHooks?.();
  stopHooks = undefined;
}

/** @param {object} promise The one that the microtask will settle. @param {import('./queues').Task} task */
function begin(promise, { queue, origin, id }) {
  const history = stopHooks && histories.get(promise);
  if (history === undefined || origin === 0) return;
  const { made, parent, resolved } = history;
  const settled = parent && histories.get(parent)?.resolved;
  // If it has been resolved already, this is the job that follows the promise that it was given.
  const joined = resolved ?? (settled && settled.atUs > made.atUs ? settled : made);
  record.scheduled(queue, 0, origin, id, joined.stack, joined.atUs);
}

module.exports = { start, stop, begin };
//# sourceURL=node:gyre/reactions
