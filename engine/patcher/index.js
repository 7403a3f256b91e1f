'use strict';
// Usage: node engine/patcher SOURCE OUTPUT
// Writes a patched copy of the engine's source into OUTPUT, or names the patches that do not fit.
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { Misfit, locate } = require('./locate');
const { parsePatch } = require('./parse');
const testedVersions = require('../tested.json');

/** @typedef {import('./locate').Splice & { patch: string }} Splice */

const PATCHES = path.resolve(__dirname, '../patches');
const COMPILED = ['quickjs.c', 'libregexp.c', 'libunicode.c', 'dtoa.c'];

/** Our declarations go after the engine's structures and before its functions. */
const DECLARATIONS = parsePatch(
  'declarations',
  'before static int JS_InitAtoms(JSRuntime *rt);\n  #include "declarations.inc"',
);

function readPatches() {
  const names = fs.readdirSync(PATCHES).filter((name) => name.endsWith('.patch'));
  return names
    .sort()
    .map((name) =>
      parsePatch(path.parse(name).name, fs.readFileSync(`${PATCHES}/${name}`, 'utf8')),
    );
}

/** The files that are compiled, by name. @param {string} folder */
function readSource(folder) {
  const headers = fs.readdirSync(folder).filter((name) => name.endsWith('.h'));
  const names = [...COMPILED, ...headers.sort()];
  return new Map(names.map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8')]));
}

/**
 * Debian's own revisions leave the sum of the compiled files alone, unless they change the code.
 * @param {Map<string, string>} files
 */
function identify(files) {
  const numbers = ['MAJOR', 'MINOR', 'PATCH'].map(
    (part) => new RegExp(`QJS_VERSION_${part} (\\d+)`).exec(files.get('quickjs.h') ?? '')?.[1],
  );
  const sum = createHash('sha256')
    .update([...files.values()].join('\0'))
    .digest('hex');
  return { version: numbers.join('.'), sum, isTested: Object.hasOwn(testedVersions, sum) };
}

/**
 * Every anchor is looked for in the original, so the order of patches does not matter.
 * @param {string} source
 * @param {Splice[]} splices
 */
function applySplices(source, splices) {
  let result = '';
  let previous = { end: 0, patch: '' };
  for (const splice of splices.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (splice.start < previous.end) throw new Misfit(`${splice.patch} overlaps ${previous.patch}`);
    result += source.slice(previous.end, splice.start) + splice.text;
    previous = splice;
  }
  return result + source.slice(previous.end);
}

/**
 * @param {Map<string, string>} files
 * @param {import('./parse').Patch[]} patches
 */
function patchFiles(files, patches) {
  /** @type {Map<string, Splice[]>} */
  const splices = new Map([...files.keys()].map((name) => [name, []]));
  const misfits = [];
  for (const { name, edits } of patches) {
    for (const edit of edits) {
      try {
        const source = files.get(edit.file);
        if (source === undefined) throw new Misfit(`there is no ${edit.file}`);
        splices.get(edit.file)?.push(...locate(source, edit).map((s) => ({ ...s, patch: name })));
      } catch (error) {
        if (!(error instanceof Misfit)) throw error;
        misfits.push(`${name}: ${error.message}`);
      }
    }
  }
  if (misfits.length > 0) throw new Misfit(misfits.join('\n'));
  return new Map(
    [...files].map(([name, source]) => [name, applySplices(source, splices.get(name) ?? [])]),
  );
}

/**
 * @param {import('./parse').Patch[]} patches
 * @param {string} extension
 */
function includesOf(patches, extension) {
  const files = patches.map(({ name }) => `${PATCHES}/${name}${extension}`).filter(fs.existsSync);
  return files.map((file) => `#include "${file}"\n`).join('');
}

/** Spares the compiler a file that is as it was. @param {string} file @param {string} text */
function writeIfChanged(file, text) {
  if (fs.existsSync(file) && fs.readFileSync(file, 'utf8') === text) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

/**
 * @param {string} sourceFolder
 * @param {string} output
 * @returns The patches that were applied.
 */
function patchEngine(sourceFolder, output) {
  const files = readSource(sourceFolder);
  const { isTested } = identify(files);
  const patches = readPatches().filter((patch) => isTested || !patch.isOptional);
  const patched = patchFiles(files, [DECLARATIONS, ...patches]);
  for (const [name, text] of patched) writeIfChanged(`${output}/source/${name}`, text);
  writeIfChanged(`${output}/source/declarations.inc`, includesOf(patches, '.h'));
  writeIfChanged(`${output}/ours/additions.inc`, includesOf(patches, '.c'));
  writeIfChanged(`${output}/include/quickjs.h`, String(patched.get('quickjs.h')));
  return patches;
}

module.exports = { Misfit, PATCHES, identify, patchEngine, readPatches, readSource };

if (require.main === module) {
  const [sourceFolder, output] = process.argv.slice(2);
  try {
    patchEngine(sourceFolder, output);
  } catch (error) {
    if (!(error instanceof Misfit)) throw error;
    console.error(`These patches do not fit the engine in ${sourceFolder}:\n${error.message}`);
    process.exitCode = 1;
  }
}
