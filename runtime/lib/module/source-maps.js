'use strict';

// Source maps: `module.SourceMap`, and stack traces that point into the original files.

const { readText } = require('./files');
const validate = require('../internal/validate');
const settings = require('../main/settings');
const { fromFileUrl, toFileUrl } = require('./paths');

const tracing = () => require('@jridgewell/trace-mapping');

/** @typedef {import('node:module').SourceMapPayload} Payload */

class SourceMap {
  #payload;
  #lineLengths;
  /** @type {import('@jridgewell/trace-mapping').TraceMap | undefined} */
  #decoded;

  /**
   * @param {Payload} payload
   * @param {{ lineLengths?: number[] }} [options]
   */
  constructor(payload, { lineLengths } = {}) {
    validate.checkObject(payload, 'payload');
    this.#payload = JSON.stringify(payload);
    this.#lineLengths = lineLengths?.slice();
  }

  /** @returns {Payload} */
  get payload() {
    return JSON.parse(this.#payload);
  }

  get lineLengths() {
    return this.#lineLengths?.slice();
  }

  /**
   * The last mapping at or before a place. Both count from 0.
   * @param {number} line
   * @param {number} column
   * @returns {Partial<import('node:module').SourceMapping & { name: string }>}
   */
  findEntry(line, column) {
    const { AnyMap, decodedMappings } = tracing();
    const map = (this.#decoded ??= new AnyMap(this.#payload));
    const lines = decodedMappings(map);
    for (let at = Math.min(line, lines.length - 1); at >= 0; at--) {
      const segment = lines[at].findLast(([start]) => at < line || start <= column);
      if (!segment) continue;
      const [generatedColumn, source = -1, originalLine, originalColumn, name = -1] = segment;
      return {
        generatedLine: at,
        generatedColumn,
        originalSource: map.sources[source] ?? undefined,
        originalLine,
        originalColumn,
        name: map.names[name],
      };
    }
    return {};
  }

  /**
   * Where a place in a stack trace came from. Both count from 1.
   * @param {number} line
   * @param {number} column
   */
  findOrigin(line, column) {
    const entry = this.findEntry(line - 1, column - 1);
    if (entry.originalSource === undefined) return {};
    return {
      name: entry.name,
      fileName: entry.originalSource,
      lineNumber: Number(entry.originalLine) + line - Number(entry.generatedLine),
      columnNumber: Number(entry.originalColumn) + column - Number(entry.generatedColumn),
    };
  }
}

const support = { enabled: false, nodeModules: false, generatedCode: false };

/** @type {Map<string, string | SourceMap | undefined>} By file: where its map is, until that is read. */
const maps = new Map();

const plainPreparer = Error.prepareStackTrace;

/** @param {string} name */
const toUrl = (name) => (name[0] === '/' ? toFileUrl(name) : name);

/**
 * @param {string} name
 * @param {string} source
 */
function noteSource(name, source) {
  if (!support.nodeModules && name.includes('/node_modules/')) return;
  const at = source.lastIndexOf('sourceMappingURL=');
  const [, place] = /^\/\/[#@] \w+=(\S+)/.exec(at < 4 ? '' : source.slice(at - 4)) ?? [];
  if (place) maps.set(toUrl(name), place);
  else maps.delete(toUrl(name));
}

/**
 * @param {string} place
 * @param {string} url Of the file that names it.
 */
function readMap(place, url) {
  const [, base64, inline] = /^data:application\/json[^,]*?(;base64)?,(.*)/.exec(place) ?? [];
  try {
    const base = inline ? url : new URL(place, url).href;
    const decode = () =>
      base64 ? Buffer.from(inline, 'base64').toString() : decodeURIComponent(inline);
    /** @type {Payload} */
    const payload = JSON.parse(inline ? decode() : readText(fromFileUrl(base)));
    payload.sources &&= payload.sources.map(
      (source) => new URL(toUrl((payload.sourceRoot ?? '') + source), base).href,
    );
    return new SourceMap({ ...payload, sourceRoot: '' });
  } catch {
    // As on Node, a map that is missing or damaged leaves the places as they are.
    return undefined;
  }
}

/** @param {string} name A path or a URL. */
function findSourceMap(name) {
  const url = toUrl(`${name}`);
  const known = maps.get(url);
  if (typeof known !== 'string') return known;
  const map = readMap(known, url);
  maps.set(url, map);
  return map;
}

/** @type {(file?: string | null, line?: number | null, column?: number | null) => ReturnType<SourceMap['findEntry']> | undefined} */
const entryAt = (file, line, column) =>
  file && line && column ? findSourceMap(file)?.findEntry(line - 1, column - 1) : undefined;

/**
 * A function's original name is at its start, or else where it was called.
 * @param {NodeJS.CallSite} site
 * @param {NodeJS.CallSite} [caller]
 */
function originalName(site, caller) {
  const file = site.getFileName();
  const own = entryAt(file, site.getEnclosingLineNumber(), site.getEnclosingColumnNumber())?.name;
  if (own || caller?.getFileName() !== file) return own;
  return entryAt(file, caller?.getLineNumber(), caller?.getColumnNumber())?.name;
}

/** @type {(site: NodeJS.CallSite, index: number, sites: NodeJS.CallSite[]) => unknown} */
function describeSite(site, index, sites) {
  const [file, line, column] = [site.getFileName(), site.getLineNumber(), site.getColumnNumber()];
  const entry = entryAt(file, line, column);
  if (!entry || !entry.originalSource) return site;
  const { originalSource: source, originalLine = 0, originalColumn = 0 } = entry;
  const path = source.startsWith('file:///') ? fromFileUrl(source) : source;
  const place = `${path}:${originalLine + 1}:${originalColumn + 1}`;
  const name = site.getFunctionName() ?? site.getMethodName();
  const type = site.getTypeName();
  const manner = site.isAsync() ? 'async ' : site.isConstructor() ? 'new ' : '';
  const receiver = type !== null && type !== 'global' ? `${type}.` : '';
  const shown = originalName(site, sites[index + 1]) || name || '<anonymous>';
  return `${manner}${receiver}${shown} (${place})`;
}

/**
 * A site's original place, as util.getCallSites gives it.
 * @param {NodeJS.CallSite} site
 */
function originOf(site) {
  const entry = entryAt(site.getFileName(), site.getLineNumber(), site.getColumnNumber());
  if (!entry?.originalSource) return undefined;
  const column = Number(entry.originalColumn) + 1;
  return {
    functionName: entry.name ?? site.getFunctionName() ?? '',
    scriptName: entry.originalSource,
    lineNumber: Number(entry.originalLine) + 1,
    columnNumber: column,
    column,
  };
}

/** @type {typeof Error.prepareStackTrace} */
const mappingPreparer = (error, sites) =>
  plainPreparer(error, /** @type {NodeJS.CallSite[]} */ (sites.map(describeSite)));

/**
 * @param {boolean} enabled
 * @param {{ nodeModules?: boolean, generatedCode?: boolean }} [options]
 */
function setSourceMapsSupport(enabled, options = {}) {
  validate.checkBoolean(enabled, 'enabled');
  validate.checkObject(options, 'options');
  const { nodeModules = false, generatedCode = false } = options;
  validate.checkBoolean(nodeModules, 'options.nodeModules');
  validate.checkBoolean(generatedCode, 'options.generatedCode');
  Object.assign(support, { enabled, nodeModules, generatedCode });
  settings.noteSource = enabled ? noteSource : undefined;
  const [from, to] = enabled ? [plainPreparer, mappingPreparer] : [mappingPreparer, plainPreparer];
  if (Error.prepareStackTrace === from) Error.prepareStackTrace = to;
}

module.exports = {
  SourceMap,
  findSourceMap,
  getSourceMapsSupport: () => Object.freeze({ __proto__: null, ...support }),
  originOf,
  setSourceMapsEnabled: (/** @type {boolean} */ enabled) =>
    setSourceMapsSupport(enabled, { nodeModules: enabled, generatedCode: enabled }),
  setSourceMapsSupport,
};
