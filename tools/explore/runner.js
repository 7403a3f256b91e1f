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
const { readLog } = require('./log');
const { writePlan } = require('./plan');
const { startPreparing } = require('./prepare');
const { watchForHang } = require('./watchdog');

/**
 * @typedef {import('./log').Log & { stdout: string, stderr: string, exit: number, signal: string | null, hung: boolean,
 *   elapsedMs: number, unseen: import('../launch/unseen').Unseen[] }} Result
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
  /** @type {Set<number>} The pids of `--before-each` commands. */
  #preparing = new Set();
  #suspensions = 0;
  #isOutOfTime = false;
  #noInput = fs.openSync('/dev/null', 'r');

  /**
   * @param {import('../arguments').Target} target
   * @param {{ timeoutMs?: number, timeMs: number, beforeEach?: string }} limits
   */
  constructor(target, { timeoutMs, timeMs, beforeEach }) {
    this.target = target;
    this.timeoutMs = timeoutMs;
    this.beforeEach = beforeEach;
    this.endMs = performance.now() + timeMs;
    if (Number.isFinite(timeMs)) setTimeout(() => this.#runOutOfTime(), timeMs).unref();
  }

  /** If so, the run that has just ended was cut short, and says nothing. */
  get isStopped() {
    return this.stoppedBy !== undefined;
  }

  get stoppedBy() {
    if (this.#stopSignals.size > 0) return 'a signal';
    return this.#isOutOfTime ? '--time' : undefined;
  }

  #runOutOfTime() {
    this.#isOutOfTime = true;
    for (const pid of this.#preparing) signalIfAlive(-pid, 'SIGKILL');
    for (const { family } of this.#running) killFamily(family);
  }

  async #prepare() {
    if (this.beforeEach === undefined || this.isStopped) return;
    const { pid, done } = startPreparing(this.beforeEach);
    this.#preparing.add(pid);
    const error = await done;
    this.#preparing.delete(pid);
    if (error && !this.isStopped) throw error;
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
    await this.#prepare();
    const folder = this.#free.pop() ?? fs.mkdtempSync(path.join(this.#folder, 'run-'));
    const outputs = [catchOutput(), catchOutput()];
    const attachments = {
      plan: writePlan(folder, plan),
      record: recordFolder ? { folder: recordFolder } : undefined,
    };
    const startMs = performance.now();
    const run = startTarget(this.target, attachments, {
      stdio: [this.#noInput, outputs[0].pipe.fd, outputs[1].pipe.fd],
      detached: true,
    });
    for (const { pipe } of outputs) pipe.closeWriteEnd();
    let hung = false;
    const outputBytes = () => outputs[0].pipe.size + outputs[1].pipe.size;
    const endWatch = watchForHang(
      { folder, family: run.family, outputBytes },
      this.timeoutMs,
      () => {
        hung = true;
        killFamily(run.family);
      },
    );
    this.#running.add(run);
    if (this.isStopped) killFamily(run.family);
    const ending = await run.ended.finally(() => {
      endWatch();
      this.#running.delete(run);
    });
    const elapsedMs = performance.now() - startMs;
    signalIfAlive(-run.pid, 'SIGKILL');
    killFamily(run.family);
    run.release();

    const [stdout, stderr] = outputs.map(({ finish }) => finish());
    const log = readLog(folder);
    const unseen = takeUnseen(recordFolder ?? folder);
    for (const name of fs.readdirSync(folder)) fs.unlinkSync(path.join(folder, name));
    this.#free.push(folder);
    const { signal } = ending;
    return { ...log, stdout, stderr, exit: statusOf(ending), signal, hung, elapsedMs, unseen };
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
    for (const pid of this.#preparing) signalIfAlive(-pid, 'SIGKILL');
    for (const run of this.#running) {
      signalIfAlive(-run.pid, signal);
      setTimeout(() => run.hasEnded || killFamily(run.family), GRACE_MS).unref();
    }
  }
}

module.exports = { Runner };
