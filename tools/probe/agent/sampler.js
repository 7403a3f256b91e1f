'use strict';
// A thread that runs V8's profiler on the main one, and records the samples from its stalls. The
// inspector reaches that thread by interrupts, so this works even if its loop never turns again.
const { Session } = require('node:inspector');
const { promisify } = require('node:util');
const { workerData } = require('node:worker_threads');
const { load, storeStack } = require('./record');

const LOOK_MS = 20;
const COUNT_AFTER_US = 40_000;
const COLLECT_AFTER_US = 120_000;
const COLLECT_GAP_MS = 200;
const LONGEST_PROFILE_MS = 20_000; // bounds the profiler's memory

const { addon, state, SAMPLER, mayUseConsole } = workerData;
const record = load(addon);
const session = new Session();
/** @type {(method: string, parameters?: object) => Promise<any>} */
const post = promisify(/** @type {Function} */ (session.post)).bind(session);

/** @param {string} expression */
const evaluate = (expression) =>
  post('Runtime.evaluate', { expression, includeCommandLineAPI: true });

/** @param {import('node:inspector').Profiler.Profile} profile @param {number} sinceUs */
function recordSamples({ nodes, samples = [], timeDeltas = [], startTime }, sinceUs) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const parents = new Map(nodes.flatMap((node) => (node.children ?? []).map((id) => [id, node])));
  /** @type {Map<number, number>} */
  const stacks = new Map();
  /** @param {number} id */
  const stackOf = (id) => {
    const frames = [];
    for (let node = byId.get(id); node !== undefined; node = parents.get(node.id)) {
      const { functionName, url, lineNumber } = node.callFrame;
      frames.push({ name: functionName, file: url, line: lineNumber + 1 });
    }
    if (frames[0].name === '(garbage collector)')
      return record.text('at (garbage collector) (native)');
    return storeStack('', frames);
  };
  let atUs = startTime;
  for (const [index, id] of samples.entries()) {
    atUs += timeDeltas[index];
    if (atUs < sinceUs || byId.get(id)?.callFrame.functionName === '(idle)') continue;
    if (!stacks.has(id)) stacks.set(id, stackOf(id));
    record.sample(stacks.get(id) ?? 0, atUs);
  }
}

/** @param {number} sinceUs */
async function collect(sinceUs) {
  // A second profile bridges the gap. Otherwise V8 would list all the program's code afresh.
  // If Node is profiling too, it would print that one.
  const [, { profile }] = await Promise.all([
    mayUseConsole && evaluate('profile("gyre")'),
    post('Profiler.stop'),
    post('Profiler.start'),
    mayUseConsole && evaluate('profileEnd("gyre")'),
  ]);
  recordSamples(profile, sinceUs);
}

async function main() {
  record.mainBusyUs();
  session.connectToMainThread();
  await post('Profiler.enable');
  await post('Profiler.start');
  Atomics.compareExchange(state, 0, SAMPLER.starting, SAMPLER.running);
  Atomics.notify(state, 0);

  let sinceUs = Infinity;
  let collectedAtMs = performance.now();
  for (let isRunning = true; isRunning;) {
    isRunning = Atomics.wait(state, 0, SAMPLER.running, LOOK_MS) === 'timed-out';
    const busyUs = record.mainBusyUs();
    sinceUs = Math.min(sinceUs, record.mainStalledSinceUs() || Infinity);
    if (busyUs > COLLECT_AFTER_US || !isRunning) {
      sinceUs = Math.min(sinceUs, Number(process.hrtime.bigint()) / 1000 - busyUs);
    }
    if (busyUs > COUNT_AFTER_US && isRunning)
      await evaluate('this[Symbol.for("gyre.countMicrotasks")]()');
    const gapMs = performance.now() - collectedAtMs;
    if (!isRunning || gapMs > (sinceUs === Infinity ? LONGEST_PROFILE_MS : COLLECT_GAP_MS)) {
      await collect(sinceUs);
      sinceUs = Infinity;
      collectedAtMs = performance.now();
    }
  }
}

function stop() {
  session.disconnect();
  Atomics.store(state, 0, SAMPLER.stopped);
  Atomics.notify(state, 0);
}

// This thread never ends by itself, not even on an error: Node aborts if that happens while the
// main thread is closing the session.
setInterval(() => {}, LONGEST_PROFILE_MS);
main().then(stop, stop);
//# sourceURL=node:gyre/sampler
