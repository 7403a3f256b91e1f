'use strict';

// Marks as types the tokens that the parser leaves unmarked, and refuses what would need compiling.

const { checkModifiers } = require('./modifiers');
const { ASSERTION, Kind, MODIFIERS, Refusal, Word } = require('./tokens');
const { endOfItem, partnerOf, tokenize } = require('./tokens');

/** @typedef {import('./tokens').Parsed} Parsed */
/** @typedef {import('./tokens').Token} Token */

/**
 * @param {string} what
 * @param {Token} token
 */
const needsCompiling = (what, token) =>
  new Refusal('UNSUPPORTED', `TypeScript ${what} is not supported in strip-only mode`, token.start);

/**
 * @param {Parsed} parsed
 * @param {number} index
 */
function markItem(parsed, index) {
  for (let end = endOfItem(parsed, index); index < end; index++) parsed.tokens[index].isType = true;
}

/**
 * @param {Parsed} parsed
 * @param {number} index Of `import` or `export`.
 */
function markModuleItem(parsed, index) {
  const { tokens } = parsed;
  const isExport = tokens[index].type === Kind._export;
  const at = isExport && tokens[index + 1].type === Kind._import ? index + 2 : index + 1;
  const [first, second] = [tokens[at], tokens[at + 1]];
  if (first.type === Kind.eq) throw needsCompiling('export assignment', tokens[index]);
  if (first.type === Kind.name && second.type === Kind.eq)
    throw needsCompiling('import equals declaration', tokens[index]);
  const isNamedType = second?.type === Kind.comma || tokens[at + 2]?.type === Kind.string;
  if (first.contextualKeyword === Word._type && (second.type !== Kind.name || !isNamedType)) {
    if (second.type !== Kind.comma) return markItem(parsed, index);
  }
  const open = second?.type === Kind.comma ? at + 2 : at;
  if (tokens[open].type !== Kind.braceL) return;
  for (let i = open + 1; tokens[i].type !== Kind.braceR; i++) {
    if (tokens[i].type === Kind.comma) tokens[i].isType = tokens[i - 1].isType;
  }
}

/**
 * @param {Parsed} parsed
 * @param {number} index Of the member's first token.
 */
function markMember(parsed, index) {
  const { tokens } = parsed;
  for (let i = index; MODIFIERS.has(tokens[i].type) || tokens[i].type === Kind._static; i++) {
    const { type } = tokens[i];
    if (type === Kind._abstract || type === Kind._declare) return markItem(parsed, index);
    if (type !== Kind._static) tokens[i].isType = true;
  }
}

/**
 * Whether a namespace with this body would exist at run time.
 * @param {string} body
 */
function holdsCode(body) {
  const parsed = tokenize(body);
  try {
    markTypes(parsed);
  } catch (error) {
    if (error instanceof Refusal) return true;
    throw error;
  }
  const { tokens } = parsed;
  for (let i = 0; tokens[i].type !== Kind.eof; i = endOfItem(parsed, i)) {
    let at = tokens[i].type === Kind._export ? i + 1 : i;
    if (tokens[at].type === Kind._declare) at++;
    const word = tokens[at].contextualKeyword;
    const isType = word === Word._type || word === Word._interface || word === Word._namespace;
    if (!tokens[i].isType || !(isType || tokens[at].type === Kind._import)) return true;
  }
  return false;
}

/**
 * The parser takes any namespace for a type.
 * @param {Parsed} parsed
 * @param {number} index Of a statement that is marked as a type.
 */
function checkNamespace({ source, tokens }, index) {
  if (tokens[index].type === Kind._export) index++;
  const isAmbient = tokens[index]?.type === Kind._declare;
  const keyword = tokens[isAmbient ? ++index : index];
  if (tokens[index + 1]?.type !== Kind.name) return;
  if (keyword.contextualKeyword === Word._module) {
    const message = '`module` keyword is not supported. Use `namespace` instead.';
    throw new Refusal('UNSUPPORTED', message, keyword.start);
  }
  if (isAmbient || keyword.contextualKeyword !== Word._namespace) return;
  while (tokens[index] && tokens[index].type !== Kind.braceL) index++;
  if (!tokens[index]) return;
  const close = tokens[partnerOf(tokens, index)];
  if (holdsCode(source.slice(tokens[index].end, close.start)))
    throw needsCompiling('namespace declaration', keyword);
}

/**
 * @param {Parsed} parsed
 * @param {number} index Of a token that is not marked as a type.
 * @param {boolean} inFunction
 */
function markToken(parsed, index, inFunction) {
  const { tokens, starts } = parsed;
  const token = tokens[index];
  const { type, start } = token;
  if (starts.get(start) === 'member') {
    markMember(parsed, index);
  } else if (type === Kind.nonNullAssertion || type === Kind._abstract) {
    token.isType = true;
  } else if (MODIFIERS.has(type)) {
    throw needsCompiling('parameter property', token);
  } else if (type === Kind._enum) {
    throw needsCompiling('enum', token);
  } else if (type === Kind._return && !inFunction) {
    throw new Refusal('INVALID', 'Return statement is not allowed here', start);
  } else if (type === Kind._export || (type === Kind._import && starts.has(start))) {
    if (tokens[index + 1].type !== Kind.parenL) markModuleItem(parsed, index);
  }
}

/** @param {Parsed} parsed */
function markTypes(parsed) {
  const { tokens, starts, error } = parsed;
  if (!error) checkModifiers(parsed);
  const functionEnds = new Int32Array(tokens.length + 1);
  for (const { isFunctionScope, startTokenIndex: start, endTokenIndex: end } of parsed.scopes) {
    if (isFunctionScope && end < tokens.length) functionEnds[start] = end;
  }
  for (let i = 0, functionEnd = 0; i < tokens.length; i++) {
    const token = tokens[i];
    if (functionEnds[i] > functionEnd) functionEnd = functionEnds[i];
    if (!token.isType) {
      if (!error) markToken(parsed, i, i < functionEnd);
    } else if (token.type === ASSERTION && !error) {
      const message =
        'The angle-bracket syntax for type assertions, `<T>expr`, is not supported in type strip ' +
        "mode. Instead, use the 'as' syntax: `expr as T`.";
      throw new Refusal('UNSUPPORTED', message, token.start);
    } else if (starts.get(token.start) === 'statement') {
      // Code in a namespace is read as if it were a type, and that may be what the error is about.
      checkNamespace(parsed, i);
      i = endOfItem(parsed, i) - 1;
    }
  }
  if (error) throw error;
}

module.exports = { markTypes };
