'use strict';
// Loaded into the program under a tool, with --require. On stock Node it adds to the record what
// only the engine knows; Gyre's runtime does that natively.
// Every Node that knows NODE_OPTIONS loads this file, so it keeps to the syntax and API of Node 6.

const OLDEST_NODE = 18;

/** @type {{ seed?: number, addon?: string, samples?: boolean, unseen?: string }} */
const settings = JSON.parse(process.env.GYRE_AGENT || '{}');

/** Mulberry32. @param {number} state */
function seeded(state) {
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 0x100000000;
  };
  return function random() {
    return next() + next() / 0x100000000;
  };
}

/** Adds this Node to the tool's list of what it could not see. @param {string} list */
function tellTooOld(list) {
  const reason = `Node ${process.versions.node} is too old for Gyre's tools, which need Node ${OLDEST_NODE} or later`;
  try {
    require('fs').appendFileSync(list, `${process.execPath}\t${reason}\n`, { mode: 0o600 });
  } catch (_error) {
    process.stderr.write(`gyre: ${reason}\n`);
  }
}

if (settings.seed !== undefined) Math.random = seeded(settings.seed);

if (parseInt(process.versions.node, 10) < OLDEST_NODE) {
  if (settings.unseen) tellTooOld(settings.unseen);
} else if (settings.addon && !process.versions.gyre) {
  require('./attach').attach(settings.addon, Boolean(settings.samples));
}
