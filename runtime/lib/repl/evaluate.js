'use strict';

// Runs what was typed, or finds that it is not finished.

const { evaluateHere } = require('../../bind/vm');

class Recoverable extends SyntaxError {
  /** @param {Error} error */
  constructor(error) {
    super(error.message);
    this.err = error;
  }
}

/** @param {string} code */
function parse(code) {
  return require('acorn').parse(code, { ecmaVersion: 'latest', allowAwaitOutsideFunction: true });
}

/**
 * @param {string} code
 * @returns {'whole' | 'unfinished' | 'wrong'}
 */
function classify(code) {
  try {
    parse(code);
    return 'whole';
  } catch (error) {
    const isOpen =
      /^Unterminated (?:template|comment)/.test(error.message) ||
      (/^Unterminated string/.test(error.message) && /\\\n$/.test(code));
    return isOpen || error.pos >= code.trimEnd().length ? 'unfinished' : 'wrong';
  }
}

/** @param {string} code */
function needsMore(code) {
  const verdict = classify(code);
  if (verdict !== 'wrong') return verdict === 'unfinished';
  return /^\s*\{/.test(code) && !/\}\s*$/.test(code) && classify(`(${code}`) === 'unfinished';
}

/**
 * What looks like an object is taken as one, not as a block.
 * @param {string} code
 */
function asTyped(code) {
  if (!/^\s*\{/.test(code) || /;\s*$/.test(code)) return code;
  return classify(`(${code})`) === 'whole' ? `(${code})` : code;
}

/**
 * @param {import('../vm/context').Context | undefined} context
 * @param {string} typed
 * @param {string} name
 * @param {boolean} stopsOnSigint
 * @param {(error: unknown, value?: unknown) => void} done
 */
function evaluateInput(context, typed, name, stopsOnSigint, done) {
  const code = asTyped(typed);
  const awaits = /\bawait\b/.test(code);
  const evaluate = context?.evaluate ?? evaluateHere;
  const run = () => evaluate(code, name, awaits ? 'await' : 'run', 0, stopsOnSigint);
  let result;
  try {
    result = context ? context.around(run) : run();
  } catch (error) {
    const isUnfinished = error?.name === 'SyntaxError' && needsMore(code);
    done(isUnfinished ? new Recoverable(error) : (error ?? new Error(`Thrown: ${error}`)));
    return;
  }
  if (!awaits) done(null, result);
  else
    /** @type {Promise<{ value: unknown }>} */ (result).then(
      ({ value }) => done(null, value),
      done,
    );
}

module.exports = {
  Recoverable,
  evaluateInput,
  isValidSyntax: (/** @type {string} */ code) => classify(asTyped(code)) === 'whole',
};
