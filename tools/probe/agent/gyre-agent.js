'use strict';
// Loaded into the program under a tool, with --require. On stock Node it adds to the record what
// only the engine knows; Gyre's runtime does that natively.
// Every Node that knows NODE_OPTIONS loads this file, so it keeps to the syntax and API of Node 6.
// Each file of the agent ends with a sourceURL, by which coverage tools take it for one of Node's own.

const OLDEST_NODE = 18;

const { GYRE_AGENT = '', GYRE_RECORD = '', GYRE_PLAN } = process.env;

const recordFolder = GYRE_RECORD.split(' ').slice(3).join(' ');

/** Adds this Node to the tool's list of what it could not see. @param {string} reason */
function tellUnseen(reason) {
  const folder = recordFolder || GYRE_PLAN;
  if (folder)
    require('fs').appendFileSync(`${folder}/unseen`, `${process.execPath}\t${reason}\n`, {
      mode: 0o600,
    });
}

function start() {
  const { node, gyre } = process.versions;
  if (parseInt(node, 10) < OLDEST_NODE) {
    tellUnseen(`Node ${node} is too old for Gyre's tools, which need Node ${OLDEST_NODE} or later`);
    return;
  }
  const wishes = GYRE_AGENT.split(',');
  if (GYRE_PLAN) require('./scheduler').joinScheduler(GYRE_PLAN, wishes);
  // Under --permission the record is the loop's alone, without the program's names.
  if (GYRE_RECORD && !gyre && process.permission === undefined)
    require('./attach').attach(recordFolder, wishes, tellUnseen);
  if (wishes.includes('tests')) require('./test-runners').tellWhenTestsEnd(recordFolder);
  if (!GYRE_PLAN || wishes.includes('version1') || process.permission) return;
  const { lendVariables, returnVariables } = require('./workers');
  returnVariables();
  lendVariables({ GYRE_AGENT, GYRE_RECORD, GYRE_PLAN });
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
