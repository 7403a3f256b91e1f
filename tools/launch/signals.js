'use strict';
// Makes a tool transparent: signals reach the program, and the tool ends as the program did.
// tools/launch/signals.c catches them. They go by number here, since the real-time ones have no names.
const fs = require('node:fs');
const { signals: SIGNALS } = require('node:os').constants;
const { binding, readIfReady } = require('./binding');
const { startHelper } = require('./helpers/start');
const { signalIfAlive, isStopped, sharesOurGroup } = require('./processes');
const { noteStop } = require('../record/stops');

/**
 * @typedef {{ code: number | null, signal: NodeJS.Signals | null }} Ending
 * @typedef {(signal: number) => void} Listener
 */

const SENT_TO_GROUP = 0x80;
const WITNESS_MS = 300;
const { SIGCONT, SIGTSTP, SIGURG, SIGWINCH } = SIGNALS;

/** Whether it ends a process that has no handler. @param {number} signal */
const isFatal = (signal) => ![SIGCONT, SIGTSTP, SIGURG, SIGWINCH].includes(signal);
const nowUs = () => Number(process.hrtime.bigint()) / 1000;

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

const { wasIgnored } = binding;

/** What the signal would do to a tool that did not catch it. @param {number} signal */
function actByDefault(signal) {
  if (wasIgnored(signal)) return;
  if (isFatal(signal)) die(signal);
  else if (signal === SIGTSTP) binding.stop(signal);
}

/** Handles the signals that have come so far. Until something listens, they end the tool. */
function takeSignals() {
  const buffer = Buffer.alloc(256);
  const count = (watcher && readIfReady(binding.signalFd, buffer)) ?? 0;
  for (const report of buffer.subarray(0, count)) {
    if (report >= SENT_TO_GROUP) {
      sentToGroupAt.set(report - SENT_TO_GROUP, performance.now());
    } else if (listeners.length === 0) {
      actByDefault(report);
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

/** @param {number} signal @param {number} sinceMs */
const wentToGroup = (signal, sinceMs) => (sentToGroupAt.get(signal) ?? -Infinity) >= sinceMs;

/** Waits for the witness process to report a signal that has just come. @param {number} signal @param {(wentToGroup: boolean) => void} then */
function askWitness(signal, then) {
  const sinceMs = performance.now() - WITNESS_MS;
  setTimeout(() => {
    // The tool may have been too busy with its report to hear from the witness.
    takeSignals();
    then(wentToGroup(signal, sinceMs));
  }, WITNESS_MS).unref();
}

/** The shell sees only the tool, and takes the terminal back when that stops. @param {import('./target').Run} run @param {number} signal */
function stopWith({ pid, recordFolder }, signal) {
  const [startUs, sinceMs] = [nowUs(), performance.now() - WITNESS_MS];
  const waker = startHelper('waker', 'ignore', [`${process.pid}`, `${pid}`]).on('error', () => {});
  takeSignals();
  if (isStopped(pid)) binding.stop(signal);
  waker.kill('SIGKILL');
  takeSignals();
  if (recordFolder)
    noteStop(recordFolder, wentToGroup(signal, sinceMs) ? 0 : pid, startUs, nowUs());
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
  let isStopping = false;
  let continues = 0;
  run.onStop = (signal) => {
    isStopping = true;
    stopWith(run, signal);
    isStopping = false;
  };
  onSignal((signal) => {
    // The tool may be waiting for a reader that never reads. A signal close to the program's end is
    // rather a copy of the one that ended it, such as npx sends, and must not cost the report.
    if (endedAtMs < performance.now() - WITNESS_MS) return actByDefault(signal);
    if (signal === SIGCONT) {
      continues++;
      if (!run.hasEnded && isStopped(run.pid)) return signalIfAlive(run.pid, signal);
      // The program has been continued already.
      if (isStopping) return;
    }
    const continuesBefore = continues;
    askWitness(signal, (isGroups) => {
      // SIGCONT cancels a stop that is still on its way, as it does in the kernel.
      if (run.hasEnded || (signal === SIGTSTP && continues > continuesBefore)) return;
      if (!isGroups || !sharesOurGroup(run.pid)) signalIfAlive(run.pid, signal);
    });
  });
}

module.exports = {
  SIGNALS,
  statusOf,
  endLike,
  isFatal,
  wasIgnored,
  actByDefault,
  askWitness,
  takeSignals,
  onSignal,
  releaseSignals,
  passSignals,
};
