'use strict';
// What a new worker gets from its parent: the arguments of `new Worker`, checked and completed.

const binding = require('../../bind/process');
const validate = require('../internal/validate');
const settings = require('../main/settings');

const errors = () => require('../internal/errors');

const SHARE_ENV = Symbol.for('nodejs.worker_threads.SHARE_ENV');

/** @type {Map<unknown, unknown>} */
const environmentData = new Map();

/** @typedef {{ kind: 'file' | 'code' | 'url', text: string }} Entry */

/** @type {(filename: any, isCode: unknown) => Entry} */
function entryOf(filename, isCode) {
  if (isCode) {
    if (typeof filename === 'string') return { kind: 'code', text: filename };
    const reason = "must be false when 'filename' is not a string";
    throw errors().invalidArgValue('options.eval', isCode, reason);
  }
  if (filename?.href && filename.protocol) {
    if (filename.protocol === 'data:') return { kind: 'url', text: filename.href };
    return { kind: 'file', text: require('../url').fileURLToPath(filename) };
  }
  if (typeof filename !== 'string')
    throw errors().invalidArgType('filename', ['string', 'URL'], filename);
  if (/^\.{0,2}\//.test(filename)) {
    const path = settings.compiled?.scripts.get(filename) ?? filename;
    return { kind: 'file', text: require('../path').resolve(path) };
  }
  const scheme = /^(?:file:\/\/|data:)/.exec(filename)?.[0];
  throw errors().nodeError(
    TypeError,
    'ERR_WORKER_PATH',
    'The worker script or module filename must be an absolute path or a relative path starting ' +
      `with './' or '../'.${scheme ? ` Wrap ${scheme} URLs with \`new URL\`.` : ''} Received "${filename}"`,
  );
}

/**
 * Names and values by turns, or undefined to share the parent's.
 * @param {unknown} env
 */
function variablesOf(env) {
  if (env === SHARE_ENV) return undefined;
  if (env != null && typeof env !== 'object') {
    throw errors().nodeError(
      TypeError,
      'ERR_INVALID_ARG_TYPE',
      'The "options.env" property must be of type object or one of undefined, null, or ' +
        `worker_threads.SHARE_ENV. Received ${errors().describeValue(env)}`,
    );
  }
  return Object.entries(env ?? process.env).flatMap(([name, value]) => [name, `${value}`]);
}

/**
 * The runtime's options, as in main/settings.js.
 * @param {{ execArgv?: unknown[], env?: any }} given
 */
function optionsOf({ execArgv, env }) {
  const hasOwnEnv = typeof env === 'object' && env !== null;
  if (execArgv) validate.checkArray(execArgv, 'options.execArgv');
  const words = execArgv ? execArgv.map(String) : settings.execArgv;
  if (!execArgv && !hasOwnEnv) return { execArgv: words, options: settings.options };
  const variable = `${(hasOwnEnv ? env : binding.env).NODE_OPTIONS ?? ''}`;
  const { optionsForWorker } = require('../main/options');
  /** @param {string} complaint */
  const refuse = (complaint) =>
    errors().nodeError(
      Error,
      'ERR_WORKER_INVALID_EXEC_ARGV',
      `Initiated Worker with invalid ${complaint}`,
    );
  const { options, badVariable, badArguments } = optionsForWorker(variable, words);
  if (badVariable.length > 0 && variable !== binding.env.NODE_OPTIONS)
    throw refuse(`NODE_OPTIONS env variable: ${badVariable[0]} is not allowed in NODE_OPTIONS`);
  if (badArguments.length > 0 && execArgv)
    throw refuse(`execArgv flags: ${badArguments.join(', ')}`);
  return { execArgv: words, options };
}

/** The engine makes no machine code, so it is within any `codeRangeSizeMb`. @param {any} given */
function limitsOf(given) {
  const limits = {
    maxYoungGenerationSizeMb: -1,
    maxOldGenerationSizeMb: -1,
    codeRangeSizeMb: -1,
    stackSizeMb: 4,
  };
  for (const name of /** @type {(keyof limits)[]} */ (Object.keys(limits))) {
    if (typeof given?.[name] === 'number' && given[name] > 0) limits[name] = given[name];
  }
  return limits;
}

module.exports = { SHARE_ENV, entryOf, environmentData, limitsOf, optionsOf, variablesOf };
