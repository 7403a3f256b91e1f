'use strict';

// node:module is the CommonJS class, with the members that loading does not itself need.

const { defineLazy } = require('../internal/define');
const { invalidArgValue } = require('../internal/errors');
const { BUILTIN_NAMES, isBuiltin } = require('./builtins');
const Module = require('./commonjs');
const { packageOf } = require('./packages');
const { fromFileUrl, toFileUrl } = require('./paths');

/**
 * @param {string | URL} place
 * @param {string} name
 */
function toPath(place, name) {
  const text = typeof place === 'string' ? place : place?.href;
  if (text?.startsWith('file:')) return fromFileUrl(text);
  if (text?.[0] === '/') return text;
  const reason = 'must be a file URL object, file URL string, or absolute path string';
  throw invalidArgValue(name, place, reason);
}

/** @param {string | URL} filename */
function createRequire(filename) {
  const path = toPath(filename, 'filename');
  return Module.makeRequire(Module.forFile(path.endsWith('/') ? `${path}noop.js` : path));
}

/**
 * @param {string | URL} specifier
 * @param {string | URL} [base]
 */
function findPackageJSON(specifier, base) {
  const referrer = base === undefined ? 'file:///' : toFileUrl(toPath(base, 'base'));
  const url = require('./resolve').resolveImport(`${specifier}`, referrer, false);
  return packageOf(fromFileUrl(url))?.file;
}

// Loaders copy these with Object.keys, and Node's are enumerable.
for (const name of [
  '_load',
  '_resolveFilename',
  '_resolveLookupPaths',
  '_findPath',
  '_nodeModulePaths',
  '_initPaths',
  'runMain',
]) {
  Object.defineProperty(Module, name, { enumerable: true });
}

for (const name of ['SourceMap', 'findSourceMap', 'getSourceMapsSupport', 'setSourceMapsSupport']) {
  defineLazy(Module, { [name]: () => Reflect.get(require('./source-maps'), name) });
}

for (const name of ['constants', 'enableCompileCache', 'flushCompileCache', 'getCompileCacheDir']) {
  defineLazy(Module, { [name]: () => Reflect.get(require('./cache-api'), name) });
}

module.exports = Object.assign(Module, {
  Module,
  _preloadModules: (/** @type {string[]=} */ requests) =>
    require('../main/preload').requireAll(requests),
  builtinModules: Object.freeze([...BUILTIN_NAMES]),
  createRequire,
  findPackageJSON,
  isBuiltin,
  registerHooks: (/** @type {object} */ hooks) => require('./hooked-loader').registerHooks(hooks),
  stripTypeScriptTypes: require('../typescript').stripTypeScriptTypes,
  syncBuiltinESMExports: () => require('./facades').refreshBuiltins(),
});
