'use strict';

/**
 * Node's SystemError, which wraps the facts of a failed call in an error with a code of its own.
 * @param {string} code
 * @param {string} summary
 * @param {{ errno: number, code: string, message: string, syscall: string, path?: string, dest?: string }} info
 */
function wrappedSystemError(code, summary, info) {
  const { errno, syscall, path, dest } = info;
  const subject = `${path === undefined ? '' : ` ${path}`}${dest === undefined ? '' : ` => ${dest}`}`;
  const message = `${summary}: ${syscall} returned ${info.code} (${info.message})${subject}`;
  const error = require('./errors').nodeError(SystemError, code, message);
  return Object.assign(error, { info, errno, syscall }, path === undefined ? {} : { path });
}

class SystemError extends Error {}
Object.defineProperty(SystemError.prototype, 'name', {
  value: 'SystemError',
  writable: true,
  configurable: true,
});

module.exports = { wrappedSystemError };
