'use strict';

// Finds `for...of` loops. A full parse would take this engine seconds on a large bundle, so this
// follows only brackets, comments, strings, templates and regular expressions.

/**
 * Offsets in the source.
 * @typedef {object} Loop
 * @property {number} start Of its labels, or of `for`.
 * @property {boolean} awaits
 * @property {number} afterOf
 * @property {number} headEnd Of the head's `)`.
 * @property {number} end After the body's `}`, or 0 if the body is not a block.
 */
/**
 * @typedef {object} Bracket
 * @property {'head' | 'body' | 'condition' | 'template'} [role]
 * @property {Loop} [loop]
 */

const LANDMARK = /['"`/(){};]|\bfor\s*(?:await\s*)?\(|\bof\b/g;
const STRING = /'(?:[^'\\\n]+|\\\r\n|\\[^])*'?|"(?:[^"\\\n]+|\\\r\n|\\[^])*"?/y;
const TEMPLATE_TEXT = /(?:[^`\\$]+|\\[^]|\$(?!\{))*(?:`|\$\{)?/y;
const COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/y;
const REGEXP = /\/(?:[^\\/[\n]+|\\.|\[(?:[^\\\]\n]+|\\.)*\]?)*\/?/y;
const BLOCK_START = /(?:\s+|\/\/.*|\/\*[^]*?\*\/)*\{?/y;
const WORD_PART = /[\w$\u0080-\uffff]/;
const BEFORE_VALUE =
  /^(?:return|typeof|case|in|of|void|delete|throw|new|else|do|yield|await|instanceof|[^\w$\u0080-\uffff)\]'"`]?)$/;

class Scanner {
  /** @type {Loop[]} */ loops = [];
  /** @type {Bracket[]} */ open = [];
  /** @type {Map<number, number>} Each comment's start, by its end. */ comments = new Map();
  conditionEnd = -1;

  /** @param {string} source */
  constructor(source) {
    this.source = source;
  }

  /**
   * @param {RegExp} pattern
   * @param {number} offset
   */
  skip(pattern, offset) {
    pattern.lastIndex = offset;
    return pattern.test(this.source) ? pattern.lastIndex : offset;
  }

  /**
   * The word or character before `offset`.
   * @param {number} offset
   */
  tokenBefore(offset) {
    const { source } = this;
    let end = offset;
    while (end > 0 && (this.comments.has(end) || /\s/.test(source[end - 1]))) {
      end = this.comments.get(end) ?? end - 1;
    }
    let start = end;
    while (start > 0 && WORD_PART.test(source[start - 1])) start--;
    if (start === end && end > 0) start--;
    return { start, text: source.slice(start, end) };
  }

  /** @param {number} offset */
  startOfLabels(offset) {
    const colon = this.tokenBefore(offset);
    if (colon.text !== ':') return offset;
    const name = this.tokenBefore(colon.start);
    const before = this.tokenBefore(name.start).text;
    const isLabel =
      /^(?!\d|default$)[\w$\u0080-\uffff]/.test(name.text) &&
      !/^(?:case|[-+*/%.|&^<>=?!~])$/.test(before);
    /** @type {number} */
    const start = isLabel ? this.startOfLabels(name.start) : offset;
    return start;
  }

  /** @param {number} offset */
  afterSlash(offset) {
    const commentEnd = this.skip(COMMENT, offset);
    if (commentEnd > offset) {
      this.comments.set(commentEnd, offset);
      return commentEnd;
    }
    const { start, text } = this.tokenBefore(offset);
    const isPostfix = (text === '+' || text === '-') && this.source[start - 1] === text;
    const isProperty = text.length > 1 && this.source[start - 1] === '.';
    const isRegExp =
      start === this.conditionEnd || (BEFORE_VALUE.test(text) && !isPostfix && !isProperty);
    return isRegExp ? this.skip(REGEXP, offset) : offset + 1;
  }

  /** @param {number} offset */
  afterTemplateText(offset) {
    const end = this.skip(TEMPLATE_TEXT, offset);
    if (this.source[end - 1] === '{') this.open.push({ role: 'template' });
    return end;
  }

  /** @param {number} offset */
  afterClosing(offset) {
    const { role, loop } = this.open.pop() ?? {};
    if (role === 'template') return this.afterTemplateText(offset + 1);
    if (role === 'condition') this.conditionEnd = offset;
    if (!loop) return offset + 1;
    if (role === 'body') {
      loop.end = offset + 1;
      return offset + 1;
    }
    loop.headEnd = offset;
    if (loop.afterOf) this.loops.push(loop);
    const bodyStart = this.skip(BLOCK_START, offset + 1);
    if (this.source[bodyStart - 1] !== '{') return offset + 1;
    this.open.push({ role: 'body', loop });
    return bodyStart;
  }

  /**
   * @param {string} landmark
   * @param {number} offset
   */
  after(landmark, offset) {
    switch (landmark[0]) {
      case "'":
      case '"':
        return this.skip(STRING, offset);
      case '`':
        return this.afterTemplateText(offset + 1);
      case '/':
        return this.afterSlash(offset);
      case ')':
      case '}':
        return this.afterClosing(offset);
      case 'f': {
        const loop = {
          start: this.startOfLabels(offset),
          afterOf: 0,
          headEnd: 0,
          end: 0,
          awaits: landmark.includes('await'),
        };
        this.open.push({ role: 'head', loop });
        break;
      }
      case ';':
        // What has one of these in its head is a counting loop.
        if (this.open.at(-1)?.role === 'head') this.open.splice(-1, 1, { role: 'condition' });
        break;
      case 'o': {
        const { role, loop } = this.open.at(-1) ?? {};
        if (role !== 'head' || !loop || loop.afterOf) break;
        const isName = /^(?:[(.]|const|let|var)$/.test(this.tokenBefore(offset).text);
        if (!isName && this.source[offset - 1] !== '$') loop.afterOf = offset + 2;
        break;
      }
      default: {
        const before = this.source.slice(Math.max(offset - 7, 0), offset);
        const isCondition = landmark === '(' && /\b(?:if|while) ?$/.test(before);
        this.open.push(isCondition ? { role: 'condition' } : {});
      }
    }
    return offset + landmark.length;
  }
}

/** @param {string} source */
function findLoops(source) {
  const scanner = new Scanner(source);
  LANDMARK.lastIndex = 0;
  for (let match; (match = LANDMARK.exec(source));) {
    LANDMARK.lastIndex = scanner.after(match[0], match.index);
  }
  return scanner.loops;
}

module.exports = { findLoops };
