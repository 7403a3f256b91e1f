'use strict';
// Ends what a tool has started.
const fs = require('node:fs');

/** @param {number} pid @param {NodeJS.Signals} signal */
function signalIfAlive(pid, signal) {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/**
 * Signals the processes that the tool started, however they have hidden: their environment names its folder.
 * @param {string} folder
 * @param {NodeJS.Signals} signal
 * @returns {number[]} Their ids.
 */
function signalDescendants(folder, signal) {
  const isOurs = (/** @type {string} */ pid) => {
    try {
      const variables = fs.readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
      return variables.some((each) => /^GYRE_(RECORD|PLAN)=/.test(each) && each.includes(folder));
    } catch {
      return false; // gone, or another user's
    }
  };
  const pids = fs
    .readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && isOurs(name))
    .map(Number);
  for (const pid of pids) signalIfAlive(pid, signal);
  return pids;
}

module.exports = { signalIfAlive, signalDescendants };
