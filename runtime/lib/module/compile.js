'use strict';

const { evaluate } = require('../../bind/loader');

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
 * @param {string[]} [wrapper]
 */
function compileCommonJs(source, filename, [head, tail] = WRAPPER) {
  const body = source.startsWith('#!') ? `//${source.slice(2)}` : source;
  const name = withOffsets(filename, 0, -head.length);
  return /** @type {Function} */ (evaluate(head + body + tail, name));
}

/**
 * Whether a source that failed to compile as CommonJS deserves a try as an ES module.
 * @param {string} source
 * @param {unknown} error
 */
function couldBeModule(source, error) {
  const MODULE_SYNTAX =
    /(?:^|[;}]|\*\/)\s*(?:import(?:\s+[\w$]|\s*[{*'"])|export\s*[\w{*])|\bimport\s*\.\s*meta\b|\bawait\b|\b(?:const|let|class)\s+(?:require|module|exports|__filename|__dirname)\b/m;
  return error instanceof SyntaxError && MODULE_SYNTAX.test(source);
}

module.exports = { WRAPPER, compileCommonJs, couldBeModule, withOffsets };
