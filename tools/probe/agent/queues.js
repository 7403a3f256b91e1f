'use strict';
// Records the main script and, for as long as detail is wanted, every run of every queue.
const { createHook, executionAsyncResource } = require('node:async_hooks');
const { QUEUE, record, nameOf } = require('./record');

/** @type {Record<string, [queue: number, callbackProperty?: string]>} */
const RESOURCES = {
  TickObject: [QUEUE.tick, 'callback'],
  Microtask: [QUEUE.microtask, 'callback'],
  PROMISE: [QUEUE.microtask],
  Timeout: [QUEUE.timer, '_onTimeout'],
  Immediate: [QUEUE.immediate, '_onImmediate'],
};

/** @type {WeakMap<object, { queue: number, name: number, origin: number }>} */
const tasks = new WeakMap();
let isInMain = true;
let depth = 0;

const hook = createHook({
  init(_id, type, _trigger, /** @type {any} */ resource) {
    const [queue, property] = RESOURCES[type] ?? [QUEUE.callback];
    const origin = record.detailedSite();
    const name = property ? nameOf(resource[property]) : 0;
    tasks.set(resource, { queue, name, origin });
    // Node does not tell when a promise's reaction joins the queue.
    if (type !== 'PROMISE' && origin !== 0) record.scheduled(queue, name, origin);
  },
  before() {
    const task = tasks.get(executionAsyncResource()) ?? {
      queue: QUEUE.callback,
      name: 0,
      origin: 0,
    };
    if (isInMain && task.queue !== QUEUE.callback) {
      isInMain = false;
      record.leave();
    }
    depth++;
    record.enter(task.queue, task.name, task.origin);
  },
  after() {
    if (depth === 0) return;
    record.leave();
    if (--depth === 0 && !record.wantsDetail()) hook.disable();
  },
});

function watchQueues() {
  if (record.wantsDetail()) hook.enable();
  for (const event of ['beforeExit', 'exit'])
    process.on(event, () => record.enter(QUEUE.main, 0, 0));
  record.enter(QUEUE.main, 0, 0);
}

module.exports = { watchQueues };
//# sourceURL=node:gyre/queues
