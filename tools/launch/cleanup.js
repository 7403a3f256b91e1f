'use strict';
// Sees to it that nothing is left behind, however the tool ends.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { startHelper } = require('./helpers/start');
const { Leftovers } = require('./leftovers');

const leftovers = new Leftovers();
/** @type {import('node:child_process').ChildProcess | undefined} */
let watchdog;

function startWatchdog() {
  const helper = startHelper('watchdog', ['pipe', 'ignore', 'ignore']);
  // The tool works without it.
  helper.on('error', () => {}).stdin?.on('error', () => {});
  process.prependListener('exit', () => {
    leftovers.clear();
    helper.kill('SIGKILL');
  });
  return helper;
}

/** @param {import('./leftovers').Change} change */
function noteLeftover(change) {
  watchdog ??= startWatchdog();
  leftovers.note(change);
  watchdog.stdin?.write(`${JSON.stringify(change)}\n`);
}

/** A private folder that lasts as long as the tool. */
function scratchFolder() {
  const folder = fs.mkdtempSync(path.resolve(os.tmpdir(), 'gyre-'));
  noteLeftover({ path: folder });
  return folder;
}

module.exports = { noteLeftover, scratchFolder };
