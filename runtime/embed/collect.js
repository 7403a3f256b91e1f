'use strict';

// Gathers the built-in scripts and the libraries that they require.

const fs = require('node:fs');
const { createRequire, isBuiltin } = require('node:module');
const path = require('node:path');
const { withReplaceableParts } = require('./inspect-bundle');

const root = path.resolve(__dirname, '../..');
const REQUIRE_CALL = /(?<![\w$]|[^.]\.)require\((['"])([^'"\n]+)\1\)/g;

/**
 * @typedef {object} Script
 * @property {string} id What `rt_require` calls it.
 * @property {string} label What stack traces call it.
 * @property {string} source An expression for its module function.
 * @property {string[]} globals The exports that its "// Globals:" lines name.
 */

/** @param {string} file */
function idOf(file) {
  const packaged = file.indexOf('node_modules/');
  const id = packaged < 0 ? path.relative(root, file) : file.slice(packaged);
  return id.replace(/\.[cm]?js$/, '');
}

/**
 * @param {string} specifier
 * @param {string} from
 * @returns {string | undefined} The file, unless it is a binding or is missing.
 */
function locate(specifier, from) {
  const name = isBuiltin(specifier)
    ? path.join(root, 'runtime/lib', specifier.replace(/^node:/, ''))
    : specifier;
  try {
    return createRequire(from).resolve(name);
  } catch {
    return undefined;
  }
}

/**
 * @param {string} file
 * @param {string} text
 */
function asCommonJs(file, text) {
  if (file.endsWith('node-inspect-extracted/dist/inspect.js')) return withReplaceableParts(text);
  if (file.endsWith('.json')) return `module.exports = ${text}`;
  if (!file.includes('node_modules/') || !/(?:^|[;}])(?:import|export)[ {*]/m.test(text))
    return text;
  return require('esbuild').transformSync(text, { format: 'cjs', legalComments: 'none' }).code;
}

/**
 * @param {string} file
 * @param {Set<string>} files Receives those that it requires.
 * @returns {Script}
 */
function prepare(file, files) {
  const id = idOf(file);
  const text = fs.readFileSync(file, 'utf8');
  const code = asCommonJs(file, text);
  // Resolving here leaves one table look-up for run time.
  const body = code.replace(REQUIRE_CALL, (call, _quote, specifier) => {
    const target = locate(specifier, file);
    if (target) files.add(target);
    else if (specifier[0] !== '.') return call;
    return `require('${idOf(target ?? path.resolve(path.dirname(file), specifier))}')`;
  });
  const globals = [...text.matchAll(/^\/\/ Globals: (.+)$/gm)];
  return {
    id,
    // A module's entry has Node's name for it: proxy agents look for `node:https:` in the stack.
    label: `node:${id
      .replace(/^runtime\/(lib\/)?/, '')
      .replace(/^node_modules/, 'deps')
      .replace(/\/index$/, '')}`,
    source: `(function (exports, require, module) {${body}\n})`,
    globals: globals.flatMap((line) => line[1].split(/,\s*/).filter(Boolean)),
  };
}

/**
 * @param {string} folder
 * @returns {string[]}
 */
function scriptsIn(folder) {
  return fs
    .readdirSync(folder)
    .sort()
    .map((name) => path.join(folder, name))
    .flatMap((file) => (fs.statSync(file).isDirectory() ? scriptsIn(file) : file))
    .filter((file) => file.endsWith('.js'));
}

/** @returns {Script[]} */
function collectScripts() {
  const files = new Set(scriptsIn(path.join(root, 'runtime/lib')));
  const scripts = [];
  for (const file of files) scripts.push(prepare(file, files));
  return scripts;
}

/** A binding is known by its declaration file. */
function collectBindings() {
  const files = fs
    .readdirSync(path.join(root, 'runtime/bind'))
    .filter((name) => name.endsWith('.d.ts'));
  return files.map((file) => path.basename(file, '.d.ts'));
}

module.exports = { collectBindings, collectScripts };
