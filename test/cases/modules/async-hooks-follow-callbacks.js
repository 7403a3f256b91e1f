// Ids differ between runtimes, so each resource is told by its type and by what set it off.
const {
  AsyncLocalStorage,
  AsyncResource,
  createHook,
  executionAsyncId,
  executionAsyncResource,
  triggerAsyncId,
} = require('node:async_hooks');
const fs = require('node:fs');

const types = new Map([[executionAsyncId(), 'main']]);
const depths = new Map();
const destroyed = new Set();
const lines = [];
const hook = createHook({
  init(id, type, triggerId, resource) {
    types.set(id, type);
    // The way that tracers carried a context before AsyncLocalStorage.
    resource.request = executionAsyncResource().request;
  },
  before: (id) => depths.set(id, (depths.get(id) ?? 0) + 1),
  after: (id) => depths.set(id, depths.get(id) - 1),
  destroy: (id) => destroyed.add(id),
}).enable();

const storage = new AsyncLocalStorage();
const ids = {};
function note(name) {
  const id = (ids[name] = executionAsyncId());
  const { request } = executionAsyncResource();
  lines.push([name, types.get(id), types.get(triggerAsyncId()), request, storage.getStore()]);
}

const steps = {
  tick: (next) => process.nextTick(next),
  microtask: (next) => queueMicrotask(next),
  timeout: (next) => setTimeout(next, 1),
  immediate: (next) => setImmediate(next),
  stat: (next) => fs.stat(__filename, next),
  then: (next) => Promise.resolve().then(next),
  resource: (next) => new AsyncResource('Query').runInAsyncScope(next),
};

function run([step, ...rest]) {
  if (step === undefined) return void setTimeout(finish, 20);
  const [name, start] = step;
  executionAsyncResource().request = `for ${name}`;
  storage.run(name, start, () => {
    note(name);
    run(rest);
  });
}

function finish() {
  hook.disable();
  for (const line of lines) console.log(...line);
  for (const [name, id] of Object.entries(ids)) console.log(name, 'ended', depths.get(id) === 0);
  for (const name of ['tick', 'timeout', 'immediate'])
    console.log(name, 'destroyed', destroyed.has(ids[name]));
}

run(Object.entries(steps));
