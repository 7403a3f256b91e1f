'use strict';
// Runs the program once under a plan.
const fs = require('node:fs');
const path = require('node:path');
const {
  scratchFolder,
  startTarget,
  signalIfAlive,
  findDescendants,
  statusOf,
} = require('../target');
const { writePlan, takeLogs } = require('./plan');

/**
 * @typedef {import('./plan').Log & { stdout: string, stderr: string, exit: number, hung: boolean }} Result
 */

const MAX_OUTPUT_BYTES = 1 << 20;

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
    // Files, which a process that outlives the program cannot hold open against us.
    const outputs = ['stdout', 'stderr'].map((name) => fs.openSync(path.join(folder, name), 'w+'));
    const attachments = {
      plan: { folder, seed: plan.seed },
      record: recordFolder ? { folder: recordFolder } : undefined,
    };
    const { child, ended } = startTarget(this.target, attachments, {
      stdio: ['ignore', ...outputs],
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

    const [stdout, stderr] = outputs.map((fd) => {
      const bytes = Buffer.alloc(Math.min(fs.fstatSync(fd).size, MAX_OUTPUT_BYTES));
      fs.readSync(fd, bytes, 0, bytes.length, 0);
      fs.closeSync(fd);
      return bytes.toString();
    });
    const log = takeLogs(folder);
    if (log.outsiders.has('process') || log.pids.size > 1) this.#endAll(folder);
    this.#free.push(folder);
    return { ...log, stdout, stderr, exit: statusOf(ending), hung };
  }

  /** Those that left the process group too. @param {string} folder */
  #endAll(folder) {
    for (const pid of findDescendants(folder)) signalIfAlive(pid, 'SIGKILL');
  }

  stop() {
    this.isStopped = true;
    for (const pid of this.#running) signalIfAlive(-pid, 'SIGKILL');
    this.#endAll(this.#folder);
  }
}

module.exports = { Runner };
