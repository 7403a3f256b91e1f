'use strict';

// In `a: b: for (;;) continue a` the engine knows only `b` as the loop's label. So each `continue`
// is given the last label of its loop. This takes a full parse, and is for sources that failed.

const ANY_KIND_OF_SOURCE = {
  ecmaVersion: 'latest',
  allowReturnOutsideFunction: true,
  allowAwaitOutsideFunction: true,
  allowImportExportEverywhere: true,
  checkPrivateFields: false,
};

/** @param {string} source */
function continueAtLastLabels(source) {
  const parser = Reflect.construct(require('acorn').Parser, [ANY_KIND_OF_SOURCE, source]);
  const { parseBreakContinueStatement } = parser;
  let result = '';
  let copied = 0;
  parser.parseBreakContinueStatement = (/** @type {unknown[]} */ ...args) => {
    const statement = parseBreakContinueStatement.apply(parser, args);
    const { type, label } = statement;
    if (type !== 'ContinueStatement' || label === null) return statement;
    /** @type {{ name?: string, statementStart?: number }[]} */
    const labels = parser.labels;
    const loopStart = labels.find(({ name }) => name === label.name)?.statementStart;
    const last = labels.findLast(({ statementStart }) => statementStart === loopStart);
    result += source.slice(copied, label.start) + last?.name;
    copied = label.end;
    return statement;
  };
  try {
    parser.parse();
  } catch {
    // The engine reports the mistake, once the loops before it are mended.
  }
  return result + source.slice(copied);
}

module.exports = { continueAtLastLabels };
