'use strict';

// The "exports" and "imports" of a package.json.

const { options } = require('../main/settings');
const { packageOf } = require('./packages');
const { resolvePath } = require('./paths');

/** @typedef {import('./packages').Package} Package */
/**
 * @typedef {object} Lookup
 * @property {Package} owner
 * @property {'exports' | 'imports'} field
 * @property {string} request
 * @property {'require' | 'import'} mode
 * @property {string} [importer]
 */

const ALWAYS_MET = ['default', 'node', 'module-sync', ...(options.get('--conditions') ?? [])];
const FORBIDDEN_SEGMENT = /(?:^|[/\\])(?:\.\.?|node_modules)(?:[/\\]|$)/i;

/**
 * @param {string} code
 * @param {string} message
 * @param {Lookup} lookup
 * @param {ErrorConstructor} [Type]
 */
function loaderError(code, message, { importer, mode }, Type = Error) {
  const from = importer && mode === 'import' ? ` imported from ${importer}` : '';
  return require('../internal/errors').nodeError(Type, code, message + from);
}

/** @param {string} text */
function unescape(text) {
  return text.includes('%') ? decodeURIComponent(text) : text;
}

/**
 * @param {unknown} target
 * @param {Lookup} lookup
 */
function invalidTarget(target, lookup) {
  const message =
    `Invalid "${lookup.field}" target ${JSON.stringify(target)} defined for ` +
    `'${lookup.request}' in the package config ${lookup.owner.file}`;
  return loaderError('ERR_INVALID_PACKAGE_TARGET', message, lookup);
}

/**
 * @param {string} target
 * @param {string | undefined} star What the key's `*` stood for.
 * @param {Lookup} lookup
 */
function expand(target, star, lookup) {
  const filled = star === undefined ? target : target.split('*').join(star);
  if (!target.startsWith('./')) {
    if (lookup.field === 'imports' && !/^(?:\.\.\/|\/|[a-z][\w+.-]*:)/i.test(target)) return filled;
    throw invalidTarget(target, lookup);
  }
  if (FORBIDDEN_SEGMENT.test(unescape(target.slice(2)))) throw invalidTarget(target, lookup);
  if (star !== undefined && (FORBIDDEN_SEGMENT.test(unescape(star)) || /%2f|%5c/i.test(star))) {
    const message = `Invalid module "${lookup.request}": it leaves its pattern in ${lookup.owner.file}`;
    throw loaderError('ERR_INVALID_MODULE_SPECIFIER', message, lookup, TypeError);
  }
  return resolvePath(lookup.owner.folder, unescape(filled));
}

/**
 * @param {unknown[]} targets
 * @param {string | undefined} star
 * @param {Lookup} lookup
 */
function firstValid(targets, star, lookup) {
  let failure = targets.length === 0 ? null : undefined;
  for (const target of targets) {
    try {
      const found = follow(target, star, lookup);
      if (found) return found;
      if (found === null) failure = null;
    } catch (error) {
      if (error.code !== 'ERR_INVALID_PACKAGE_TARGET') throw error;
      failure = error;
    }
  }
  if (failure) throw failure;
  return failure;
}

/**
 * @param {unknown} target
 * @param {string | undefined} star
 * @param {Lookup} lookup
 * @returns {string | null | undefined} Null if it is barred, undefined if no condition is met.
 */
function follow(target, star, lookup) {
  if (typeof target === 'string') return expand(target, star, lookup);
  if (target === null) return null;
  if (Array.isArray(target)) return firstValid(target, star, lookup);
  if (typeof target !== 'object') throw invalidTarget(target, lookup);
  for (const [condition, choice] of Object.entries(target)) {
    if (condition !== lookup.mode && !ALWAYS_MET.includes(condition)) continue;
    const found = follow(choice, star, lookup);
    if (found !== undefined) return found;
  }
  return undefined;
}

/**
 * @param {Record<string, unknown>} map
 * @param {Lookup} lookup
 */
function search(map, lookup) {
  const { request } = lookup;
  if (Object.hasOwn(map, request) && !request.includes('*')) {
    return follow(map[request], undefined, lookup);
  }
  const [best] = Object.keys(map)
    .map((key) => ({ key, parts: key.split('*') }))
    .filter(({ key, parts }) => parts.length === 2 && request.length >= key.length)
    .filter(({ parts }) => request.startsWith(parts[0]) && request.endsWith(parts[1]))
    .sort((a, b) => b.parts[0].length - a.parts[0].length || b.key.length - a.key.length);
  if (!best) return undefined;
  const star = request.slice(best.parts[0].length, request.length - best.parts[1].length);
  return follow(map[best.key], star, lookup);
}

/**
 * @param {Package} owner
 * @param {string} subpath "." or "./…"
 * @param {Lookup['mode']} mode
 * @param {string} [importer]
 * @returns {string} A path, which may not exist.
 */
function resolveExport(owner, subpath, mode, importer) {
  /** @type {Lookup} */
  const lookup = { owner, field: 'exports', request: subpath, mode, importer };
  const exports = /** @type {Record<string, unknown>} */ (owner.exports);
  const keys = typeof exports === 'object' ? Object.keys(exports) : [];
  const paths = keys.filter((key) => key[0] === '.').length;
  if (paths > 0 && paths < keys.length) {
    const message = `Invalid package config ${owner.file}: "exports" mixes paths and conditions`;
    throw loaderError('ERR_INVALID_PACKAGE_CONFIG', message, lookup);
  }
  const found = search(paths > 0 ? exports : { '.': exports }, lookup);
  if (found) return found;
  const message =
    subpath === '.'
      ? `No "exports" main defined in ${owner.file}`
      : `Package subpath '${subpath}' is not defined by "exports" in ${owner.file}`;
  throw loaderError('ERR_PACKAGE_PATH_NOT_EXPORTED', message, lookup);
}

/**
 * @param {string} request Starts with "#".
 * @param {Lookup['mode']} mode
 * @param {string} importer
 * @returns {string} A path, or another package's name.
 */
function resolvePrivate(request, mode, importer) {
  const owner = packageOf(importer);
  const lookup = /** @type {Lookup} */ ({ owner, field: 'imports', request, mode, importer });
  if (request === '#' || request.endsWith('/')) {
    const message = `Invalid module "${request}" is not a valid internal imports specifier name`;
    throw loaderError('ERR_INVALID_MODULE_SPECIFIER', message, lookup, TypeError);
  }
  const found = owner?.imports && search(Object(owner.imports), lookup);
  if (typeof found === 'string' && found) return found;
  const where = owner ? ` in package ${owner.file}` : '';
  const message = `Package import specifier "${request}" is not defined${where}`;
  throw loaderError('ERR_PACKAGE_IMPORT_NOT_DEFINED', message, lookup, TypeError);
}

module.exports = { resolveExport, resolvePrivate };
