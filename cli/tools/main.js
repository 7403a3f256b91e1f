'use strict';
// Runs one of the tools: `gyre trace ...` arrives here as `main.js trace ...`.
const { ToolError } = require('./errors');

const EXIT_TOOL_ERROR = 2;

/** @type {Record<string, () => (args: string[]) => Promise<void>>} */
const commands = {
  explain: () => require('./explain/command').explain,
  trace: () => require('./trace/command').trace,
  explore: () => require('./explore/command').explore,
  replay: () => require('./explore/replay').replay,
};

// As in `gyre explain app.js | head`.
process.stdout.on('error', () => process.exit(EXIT_TOOL_ERROR));

const [name, ...args] = process.argv.slice(2);
commands[name]()(args).catch((error) => {
  const isExpected = error instanceof ToolError || error.syscall !== undefined;
  process.stderr.write(`gyre ${name}: ${isExpected ? error.message : error.stack}\n`);
  process.exit(EXIT_TOOL_ERROR);
});
