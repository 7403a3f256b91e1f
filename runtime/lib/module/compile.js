'use strict';

const { evaluate } = require('../../bind/loader');

const WRAPPER = ['(function (exports, require, module, __filename, __dirname) { ', '\n});'];

/**
 * A script's name that makes stack traces shift its positions; see RT_OFFSET_MARK.
 * @param {string} name
 * @param {number} lines
 * @param {number} columns Applies to the first line.
 */
function withOffsets(name, lines, columns) {
  return `${name}\x1f${lines},${columns}`;
}

/**
 * Rewrites what the engine refuses although it is valid.
 * @param {string} source
 * @param {unknown} error
 */
function repair(source, error) {
  if (!Error.isError(error) || error.name !== 'SyntaxError') return source;
  if (error.message === 'break/continue label not found')
    return require('../../gaps/stacked-labels/rewrite').continueAtLastLabels(source);
  if (
    /^(?:invalid property name|expecting)/.test(error.message) &&
    /\basync\s*(?:;|=>)/.test(source)
  )
    return require('../../gaps/async-name/rewrite').shieldAsyncNames(source);
  return source;
}

/**
 * Hands `compile` the source with what the engine gets wrong rewritten.
 * @template T
 * @param {string} source
 * @param {(source: string) => T} compile
 */
function compileScript(source, compile) {
  const isPlain = !source.includes('await') && !source.includes('yield');
  const mended = isPlain ? source : require('../../gaps/source/mend').mendSource(source);
  for (let text = mended; ;) {
    try {
      return compile(text);
    } catch (error) {
      const repaired = repair(text, error);
      if (repaired === text) throw error;
      text = repaired;
    }
  }
}

/**
 * @param {string} source
 * @param {string} filename
 * @param {string[]} [wrapper]
 */
function compileCommonJs(source, filename, [head, tail] = WRAPPER) {
  const body = source.startsWith('#!') ? `//${source.slice(2)}` : source;
  const name = withOffsets(filename, 0, -head.length);
  return /** @type {Function} */ (
    compileScript(body, (text) => evaluate(head + text + tail, name))
  );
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

module.exports = { WRAPPER, compileCommonJs, compileScript, couldBeModule, withOffsets };
