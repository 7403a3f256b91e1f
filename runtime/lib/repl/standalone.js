'use strict';

// The REPL that `gyre` alone starts.

const { divertUncaught } = require('../process/uncaught');
const { REPLServer } = require('./server');

function startStandalone() {
  const { env, stdout, versions } = process;
  stdout.write(`Welcome to Gyre ${versions.gyre}.\nType ".help" for more information.\n`);
  const server = new REPLServer({ useGlobal: true, breakEvalOnSigint: true });
  if (server.terminal)
    server.setupHistory(env.NODE_REPL_HISTORY ?? (env.HOME ? `${env.HOME}/.gyre_history` : ''));
  server.on('exit', () => process.exit());
  divertUncaught((error) => {
    if (process.listenerCount('uncaughtException') > 0) return false;
    if (server.terminal) stdout.write('\r\x1b[0K');
    server.printError(error);
    server.displayPrompt(true);
    return true;
  });
}

module.exports = { startStandalone };
