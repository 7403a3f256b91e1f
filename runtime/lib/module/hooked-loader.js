'use strict';

// What require() and import do while module.registerHooks has any hooks.

const { readText } = require('./files');
const { nodeError } = require('../internal/errors');
const settings = require('../main/settings');
const { isBuiltin, loadBuiltin } = require('./builtins');
const Module = require('./commonjs');
const facades = require('./facades');
const graph = require('./graph');
const { register, runHooks } = require('./hooks');
const { formatOf, isTypeScript, readJson } = require('./packages');
const { fromFileUrl, toFileUrl } = require('./paths');
const { resolveImport } = require('./resolve');

/** @import { Loaded, Resolved } from './hooks' */

/** @type {Map<string, Resolved>} By a CommonJS module's file name. */
const resolutions = new Map();

/** @type {Map<string, Loaded>} By the same: what the hooks have given for one that is yet to run. */
const waiting = new Map();

/** @type {Map<string, Loaded>} By URL, so that each import is loaded once. */
const imported = new Map();

/** @param {'require' | 'import'} kind */
function conditionsFor(kind) {
  const usual =
    kind === 'require' ? ['require', 'node', 'module-sync'] : ['node', 'import', 'module-sync'];
  return [...new Set([...usual, ...(settings.options.get('--conditions') ?? [])])];
}

/** @param {string} filename */
function urlOf(filename) {
  if (filename[0] === '/') return toFileUrl(filename);
  return isBuiltin(filename) && !filename.startsWith('node:') ? `node:${filename}` : filename;
}

/** @param {string} url */
const filenameOf = (url) => (url.startsWith('file:') ? fromFileUrl(url) : url);

/** @param {any} source */
const textOf = (source) =>
  typeof source === 'string' ? source.replace(/^\ufeff/, '') : new TextDecoder().decode(source);

/**
 * @param {string} request
 * @param {Module | null} [parent]
 * @param {boolean} [isMain]
 * @param {{ paths?: string[] }} [options]
 */
function resolveRequired(request, parent, isMain, options) {
  if (!parent && waiting.has(request)) return request;
  const parentURL = parent?.filename ? urlOf(parent.filename) : undefined;
  const context = { parentURL, importAttributes: undefined, conditions: conditionsFor('require') };
  /** @type {Resolved} */
  const resolved = runHooks('resolve', request, context, (specifier, { parentURL: from }) => {
    if (specifier.startsWith('node:')) {
      if (!isBuiltin(specifier)) loadBuiltin(specifier);
      return { url: specifier, format: 'builtin' };
    }
    const base = from === parentURL || !from ? parent : Module.forFile(filenameOf(from));
    const filename = Module._resolveFilename(filenameOf(specifier), base, isMain, options);
    return { url: urlOf(filename), format: undefined };
  });
  const isPlainBuiltin = resolved.url === `node:${request}`;
  const filename = isPlainBuiltin ? request : filenameOf(resolved.url);
  resolutions.set(filename, resolved);
  return filename;
}

/**
 * @param {string} filename
 * @param {string | undefined} format
 * @param {(filename: string) => string | null} read
 * @returns {Loaded}
 */
function loadFor(filename, format, read) {
  const resolved = resolutions.get(filename);
  const context = {
    format: resolved?.format ?? format,
    importAttributes: undefined,
    conditions: conditionsFor('require'),
  };
  return runHooks('load', resolved?.url ?? urlOf(filename), context, (url, given) => {
    return { source: read(filenameOf(url)), format: given.format };
  });
}

/**
 * Whether a hook has given a source of its own for a built-in module.
 * @param {string} name
 */
function replacesBuiltin(name) {
  if (waiting.has(name)) return true;
  const loaded = loadFor(name, 'builtin', () => null);
  if (loaded.format === 'builtin' || (loaded.source ?? null) === null) return false;
  waiting.set(name, loaded);
  return true;
}

/**
 * @param {Module} module
 * @param {string} filename
 * @param {string | undefined} usualFormat
 * @param {(filename: string) => string} read
 */
function loadRequired(module, filename, usualFormat, read) {
  const { source, format } = waiting.get(filename) ?? loadFor(filename, usualFormat, read);
  waiting.delete(filename);
  const text = textOf(source ?? read(filename));
  if (format === 'json') module.exports = readJson(filename, text);
  else module._compile(text, filename, format ?? undefined);
}

/**
 * The format that a URL shows without its text being read.
 * @param {string} url
 */
function declaredFormat(url) {
  if (url.startsWith('node:')) return 'builtin';
  if (!url.startsWith('file:')) return undefined;
  const file = fromFileUrl(url);
  if (/\.(?:json|wasm)$/.test(file)) return file.slice(-4);
  const format = formatOf(file);
  if (isTypeScript(file)) return format ? `${format}-typescript` : null;
  return format ?? (file.endsWith('.js') ? null : undefined);
}

/**
 * @param {string} specifier
 * @param {string} referrer
 * @param {object} [attributes]
 * @param {boolean} [mustExist]
 * @returns {Resolved}
 */
function resolveImported(specifier, referrer, attributes, mustExist) {
  const importAttributes = { __proto__: null, ...attributes };
  const context = { parentURL: referrer, importAttributes, conditions: conditionsFor('import') };
  return runHooks('resolve', specifier, context, (given, { parentURL = referrer }) => {
    const url = resolveImport(`${given}`, `${parentURL}`, mustExist);
    return { url, format: declaredFormat(url) };
  });
}

/** @type {(url: string, context: import('./hooks').Context) => Loaded} */
function readImported(url, { format }) {
  if (url.startsWith('node:')) return { format: 'builtin', responseURL: url, source: null };
  if (url.startsWith('data:')) {
    const [, type, base64, body] = /^data:([^;,]*)[^,]*?(;base64)?,([^]*)$/.exec(url) ?? [];
    const text = require('../querystring').unescape(body ?? '');
    format ??= /\/(json|wasm)$/.exec(type)?.[1] ?? (/\/javascript$/.test(type) ? 'module' : type);
    return { format, responseURL: url, source: Buffer.from(text, base64 ? 'base64' : 'utf8') };
  }
  if (!url.startsWith('file:')) throw graph.unknownScheme(url);
  const file = fromFileUrl(url);
  format ??= graph.detectFormat(file) + (isTypeScript(file) ? '-typescript' : '');
  return { format, responseURL: url, source: require('../fs').readFileSync(file) };
}

/**
 * @param {import('../../bind/loader').ModuleRequest} request
 * @param {string} referrer
 * @returns {import('./graph').Entry}
 */
function entryFor(request, referrer) {
  const resolved = resolveImported(request.specifier, referrer, request.attributes);
  const { url } = resolved;
  if (graph.isLoaded(url)) return graph.sourceEntry(url, () => '');
  const importAttributes = resolved.importAttributes ?? { __proto__: null, ...request.attributes };
  const context = {
    format: resolved.format,
    importAttributes,
    conditions: conditionsFor('import'),
  };
  const loaded =
    imported.get(url) ??
    runHooks('load', url, context, (given, changed) => {
      const result = readImported(given, changed);
      graph.checkAttributes(given, result.format === 'json', changed.importAttributes);
      return result;
    });
  imported.set(url, loaded);
  const filename = filenameOf(url);
  const text = () => {
    const source = loaded.source ? textOf(loaded.source) : (loaded.source ?? readText(filename));
    const hasTypes = loaded.format?.endsWith('-typescript');
    return hasTypes ? require('../typescript').stripFile(source, filename) : source;
  };
  switch (loaded.format?.replace(/-typescript$/, '')) {
    case 'builtin':
      return { url, module: facades.builtinFacade(url, request.names) };
    case 'module':
      return graph.sourceEntry(url, text);
    case 'wasm':
      return graph.wasmEntry(url, () => loaded.source);
    case 'json':
      return graph.remember(url, () => {
        return { url, module: facades.valueFacade(() => readJson(filename, text())) };
      });
    case 'commonjs':
      return graph.remember(`true ${url}`, () => {
        if (!Module._cache[filename]) waiting.set(filename, loaded);
        return { url, module: facades.commonJsFacade(filename, true, text()), isCommonJs: true };
      });
    default: {
      const message = `Unknown module format: ${loaded.format ?? null} for URL ${url}`;
      throw nodeError(RangeError, 'ERR_UNKNOWN_MODULE_FORMAT', message);
    }
  }
}

/** @typedef {typeof loader} Loader */
const loader = { entryFor, loadRequired, replacesBuiltin, resolveImported, resolveRequired };

/** @param {{ resolve?: Function, load?: Function }} hooks */
function registerHooks(hooks) {
  const added = register(hooks);
  settings.hooks = loader;
  return added;
}

module.exports = { registerHooks };
