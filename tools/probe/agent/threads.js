'use strict';
// What the recorder cannot see of a thread: whose it is, when it idles, and what ends it.
const workers = require('node:worker_threads');
const { record, wrap } = require('./record');
const { onWorker } = require('./workers');

const LONG_JSON = 20_000;

/** V8 takes an interrupt only after these have returned, by when their caller may have too. */
function sampleLongJson() {
  for (const name of ['parse', 'stringify']) {
    wrap(JSON, name, (target, receiver, args) => {
      const result = Reflect.apply(target, receiver, args);
      const text = name === 'parse' ? args[0] : result;
      if (typeof text === 'string' && text.length > LONG_JSON) record.sample();
      return result;
    });
  }
}

function watchCrashes() {
  process.on('uncaughtExceptionMonitor', (/** @type {any} */ error) => {
    const isHandled =
      process.listenerCount('uncaughtException') > 0 ||
      process.hasUncaughtExceptionCaptureCallback();
    // A message may hold what the program was working on, which no record keeps.
    const words = error instanceof Error ? [error.name, Reflect.get(error, 'code')] : [];
    if (!isHandled) record.crash(words.filter((word) => typeof word === 'string').join(' '));
  });
}

/** A pool's worker waits for its next task in Atomics.wait(), with no loop turning. */
function watchIdling() {
  wrap(Atomics, 'wait', (target, receiver, args) => {
    record.setIdle(1);
    try {
      return Reflect.apply(target, receiver, args);
    } finally {
      record.setIdle(0);
    }
  });
}

function watchThreads() {
  // The thread that runs loader hooks, such as tsx's.
  if (Reflect.get(workers, 'isInternalThread')) record.disown();
  onWorker((threadId) => record.worker(threadId));
  sampleLongJson();
  watchCrashes();
  if (workers.isMainThread) return void record.nameScript(process.argv[1] ?? '');
  watchIdling();
  // A worker is told its script only after this has run.
  queueMicrotask(() => record.nameScript(process.argv[1] ?? ''));
}

module.exports = { watchThreads };
//# sourceURL=node:gyre/threads
