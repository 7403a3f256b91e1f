'use strict';
// Starts the agent's parts, on a Node whose loop is being recorded.
const fs = require('node:fs');

/**
 * Loading the addon into any other Node would take over a running loop. `process.versions.uv`
 * cannot tell: the official builds of Node 18 give their own libuv's version even on libgyre.
 * @returns {string | undefined} The preloaded library, if this Node is being recorded.
 */
function findAddon() {
  try {
    const mapped = fs.readFileSync('/proc/self/maps', 'utf8');
    if (!/\/\d+-\d+\.record$/m.test(mapped)) return undefined;
    return / (\/.*\/libgyre-preload\.so)$/m.exec(mapped)?.[1];
  } catch {
    return undefined;
  }
}

/** @param {boolean} samples @param {(reason: string) => void} tellUnseen */
function attach(samples, tellUnseen) {
  const addon = findAddon();
  if (addon === undefined) return;
  require('./record').load(addon).attach();
  require('./origins').watchOrigins();
  const listTimers = require('./timers').watchTimers();
  const obstacle = samples && require('./stalls').watchStalls(addon, listTimers);
  if (require('node:worker_threads').isMainThread) require('./queues').watchQueues();
  if (obstacle) tellUnseen(obstacle);
}

module.exports = { attach };
//# sourceURL=node:gyre/attach
