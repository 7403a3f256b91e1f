'use strict';
// Leads from a place in generated code to the place in its source.
const fs = require('node:fs');
const path = require('node:path');
const { fileURLToPath, pathToFileURL } = require('node:url');
const { packageAt } = require('./ownership');

/** @typedef {{ function: string, file: string, line: number }} Frame */
/** @typedef {{ map: import('@jridgewell/trace-mapping').TraceMap, lines?: string[] }} Mapped */

const MAX_FILE_BYTES = 64 << 20;
const MAX_CACHED_FILES = 200;
const NAME_BYTES = 180; // as in tools/probe/agent/source-maps.js

const library = () => require('@jridgewell/trace-mapping');

/** Empty unless it is an ordinary file of a sensible size. @param {string} file */
function readText(file) {
  const status = fs.statSync(file, { throwIfNoEntry: false });
  const isFit = status?.isFile() && status.size <= MAX_FILE_BYTES;
  return isFit ? new TextDecoder().decode(fs.readFileSync(file)) : '';
}

/** @param {string} location */
const pathOf = (location) => (location.startsWith('file:///') ? fileURLToPath(location) : location);

/** @param {string} file @returns {Mapped | undefined} */
function mapFromDisk(file) {
  const code = readText(file);
  const comment = code.slice(code.lastIndexOf('# sourceMappingURL='));
  const [, reference] = /^# sourceMappingURL=([^\r\n]*\S)/.exec(comment) ?? [];
  if (reference === undefined) return undefined;
  const isInline = reference.startsWith('data:');
  const url = isInline ? pathToFileURL(file) : new URL(reference, pathToFileURL(file));
  const text = isInline
    ? Buffer.from(reference.slice(reference.indexOf(',') + 1), 'base64').toString()
    : readText(fileURLToPath(url));
  return { map: library().AnyMap(text, url.href), lines: code.split('\n') };
}

/** @param {string} folder @param {string} location @returns {Mapped | undefined} */
function findMap(folder, location) {
  const name = Buffer.from(location).subarray(-NAME_BYTES).toString('base64url');
  try {
    const kept = readText(path.join(folder, 'maps', name));
    const file = pathOf(location);
    const onDisk = mapFromDisk(file);
    if (!kept) return onDisk;
    const map = library().AnyMap(kept, pathToFileURL(file).href);
    // The code that ran is on the disk after all, and has the minified names.
    const { encodedMappings } = library();
    return onDisk && encodedMappings(onDisk.map) === encodedMappings(map) ? onDisk : { map };
  } catch {
    // Without a map that can be read, the generated place is still true.
    return undefined;
  }
}

/** The source's name for the nearest function before that place that a minifier called `name`. @param {Mapped} mapped @param {string} name @param {number} line @param {number} column */
function originalName({ map, lines = [] }, name, line, column) {
  if (!/^[\w$]{1,3}$/.test(name)) return name;
  const literal = name.replaceAll('$', '\\$');
  const declaration = new RegExp(
    `(?<=function[ *]+)${literal}\\(|(?<![\\w$.])${literal} ?= ?(?:async|function|\\(|[\\w$]+ ?=>)`,
    'g',
  );
  for (let at = line; at > 0 && at > line - 200; at--) {
    const text = (lines[at - 1] ?? '').slice(0, at === line ? column + name.length + 1 : Infinity);
    const found = [...text.matchAll(declaration)].at(-1);
    if (found)
      return library().originalPositionFor(map, { line: at, column: found.index }).name ?? name;
  }
  return name;
}

/** @type {Map<string, Mapped | undefined>} */
const maps = new Map();

/**
 * @param {string} folder Of the record.
 * @param {Frame} frame Its file may be a URL; that of the result is a path.
 * @param {number} column From 1; 0 if it is unknown.
 * @returns {Frame}
 */
function inSource(folder, frame, column) {
  const { file, line } = frame;
  const generated = { ...frame, file: pathOf(file) };
  if (column === 0 || line === 0 || packageAt(file) !== undefined) return generated;
  if (maps.size === MAX_CACHED_FILES) maps.clear();
  // An ES module's map is kept a moment after its first stack.
  if (!maps.has(file) || (maps.get(file) === undefined && /^file:.*tsx?$/.test(file)))
    maps.set(file, findMap(folder, file));
  const mapped = maps.get(file);
  if (mapped === undefined) return generated;
  const { originalPositionFor, GREATEST_LOWER_BOUND, LEAST_UPPER_BOUND } = library();
  const found = /** @type {const} */ ([GREATEST_LOWER_BOUND, LEAST_UPPER_BOUND])
    .map((bias) => originalPositionFor(mapped.map, { line, column: column - 1, bias }))
    .find(({ source }) => source !== null);
  if (!found?.source) return generated;
  return {
    function: originalName(mapped, frame.function, line, column),
    file: pathOf(found.source).replace(/^webpack:\/\/[^/]*\/(\.\/)?/, ''),
    line: found.line,
  };
}

module.exports = { inSource };
