'use strict';

// From the arguments that the spawning functions take to what the binding runs.

const { invalidArgType, invalidArgValue, nodeError } = require('../internal/errors');
const validate = require('../internal/validate');

/**
 * @typedef {Omit<import('node:child_process').SpawnSyncOptions & import('node:child_process').ForkOptions,
 *   'stdio' | 'encoding'> & { stdio?: unknown, encoding?: BufferEncoding | 'buffer' | null }} Options
 */
/** @typedef {Options & { file: string, args: string[], envPairs: string[] }} Command */

/**
 * A copy that inherits nothing, so that a polluted `Object.prototype` cannot choose what is run.
 * @template {object} T
 * @param {T | null | undefined} options
 */
const ownOptions = (options) => /** @type {T} */ ({ __proto__: null, ...options });

const signals = () => require('../../bind/signal').numbers;

/**
 * @param {string} value
 * @param {string} name
 */
function checkText(value, name) {
  validate.checkString(value, name);
  if (value.includes('\0'))
    throw invalidArgValue(name, value, 'must be a string without null bytes');
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function toPath(value, name) {
  const { fileURLToPath, isURL } = require('../url/file');
  const path = isURL(value) ? fileURLToPath(/** @type {URL} */ (value)) : value;
  if (path instanceof Uint8Array) return Buffer.from(path).toString();
  if (typeof path !== 'string') throw invalidArgType(name, ['string', 'Buffer', 'URL'], value);
  checkText(path, name);
  return path;
}

/** @param {unknown} signal A name or a number. */
function signalNumber(signal) {
  if (typeof signal === 'number' && Object.values(signals()).includes(signal)) return signal;
  const number = typeof signal === 'string' ? signals()[signal.toUpperCase()] : undefined;
  if (number === undefined)
    throw nodeError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
  return number;
}

/** @param {number} number */
function signalName(number) {
  const name = Object.keys(signals()).find((key) => signals()[key] === number);
  return /** @type {NodeJS.Signals | null} */ (number === 0 ? null : (name ?? `SIG${number}`));
}

/**
 * Only for the functions that gather output. `spawn` ignores it, and execa counts on that.
 * @param {Options} options
 */
function checkMaxBuffer({ maxBuffer }) {
  if (maxBuffer !== undefined && maxBuffer !== null)
    validate.checkNumber(maxBuffer, 'options.maxBuffer', 0);
}

/** @param {Options} options */
function checkLimits({ timeout, killSignal }) {
  if (timeout !== undefined && timeout !== null) validate.checkInteger(timeout, 'timeout', 0);
  if (killSignal === undefined || killSignal === null) return;
  if (typeof killSignal !== 'string' && typeof killSignal !== 'number') {
    throw invalidArgType('options.killSignal', ['string', 'number'], killSignal);
  }
  signalNumber(killSignal);
}

const SWITCHES = /** @type {const} */ (['detached', 'windowsHide', 'windowsVerbatimArguments']);

/** @param {Options} options */
function checkOptions(options) {
  const given = (/** @type {keyof Options} */ name) =>
    options[name] !== undefined && options[name] !== null;
  for (const name of SWITCHES)
    if (given(name)) validate.checkBoolean(options[name], `options.${name}`);
  if (given('uid')) validate.checkInt32(options.uid, 'options.uid');
  if (given('gid')) validate.checkInt32(options.gid, 'options.gid');
  if (given('argv0')) checkText(/** @type {string} */ (options.argv0), 'options.argv0');
  if (typeof options.shell === 'string') checkText(options.shell, 'options.shell');
  else if (given('shell') && typeof options.shell !== 'boolean') {
    throw invalidArgType('options.shell', ['boolean', 'string'], options.shell);
  }
  checkLimits(options);
}

/** @param {NodeJS.ProcessEnv} env Inherited properties count. */
function environmentPairs(env) {
  const pairs = [];
  for (const name in env) {
    if (env[name] === undefined) continue;
    const pair = `${name}=${env[name]}`;
    if (pair.includes('\0')) checkText(pair, `options.env['${name}']`);
    pairs.push(pair);
  }
  return pairs;
}

/**
 * Only a compiled program itself can run the scripts inside it.
 * @param {string} file
 * @param {string[]} args
 */
function programFor(file, args) {
  if (file !== 'node' || !require('../main/settings').compiled) return file;
  const isEmbedded = args.some(require('../archive/tree').isInside);
  return isEmbedded ? require('../../bind/process').execPath() : file;
}

/**
 * To a program, `process.execPath` is the runtime. A compiled one would start itself again.
 * @param {string[]} words A command's.
 */
function runtimePairs(words) {
  if (!require('../main/settings').compiled) return [];
  const path = require('../../bind/process').execPath();
  const isNamed = words.some((word) => word.includes(path));
  return isNamed ? [`${require('../archive/format').AS_RUNTIME}=${path}`] : [];
}

/**
 * Reads `(file, args?, options?)`.
 * @param {string} file
 * @param {unknown} [givenArgs]
 * @param {unknown} [givenOptions]
 * @returns {Command}
 */
function parseCommand(file, givenArgs, givenOptions) {
  checkText(file, 'file');
  if (file === '') throw invalidArgValue('file', file, 'cannot be empty');
  if (typeof (givenArgs ?? []) !== 'object') throw invalidArgType('args', 'object', givenArgs);
  const args = Array.isArray(givenArgs) ? givenArgs.map(String) : [];
  const chosen = givenArgs && !Array.isArray(givenArgs) ? givenArgs : givenOptions;
  if (chosen !== undefined) validate.checkObject(chosen, 'options');
  /** @type {Options} */
  const options = ownOptions(chosen);
  args.forEach((arg, i) => checkText(arg, `args[${i}]`));
  checkOptions(options);
  const { shell, cwd, argv0, env } = options;
  const program = shell ? (shell === true ? '/bin/sh' : shell) : programFor(file, args);
  return Object.assign(options, {
    file: program,
    args: [argv0 ?? program, ...(shell ? ['-c', [file, ...args].join(' ')] : args)],
    cwd: cwd === undefined || cwd === null ? undefined : toPath(cwd, 'options.cwd'),
    envPairs: [...environmentPairs(env || process.env), ...runtimePairs([program, file, ...args])],
  });
}

/** @param {unknown} stdio A list, or one word for all three standard streams. */
function listStdio(stdio) {
  if (Array.isArray(stdio)) return stdio;
  if (['pipe', 'overlapped', 'ignore', 'inherit'].some((word) => word === stdio))
    return [stdio, stdio, stdio];
  throw invalidArgValue('stdio', stdio);
}

/**
 * @param {unknown} stdio
 * @returns {('pipe' | 'ipc' | number | null)[]} Null is ignored, and a number inherited.
 */
function parseStdio(stdio = 'pipe') {
  const list = listStdio(stdio);
  return Array.from({ length: Math.max(3, list.length) }, (_, index) => {
    const entry = list.at(index) ?? (index < 3 ? 'pipe' : 'ignore');
    if (entry === 'ignore') return null;
    if (entry === 'ipc') return entry;
    if (entry === 'inherit') return index;
    const fd =
      typeof entry === 'number' ? entry : (entry.fd ?? (entry._handle ?? entry.handle)?.fd);
    if (entry === 'pipe' || entry === 'overlapped' || (typeof entry === 'number' && fd < 0))
      return 'pipe';
    if (typeof fd === 'number' && fd >= 0) return fd;
    if (typeof entry !== 'string') throw invalidArgValue('stdio', entry);
    const message = `Asynchronous forks do not support Buffer, TypedArray, DataView or string input: ${entry}`;
    throw nodeError(TypeError, 'ERR_INVALID_SYNC_FORK_INPUT', message);
  });
}

/**
 * @template Pipe
 * @param {Command} command
 * @param {(null | number | Pipe)[]} stdio
 * @returns {import('../../bind/child').Launch<Pipe>}
 */
function launchOf({ file, args, envPairs, cwd, uid, gid, detached }, stdio) {
  return {
    file,
    args,
    env: envPairs,
    cwd: cwd ? `${cwd}` : undefined,
    uid: uid ?? undefined,
    gid: gid ?? undefined,
    detached: Boolean(detached),
    stdio,
  };
}

/**
 * Reads the `(args?, options?, callback?)` that follow the file of `execFile`.
 * @param {unknown[]} given
 * @returns {[string[], Options, Function | undefined]}
 */
function parseExecArguments(given) {
  const rest = [...given];
  const args =
    Array.isArray(rest[0]) || rest[0] === undefined || rest[0] === null ? rest.shift() : [];
  const options = (typeof rest[0] === 'function' ? undefined : rest.shift()) ?? {};
  const callback = rest[0] ?? undefined;
  validate.checkObject(options, 'options');
  if (callback !== undefined) validate.checkFunction(callback, 'callback');
  return [/** @type {string[]} */ (args ?? []), ownOptions(options), callback];
}

/**
 * @param {Options | null | undefined} options
 * @returns {Options}
 */
function inShell(options) {
  const own = ownOptions(options);
  if (typeof own.shell !== 'string') own.shell = true;
  return own;
}

module.exports = {
  DEFAULT_MAX_BUFFER: 1024 * 1024,
  checkLimits,
  checkMaxBuffer,
  checkText,
  inShell,
  launchOf,
  listStdio,
  ownOptions,
  parseCommand,
  parseExecArguments,
  parseStdio,
  signalName,
  signalNumber,
  toPath,
};
