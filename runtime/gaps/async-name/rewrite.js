'use strict';

// The engine takes `async` for a keyword in the field `async;` and the function `async => 1`.

const { rewriteByParsing } = require('../source/parser');

/** @param {string} source */
function shieldAsyncNames(source) {
  return rewriteByParsing(source, (parser, replace) => {
    const { parseArrowExpression, parseClassField } = parser;
    parser.parseClassField = (/** @type {any} */ field) => {
      const { key, computed } = field;
      if (!computed && key.type === 'Identifier' && key.name === 'async') replace(key, '"async"');
      return parseClassField.call(parser, field);
    };
    parser.parseArrowExpression = (/** @type {any[]} */ ...args) => {
      const [arrow, [first]] = args;
      if (first?.name === 'async' && first.start === arrow.start) replace(first, '(async)');
      return parseArrowExpression.apply(parser, args);
    };
  });
}

module.exports = { shieldAsyncNames };
