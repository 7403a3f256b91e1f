'use strict';

const { runToEnd } = require('../../bind/child');
const { invalidArgType, nodeError, systemError } = require('../internal/errors');
const {
  DEFAULT_MAX_BUFFER,
  launchOf,
  checkMaxBuffer,
  parseCommand,
  parseStdio,
  signalName,
  signalNumber,
} = require('./options');

/** @typedef {import('./options').Options} Options */

/** @param {Options} options */
function inputOf({ input, encoding }) {
  if (!input) return undefined;
  if (ArrayBuffer.isView(input)) return input;
  if (typeof input === 'string')
    return Buffer.from(input, encoding && encoding !== 'buffer' ? encoding : 'utf8');
  throw invalidArgType('options.stdio[0]', ['Buffer', 'TypedArray', 'DataView', 'string'], input);
}

/**
 * @param {string} file
 * @param {unknown} [args]
 * @param {unknown} [options]
 */
function spawnSync(file, args, options) {
  const command = parseCommand(file, args, options);
  checkMaxBuffer(command);
  const { encoding, timeout, maxBuffer, killSignal } = command;
  /** @type {(ArrayBufferView | number | null)[]} */
  const stdio = parseStdio(command.stdio ?? undefined).map((entry) => {
    if (entry !== 'ipc') return entry === 'pipe' ? new Uint8Array() : entry;
    throw nodeError(Error, 'ERR_IPC_SYNC_FORK', 'IPC cannot be used with synchronous forks');
  });
  stdio[0] = inputOf(command) ?? stdio[0];
  const signalToSend = signalNumber(killSignal ?? 'SIGTERM');
  const outcome = runToEnd(
    launchOf(command, stdio),
    timeout ?? 0,
    maxBuffer ?? DEFAULT_MAX_BUFFER,
    signalToSend,
  );
  const { pid } = outcome;
  const decodes = encoding && encoding !== 'buffer';
  const output = pid
    ? outcome.output.map((bytes) => (bytes && decodes ? bytes.toString(encoding) : bytes))
    : null;
  const facts = { path: command.file, spawnargs: command.args.slice(1) };
  const error =
    outcome.error < 0
      ? Object.assign(systemError(outcome.error, `spawnSync ${command.file}`), facts)
      : undefined;
  return {
    ...(error && { error }),
    status: pid && !outcome.signal ? outcome.code : null,
    signal: signalName(outcome.signal),
    output,
    pid,
    stdout: output?.[1],
    stderr: output?.[2],
  };
}

/**
 * Returns the child's output, or throws if it fails.
 * @param {string} file
 * @param {string[]} args
 * @param {Options} options
 */
function runOrThrow(file, args, options) {
  const result = spawnSync(file, args, options);
  const complaint = result.stderr?.length ? result.stderr : '';
  if (complaint && !options.stdio) process.stderr.write(complaint);
  if (Object.hasOwn(result, 'error')) throw Object.assign(Object(result.error), result);
  if (result.status === 0) return result.stdout;
  const message = `Command failed: ${[options.argv0 || file, ...args].join(' ')}${complaint && `\n${complaint}`}`;
  throw Object.assign(new Error(message), result);
}

module.exports = { runOrThrow, spawnSync };
