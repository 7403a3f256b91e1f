'use strict';

// Lays out a program's files as an archive; see ../archive/format.js.

const { DIGITS, HEADER_SIZE, MAGIC, ROOT, VERSION } = require('../archive/format');
const fs = require('../fs');
const { bytecodeOf } = require('./bytecode');
const { CompileError } = require('./notes');

/** @import { Entry, Folder, Index } from '../archive/format' */
/** @import { Collector } from './collector' */

const MAX_FILES_BYTES = 2 ** 30;

/**
 * @param {Folder} root
 * @param {string} path
 * @param {Entry} entry
 */
function insert(root, path, entry) {
  const names = path.split('/').slice(2);
  const last = names.pop();
  let folder = root;
  for (const name of names) folder = /** @type {Folder} */ (folder[name] ??= Object.create(null));
  if (last) folder[last] ??= entry;
}

/**
 * @param {Collector} collector
 * @param {string} main
 * @returns {Uint8Array[]} The archive, in parts.
 */
function pack(collector, main) {
  const { contents, scripts } = collector;
  const files = [...contents.files].sort();
  if (files.reduce((sum, file) => sum + fs.statSync(file).size, 0) > MAX_FILES_BYTES)
    throw new CompileError('the files come to more than 1 GiB, which is the limit');
  // No path of this machine goes in.
  const common = contents.commonFolder();
  const inside = (/** @type {string} */ path) => ROOT + path.slice(common.length);

  /** @type {Uint8Array[]} */
  const parts = [];
  let size = HEADER_SIZE;
  /** @type {(bytes: Uint8Array) => [offset: number, length: number]} */
  function append(bytes) {
    parts.push(bytes);
    size += bytes.length;
    return [size - bytes.length, bytes.length];
  }

  append(bytecodeOf(collector));
  /** @type {Folder} */
  const root = Object.create(null);
  for (const file of files) {
    const modifiedMs = Math.floor(fs.statSync(file).mtimeMs);
    insert(root, inside(file), [...append(fs.readFileSync(file)), modifiedMs]);
  }
  for (const folder of contents.folders) insert(root, inside(folder), Object.create(null));
  for (const [link, target] of contents.links) {
    insert(root, inside(target), Object.create(null));
    insert(root, inside(link), inside(target));
  }
  for (const [name, folder] of contents.fallbacks)
    insert(root, `${ROOT}/node_modules/${name}`, inside(folder));
  // Or the search for a module's type would go on into the real root folder.
  root['package.json'] ??= [...append(Buffer.from('{}\n')), 0];

  /** @type {Index} */
  const index = {
    main: inside(main),
    root,
    scripts: [...scripts].map(([path, file]) => [path, inside(file)]),
  };
  const numbers = [VERSION, ...append(Buffer.from(JSON.stringify(index)))];
  const header = MAGIC + numbers.map((number) => `${number}`.padStart(DIGITS, '0')).join('');
  return [Buffer.from(header), ...parts];
}

module.exports = { pack };
