'use strict';

// Turns TypeScript into JavaScript by writing blanks over its types, so that nothing else moves.

const { markTypes } = require('./erasable');
const { Kind, NESTING, Refusal, Word, endOfItem, partnerOf, tokenize } = require('./tokens');

/** @typedef {import('./tokens').Parsed} Parsed */
/** @typedef {import('./tokens').Token} Token */

const LINE_BREAK = /[\n\r\u2028\u2029]/;

/** @param {Token} token */
const precedenceOf = (token) => token.type & Kind.PRECEDENCE_MASK;
const AS_PRECEDENCE = Kind._in & Kind.PRECEDENCE_MASK;

/**
 * White space of the same length, in UTF-16 and in UTF-8.
 * @param {string} text
 */
function blank(text) {
  if (!/[^ -~]/.test(text)) return ' '.repeat(text.length);
  return text.replace(/[!-~]+|[^ \t\n\r\u2028\u2029]/gu, (part) => {
    if (part < '\x80') return ' '.repeat(part.length);
    if (part.length === 2) return ' \ufeff';
    return part < '\u0800' ? '\xa0' : '\u2002';
  });
}

/**
 * Whether the statement at `index` is the whole body of a branch or a loop.
 * @param {Token[]} tokens
 * @param {number} index
 */
function isBody(tokens, index) {
  const type = tokens[index - 1]?.type;
  if (type !== Kind.parenR) return type === Kind._else || type === Kind._do;
  const head = tokens[partnerOf(tokens, index - 1) - 1]?.type;
  return head === Kind._if || head === Kind._while || head === Kind._for;
}

/**
 * In `a + b as T * c` the assertion acts as parentheses, which blanks would lose.
 * @param {Parsed} parsed
 * @param {number} index Of `as` or `satisfies`.
 * @param {Token} next What follows the type.
 */
function checkGrouping({ source, tokens, starts }, index, next) {
  if (precedenceOf(next) <= AS_PRECEDENCE) return;
  for (let i = index - 1; i > 0 && !starts.has(tokens[i].start); i--) {
    const token = tokens[i];
    if (token.isType) continue;
    if (NESTING.get(token.type) === -1) {
      i = partnerOf(tokens, i);
      continue;
    }
    const text = source.slice(token.start, token.end);
    const precedence = precedenceOf(token);
    const isBoundary = token.type & Kind.IS_ASSIGN || /^(?:[,;:?]|=>|\.\.\.)$/.test(text);
    if (isBoundary || NESTING.has(token.type) || (precedence && precedence < AS_PRECEDENCE)) return;
    const before = tokens[i - 1];
    const isBinary =
      precedence &&
      !(before.type & Kind.IS_KEYWORD && before.type !== Kind._this) &&
      (before.isType || /[\w$)\]}'"`]/.test(source[before.end - 1]));
    const isPower = token.type === Kind.exponent && next.type === Kind.exponent;
    if (isBinary && (precedence < precedenceOf(next) || isPower)) {
      const message =
        'Type assertions that would change binary expression grouping are not supported in ' +
        'strip-only mode.';
      throw new Refusal('UNSUPPORTED', message, tokens[index].start);
    }
  }
}

/**
 * Whether the code on both sides of the types from `from` to `to` would join without a semicolon.
 * @param {Parsed} parsed
 * @param {number} from
 * @param {number} to
 * @param {Token} [kept] The last token before them that is no type.
 */
function needsSemicolon({ source, tokens, starts }, from, to, kept) {
  const [first, next] = [tokens[from], tokens[to]];
  const text = source.slice(next.start, next.end);
  switch (starts.get(first.start)) {
    case 'statement':
      if (first.type === Kind.lessThan) return false;
      return isBody(tokens, from) || (!!kept && kept.type !== Kind.semi && /^[([`/<+-]/.test(text));
    case 'member':
      return !starts.has(next.start) && /^(?:[[*]|in|instanceof)$/.test(text);
    default:
      return isAssertion(first) && starts.has(next.start) && /^[([`]/.test(text);
  }
}

/** @param {Token} token */
const isAssertion = ({ contextualKeyword: word }) => word === Word._as || word === Word._satisfies;

/**
 * A field called `get`, `set` or `static` would become a modifier of the next member.
 * @param {Parsed} parsed
 * @param {number} from
 * @param {number} to
 */
function followsModifierName({ tokens }, from, to) {
  const { contextualKeyword: word, contextId, type } = tokens[from - 1] ?? tokens[from];
  const isKey = word === Word._static ? type === Kind.name : contextId !== null;
  if (!isKey || (word !== Word._get && word !== Word._set && word !== Word._static)) return false;
  return tokens[to].type !== Kind.eq && tokens[to].type !== Kind.parenL;
}

/**
 * The index after the types that start at `from` and belong together.
 * @param {Parsed} parsed
 * @param {number} from
 */
function endOfTypes(parsed, from) {
  const { tokens, starts } = parsed;
  const isStatement = starts.get(tokens[from].start) === 'statement';
  if (isStatement && tokens[from].type !== Kind.lessThan && tokens[from].type !== Kind._abstract)
    return endOfItem(parsed, from);
  let to = from + 1;
  while (tokens[to].isType && !starts.has(tokens[to].start)) to++;
  return to;
}

/**
 * @param {string} source
 * @throws {Refusal}
 */
function strip(source) {
  const parsed = tokenize(source);
  markTypes(parsed);
  const { tokens, starts } = parsed;
  let output = '';
  let copied = 0;
  let kept;
  for (let from = 0; from < tokens.length - 1;) {
    const first = tokens[from];
    if (!first.isType) {
      kept = tokens[from++];
      continue;
    }
    const to = endOfTypes(parsed, from);
    const next = tokens[to];
    let [start, end] = [first.start, tokens[to - 1].end];
    let text = blank(source.slice(start, end));
    if (isAssertion(first) && !starts.has(next.start)) checkGrouping(parsed, from, next);
    if (needsSemicolon(parsed, from, to, kept)) {
      text = `;${text.slice(1)}`;
    } else if (next.type === Kind.arrow && kept && kept.type === Kind.parenR) {
      // No line may end between the parameters and the arrow.
      if (LINE_BREAK.test(source.slice(kept.end, end))) {
        text = `${blank(source.slice((start = kept.start), end - 1))})`;
      }
    } else if (first.type === Kind.lessThan && next.type === Kind.parenL) {
      // Nor may one end after these words.
      const word = kept ? source.slice(kept.start, kept.end) : '';
      const isRestricted = /^(?:async|return|throw|yield)$/.test(word);
      if (isRestricted && LINE_BREAK.test(source.slice(start, next.start))) {
        text = `(${blank(source.slice(start + 1, (end = next.end)))}`;
      }
    } else if (followsModifierName(parsed, from, to)) {
      const colon = tokens[first.type === Kind.colon ? from : from + 1];
      const at = colon.type === Kind.colon ? colon.start - start : 0;
      text = `${text.slice(0, at)};${text.slice(at + 1)}`;
    }
    output += source.slice(copied, start) + text;
    copied = end;
    from = to;
  }
  return output + source.slice(copied);
}

module.exports = { strip };
