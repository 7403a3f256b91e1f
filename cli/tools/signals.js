'use strict';
// Makes a tool stand aside: signals reach the program, and the tool ends as the program did.
// cli/signals.c catches them. They go by number here, since the real-time ones have no names.
const fs = require('node:fs');
const { signals: SIGNALS } = require('node:os').constants;
const { binding, readIfReady } = require('./binding');
const { signalIfAlive, sharesOurGroup } = require('./processes');

/**
 * @typedef {{ code: number | null, signal: NodeJS.Signals | null }} Ending
 * @typedef {(signal: number) => void} Listener
 */

const SENT_TO_GROUP = 0x80;
const WITNESS_MS = 300;

/** @type {Listener[]} */
const listeners = [];
/** @type {Map<number, number>} When the whole process group last got each signal. */
const sentToGroupAt = new Map();
/** @type {import('./binding').ReadWatcher | undefined} */
let watcher = new binding.ReadWatcher(binding.signalFd, takeSignals);
// A tool that fails may then wait for the reader of its output.
process.on('exit', stopCatching);

/** As a shell gives it. A real-time signal is named as in SIG34. @param {Ending} ending */
const statusOf = ({ code, signal }) =>
  code ?? 128 + (SIGNALS[signal ?? 'SIGKILL'] ?? Number(signal?.slice('SIG'.length)));

/** Once the tool has tidied up. @param {number} signal */
function dieOnExit(signal) {
  process.exitCode = 128 + signal;
  process.on('exit', () => binding.raise(signal));
}

/** @param {number} signal */
function die(signal) {
  dieOnExit(signal);
  process.exit();
}

/** Ends the tool as the program ended. @param {Ending} ending */
function endLike(ending) {
  process.exitCode = statusOf(ending);
  // A shell stops its script only if the command really died of the signal.
  if (ending.signal === 'SIGINT' || ending.signal === 'SIGTERM') dieOnExit(SIGNALS[ending.signal]);
}

/** As under nohup. @param {number} signal */
const wasIgnored = (signal) =>
  ((BigInt(process.env.GYRE_IGNORED_SIGNALS ?? 0) >> BigInt(signal - 1)) & 1n) === 1n;

/** Handles the signals that have come so far. Until something listens, they end the tool. */
function takeSignals() {
  const buffer = Buffer.alloc(256);
  const count = (watcher && readIfReady(binding.signalFd, buffer)) ?? 0;
  for (const report of buffer.subarray(0, count)) {
    if (report >= SENT_TO_GROUP) {
      sentToGroupAt.set(report - SENT_TO_GROUP, performance.now());
    } else if (listeners.length === 0 && !wasIgnored(report)) {
      die(report);
    } else {
      for (const listener of listeners) listener(report);
    }
  }
}

/** @param {Listener} listener */
const onSignal = (listener) => void listeners.push(listener);

/** From now on, signals do to the tool what they do to any process. */
function releaseSignals() {
  takeSignals();
  stopCatching();
}

function stopCatching() {
  if (watcher === undefined) return;
  watcher.close();
  watcher = undefined;
  fs.closeSync(binding.signalFd);
}

/**
 * Lets the program decide what signals mean. It must get each only once: many programs take a
 * second as an order to skip their orderly shutdown.
 * @param {import('./target').Run} run
 */
function passSignals(run) {
  let endedAtMs = Infinity;
  const noteEnd = () => (endedAtMs = performance.now());
  run.ended.then(noteEnd, noteEnd);
  onSignal((signal) => {
    const sinceMs = performance.now() - WITNESS_MS;
    // The tool may be waiting for a reader that never reads. A signal close to the program's end is
    // rather a copy of the one that ended it, such as npx sends, and must not cost the report.
    if (endedAtMs < sinceMs && !wasIgnored(signal)) die(signal);
    const passOn = () => {
      // The tool may have been too busy with its report to hear from the witness.
      takeSignals();
      if (run.hasEnded) return;
      const wentToGroup = (sentToGroupAt.get(signal) ?? -Infinity) >= sinceMs;
      if (!wentToGroup || !sharesOurGroup(run.pid)) signalIfAlive(run.pid, signal);
    };
    setTimeout(passOn, WITNESS_MS).unref();
  });
}

module.exports = {
  SIGNALS,
  statusOf,
  endLike,
  wasIgnored,
  takeSignals,
  onSignal,
  releaseSignals,
  passSignals,
};
