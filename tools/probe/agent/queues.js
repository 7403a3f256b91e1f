'use strict';
// Records the main script and, for as long as detail is wanted, every run of every queue.
const { createHook, executionAsyncResource } = require('node:async_hooks');
const { QUEUE, record, nameOf, wrap } = require('./record');

/** @typedef {{ queue: number, name: number, origin: number, id: number }} Task */

/** @type {Record<string, [queue: number, callbackProperty?: string]>} */
const RESOURCES = {
  TickObject: [QUEUE.tick, 'callback'],
  Microtask: [QUEUE.microtask, 'callback'],
  PROMISE: [QUEUE.microtask],
  Timeout: [QUEUE.timer, '_onTimeout'],
  Immediate: [QUEUE.immediate, '_onImmediate'],
};
const UNKNOWN = { queue: QUEUE.callback, name: 0, origin: 0, id: 0 };

/** @type {WeakMap<object, Task>} */
const tasks = new WeakMap();
/** @type {typeof import('./waiting') | undefined} */
let waiting;
/** @type {typeof import('./reactions') | undefined} */
let reactions;
let isInMain = false;
let depth = 0;

const hook = createHook({
  init(id, type, _trigger, /** @type {any} */ resource) {
    const [queue, property] = RESOURCES[type] ?? [QUEUE.callback];
    const name = property ? nameOf(resource[property]) : 0;
    const task = { queue, name, origin: record.detailedSite(), id };
    tasks.set(resource, task);
    if (type === 'PROMISE' || task.origin === 0) return;
    if (type === 'Timeout' || type === 'Immediate') waiting?.add(resource, task);
    else record.scheduled(queue, name, task.origin, id, record.presentStack());
  },
  before() {
    const resource = executionAsyncResource();
    const task = tasks.get(resource) ?? UNKNOWN;
    if (isInMain && task.queue !== QUEUE.callback) {
      isInMain = false;
      record.leave();
    }
    depth++;
    waiting?.begin(resource);
    reactions?.begin(resource, task);
    record.enter(task.queue, task.name, task.origin, task.id);
  },
  after() {
    if (depth === 0) return;
    waiting?.look();
    record.leave();
    waiting?.end(executionAsyncResource());
    if (--depth > 0) return;
    if (!record.wantsSteps()) reactions?.stop();
    if (!record.wantsDetail()) hook.disable();
  },
});

/** @param {boolean} isMainThread */
function watchQueues(isMainThread) {
  if (record.wantsDetail()) {
    (waiting = require('./waiting')).watchCancelling();
    (reactions = require('./reactions')).start();
    hook.enable();
    // The main thread does a worker's writing, later.
    for (const stream of isMainThread ? [] : [process.stdout, process.stderr])
      wrap(stream, 'write', (write, receiver, args) => {
        record.printed();
        return Reflect.apply(write, receiver, args);
      });
  }
  if (!isMainThread) return;
  for (const event of ['beforeExit', 'exit'])
    process.on(event, () => record.enter(QUEUE.main, 0, 0));
  isInMain = true;
  record.enter(QUEUE.main, 0, 0);
}

module.exports = { watchQueues };
//# sourceURL=node:gyre/queues
