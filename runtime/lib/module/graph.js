'use strict';

// Compiles ES modules and joins them to their imports.

const { EsModule } = require('../../bind/loader');
const settings = require('../main/settings');
const Module = require('./commonjs');
const { compileCommonJs, couldBeModule } = require('./compile');
const { readText } = require('./files');
const { formatOf, isTypeScript, readJavaScript } = require('./packages');
const { dirname, fromFileUrl } = require('./paths');
const { resolveImport } = require('./resolve');

const facades = () => require('./facades');

// A native function without a name has no frame. This one's would pass for the program's own.
Reflect.deleteProperty(EsModule.prototype.evaluate, 'name');

/** @typedef {import('../../bind/loader').ModuleRequest} ModuleRequest */
/**
 * @typedef {object} Entry
 * @property {string} url
 * @property {EsModule} module
 * @property {Entry[]} [dependencies] Set once all of them have been found.
 * @property {boolean} [isCommonJs]
 * @property {unknown} [required] What `require` gives for it.
 */

/** @type {Map<string, Entry>} */
const entries = new Map();

/** @type {Map<string, string>} */
const formats = new Map();

/**
 * @param {string} code
 * @param {string} message
 * @param {ErrorConstructor} [Type]
 */
function loaderError(code, message, Type = TypeError) {
  return require('../internal/errors').nodeError(Type, code, message);
}

/**
 * @param {string} key
 * @param {() => Entry} make
 */
function remember(key, make) {
  let entry = entries.get(key);
  if (!entry) entries.set(key, (entry = make()));
  return entry;
}

/**
 * @param {string} url
 * @param {() => string} read
 */
function sourceEntry(url, read) {
  return remember(url, () => {
    const source = read();
    settings.noteSource?.(url, source);
    const module = new EsModule(source, url);
    const filename = url.startsWith('file:') ? fromFileUrl(url) : undefined;
    Object.assign(module.meta, filename && { dirname: dirname(filename), filename }, {
      main: false,
      resolve: (/** @type {unknown} */ specifier) =>
        settings.hooks?.resolveImported(`${specifier}`, url, {}, false).url ??
        resolveImport(`${specifier}`, url, false),
      url,
    });
    return { url, module };
  });
}

/** @type {(url: string, read: () => any) => Entry} */
const wasmEntry = (url, read) =>
  remember(url, () => ({ url, module: require('../wasm/es-module').wasmModule(url, read()) }));

/** @param {string} file */
function detectFormat(file) {
  const extension = /\.[^./]*$/.exec(file)?.[0] ?? '.js';
  if (extension === '.json' || extension === '.wasm') return extension.slice(1);
  if (!/^\.[cm]?js$/.test(extension) && !isTypeScript(file)) {
    throw loaderError(
      'ERR_UNKNOWN_FILE_EXTENSION',
      `Unknown file extension "${extension}" for ${file}`,
    );
  }
  const declared = formatOf(file);
  if (declared) return declared;
  const source = readJavaScript(file);
  try {
    compileCommonJs(source, file);
  } catch (error) {
    if (couldBeModule(source, error)) return 'module';
  }
  return 'commonjs';
}

/**
 * @param {string} url
 * @param {boolean} isJson
 * @param {Record<string, string>} [attributes]
 */
function checkAttributes(url, isJson, attributes = {}) {
  const { type } = attributes;
  const odd = Object.keys(attributes).find((key) => key !== 'type' || type !== 'json');
  if (odd) {
    const message = `Import attribute "${odd}" with value "${attributes[odd]}" is not supported`;
    throw loaderError('ERR_IMPORT_ATTRIBUTE_UNSUPPORTED', message);
  }
  if (isJson && !type) {
    const message = `Module "${url}" needs an import attribute of "type: json"`;
    throw loaderError('ERR_IMPORT_ATTRIBUTE_MISSING', message);
  }
  if (type && !isJson) {
    throw loaderError(
      'ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE',
      `Module "${url}" is not of type "json"`,
    );
  }
}

/**
 * @param {string} url
 * @param {ModuleRequest} request
 */
function fileEntry(url, { attributes, names }) {
  const file = fromFileUrl(url);
  const format = formats.get(file) ?? detectFormat(file);
  formats.set(file, format);
  checkAttributes(url, format === 'json', attributes);
  if (format === 'module') return sourceEntry(url, () => readJavaScript(file));
  if (format === 'wasm') return wasmEntry(url, () => require('../fs').readFileSync(file));
  if (format === 'json') {
    return remember(url, () => ({ url, module: facades().valueFacade(() => Module._load(file)) }));
  }
  const withNames = !names || names.some((name) => name !== 'default');
  return remember(`${withNames} ${url}`, () => {
    return { url, module: facades().commonJsFacade(file, withNames), isCommonJs: true };
  });
}

/**
 * @param {string} url
 * @param {ModuleRequest} request
 */
function dataEntry(url, { attributes }) {
  const [, type = '', base64, body = ''] = /^data:([^;,]*)[^,]*?(;base64)?,([^]*)$/.exec(url) ?? [];
  if (type === 'application/wasm' && base64) {
    checkAttributes(url, false, attributes);
    return wasmEntry(url, () => Buffer.from(body, 'base64'));
  }
  const isJson = type === 'application/json';
  if (!isJson && !/^(?:text|application)\/javascript$/.test(type)) {
    throw loaderError(
      'ERR_UNKNOWN_MODULE_FORMAT',
      `Unknown module format: ${type} for URL ${url}`,
      RangeError,
    );
  }
  checkAttributes(url, isJson, attributes);
  const text = require('../querystring').unescape(body);
  const read = () => (base64 ? Buffer.from(text, 'base64').toString() : text);
  if (!isJson) return sourceEntry(url, read);
  return remember(url, () => ({ url, module: facades().valueFacade(() => JSON.parse(read())) }));
}

/**
 * @param {ModuleRequest} request
 * @param {string} referrer A URL.
 * @returns {Entry}
 */
function entryFor(request, referrer) {
  if (settings.hooks) return settings.hooks.entryFor(request, referrer);
  const url = resolveImport(request.specifier, referrer);
  if (url.startsWith('file:')) return fileEntry(url, request);
  if (url.startsWith('data:')) return dataEntry(url, request);
  if (url.startsWith('node:')) {
    checkAttributes(url, false, request.attributes);
    return { url, module: facades().builtinFacade(url, request.names) };
  }
  throw unknownScheme(url);
}

/** @param {string} url */
function unknownScheme(url) {
  const message = `Only file:, data: and node: URLs can be imported. Received '${url}'`;
  return loaderError('ERR_UNSUPPORTED_ESM_URL_SCHEME', message, Error);
}

/**
 * Loads all that `root` leads to.
 * @param {Entry} root
 * @returns {Set<Entry>} Those reached, up to and including the first that has already run.
 */
function loadGraph(root) {
  const reached = new Set([root]);
  for (const entry of reached) {
    const { module, url } = entry;
    if (module.status === 'evaluated') continue;
    if (!entry.dependencies) {
      const dependencies = module.requests().map((request) => entryFor(request, url));
      module.link(dependencies.map((dependency) => dependency.module));
      entry.dependencies = dependencies;
    }
    for (const dependency of entry.dependencies) reached.add(dependency);
  }
  return reached;
}

/**
 * The engine keeps no place for an import, so it is looked for in the file's text.
 * @param {string} url
 * @param {string} specifier
 * @param {string} name
 * @returns {string} The URL, with a line and a column if they were found.
 */
function placeOfImport(url, specifier, name) {
  let source;
  try {
    source = readText(fromFileUrl(url));
  } catch {
    return url;
  }
  const literal = (/** @type {string} */ text) => text.replace(/[^\w]/g, '\\$&');
  const from = `from\\s*['"]${literal(specifier)}['"]`;
  const named = RegExp(`(?<=[{,\\s])${literal(name)}(?=[,\\s}])[^{};]*\\}\\s*${from}`);
  const match = named.exec(source) ?? RegExp(from).exec(source);
  if (!match) return url;
  const lines = source.slice(0, match.index).split('\n');
  return `${url}:${lines.length}:${lines[lines.length - 1].length + 1}`;
}

/**
 * Adds to the engine's error for a missing export where the import is, and what to do if its target
 * is CommonJS.
 * @param {Error & { importer?: string }} error
 * @param {Set<Entry>} graph
 */
function explainLinkError(error, graph) {
  const [, specifier, name] =
    /^The requested module '(.*)' does not provide an export named '(.*)'$/.exec(error?.message) ??
    [];
  const importer = name && [...graph].find(({ url }) => url === error.importer);
  if (!importer) return error;
  const index = importer.module.requests().findIndex((request) => request.specifier === specifier);
  const message = importer.dependencies?.[index]?.isCommonJs
    ? `Named export '${name}' not found. The requested module '${specifier}' is a CommonJS ` +
      'module; import its default export, which is module.exports'
    : error.message;
  return Object.assign(new SyntaxError(message), {
    stack: `SyntaxError: ${message}\n    at ${placeOfImport(importer.url, specifier, name)}`,
  });
}

/** @param {string} url */
const isLoaded = (url) => entries.has(url);

module.exports = {
  checkAttributes,
  detectFormat,
  entryFor,
  explainLinkError,
  isLoaded,
  loadGraph,
  remember,
  sourceEntry,
  unknownScheme,
  wasmEntry,
};
