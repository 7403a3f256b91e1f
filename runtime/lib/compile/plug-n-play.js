'use strict';

// Compiling under Yarn's Plug'n'Play. Yarn says where each package is, and the executable gets links
// in node_modules folders that say the same, so it runs without Yarn.

const { yarnHooks } = require('../main/options');
const { requireAll } = require('../main/preload');
const { isBuiltin } = require('../module/builtins');
const Module = require('../module/commonjs');
const { resolveExport } = require('../module/package-maps');
const { packageAt, packageOf } = require('../module/packages');
const { dirname, isRelative, moduleFolders } = require('../module/paths');
const { pnpApiFor, pnpFolderOf } = require('../module/plug-n-play');
const { searchOwnPackage, splitRequest } = require('../module/search');
const { packageFolderOf, statusOf } = require('./contents');
const { CompileError } = require('./notes');

const loadYarnHooks = () => requireAll(yarnHooks());

/** @param {string} request */
const namesPackage = (request) => request[0] !== '/' && !isRelative(request) && !isBuiltin(request);

/**
 * What `require` will find in the executable. Yarn's own resolver has other conditions for "exports".
 * @param {string} request
 * @param {string} from
 * @returns {string}
 */
function resolveRequired(request, from) {
  const api = namesPackage(request) && pnpApiFor(from);
  if (!api) return Module._resolveFilename(request, Module.forFile(from));
  const own = searchOwnPackage(request, from);
  if (own) return resolveRequired(own, from);
  const [name, subpath] = splitRequest(request);
  const folder = pnpFolderOf(api, name, from);
  const owner = packageAt(folder);
  const path =
    owner?.exports === undefined
      ? `${folder}/${subpath.slice(2)}`
      : resolveExport(owner, subpath, 'require', from);
  return resolveRequired(path, from);
}

/**
 * @param {import('./contents').Contents} contents
 * @param {string} request One that has been resolved.
 * @param {string} from
 * @returns {string | undefined} The package's folder, if it is Yarn that knows it.
 */
function linkPackage(contents, request, from) {
  const api = namesPackage(request) && pnpApiFor(from);
  const owner = packageOf(from);
  const [name] = splitRequest(request);
  if (!api || !owner || (owner.name === name && owner.exports !== undefined)) return undefined;
  const folder = contents.follow(pnpFolderOf(api, name, from));
  contents.links.set(`${owner.folder}/node_modules/${name}`, folder);
  if (!packageFolderOf(from)) contents.fallbacks.set(name, folder);
  return folder;
}

/** Without the hooks no package can be found. @param {string} request @param {string} from */
function checkYarnHooks(request, from) {
  if (!namesPackage(request) || 'findPnpApi' in Module) return;
  if (!moduleFolders(dirname(from)).some((each) => statusOf(`${dirname(each)}/.pnp.cjs`))) return;
  throw new CompileError(
    `cannot find '${request}': this project uses Yarn's Plug'n'Play, so run \`yarn gyre compile\` or \`yarn exec gyre compile\``,
  );
}

module.exports = { checkYarnHooks, linkPackage, loadYarnHooks, resolveRequired };
