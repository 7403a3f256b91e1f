'use strict';
// Runs the program once under a plan.
const fs = require('node:fs');
const path = require('node:path');
const { scratchFolder } = require('../launch/cleanup');
const { CaughtOutput, OutputStart } = require('../launch/output');
const { GRACE_MS, signalIfAlive, signalFamily, killFamily } = require('../launch/processes');
const {
  SIGNALS,
  statusOf,
  isFatal,
  wasIgnored,
  actByDefault,
  askWitness,
} = require('../launch/signals');
const { startTarget } = require('../launch/target');
const { takeUnseen } = require('../launch/unseen');
const { takeLogs } = require('./log');
const { writePlan } = require('./plan');

/**
 * @typedef {import('./log').Log & { stdout: string, stderr: string, exit: number, signal: string | null, hung: boolean,
 *   unseen: import('../launch/unseen').Unseen[] }} Result
 */

const KEPT_BYTES = 1 << 20;

function catchOutput() {
  const start = new OutputStart(KEPT_BYTES);
  const pipe = new CaughtOutput((bytes) => start.add(bytes));
  const finish = () => {
    pipe.readRest();
    pipe.close();
    return start.bytes().toString();
  };
  return { pipe, finish };
}

class Runner {
  #folder = scratchFolder();
  /** @type {string[]} Folders that no run is using. */
  #free = [];
  /** @type {Set<import('../launch/target').Run>} */
  #running = new Set();
  /** @type {Set<number>} */
  #stopSignals = new Set();
  #suspensions = 0;
  #noInput = fs.openSync('/dev/null', 'r');

  /** @param {import('../arguments').Target} target @param {number} timeoutMs */
  constructor(target, timeoutMs) {
    this.target = target;
    this.timeoutMs = timeoutMs;
  }

  get isStopped() {
    return this.#stopSignals.size > 0;
  }

  /** @param {import('./plan').Plan} plan @param {string} [recordFolder] @returns {Promise<Result>} */
  async run(plan, recordFolder) {
    const suspensions = this.#suspensions;
    const result = await this.#runOnce(plan, recordFolder);
    // A run that was suspended saw its clocks jump, and may have failed or timed out for that alone.
    const isSpoiled = suspensions !== this.#suspensions && !recordFolder && !this.isStopped;
    return isSpoiled ? this.run(plan) : result;
  }

  /** @param {import('./plan').Plan} plan @param {string} [recordFolder] @returns {Promise<Result>} */
  async #runOnce(plan, recordFolder) {
    const folder = this.#free.pop() ?? fs.mkdtempSync(path.join(this.#folder, 'run-'));
    writePlan(folder, plan);
    const outputs = [catchOutput(), catchOutput()];
    const attachments = {
      plan: { folder, seed: plan.seed },
      record: recordFolder ? { folder: recordFolder } : undefined,
    };
    const run = startTarget(this.target, attachments, {
      stdio: [this.#noInput, outputs[0].pipe.fd, outputs[1].pipe.fd],
      detached: true,
    });
    for (const { pipe } of outputs) pipe.closeWriteEnd();
    let hung = false;
    const limit = setTimeout(() => {
      hung = true;
      killFamily(run.family);
    }, this.timeoutMs);
    this.#running.add(run);
    if (this.isStopped) killFamily(run.family);
    const ending = await run.ended.finally(() => {
      clearTimeout(limit);
      this.#running.delete(run);
    });
    signalIfAlive(-run.pid, 'SIGKILL');
    killFamily(run.family);
    run.release();

    const [stdout, stderr] = outputs.map(({ finish }) => finish());
    const log = takeLogs(folder);
    const unseen = takeUnseen(recordFolder ?? folder);
    this.#free.push(folder);
    return { ...log, stdout, stderr, exit: statusOf(ending), signal: ending.signal, hung, unseen };
  }

  /** Each run has a process group of its own, so a signal reaches it only from here. @param {number} signal */
  takeSignal(signal) {
    if (signal === SIGNALS.SIGTSTP) {
      if (!wasIgnored(signal)) this.#suspend();
    } else if (!isFatal(signal)) {
      // What goes to the group is the terminal's, and the runs have none.
      askWitness(signal, (wentToGroup) => {
        if (!wentToGroup) for (const { pid } of this.#running) signalIfAlive(pid, signal);
      });
    } else if (!wasIgnored(signal) || ![SIGNALS.SIGHUP, SIGNALS.SIGPIPE].includes(signal)) {
      // Under nohup the search goes on.
      this.#stop(signal);
    }
  }

  /** The kernel discards SIGTSTP in a session that has no shell, so the runs get SIGSTOP. */
  #suspend() {
    this.#suspensions++;
    for (const { family } of this.#running) signalFamily(family, 'SIGSTOP');
    actByDefault(SIGNALS.SIGTSTP);
    for (const { family } of this.#running) signalFamily(family, 'SIGCONT');
  }

  /** @param {number} signal */
  #stop(signal) {
    // `timeout` sends its signal to the tool, and again to the tool's group.
    if (this.#stopSignals.has(signal)) return;
    this.#stopSignals.add(signal);
    for (const run of this.#running) {
      signalIfAlive(-run.pid, signal);
      setTimeout(() => run.hasEnded || killFamily(run.family), GRACE_MS).unref();
    }
  }
}

module.exports = { Runner };
