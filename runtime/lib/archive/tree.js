'use strict';

// Finds a path in a compiled program's archive.

const { text } = require('../../bind/archive');
const { DIGITS, HEADER_SIZE, ROOT } = require('./format');

/** @import { Entry, File, Folder, Index } from './format' */

const ENOENT = -2;
const ENOTDIR = -20;

const header = text(0, HEADER_SIZE);
/** @type {Index} */
const index = JSON.parse(
  text(Number(header.slice(-2 * DIGITS, -DIGITS)), Number(header.slice(-DIGITS))),
);

/** @type {(path: unknown) => path is string} */
const isInside = (path) =>
  typeof path === 'string' && path.startsWith(ROOT) && (path[ROOT.length] ?? '/') === '/';

/** @type {(entry: Entry) => entry is File} */
const isFile = (entry) => Array.isArray(entry);

/**
 * Links were followed when the archive was made, so none forms a loop.
 * @param {string} path One that `isInside`.
 * @param {boolean} [keepsLastLink]
 * @returns {{ entry: Entry, path: string } | number} With its real path; or a libuv code.
 */
function find(path, keepsLastLink) {
  const names = path.slice(ROOT.length).split('/');
  /** @type {Entry} */
  let entry = index.root;
  let reached = ROOT;
  for (let i = 1; i < names.length; i++) {
    const name = names[i];
    if (isFile(entry)) return ENOTDIR;
    if (name === '' || name === '.') continue;
    if (name === '..' ? reached === ROOT : !Object.hasOwn(Object(entry), name)) return ENOENT;
    entry =
      name === '..'
        ? reached.slice(0, reached.lastIndexOf('/'))
        : /** @type {Folder} */ (entry)[name];
    if (typeof entry === 'string' && (name === '..' || !keepsLastLink || i < names.length - 1))
      return find([entry, ...names.slice(i + 1)].join('/'), keepsLastLink);
    reached += `/${name}`;
  }
  return { entry, path: reached };
}

module.exports = { find, index, isFile, isInside };
