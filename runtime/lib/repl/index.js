'use strict';

const { inspect } = require('../util/inspect');
const { Recoverable, isValidSyntax } = require('./evaluate');
const { REPLServer } = require('./server');

module.exports = {
  start: (/** @type {import('node:repl').ReplOptions | string} */ options) =>
    new REPLServer(options),
  writer: (/** @type {unknown} */ value) => inspect(value, { showProxy: true }),
  REPLServer,
  Recoverable,
  isValidSyntax,
};
