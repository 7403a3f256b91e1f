'use strict';

const { invalidArgType } = require('../internal/errors');
const { checkString } = require('../internal/validate');
const { options } = require('../main/settings');

/** @typedef {Error & { code?: string, detail?: string }} Warning */

/**
 * @param {NodeJS.Process} process
 * @param {Function} caller The top frame to leave out of the warning's stack.
 * @param {string | Warning} warning
 * @param {unknown[]} rest A type, a code and a function to hide, each optional; or an object of them.
 */
function raise(process, caller, warning, rest) {
  const isOptions = typeof rest[0] === 'object' && rest[0] !== null && !Array.isArray(rest[0]);
  const [type, code] = rest.filter((value) => typeof value !== 'function');
  const given = /** @type {NodeJS.EmitWarningOptions} */ (
    isOptions ? rest[0] : { type, code, ctor: rest.find((value) => typeof value === 'function') }
  );
  if (given.type !== undefined) checkString(given.type, 'type');
  if (given.code !== undefined) checkString(given.code, 'code');
  /** @type {Warning} */
  const error = typeof warning === 'string' ? new Error(warning) : warning;
  if (!(error instanceof Error)) throw invalidArgType('warning', ['Error', 'string'], warning);
  if (error !== warning) {
    error.name = given.type || 'Warning';
    if (given.code !== undefined) error.code = given.code;
    if (typeof given.detail === 'string') error.detail = given.detail;
    Error.captureStackTrace(error, given.ctor ?? caller);
  }
  const isDeprecation = error.name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  process.nextTick(() => {
    if (isDeprecation && process.throwDeprecation) throw error;
    process.emit('warning', error);
  });
}

/** @param {NodeJS.Process} process */
function warningEmitter(process) {
  /** @type {(warning: string | Warning, ...rest: unknown[]) => void} */
  function emitWarning(warning, ...rest) {
    raise(process, emitWarning, warning, rest);
  }
  return emitWarning;
}

/**
 * @param {NodeJS.Process} process
 * @param {Warning} warning
 */
function print(process, warning) {
  if (!(warning instanceof Error)) return;
  const { name, code, detail } = warning;
  if (options.get('--disable-warning')?.some((word) => word === name || word === code)) return;
  const traced =
    options.has('--trace-warnings') || (name === 'DeprecationWarning' && process.traceDeprecation);
  const text = traced ? warning.stack : `${name}: ${warning.message}`;
  const line = `(gyre:${process.pid}) ${code ? `[${code}] ` : ''}${text}`;
  const whole = typeof detail === 'string' ? `${line}\n${detail}` : line;
  const file = options.get('--redirect-warnings')?.at(-1) ?? process.env.NODE_REDIRECT_WARNINGS;
  if (!file || !append(file, `${whole}\n`)) require('../console').console.error(whole);
}

/**
 * @param {string} file
 * @param {string} text
 */
function append(file, text) {
  try {
    require('../fs').appendFileSync(file, text);
    return true;
  } catch {
    return false;
  }
}

module.exports = { print, warningEmitter };
