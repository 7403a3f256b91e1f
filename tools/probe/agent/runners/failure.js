'use strict';
// Describes whatever a test threw.
const { safely } = require('./intercept');

const COLOUR = /\x1b\[[\d;]*m/g;
const nodesFormatter = Error.prepareStackTrace;

/** Node maps stacks when asked to, as by tsx; @babel/register and ts-node bring a formatter. */
const areStacksMapped = () =>
  Boolean(process.sourceMapsEnabled) || Error.prepareStackTrace !== nodesFormatter;

/** @param {any} thrown @returns {string} */
function textOf(thrown) {
  if (typeof thrown?.message === 'string') return thrown.message || String(thrown.name ?? '');
  return typeof thrown === 'string' ? thrown : require('node:util').inspect(thrown);
}

/**
 * @param {any} thrown @param {RegExp} timeout how the runner words its timeouts
 * @param {boolean} isMapped
 * @returns {import('./index').Failure}
 */
function failureOf(thrown, timeout, isMapped = areStacksMapped()) {
  const message = (safely(() => textOf(thrown)) ?? '').replace(COLOUR, '');
  const stack = safely(() => thrown.stack);
  return {
    message,
    stack: typeof stack === 'string' ? stack : '',
    isTimeout: timeout.test(message),
    isMapped,
  };
}

module.exports = { failureOf };
//# sourceURL=node:gyre/runners/failure
