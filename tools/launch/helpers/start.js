'use strict';
// Starts one of the processes in this folder, which may outlive the tool.
const { spawn } = require('node:child_process');
const path = require('node:path');

/**
 * It has a session of its own, so that no signal for the tool's process group reaches it.
 * @param {'watchdog' | 'copier' | 'waker'} name
 * @param {import('node:child_process').StdioOptions} stdio
 * @param {string[]} [args]
 */
function startHelper(name, stdio, args = []) {
  const helper = spawn(process.execPath, [path.join(__dirname, `${name}.js`), ...args], {
    env: { LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
    detached: true,
    stdio,
  });
  helper.unref();
  return helper;
}

module.exports = { startHelper };
