'use strict';
// Finds the place of an edit in the engine's C source. An anchor must fit exactly one place, so a
// patch either lands where it was meant to or says that it no longer fits.

/** @typedef {{ start: number, end: number, text: string }} Splice */

class Misfit extends Error {}

/** @param {string} text */
const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/**
 * White space is free, a word matches only whole, and " ... " stands for the shortest stretch.
 * @param {string} anchor
 */
function patternOf(anchor) {
  const parts = anchor.split(' ... ').map((part) => {
    const tokens = part.match(/\w+|\S/g) ?? [];
    return tokens
      .map((token) => (/\w/.test(token) ? `\\b${token}\\b` : escape(token)))
      .join('\\s*');
  });
  return new RegExp(parts.join('[^]*?'), 'g');
}

/**
 * @param {RegExpMatchArray[]} matches
 * @param {string} what
 */
function theOne(matches, what) {
  if (matches.length !== 1) throw new Misfit(`${what} is found ${matches.length} times`);
  return { start: Number(matches[0].index), end: Number(matches[0].index) + matches[0][0].length };
}

/**
 * A definition starts in the first column, and so does the brace that ends it.
 * @param {string} source
 * @param {string} name
 */
function findDefinition(source, name) {
  const head = name.startsWith('struct ')
    ? `^(?:typedef )?${name}\\s*\\{`
    : `^(?:\\w[^;{}\\n]*?[ *])?${name}\\([^;{}]*\\)\\s*\\{`;
  const { start, end } = theOne([...source.matchAll(new RegExp(head, 'gm'))], name);
  // The return type may have a line to itself.
  const [typeLine = ''] = /(?<=\n)\w[^;{}\n/]*\n$/.exec(source.slice(start - 200, start)) ?? [];
  return { head: start - typeLine.length, start: end, end: source.indexOf('\n}', end) };
}

/**
 * Renames a function to upstream_NAME, and declares NAME for one of our files to define.
 * @param {string} source
 * @param {string} name
 * @returns {Splice}
 */
function override(source, name) {
  const { head, start } = findDefinition(source, name);
  const signature = source.slice(head, start - 1).trimEnd();
  const renamed = signature.replace(new RegExp(`\\b${name}(?=\\()`), `upstream_${name}`);
  return { start: head, end: start - 1, text: `${signature};\n${renamed}\n` };
}

/**
 * @param {string} source
 * @param {import('./parse').Edit} edit
 * @returns {Splice[]}
 */
function locate(source, { scope, verb, anchor, text }) {
  if (verb === 'override') return [override(source, anchor)];
  const range = scope === '' ? { start: 0, end: source.length } : findDefinition(source, scope);
  /** @param {number} at */
  const insertion = (at) => [{ start: at, end: at, text: `\n${text}\n` }];
  if (verb === 'prepend') return insertion(range.start);
  if (verb === 'append') return insertion(range.end);

  const matches = [...source.slice(range.start, range.end).matchAll(patternOf(anchor))];
  const groups = verb === 'replace-all' && matches.length > 0 ? matches.map((m) => [m]) : [matches];
  return groups.flatMap((group) => {
    const found = theOne(group, `"${anchor}"${scope && ` in ${scope}`}`);
    const [start, end] = [range.start + found.start, range.start + found.end];
    if (verb === 'before') return insertion(start);
    return verb === 'after' ? insertion(end) : [{ start, end, text }];
  });
}

module.exports = { Misfit, locate };
