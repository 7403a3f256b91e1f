'use strict';
// Tells the recorder when a timer or an immediate starts, starts again or is cancelled. Node's own
// hook for the last comes a turn late.
const timers = require('node:timers');
const { QUEUE, record, disguised } = require('./record');

/**
 * @typedef {import('./queues').Task} Task
 * @typedef {{ _destroyed: boolean, _idleTimeout: number, _repeat?: number | null }} Resource
 */

/** Each is looked at after every callback. */
const MAX_WATCHED = 500;

/** @type {Map<Resource, { task: Task }>} */
const watched = new Map();
/** @type {WeakMap<object, Task>} Those that have begun to run, and may start again. */
const begun = new WeakMap();
let watchesRefreshing = false;

/** @param {Resource} resource @param {Task} task @param {number} [stack] */
function add(resource, task, stack = record.presentStack()) {
  const { queue, name, origin, id } = task;
  const delayMs = queue === QUEUE.timer ? resource._idleTimeout : 0;
  record.scheduled(queue, name, origin, id, stack, 0, delayMs, Number(Boolean(resource._repeat)));
  if (watched.size < MAX_WATCHED) watched.set(resource, { task });
  if (queue === QUEUE.timer && !watchesRefreshing) watchRefreshing(resource);
}

/** @param {Resource} resource */
function lookAt(resource) {
  const entry = watched.get(resource);
  if (entry === undefined || !resource._destroyed) return;
  watched.delete(resource);
  record.cancelled(entry.task.id);
}

function look() {
  if (!record.wantsSteps()) watched.clear();
  for (const resource of watched.keys()) lookAt(resource);
}

/** @param {any} resource */
function begin(resource) {
  const entry = watched.get(resource);
  if (entry === undefined) return;
  begun.set(resource, entry.task);
  // An interval can still be cancelled, from its own callback.
  if (!resource._repeat) watched.delete(resource);
}

/** @param {any} resource */
function end(resource) {
  const task = begun.get(resource);
  if (task && resource._repeat && !resource._destroyed) add(resource, task, 0);
}

/** Node does not export the class. @param {any} timer */
function watchRefreshing(timer) {
  watchesRefreshing = true;
  const prototype = Object.getPrototypeOf(timer);
  const { refresh, close } = prototype;
  prototype.refresh = disguised(
    refresh,
    /** @this {any} */ function () {
      const task = watched.get(this)?.task ?? begun.get(this);
      const result = Reflect.apply(refresh, this, []);
      if (task && this._idleTimeout >= 0 && record.wantsSteps()) add(this, task);
      return result;
    },
  );
  prototype.close = disguised(
    close,
    /** @this {any} */ function () {
      const result = Reflect.apply(close, this, []);
      lookAt(this);
      return result;
    },
  );
}

function watchCancelling() {
  for (const name of /** @type {const} */ (['clearTimeout', 'clearInterval', 'clearImmediate'])) {
    const clear = timers[name];
    const watching = disguised(clear, (/** @type {any} */ timer) => {
      clear(timer);
      if (typeof timer === 'object') lookAt(timer);
      else look();
    });
    for (const owner of [timers, globalThis]) Reflect.set(owner, name, watching);
  }
}

module.exports = { add, look, begin, end, watchCancelling };
//# sourceURL=node:gyre/waiting
