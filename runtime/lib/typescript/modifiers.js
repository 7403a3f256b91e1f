'use strict';

// Refuses misplaced modifiers, which the parser accepts and blanking would hide.

const { Kind, MODIFIERS, NESTING, Refusal, Word, endOfItem, partnerOf } = require('./tokens');

/** @import { Parsed, Token } from './tokens' */

const ACCESS = ['public', 'protected', 'private'];

/** @type {Record<string, string[]>} For each modifier, those that it may not follow. */
const NOT_AFTER = {
  ...Object.fromEntries(
    ACCESS.map((word) => [word, [...ACCESS, 'static', 'abstract', 'override', 'readonly']]),
  ),
  declare: ['declare', 'static', 'abstract', 'override', 'readonly'],
  static: ['override'],
  abstract: ['abstract', 'override'],
  override: ['override', 'declare', 'readonly'],
  readonly: ['readonly'],
};

/** The modifiers that each of these may not have. */
const NOT_ON = {
  'a method': ['declare', 'readonly'],
  'an accessor': ['readonly'],
  'a constructor': ['declare', 'readonly', 'static', 'abstract', 'override'],
  'an index signature': [...ACCESS, 'abstract', 'override'],
  'a private name': [...ACCESS, 'declare'],
  'a private field': ['abstract'],
  'a member with a body or a value': ['abstract'],
  'a field with a value': ['declare'],
  'a member of a class that is not abstract': ['abstract'],
  'a member of a class that extends nothing': ['override'],
};

/** @type {(parsed: Parsed, token: Token) => string} */
const textOf = ({ source }, { start, end }) => source.slice(start, end);

/** @type {(parsed: Parsed, token: Token, problem: string) => Refusal} */
const misplaced = (parsed, token, problem) =>
  new Refusal('INVALID', `'${textOf(parsed, token)}' modifier cannot ${problem}.`, token.start);

/** @type {(tokens: Token[], index: number) => number} The index after a token, or its brackets. */
const after = (tokens, index) =>
  (NESTING.get(tokens[index].type) === 1 ? partnerOf(tokens, index) : index) + 1;

/**
 * Which of the keys of NOT_ON describe a member.
 * @param {Parsed} parsed
 * @param {number} index After its modifiers.
 * @returns {Partial<Record<keyof NOT_ON, boolean>>}
 */
function describeMember(parsed, index) {
  const { tokens } = parsed;
  const isAccessor = tokens[index].type === Kind._get || tokens[index].type === Kind._set;
  if (isAccessor || tokens[index].type === Kind._async) index++;
  if (tokens[index].type === Kind.star) index++;
  const isPrivate = tokens[index].type === Kind.hash;
  if (isPrivate) index++;
  const name = tokens[index];
  const isSignature = name.type === Kind.bracketL && tokens[index + 2].type === Kind.colon;
  index = after(tokens, index);
  if (tokens[index].type === Kind.question) index++;
  const isMethod = /^[(<]/.test(textOf(parsed, tokens[index]));
  let hasCode = false;
  for (const end = endOfItem(parsed, index - 1); index < end; index = after(tokens, index)) {
    const { type, isType } = tokens[index];
    hasCode ||= !isType && (type === Kind.eq || type === Kind.braceL);
  }
  return {
    'a method': isMethod && !isAccessor,
    'an accessor': isAccessor,
    'a constructor': isMethod && !isPrivate && name.contextualKeyword === Word._constructor,
    'an index signature': isSignature,
    'a private name': isPrivate,
    'a private field': isPrivate && !isMethod,
    'a member with a body or a value': hasCode,
    'a field with a value': hasCode && !isMethod,
  };
}

/**
 * @param {Parsed} parsed
 * @param {number} index Of the member's first token.
 * @param {Partial<Record<keyof NOT_ON, boolean>>} ofClass
 */
function checkMember(parsed, index, ofClass) {
  const { tokens } = parsed;
  /** @type {Map<string, Token>} */
  const seen = new Map();
  for (; MODIFIERS.has(tokens[index].type) || tokens[index].type === Kind._static; index++) {
    const word = textOf(parsed, tokens[index]);
    const earlier = NOT_AFTER[word]?.find((each) => seen.has(each));
    if (earlier) throw misplaced(parsed, tokens[index], `follow '${earlier}'`);
    seen.set(word, tokens[index]);
  }
  // JavaScript's own modifier is the engine's to check.
  if (seen.size > Number(seen.has('static'))) {
    const facts = { ...ofClass, ...describeMember(parsed, index) };
    for (const [what, holds] of Object.entries(facts)) {
      const word = holds && NOT_ON[/** @type {keyof NOT_ON} */ (what)].find((w) => seen.has(w));
      if (word) throw misplaced(parsed, /** @type {Token} */ (seen.get(word)), `appear on ${what}`);
    }
  }
  const { contextualKeyword, isType } = tokens[index];
  if (isType && contextualKeyword === Word._constructor && tokens[index + 1].type === Kind.parenL) {
    for (let i = index + 2; tokens[i].type !== Kind.parenR; i = after(tokens, i)) {
      if (MODIFIERS.has(tokens[i].type) && /^[(,]$/.test(textOf(parsed, tokens[i - 1])))
        throw misplaced(parsed, tokens[i], 'appear in a constructor that has no body');
    }
  }
}

/**
 * @param {Parsed} parsed
 * @param {number} index Of `class`.
 */
function checkClass(parsed, index) {
  const { tokens, starts } = parsed;
  const keyword = tokens[index];
  const isAbstract = tokens[index - 1]?.contextualKeyword === Word._abstract;
  let isDerived = false;
  // The parser gives the keyword and the body's brace the same number.
  while (tokens[++index]?.type !== Kind.braceL || tokens[index].contextId !== keyword.contextId) {
    if (!tokens[index]) return;
    isDerived ||= tokens[index].type === Kind._extends && tokens[index].isType === keyword.isType;
  }
  const facts = {
    'a member of a class that is not abstract': !isAbstract,
    'a member of a class that extends nothing': !isDerived,
  };
  for (const end = partnerOf(tokens, index++); index < end; index = after(tokens, index)) {
    if (starts.get(tokens[index].start) === 'member') checkMember(parsed, index, facts);
  }
}

/** The modifiers that each declaration's type parameters may have. */
const ON_TYPE_PARAMETERS = new Map([
  ['class', /^(?:const )?(?:in )?(?:out )?(?:const )?$/],
  ['function', /^(?:const )?$/],
  ['interface', /^(?:in )?(?:out )?$/],
  ['type', /^(?:in )?(?:out )?$/],
]);

/**
 * @param {Parsed} parsed
 * @param {number} index Of a `<` that is part of a type.
 */
function checkTypeParameters(parsed, index) {
  const { tokens } = parsed;
  if (index < 2 || tokens[index - 1].type !== Kind.name) return;
  const keyword = tokens[index - 2];
  // `type` and `interface` can be names too, and the next line can be a call.
  const isKeyword = keyword.type !== Kind.name || keyword.isType;
  const allowed = isKeyword && ON_TYPE_PARAMETERS.get(textOf(parsed, keyword));
  if (!allowed || (keyword.type === Kind.name && !parsed.starts.has(keyword.start))) return;
  for (let depth = 0; index < tokens.length; index = after(tokens, index)) {
    const text = textOf(parsed, tokens[index]);
    if (text === '<') depth++;
    else if (text[0] === '>' && --depth === 0) return;
    if (depth > 1 || (text !== '<' && text !== ',')) continue;
    const isWord = (/** @type {Token} */ token) => /^(?!extends$)[\w$]/.test(textOf(parsed, token));
    for (let i = index + 1, words = ''; isWord(tokens[i]) && isWord(tokens[i + 1]); i++) {
      words += `${textOf(parsed, tokens[i])} `;
      if (!allowed.test(words)) throw misplaced(parsed, tokens[i], 'appear on this type parameter');
    }
  }
}

/** Call it before any more tokens are marked as types. @param {Parsed} parsed */
function checkModifiers(parsed) {
  const { tokens } = parsed;
  for (let i = 0; i < tokens.length; i++) {
    const { type, isType, contextId } = tokens[i];
    if (type === Kind._class && contextId !== null) checkClass(parsed, i);
    else if (isType && (type === Kind.lessThan || type === Kind.typeParameterStart))
      checkTypeParameters(parsed, i);
  }
}

module.exports = { checkModifiers };
