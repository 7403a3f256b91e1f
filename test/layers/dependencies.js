'use strict';

// Finds which file of a source tree includes or requires which.

const { isBuiltin } = require('node:module');
const { posix: path } = require('node:path');
const acorn = require('acorn');
const walk = require('acorn-walk');

/** The folders that the build gives the C compiler with -I. */
const INCLUDE_PATH = ['include', 'src', 'runtime', 'engine/include', 'tools', 'cli/preload'];
const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>)/gm;

/** @typedef {Map<string, string>} Tree The text of each file, by its path. */

/**
 * @typedef {object} Dependency
 * @property {string} from
 * @property {string} name As it is written in the source.
 * @property {string} [to] Absent if no file of the tree has that name, or the name is computed.
 */

/**
 * @param {Tree} tree
 * @param {string} from
 * @returns {Dependency[]}
 */
function includesOf(tree, from) {
  return [...String(tree.get(from)).matchAll(INCLUDE)].flatMap(([, quoted, bracketed]) => {
    const name = quoted ?? bracketed;
    const folders = quoted ? [path.dirname(from), ...INCLUDE_PATH] : INCLUDE_PATH;
    const to = folders.map((folder) => path.join(folder, name)).find((file) => tree.has(file));
    return to || quoted ? [{ from, name, to }] : [];
  });
}

/**
 * The argument of every `require()`, `import` and `export ... from`, however deeply nested.
 * @param {string} file
 * @param {string} text
 */
function specifiersIn(file, text) {
  /** @type {acorn.Node[]} */
  const specifiers = [];
  /** @param {{ source?: acorn.Node | null }} node */
  const addSource = ({ source }) => void (source && specifiers.push(source));
  const program = acorn.parse(text, {
    ecmaVersion: 'latest',
    sourceType: file.endsWith('.mjs') ? 'module' : 'commonjs',
  });
  walk.simple(program, {
    CallExpression({ callee, arguments: [first] }) {
      if (callee.type === 'Identifier' && callee.name === 'require') specifiers.push(first);
    },
    ImportDeclaration: addSource,
    ImportExpression: addSource,
    ExportAllDeclaration: addSource,
    ExportNamedDeclaration: addSource,
  });
  return specifiers;
}

/**
 * @param {Tree} tree
 * @param {string} from
 * @returns {Dependency[]}
 */
function requiresOf(tree, from) {
  const text = String(tree.get(from));
  return specifiersIn(from, text).flatMap(({ start, end, value: name }) => {
    if (typeof name !== 'string') return [{ from, name: text.slice(start, end) }];
    if (from.startsWith('tools/') && name.endsWith('/layout'))
      return [{ from, name, to: 'tools/record/derive.js' }]; // which writes it
    // Within the runtime, Node's modules are the files of runtime/lib.
    const isOwnBuiltin = from.startsWith('runtime/lib/') && isBuiltin(name);
    if (!isOwnBuiltin && !name.startsWith('.')) return [];
    const base = isOwnBuiltin
      ? path.join('runtime/lib', name.replace(/^node:/, ''))
      : path.join(path.dirname(from), name);
    // A binding is known by its declaration file.
    const candidates = ['', '.js', '/index.js', '.d.ts'].map((ending) => base + ending);
    return [{ from, name, to: candidates.find((file) => tree.has(file)) }];
  });
}

/**
 * Leaves out the system's headers, npm packages, and Node's modules outside runtime/lib.
 * @param {Tree} tree
 */
function dependenciesOf(tree) {
  return [...tree.keys()].flatMap((file) => {
    if (/\.[ch]$/.test(file)) return includesOf(tree, file);
    return /\.[cm]?js$/.test(file) ? requiresOf(tree, file) : [];
  });
}

module.exports = { dependenciesOf };
