'use strict';
// Finds out what holds the loop: counts ticks and microtasks, and starts the sampler's thread.
const fs = require('node:fs');
const { promiseHooks } = require('node:v8');
const { Worker, isMainThread } = require('node:worker_threads');
const { QUEUE, record } = require('./record');
const { setInterval } = require('./timers');

const REFILL_COUNT = 1024;
const HOUSEKEEPING_MS = 100;
const HANDSHAKE_MS = 5000;
const AMPLE_MEMORY_BYTES = 16 * 2 ** 30;
/** The states of the word that the two threads share. */
const SAMPLER = { starting: 0, running: 1, stopping: 2, stopped: 3 };

/** @param {number} queue */
function counter(queue) {
  let count = 0;
  return () => {
    if (++count % REFILL_COUNT === 0) record.refill(queue);
  };
}

function countTicks() {
  const count = counter(QUEUE.tick);
  const original = process.nextTick;
  process.nextTick = function nextTick(callback, ...args) {
    count();
    original(callback, ...args);
  };
}

/** The process that `node --test` starts with has none, and aborts if another thread asks for it. */
function hasInspector() {
  try {
    const session = new (require('node:inspector').Session)();
    session.connect();
    session.disconnect();
    return true;
  } catch {
    return false;
  }
}

/** Node complains if it ends with a session open, also when it kills itself. @param {() => void} finish */
function beforeTheEnd(finish) {
  process.on('exit', finish);
  process.kill = new Proxy(process.kill, {
    apply(kill, receiver, args) {
      const [pid, signal = 'SIGTERM'] = args;
      if (pid === process.pid && signal !== 0 && process.listenerCount(signal) === 0) finish();
      return Reflect.apply(kill, receiver, args);
    },
  });
}

/** A thread's engine reserves hundreds of megabytes, and V8 ends the process when a reservation fails. */
function isMemoryLimited() {
  const limits = fs.readFileSync('/proc/self/limits', 'latin1');
  return [...limits.matchAll(/^Max (?:address space|data size) +(\d+)/gm)].some(
    ([, bytes]) => Number(bytes) < AMPLE_MEMORY_BYTES,
  );
}

/** Node announces a worker in a tick, when the program is listening. @param {import('node:worker_threads').WorkerOptions} options */
function startUnannounced(options) {
  const { nextTick } = process;
  process.nextTick = (callback, ...args) =>
    nextTick(() => {
      const own = Object.getOwnPropertyDescriptor(process, 'emit');
      Object.defineProperty(process, 'emit', { value: () => false, configurable: true });
      try {
        callback(...args);
      } finally {
        if (own) Object.defineProperty(process, 'emit', own);
        else Reflect.deleteProperty(process, 'emit');
      }
    });
  try {
    return new Worker(`${__dirname}/sampler.js`, options);
  } finally {
    process.nextTick = nextTick;
  }
}

/** @param {string} addon */
function startSampler(addon) {
  const state = new Int32Array(new SharedArrayBuffer(4));
  const { NODE_V8_COVERAGE, NODE_OPTIONS } = process.env;
  const nodeProfiles = NODE_V8_COVERAGE || /--cpu.prof/.test(`${process.execArgv} ${NODE_OPTIONS}`);
  const workerData = { addon, state, SAMPLER, mayUseConsole: !nodeProfiles };
  const options = { workerData, execArgv: [], env: {}, stdout: true, stderr: true };
  // Without a sampler the report has no function names, but the program must still run.
  startUnannounced(options)
    .on('error', () => {})
    .unref();
  Atomics.wait(state, 0, SAMPLER.starting, HANDSHAKE_MS);
  beforeTheEnd(() => {
    if (Atomics.compareExchange(state, 0, SAMPLER.running, SAMPLER.stopping) !== SAMPLER.running)
      return;
    Atomics.notify(state, 0);
    Atomics.wait(state, 0, SAMPLER.stopping, HANDSHAKE_MS);
  });
}

/** Returns why stalls cannot be sampled, if the user can change that. @param {string} addon @param {() => void} listTimers */
function watchStalls(addon, listTimers) {
  /** @type {Function | undefined} */
  let stopCounting;
  countTicks();
  setInterval(() => {
    listTimers();
    stopCounting?.();
    stopCounting = undefined;
  }, HOUSEKEEPING_MS).unref();
  if (!isMainThread || !hasInspector()) return undefined;
  if (isMemoryLimited())
    return 'its stalls were not sampled, since its memory is limited (ulimit -v or -d)';

  // Counting promises slows them, so the sampler asks for it only once the loop is held up.
  const countMicrotasks = () => {
    stopCounting ??= promiseHooks.onBefore(counter(QUEUE.microtask));
  };
  Object.defineProperty(globalThis, Symbol.for('gyre.countMicrotasks'), { value: countMicrotasks });
  startSampler(addon);
  return undefined;
}

module.exports = { watchStalls };
//# sourceURL=node:gyre/stalls
