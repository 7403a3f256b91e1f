'use strict';
// The pool's jobs, finished or not.
const fs = require('node:fs');

/**
 * @typedef {import('./evidence').Evidence} Evidence
 * @typedef {Pick<import('./evidence').EventOf<'job'>, 'name' | 'origin' | 'route' | 'startUs' | 'endUs'
 *   | 'durationUs' | 'queuedUs' | 'slept' | 'cpuUs'>} Job
 */

const BLOCKED_CPU_SHARE = 0.1;

/** @param {Job} job */
const isBlocked = ({ slept, cpuUs, durationUs }) => slept && cpuUs < BLOCKED_CPU_SHARE * durationUs;

/** @param {number} pid @param {number} thread */
function isAsleep(pid, thread) {
  try {
    return !/\) R /.test(fs.readFileSync(`/proc/${pid}/task/${thread}/stat`, 'latin1'));
  } catch {
    return false;
  }
}

/** @param {Evidence} evidence @returns {Job[]} */
const runningJobs = ({ record, workers, endUs, stoppedUs }) =>
  workers
    .filter(({ busySinceUs }) => busySinceUs > 0)
    .map(({ id, name, origin, route, busySinceUs }) => ({
      name,
      origin,
      route,
      startUs: busySinceUs,
      endUs,
      durationUs: endUs - busySinceUs - stoppedUs(busySinceUs, endUs),
      queuedUs: 0,
      slept: isAsleep(record.pid, id),
      cpuUs: 0,
    }));

module.exports = { isBlocked, runningJobs };
