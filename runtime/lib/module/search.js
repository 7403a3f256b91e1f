'use strict';

// Finds the file that `require` means.

const { env } = require('../../bind/process');
const { options } = require('../main/settings');
const { kindOf, realPath } = require('./files');
const { packageAt, packageOf } = require('./packages');
const { resolvePath } = require('./paths');

const keepsLinks = options.has('--preserve-symlinks') || env.NODE_PRESERVE_SYMLINKS === '1';

const maps = () => require('./package-maps');

/**
 * A module's one name, however it was reached.
 * @param {string} file
 * @param {boolean} [isMain]
 */
function canonical(file, isMain) {
  return (isMain ? options.has('--preserve-symlinks-main') : keepsLinks) ? file : realPath(file);
}

/**
 * @param {string} path
 * @param {string[]} extensions
 */
function withExtension(path, extensions) {
  for (const extension of extensions) {
    if (kindOf(path + extension) === 'file') return path + extension;
  }
  return undefined;
}

/**
 * The "main" of a folder, or its index.
 * @param {string} folder
 * @param {string[]} extensions
 */
function entryOf(folder, extensions) {
  const main = packageAt(folder)?.main;
  const path = main && resolvePath(folder, main);
  const named =
    path &&
    (withExtension(path, ['', ...extensions]) ?? withExtension(`${path}/index`, extensions));
  return named || withExtension(`${folder}/index`, extensions);
}

/**
 * @param {string} request
 * @returns {[name: string, subpath: string]}
 */
function splitRequest(request) {
  const end = request.indexOf('/', request[0] === '@' ? request.indexOf('/') + 1 : 0);
  return end < 0 ? [request, '.'] : [request.slice(0, end), `.${request.slice(end)}`];
}

/**
 * @param {string} path What a package's map gave.
 * @param {string} packageFile
 */
function mappedFile(path, packageFile) {
  if (kindOf(path) === 'file') return path;
  const facts = { code: 'MODULE_NOT_FOUND', path: packageFile };
  throw Object.assign(new Error(`Cannot find module '${path}'`), facts);
}

/**
 * @param {string} request
 * @param {string} folder
 * @param {boolean} isBare
 * @param {string[]} extensions
 * @param {string} [importer]
 * @returns {string | undefined}
 */
function searchFolder(request, folder, isBare, extensions, importer) {
  if (isBare) {
    if (kindOf(folder) !== 'directory') return undefined;
    const [name, subpath] = splitRequest(request);
    const owner = packageAt(resolvePath(folder, name));
    if (owner?.exports !== undefined) {
      return mappedFile(maps().resolveExport(owner, subpath, 'require', importer), owner.file);
    }
  }
  const path = resolvePath(folder, request);
  const kind = kindOf(path);
  const last = request.slice(request.lastIndexOf('/') + 1);
  const namesFolder = last === '' || last === '.' || last === '..';
  const file = namesFolder ? undefined : kind === 'file' ? path : withExtension(path, extensions);
  if (file || kind !== 'directory') return file;
  return entryOf(path, extensions) ?? refuseBrokenPackage(path, request);
}

/**
 * Going on to look elsewhere could load another version of a package that is only half installed.
 * @param {string} folder
 * @param {string} request
 */
function refuseBrokenPackage(folder, request) {
  const owner = packageAt(folder);
  if (!owner?.main) return undefined;
  const message = `Cannot find module '${resolvePath(folder, owner.main)}'. Please verify that the package.json has a valid "main" entry`;
  const facts = { code: 'MODULE_NOT_FOUND', path: owner.file, requestPath: request };
  throw Object.assign(new Error(message), facts);
}

/**
 * Looks in the importer's own package, through its "imports" or its name.
 * @param {string} request
 * @param {string} importer
 * @returns {string | undefined} A file, or another package's name.
 */
function searchOwnPackage(request, importer) {
  const owner = packageOf(importer);
  if (request[0] === '#' && owner?.imports != null) {
    const target = maps().resolvePrivate(request, 'require', importer);
    return target[0] === '/' ? mappedFile(target, owner.file) : target;
  }
  const [name, subpath] = splitRequest(request);
  if (owner?.exports === undefined || owner.name !== name) return undefined;
  return mappedFile(maps().resolveExport(owner, subpath, 'require', importer), owner.file);
}

module.exports = { canonical, entryOf, searchFolder, searchOwnPackage, splitRequest };
