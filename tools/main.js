'use strict';
// Runs one of the tools: `gyre trace ...` arrives here as `main.js trace ...`.
const { getSystemErrorMessage } = require('node:util');
const { ToolError } = require('./errors');
const { printSteppedAside } = require('./launch/nesting');
const { releaseSignals } = require('./launch/signals');

const EXIT_TOOL_ERROR = 2;

/** @type {Record<string, () => (args: string[]) => Promise<void>>} */
const commands = {
  explain: () => require('./explain/command').explain,
  trace: () => require('./trace/command').trace,
  top: () => require('./top/command').top,
  explore: () => require('./explore/command').explore,
  replay: () => require('./explore/replay').replay,
};

const [name, ...args] = process.argv.slice(2);

/** tools/launch/cleanup.js then ends the program. @param {any} error */
function fail(error) {
  const isExpected = error instanceof ToolError || error.syscall !== undefined;
  process.stderr.write(`gyre ${name}: ${isExpected ? error.message : error.stack}\n`);
  process.exit(EXIT_TOOL_ERROR);
}

/** @type {NodeJS.ErrnoException | undefined} */
let outputError;
// A reader may leave, as in `gyre explain app.js | head`. Anything else loses what the user wanted.
process.stdout.on('error', (/** @type {NodeJS.ErrnoException} */ error) => {
  if (error.code !== 'EPIPE' && error.code !== 'ECONNRESET') outputError ??= error;
});
process.stderr.on('error', () => {});
process.on('uncaughtException', fail);

async function main() {
  await commands[name]()(args).finally(printSteppedAside);
  releaseSignals();
  // The tool may be about to die of the program's signal, and lose what a slow reader has not taken.
  for (const stream of [process.stdout, process.stderr])
    await new Promise((resolve) => stream.write('', () => setImmediate(resolve)));
  if (outputError)
    throw new ToolError(
      `some output was lost: ${getSystemErrorMessage(Number(outputError.errno))}`,
    );
}

main().catch(fail);
