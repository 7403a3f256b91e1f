'use strict';
// Reads a .patch file. docs/engine.md describes the format.

/**
 * @typedef {object} Edit
 * @property {string} file
 * @property {string} scope A function's name, "struct NAME", or "" for the whole file.
 * @property {string} verb
 * @property {string} anchor
 * @property {string} text
 *
 * @typedef {object} Patch
 * @property {string} name
 * @property {Edit[]} edits
 * @property {boolean} isOptional Only for speed, and so only for tested versions.
 * @property {string} [needlessIf] A pattern in quickjs.h, for a patch that scripts cannot observe.
 */

const VERBS = ['override', 'before', 'after', 'replace', 'replace-all', 'prepend', 'append'];

/**
 * @param {string} name
 * @param {string} source
 * @returns {Patch}
 */
function parsePatch(name, source) {
  /** @type {Patch} */
  const patch = { name, edits: [], isOptional: false };
  let file = 'quickjs.c';
  let scope = '';
  for (const line of source.split(/\r?\n/)) {
    if (line.trim() === '' || line.startsWith('#')) continue;
    const [, word, rest] = /^(\S*) ?(.*)$/.exec(line) ?? [];
    const last = patch.edits.at(-1);
    if (word === '' && last) last.text += `${last.text && '\n'}${line.slice(2)}`;
    else if (word === 'file') [file, scope] = [rest, ''];
    else if (word === 'in') scope = rest;
    else if (word === 'optional') patch.isOptional = true;
    else if (word === 'needless-if') patch.needlessIf = rest;
    else if (VERBS.includes(word))
      patch.edits.push({ file, scope, verb: word, anchor: rest, text: '' });
    else throw new Error(`${name}.patch: cannot understand "${line}"`);
  }
  return patch;
}

module.exports = { parsePatch };
