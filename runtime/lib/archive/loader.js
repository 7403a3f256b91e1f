'use strict';

// Lets the module loaders read a compiled program's archive.

const archive = require('../../bind/archive');
const { env, execPath } = require('../../bind/process');
const settings = require('../main/settings');
const { AS_RUNTIME } = require('./format');
const { find, index, isFile, isInside } = require('./tree');

const EISDIR = -21;

/** @param {string} path */
function readText(path) {
  const found = find(path);
  if (typeof found === 'number') throw archive.error(found, 'open', path);
  if (!isFile(found.entry)) throw archive.error(EISDIR, 'read', path);
  const text = archive.text(found.entry[0], found.entry[1]);
  return text[0] === '\ufeff' ? text.slice(1) : text;
}

/** @param {typeof import('../../bind/loader')} loader */
function overlay(loader) {
  const real = { kindOf: loader.kindOf, realPath: loader.realPath, readText: loader.readText };
  loader.kindOf = (path) => {
    if (!isInside(path)) return real.kindOf(path);
    const found = find(path);
    if (typeof found === 'number') return undefined;
    return isFile(found.entry) ? 'file' : 'directory';
  };
  loader.realPath = (path) => {
    if (!isInside(path)) return real.realPath(path);
    const found = find(path);
    return typeof found === 'number' ? path : found.path;
  };
  loader.readText = (file) => (isInside(file) ? readText(file) : real.readText(file));

  const isRuntime = env[AS_RUNTIME] === execPath();
  if (isRuntime) delete env[AS_RUNTIME];
  settings.compiled = { main: isRuntime ? undefined : index.main, scripts: new Map(index.scripts) };
}

module.exports = { overlay };
