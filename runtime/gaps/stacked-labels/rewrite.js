'use strict';

// In `a: b: for (;;) continue a` the engine knows only `b` as the loop's label. So each `continue`
// is given the last label of its loop.

const { rewriteByParsing } = require('../source/parser');

/** @param {string} source */
function continueAtLastLabels(source) {
  return rewriteByParsing(source, (parser, replace) => {
    const { parseBreakContinueStatement } = parser;
    parser.parseBreakContinueStatement = (/** @type {unknown[]} */ ...args) => {
      const statement = parseBreakContinueStatement.apply(parser, args);
      const { type, label } = statement;
      if (type !== 'ContinueStatement' || label === null) return statement;
      /** @type {{ name?: string, statementStart?: number }[]} */
      const labels = parser.labels;
      const loopStart = labels.find(({ name }) => name === label.name)?.statementStart;
      const last = labels.findLast(({ statementStart }) => statementStart === loopStart);
      replace(label, `${last?.name}`);
      return statement;
    };
  });
}

module.exports = { continueAtLastLabels };
