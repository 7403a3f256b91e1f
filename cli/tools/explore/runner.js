'use strict';
// Runs the program once under a plan.
const fs = require('node:fs');
const path = require('node:path');
const { CaughtOutput } = require('../output');
const { signalIfAlive, signalDescendants } = require('../processes');
const { statusOf } = require('../signals');
const { scratchFolder, startTarget } = require('../target');
const { takeUnseen } = require('../unseen');
const { takeLogs } = require('./log');
const { writePlan } = require('./plan');

/**
 * @typedef {import('./log').Log & { stdout: string, stderr: string, exit: number, signal: string | null, hung: boolean,
 *   unseen: import('../unseen').Unseen[] }} Result
 */

class Runner {
  #folder = scratchFolder();
  /** @type {string[]} Folders that no run is using. */
  #free = [];
  /** @type {Set<number>} */
  #running = new Set();
  isStopped = false;

  /** @param {import('../arguments').Target} target @param {number} timeoutMs */
  constructor(target, timeoutMs) {
    this.target = target;
    this.timeoutMs = timeoutMs;
    process.prependListener('exit', () => this.stop());
  }

  /** @param {import('./plan').Plan} plan @param {string} [recordFolder] @returns {Promise<Result>} */
  async run(plan, recordFolder) {
    const folder = this.#free.pop() ?? fs.mkdtempSync(path.join(this.#folder, 'run-'));
    writePlan(folder, plan);
    const outputs = ['stdout', 'stderr'].map((name) => new CaughtOutput(path.join(folder, name)));
    const attachments = {
      plan: { folder, seed: plan.seed },
      record: recordFolder ? { folder: recordFolder } : undefined,
    };
    const { child, ended } = startTarget(this.target, attachments, {
      stdio: ['ignore', ...outputs.map(({ fd }) => fd)],
      detached: true,
    });
    const pid = Number(child.pid);
    let hung = false;
    const limit = setTimeout(() => (hung = child.kill('SIGKILL')), this.timeoutMs);
    this.#running.add(pid);
    const ending = await ended.finally(() => {
      clearTimeout(limit);
      this.#running.delete(pid);
    });
    signalIfAlive(-pid, 'SIGKILL');

    const [stdout, stderr] = outputs.map((output) => output.read(0).toString());
    for (const output of outputs) output.discard();
    const log = takeLogs(folder);
    if (log.outsiders.has('process') || log.pids.size > 1) signalDescendants(folder, 'SIGKILL');
    const unseen = takeUnseen(recordFolder ?? folder);
    this.#free.push(folder);
    return { ...log, stdout, stderr, exit: statusOf(ending), signal: ending.signal, hung, unseen };
  }

  stop() {
    this.isStopped = true;
    for (const pid of this.#running) signalIfAlive(-pid, 'SIGKILL');
    signalDescendants(this.#folder, 'SIGKILL');
  }
}

module.exports = { Runner };
