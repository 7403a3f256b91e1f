'use strict';
// The file `outcome` in a kept record's folder: how the run ended, as JSON.
const fs = require('node:fs');
const path = require('node:path');
const { ToolError } = require('../errors');

/** @typedef {import('./report').Outcome} Outcome */

/** @param {string} folder @param {Outcome} outcome */
function saveOutcome(folder, outcome) {
  try {
    fs.writeFileSync(path.join(folder, 'outcome'), JSON.stringify(outcome), { mode: 0o600 });
  } catch (error) {
    // A full disk must not cost the report.
    if (error.syscall === undefined) throw error;
  }
}

/** @param {string} folder @returns {Outcome} */
function loadOutcome(folder) {
  const file = path.join(folder, 'outcome');
  if (!fs.statSync(file, { throwIfNoEntry: false })?.size) return {};
  try {
    const { stop, ending } = JSON.parse(fs.readFileSync(file, 'utf8'));
    return {
      stop: stop && { atUs: Number(stop.atUs), pids: stop.pids.map(Number) },
      ending: ending && {
        code: Number(ending.code),
        signal: /^SIG\w+$/.exec(ending.signal)?.[0] ?? null,
      },
    };
  } catch {
    throw new ToolError(`${file} is damaged`);
  }
}

module.exports = { saveOutcome, loadOutcome };
