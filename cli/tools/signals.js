'use strict';
// Makes a tool stand aside: signals reach the program, and the tool ends as the program did.
const { spawn } = require('node:child_process');
const os = require('node:os');

/** @typedef {{ code: number | null, signal: NodeJS.Signals | null }} Ending */

/** @type {NodeJS.Signals[]} */
const PASSED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const WITNESS_MS = 300;

/** As a shell gives it. @param {Ending} ending */
const statusOf = ({ code, signal }) => code ?? 128 + os.constants.signals[signal ?? 'SIGKILL'];

/** Ends the tool as the program ended. @param {Ending} ending */
function endLike(ending) {
  const { signal } = ending;
  process.exitCode = statusOf(ending);
  if (signal !== 'SIGINT' && signal !== 'SIGTERM') return;
  // A shell stops its script only if the command really died of the signal.
  process.on('exit', () => process.removeAllListeners(signal).kill(process.pid, signal));
}

/**
 * Starts an idle process that dies of any signal sent to the whole process group, as Ctrl-C is.
 * @param {(signal: NodeJS.Signals) => void} onSignal
 */
function watchGroup(onSignal) {
  const witness = spawn(process.execPath, ['-e', 'process.stdin.resume()'], {
    env: { LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  witness.unref();
  // Without a witness every signal is passed on.
  witness.on('error', () => {});
  witness.on('exit', (_code, signal) => {
    if (signal === null || !PASSED_SIGNALS.includes(signal)) return;
    onSignal(signal);
    watchGroup(onSignal);
  });
}

/**
 * Lets the program decide what signals mean. It must get each only once: many programs take a
 * second as an order to skip their orderly shutdown.
 * @param {import('node:child_process').ChildProcess} child
 */
function passSignals(child) {
  /** @type {Map<NodeJS.Signals, number>} */
  const sentToGroupAt = new Map();
  watchGroup((signal) => sentToGroupAt.set(signal, Date.now()));
  for (const signal of PASSED_SIGNALS) {
    process.on(signal, () => {
      const since = Date.now() - WITNESS_MS;
      const passOn = () => (sentToGroupAt.get(signal) ?? 0) < since && child.kill(signal);
      // The immediate lets the loop poll first, for the tool may have been busy with its report.
      setTimeout(() => setImmediate(passOn), WITNESS_MS).unref();
    });
  }
}

module.exports = { PASSED_SIGNALS, statusOf, endLike, passSignals };
