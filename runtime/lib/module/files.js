'use strict';

// How the loaders read files. Yarn's Plug'n'Play keeps packages in zip archives and virtual folders,
// which only the functions that it puts in node:fs can see.

const loader = require('../../bind/loader');
const settings = require('../main/settings');

/** @param {string} path @returns {Record<string, any> | undefined} */
function patchedFsFor(path) {
  const reader = settings.fileReader;
  if (!reader || reader.fs.readFileSync === reader.original) return undefined;
  return /\.zip\/|\/__virtual__\//.test(path) ? reader.fs : undefined;
}

/** @type {typeof loader.kindOf} */
function kindOf(path) {
  const fs = patchedFsFor(path);
  if (!fs) return loader.kindOf(path);
  try {
    return fs.statSync(path).isDirectory() ? 'directory' : 'file';
  } catch {
    return undefined;
  }
}

/** @param {string} path @returns {string} */
const realPath = (path) => patchedFsFor(path)?.realpathSync(path) ?? loader.realPath(path);

/** @param {string} path @returns {string} */
const readText = (path) =>
  patchedFsFor(path)
    ?.readFileSync(path, 'utf8')
    .replace(/^\ufeff/, '') ?? loader.readText(path);

module.exports = { kindOf, readText, realPath };
