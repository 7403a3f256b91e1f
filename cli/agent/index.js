'use strict';
// Loaded into the program under a tool, with --require. On stock Node it adds to the record what
// only the engine knows; Gyre's runtime does that natively.

/** @type {{ seed?: number, addon?: string, samples?: boolean }} */
const settings = JSON.parse(process.env.GYRE_AGENT ?? '{}');

/** Mulberry32. @param {number} state */
function seeded(state) {
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  return function random() {
    return next() + next() / 2 ** 32;
  };
}

if (settings.seed !== undefined) Math.random = seeded(settings.seed);

// Loading the addon into a Node that is not on libgyre would take over a running loop.
const isNodeOnLibgyre = process.versions.uv.endsWith('-gyre') && !process.versions.gyre;
// Under --permission the record is the loop's alone, without the program's names.
if (settings.addon && isNodeOnLibgyre && process.permission === undefined) {
  const record = require('./record').load(settings.addon);
  const { isMainThread } = require('node:worker_threads');
  record.attach();
  require('./origins').watchOrigins();
  const listTimers = require('./timers').watchTimers();
  if (settings.samples) require('./stalls').watchStalls(settings.addon, listTimers);
  if (isMainThread) require('./queues').watchQueues();
}
