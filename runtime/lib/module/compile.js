'use strict';

const { evaluate } = require('../../bind/loader');
const settings = require('../main/settings');

const WRAPPER = ['(function (exports, require, module, __filename, __dirname) { ', '\n});'];

/**
 * A script's name that makes stack traces shift its positions; see ENGINE_OFFSET_MARK.
 * @param {string} name
 * @param {number} lines
 * @param {number} columns Applies to the first line.
 */
function withOffsets(name, lines, columns) {
  return `${name}\x1f${lines},${columns}`;
}

/**
 * @param {string} source
 * @param {string} filename
 * @param {(source: string) => string} [wrap]
 */
function compileCommonJs(source, filename, wrap = (text) => WRAPPER[0] + text + WRAPPER[1]) {
  const body = source.startsWith('#!') ? `//${source.slice(2)}` : source;
  const wrapped = wrap(body);
  // On Node, too, columns count a wrapper that the program has changed.
  const name = withOffsets(filename, 0, wrapped.startsWith(WRAPPER[0]) ? -WRAPPER[0].length : 0);
  settings.noteSource?.(filename, source);
  return /** @type {Function} */ (evaluate(wrapped, name));
}

/**
 * Whether a source that failed to compile as CommonJS deserves a try as an ES module.
 * @param {string} source
 * @param {unknown} error
 */
function couldBeModule(source, error) {
  const MODULE_SYNTAX =
    /(?:^|[;}]|\*\/)\s*(?:import(?:\s+[\w$]|\s*[{*'"])|export\s*[\w{*])|\bimport\s*\.\s*meta\b|\bawait\b|\b(?:const|let|class)\s+(?:require|module|exports|__filename|__dirname)\b/m;
  if (settings.options.has('--no-experimental-detect-module')) return false;
  return error instanceof SyntaxError && MODULE_SYNTAX.test(source);
}

module.exports = { WRAPPER, compileCommonJs, couldBeModule, withOffsets };
