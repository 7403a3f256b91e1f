'use strict';

// TypeScript as Node runs it: with blanks in place of its types.

const { cached } = require('../module/cache');

const errors = () => require('../internal/errors');

/**
 * @param {string} source
 * @param {string} name What an error's place calls it.
 */
function stripTypes(source, name) {
  try {
    return require('./strip').strip(source);
  } catch (refusal) {
    if (!(refusal instanceof require('./tokens').Refusal)) throw refusal;
    const error = errors().nodeError(SyntaxError, refusal.code, refusal.message);
    const lines = source.slice(0, refusal.offset).split('\n');
    const place = `${name || '<anonymous>'}:${lines.length}:${lines[lines.length - 1].length + 1}`;
    error.stack = error.stack?.replace(/\n {4}at |$/, (rest) => `\n    at ${place}${rest}`);
    throw error;
  }
}

/**
 * @param {string} source
 * @param {string} file
 */
function stripFile(source, file) {
  if (file.includes('/node_modules/')) {
    const message = `Stripping types is currently unsupported for files under node_modules, for "${file}"`;
    throw errors().nodeError(Error, 'ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING', message);
  }
  return cached('typescript', source, '', () => stripTypes(source, file));
}

let hasWarned = false;

/**
 * @param {string} code
 * @param {{ mode?: string, sourceMap?: boolean, sourceUrl?: string }} [options]
 */
function stripTypeScriptTypes(code, options = {}) {
  const validate = require('../internal/validate');
  if (!hasWarned) {
    hasWarned = true;
    const message = 'stripTypeScriptTypes is an experimental feature and might change at any time';
    process.emitWarning(message, 'ExperimentalWarning');
  }
  validate.checkString(code, 'code');
  validate.checkObject(options, 'options');
  const { mode = 'strip', sourceMap = false, sourceUrl = '' } = options;
  if (mode !== 'strip')
    throw errors().invalidArgValue('options.mode', mode, "must be one of: 'strip'");
  validate.checkString(sourceUrl, 'options.sourceUrl');
  if (sourceMap !== false) {
    const reason = 'must be one of: false, undefined';
    throw errors().invalidArgValue('options.sourceMap', sourceMap, reason);
  }
  const text = stripTypes(code.replace(/^\ufeff/, ''), sourceUrl);
  return sourceUrl ? `${text}\n\n//# sourceURL=${sourceUrl}` : text;
}

module.exports = { stripFile, stripTypeScriptTypes, stripTypes };
