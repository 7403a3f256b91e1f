'use strict';

// Reads TypeScript into tokens with sucrase's parser, which marks most of those that are types.

const { parse } = require('sucrase/dist/parser');
const plugin = require('sucrase/dist/parser/plugins/typescript');
const { ContextualKeyword: Word } = require('sucrase/dist/parser/tokenizer/keywords');
const { TokenType: Kind } = require('sucrase/dist/parser/tokenizer/types');
const parser = require('sucrase/dist/parser/traverser/base');

/** @typedef {import('sucrase/dist/types/parser/tokenizer').Token} Token */
/**
 * @typedef {object} Parsed
 * @property {string} source
 * @property {Token[]} tokens
 * @property {import('sucrase/dist/types/parser/tokenizer/state').Scope[]} scopes
 * @property {Map<number, 'statement' | 'member'>} starts What begins at an offset.
 * @property {Refusal} [error] The tokens then stop where it is.
 */

/** Source that is not TypeScript, or that blanks cannot turn into JavaScript. */
class Refusal {
  /**
   * @param {'INVALID' | 'UNSUPPORTED'} kind
   * @param {string} message
   * @param {number} offset
   */
  constructor(kind, message, offset) {
    this.code = `ERR_${kind}_TYPESCRIPT_SYNTAX`;
    this.message = message;
    this.offset = offset;
  }
}

// The kind of the `<` in `<T>value`. Without JSX, no other token has it.
const ASSERTION = Kind.jsxTagStart;

/** @type {Parsed['starts']} */
let starts = new Map();

/** @type {Set<number>} Colons that seemed to start an arrow function's return type, and do not. */
let elseColons = new Set();
let lastReturnType = -1;

// The parser builds no tree, so these listen where it hands over to its TypeScript plugin. They
// also correct two of its guesses.
const {
  tsParseArrow,
  tsParseModifiers,
  tsParseSubscript,
  tsParseTypeAssertion,
  tsTryParseStatementContent,
} = plugin;
Object.assign(plugin, {
  tsTryParseStatementContent() {
    starts.set(parser.state.start, 'statement');
    return tsTryParseStatementContent();
  },
  tsParseModifiers(/** @type {number[]} */ allowed) {
    if (allowed.includes(Word._declare)) starts.set(parser.state.start, 'member');
    tsParseModifiers(allowed);
  },
  tsParseArrow() {
    const { start, type } = parser.state;
    const isArrow = !elseColons.has(start) && tsParseArrow();
    if (isArrow && type === Kind.colon) lastReturnType = start;
    return isArrow;
  },
  /** @type {(start: number, noCalls: boolean, stop: any) => void} */
  tsParseSubscript(start, noCalls, stop) {
    // It would take `a ? b.async(c) : d` for an arrow function with a return type.
    const { tokens } = parser.state;
    const last = tokens[tokens.length - 1];
    if (last.contextualKeyword === Word._async && tokens.length > start + 1)
      last.contextualKeyword = Word.NONE;
    tsParseSubscript(start, noCalls, stop);
  },
  tsParseTypeAssertion() {
    // A guess that the parser takes back loses its tokens, and this mark with them.
    const { tokens } = parser.state;
    tokens[tokens.length - 1].type = ASSERTION;
    tsParseTypeAssertion();
  },
});

/**
 * @param {string} source
 * @param {Set<number>} [colons] Known to belong to a conditional.
 * @returns {Parsed}
 */
function tokenize(source, colons = new Set()) {
  [starts, elseColons, lastReturnType] = [new Map(), colons, -1];
  try {
    // It misses a keyword that ends the text.
    const { tokens, scopes } = parse(`${source}\n`, false, true, false);
    return { source, tokens, scopes, starts };
  } catch (thrown) {
    const { tokens } = parser.state;
    const error = /** @type {(Error & { pos: number }) | null} */ (parser.state.error);
    if (!error) throw thrown;
    // The parser does not know the attributes in the type `import('a', { with: {} })`.
    const rest = source.slice(error.pos);
    const [attributes] = /^,\s*\{\s*(?:with|assert)\s*:\s*\{[^}]*\}[\s,]*\}/.exec(rest) ?? [];
    if (attributes) {
      const blanks = attributes.replace(/./g, ' ');
      return tokenize(source.slice(0, error.pos) + blanks + rest.slice(blanks.length), colons);
    }
    const refusal = new Refusal('INVALID', error.message.replace(/ \(\d+:\d+\)$/, ''), error.pos);
    const failed = { source, tokens, scopes: [], starts, error: refusal };
    // In `a ? (b) : c => d` it takes the conditional's colon for that of a return type.
    if (!refusal.message.endsWith('expected ":"') || lastReturnType < 0) return failed;
    const retried = tokenize(source, colons.add(lastReturnType));
    return retried.error && retried.error.offset <= error.pos ? failed : retried;
  } finally {
    // It would keep the last file's tokens for good.
    parser.initParser('', false, true, false);
  }
}

const MODIFIERS = new Set([
  Kind._abstract,
  Kind._declare,
  Kind._override,
  Kind._private,
  Kind._protected,
  Kind._public,
  Kind._readonly,
]);

/** @type {Map<number, number>} How a token changes the depth of brackets. */
const NESTING = new Map([
  [Kind.braceL, 1],
  [Kind.bracketL, 1],
  [Kind.dollarBraceL, 1],
  [Kind.parenL, 1],
  [Kind.braceR, -1],
  [Kind.bracketR, -1],
  [Kind.parenR, -1],
]);

/**
 * The bracket that pairs with the one at `index`, or the last token if none does.
 * @param {Token[]} tokens
 * @param {number} index
 */
function partnerOf(tokens, index) {
  const step = NESTING.get(tokens[index].type) ?? 0;
  for (let depth = step; depth !== 0 && tokens[index + step];) {
    index += step;
    depth += NESTING.get(tokens[index].type) ?? 0;
  }
  return index;
}

/**
 * The index after the statement or class member that the token at `index` is directly in.
 * @param {Parsed} parsed
 * @param {number} index
 */
function endOfItem({ tokens, starts }, index) {
  for (;;) {
    const { type } = tokens[index];
    index = (NESTING.get(type) === 1 ? partnerOf(tokens, index) : index) + 1;
    const next = tokens[index];
    if (type === Kind.semi || !next || starts.has(next.start)) return index;
    if (next.type === Kind.eof || next.type === Kind.braceR || next.type === Kind._case)
      return index;
    if (next.type === Kind._else || next.type === Kind._while) return index;
    if (next.type === Kind._default && type !== Kind._export) return index;
  }
}

module.exports = {
  ASSERTION,
  Kind,
  MODIFIERS,
  NESTING,
  Refusal,
  Word,
  endOfItem,
  partnerOf,
  tokenize,
};
