'use strict';

const { defineLazy } = require('../internal/define');
const { invalidArgType, nodeError } = require('../internal/errors');
const { checkText, inShell, listStdio, parseExecArguments, toPath } = require('./options');

/** @typedef {import('./options').Options} Options */
/** @typedef {import('./child').Child} Child */

/** @type {typeof import('./child').spawn} */
const spawn = (file, args, options) => require('./child').spawn(file, args, options);

/** @type {typeof import('./sync').spawnSync} */
const spawnSync = (file, args, options) => require('./sync').spawnSync(file, args, options);

/**
 * @param {string} file
 * @param {unknown[]} rest
 */
function execFile(file, ...rest) {
  return require('./exec').runAndGather(file, ...parseExecArguments(rest));
}

/**
 * @param {string} command
 * @param {unknown[]} rest
 */
function exec(command, ...rest) {
  checkText(command, 'command');
  const [, options, callback] = parseExecArguments([[], ...rest]);
  return require('./exec').runAndGather(command, [], inShell(options), callback);
}

/**
 * @param {string} file
 * @param {unknown[]} rest
 */
function execFileSync(file, ...rest) {
  const [args, options] = parseExecArguments(rest);
  return require('./sync').runOrThrow(file, args, options);
}

/**
 * @param {string} command
 * @param {Options} [options]
 */
function execSync(command, options) {
  checkText(command, 'command');
  return require('./sync').runOrThrow(command, [], inShell(options));
}

/** A child that inherited `-e CODE` would run that, and fork again. */
function inheritedFlags() {
  const evaluates = (/** @type {string} */ flag) => /^(-e|-p|-pe|--eval|--print)$/.test(flag);
  return process.execArgv.filter((flag, i, flags) => !evaluates(flag) && !evaluates(flags[i - 1]));
}

/**
 * @param {string | URL} modulePath
 * @param {unknown[]} rest
 */
function fork(modulePath, ...rest) {
  const path = toPath(modulePath, 'modulePath');
  const script = require('../main/settings').compiled?.scripts.get(path) ?? path;
  const [args, options, callback] = parseExecArguments(rest);
  if (callback) throw invalidArgType(callback === rest[0] ? 'args' : 'options', 'object', callback);
  const given = options.stdio ?? (options.silent ? 'pipe' : 'inherit');
  const stdio = Array.isArray(given) ? given : [...listStdio(given), 'ipc'];
  if (!stdio.includes('ipc')) {
    const message =
      "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio";
    throw nodeError(Error, 'ERR_CHILD_PROCESS_IPC_REQUIRED', message);
  }
  const flags = options.execArgv ?? inheritedFlags();
  return spawn(options.execPath || process.execPath, [...flags, script, ...args], {
    ...options,
    stdio,
    shell: false,
  });
}

for (const run of [exec, execFile]) {
  /** @type {(command: string, ...rest: unknown[]) => Promise<unknown> & { child: Child }} */
  const promiseForm = (command, ...rest) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    /** @type {(error: Error | null, stdout: unknown, stderr: unknown) => void} */
    const settle = (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
    return Object.assign(promise, { child: run(command, ...rest, settle) });
  };
  Object.defineProperty(run, Symbol.for('nodejs.util.promisify.custom'), { value: promiseForm });
}

module.exports = defineLazy(
  { exec, execFile, execFileSync, execSync, fork, spawn, spawnSync },
  { ChildProcess: () => require('./child').ChildProcess },
);
