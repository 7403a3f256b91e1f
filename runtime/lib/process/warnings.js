'use strict';

const { invalidArgType } = require('../internal/errors');
const { checkString } = require('../internal/validate');
const { options } = require('../main/settings');
const { process } = require('.');

/** @typedef {Error & { code?: string, detail?: string }} Warning */

/**
 * @param {string | Warning} warning
 * @param {unknown[]} rest A type, a code and a function to hide, each optional; or an object of them.
 */
function emitWarning(warning, ...rest) {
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
    Error.captureStackTrace(error, given.ctor ?? emitWarning);
  }
  const isDeprecation = error.name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  process.nextTick(() => {
    if (isDeprecation && process.throwDeprecation) throw error;
    process.emit('warning', error);
  });
}

/** @param {Warning} warning */
function print(warning) {
  if (!(warning instanceof Error)) return;
  const { name, code, detail } = warning;
  if (options.get('--disable-warning')?.some((word) => word === name || word === code)) return;
  const traced =
    options.has('--trace-warnings') || (name === 'DeprecationWarning' && process.traceDeprecation);
  const text = traced ? warning.stack : `${name}: ${warning.message}`;
  const line = `(gyre:${process.pid}) ${code ? `[${code}] ` : ''}${text}`;
  require('../console').console.error(typeof detail === 'string' ? `${line}\n${detail}` : line);
}

module.exports = { emitWarning, print };
