'use strict';

const fs = require('../fs');

/**
 * Keeps a REPL's history in a file, newest line first, that only its owner can read.
 * @param {import('./server').REPLServer} server
 * @param {string} file
 */
function keepHistory(server, file) {
  /** @param {Error} error */
  function giveUp(error) {
    server.off('history', save);
    server.print(`\r\nHistory will not be kept: ${error.message}`);
    server.displayPrompt(true);
  }

  function save() {
    try {
      fs.writeFileSync(file, server.history.join('\n'), { mode: 0o600 });
    } catch (error) {
      giveUp(error);
    }
  }

  server.on('history', save);
  try {
    server.history = fs
      .readFileSync(file, 'utf8')
      .toString()
      .split(/\r?\n/, server.historySize)
      .filter(Boolean);
  } catch (error) {
    if (error.code !== 'ENOENT') giveUp(error);
  }
}

module.exports = { keepHistory };
