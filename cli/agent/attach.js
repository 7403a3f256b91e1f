'use strict';
// Starts the agent's parts, on a Node whose loop is being recorded.
const fs = require('node:fs');
const path = require('node:path');

/**
 * Loading the addon into any other Node would take over a running loop. `process.versions.uv`
 * cannot tell: the official builds of Node 18 give their own libuv's version even on libgyre.
 * @param {string} addon
 */
function isRecorded(addon) {
  try {
    const mapped = fs.readFileSync('/proc/self/maps', 'utf8');
    return mapped.includes(`/${path.basename(addon)}\n`) && /\/\d+-\d+\.record$/m.test(mapped);
  } catch {
    return false;
  }
}

/** @param {string} addon @param {boolean} samples */
function attach(addon, samples) {
  // Under --permission the record is the loop's alone, without the program's names.
  if (process.permission !== undefined || !isRecorded(addon)) return;
  require('./record').load(addon).attach();
  require('./origins').watchOrigins();
  const listTimers = require('./timers').watchTimers();
  if (samples) require('./stalls').watchStalls(addon, listTimers);
  if (require('node:worker_threads').isMainThread) require('./queues').watchQueues();
}

module.exports = { attach };
