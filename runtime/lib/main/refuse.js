'use strict';

const { exit, writeAll } = require('../../bind/process');

const EXIT_BAD_ARGUMENT = 9;

/**
 * Ends the process over an option or a variable that it cannot obey.
 * @param {string} message
 * @returns {never}
 */
function refuse(message) {
  writeAll(2, `gyre: ${message}\n`);
  return exit(EXIT_BAD_ARGUMENT);
}

module.exports = { refuse };
