'use strict';
// Loaded into the program under a tool, with --require. On stock Node it adds to the record what
// only the engine knows; Gyre's runtime does that natively.
// Every Node that knows NODE_OPTIONS loads this file, so it keeps to the syntax and API of Node 6.
// Each file of the agent ends with a sourceURL, by which coverage tools take it for one of Node's own.

const OLDEST_NODE = 18;

const { GYRE_AGENT = '', GYRE_RECORD = '', GYRE_PLAN } = process.env;

const recordFolder = GYRE_RECORD.split(' ').slice(3).join(' ');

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

/** Adds this Node to the tool's list of what it could not see. @param {string} reason */
function tellUnseen(reason) {
  const folder = recordFolder || GYRE_PLAN;
  if (folder)
    require('fs').appendFileSync(`${folder}/unseen`, `${process.execPath}\t${reason}\n`, {
      mode: 0o600,
    });
}

function start() {
  const seed = /seed:(-?\d+)/.exec(GYRE_AGENT);
  if (seed) Math.random = seeded(Number(seed[1]));
  const { node, gyre } = process.versions;
  if (parseInt(node, 10) < OLDEST_NODE) {
    tellUnseen(`Node ${node} is too old for Gyre's tools, which need Node ${OLDEST_NODE} or later`);
  } else if (GYRE_RECORD && !gyre && process.permission === undefined) {
    // Under --permission the record is the loop's alone, without the program's names.
    require('./attach').attach(recordFolder, GYRE_AGENT.includes('samples'), tellUnseen);
  }
  if (GYRE_AGENT.includes('tests') && parseInt(node, 10) >= OLDEST_NODE)
    require('./test-runners').tellWhenTestsEnd(recordFolder);
}

/** Programs list the cache to watch, reload or bundle their own files. */
function leaveModuleCache() {
  for (const file of Object.keys(require.cache))
    if (file.startsWith(`${__dirname}/`)) delete require.cache[file];
}

try {
  start();
} catch (error) {
  try {
    tellUnseen(`Gyre's agent failed in it (${String(error).split('\n')[0]})`);
  } catch (_error) {
    // Nothing that goes wrong here may reach the program, or its output.
  }
}
leaveModuleCache();
//# sourceURL=node:gyre/agent
