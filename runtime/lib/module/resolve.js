'use strict';

// Finds the URL that `import` means.

const Module = require('./commonjs');
const { kindOf } = require('./files');
const { packageAt, packageOf } = require('./packages');
const {
  dirname,
  fromFileUrl,
  isRelative,
  moduleFolders,
  resolvePath,
  toFileUrl,
} = require('./paths');
const { canonical, entryOf, splitRequest } = require('./search');

const maps = () => require('./package-maps');
const pnp = () => require('./plug-n-play');
const isBuiltin = (/** @type {string} */ name) => require('./builtins').isBuiltin(name);

/**
 * @param {string} code
 * @param {string} message
 * @param {ErrorConstructor} [Type]
 */
function loaderError(code, message, Type = Error) {
  return require('../internal/errors').nodeError(Type, code, message);
}

/** @param {string} importer */
const pnpApiFor = (importer) => ('findPnpApi' in Module ? pnp().pnpApiFor(importer) : undefined);

/**
 * @param {string} name
 * @param {string} importer
 */
function installedFolder(name, importer) {
  const api = pnpApiFor(importer);
  if (api) return pnp().pnpFolderOf(api, name, importer);
  return moduleFolders(dirname(importer))
    .map((place) => `${place}/${name}`)
    .find((place) => kindOf(place) === 'directory');
}

/**
 * @param {string} specifier
 * @param {string} importer
 * @returns {string} A path or a node: URL.
 */
function resolvePackage(specifier, importer) {
  if (isBuiltin(specifier)) return `node:${specifier}`;
  const api = specifier === 'pnpapi' && pnpApiFor(importer);
  if (api) return api.resolveToUnqualified(specifier, importer);
  const [name, subpath] = splitRequest(specifier);
  if (/^(?:\.|@[^/]*$|$)|[%\\]/.test(name)) {
    const message = `Invalid module "${specifier}" is not a valid package name imported from ${importer}`;
    throw loaderError('ERR_INVALID_MODULE_SPECIFIER', message, TypeError);
  }
  const own = packageOf(importer);
  const folder =
    own?.name === name && own.exports !== undefined ? own.folder : installedFolder(name, importer);
  if (folder) {
    const owner = packageAt(folder);
    if (owner?.exports !== undefined)
      return maps().resolveExport(owner, subpath, 'import', importer);
    if (subpath !== '.') return resolvePath(folder, decodeURIComponent(subpath));
    const entry = entryOf(folder, ['.js', '.json', '.node']);
    if (entry) return entry;
  }
  throw loaderError(
    'ERR_MODULE_NOT_FOUND',
    `Cannot find package '${name}' imported from ${importer}`,
  );
}

/**
 * @param {string} specifier Without a query or fragment.
 * @param {string} importer
 */
function locate(specifier, importer) {
  if (/%2f|%5c/i.test(specifier)) {
    const message = `Invalid module "${specifier}" must not include encoded "/" or "\\" characters`;
    throw loaderError('ERR_INVALID_MODULE_SPECIFIER', message, TypeError);
  }
  const isUrl = specifier.startsWith('file:');
  if (isUrl || specifier[0] === '/' || isRelative(specifier)) {
    const text = isUrl ? fromFileUrl(specifier) : decodeURIComponent(specifier);
    const path = resolvePath(dirname(importer), text);
    return specifier.endsWith('/') && path !== '/' ? `${path}/` : path;
  }
  if (specifier[0] !== '#') return resolvePackage(specifier, importer);
  const target = maps().resolvePrivate(specifier, 'import', importer);
  return target[0] === '/' ? target : resolvePackage(target, importer);
}

/**
 * The URL that a specifier spells, if it is one. Most are plain enough to need no parser.
 * @param {string} specifier
 * @param {string} referrer
 */
function normalize(specifier, referrer) {
  if (/^(?:data:|(?:node:|file:\/\/(?=\/))?(?!\/\/)[\w@#~+./-]*$)/.test(specifier))
    return specifier;
  const isPath = specifier[0] === '/' || isRelative(specifier);
  const { URL } = require('../web/url');
  return URL.parse(specifier, isPath ? referrer : undefined)?.href ?? specifier;
}

/**
 * @param {string} given
 * @param {string} referrer A URL.
 * @param {boolean} [mustExist]
 */
function resolveImport(given, referrer, mustExist = true) {
  const specifier = normalize(given, referrer);
  if (/^(?!file:)[a-z][a-z\d+.-]*:/i.test(specifier)) return specifier;
  if (!referrer.startsWith('file:') && !specifier.startsWith('file:') && !isBuiltin(specifier)) {
    const message = `Failed to resolve module specifier "${specifier}" from "${referrer}"`;
    throw loaderError('ERR_UNSUPPORTED_RESOLVE_REQUEST', message, TypeError);
  }
  const importer = referrer.startsWith('file:') ? fromFileUrl(referrer) : '/';
  const [, bare, query = '', hash = ''] =
    /^(#?[^?#]*)(?:(\?[^#]+)|\?)?(?:(#[^]+)|#)?$/.exec(specifier) ?? [];
  const suffix = query + hash;
  const path = locate(bare, importer);
  if (path[0] !== '/') return path;
  const kind = path.endsWith('/') ? 'directory' : kindOf(path);
  if (kind === 'file') return toFileUrl(canonical(path)) + suffix;
  const url = toFileUrl(path) + suffix;
  if (!mustExist) return url;
  const error = kind
    ? loaderError(
        'ERR_UNSUPPORTED_DIR_IMPORT',
        `Directory import '${path}' is not supported resolving ES modules imported from ${importer}`,
      )
    : loaderError('ERR_MODULE_NOT_FOUND', `Cannot find module '${path}' imported from ${importer}`);
  throw Object.assign(error, { url });
}

module.exports = { resolveImport };
