'use strict';

// Reads package.json files.

const settings = require('../main/settings');
const { kindOf, readText } = require('./files');
const { dirname } = require('./paths');

/**
 * @typedef {object} Package
 * @property {string} folder
 * @property {string} file
 * @property {string} [name]
 * @property {string} [main]
 * @property {'module' | 'commonjs'} [type]
 * @property {unknown} exports
 * @property {unknown} imports
 */

/** @type {Map<string, Package | undefined>} */
const packages = new Map();

/**
 * @param {string} file
 * @param {string} [text]
 */
function readJson(file, text = readText(file)) {
  try {
    return JSON.parse(text);
  } catch (error) {
    const place = /<input>(:\d+:\d+)/.exec(error.stack)?.[1] ?? '';
    error.message = text.includes('\0')
      ? `${file}: it is not UTF-8 text`
      : `${file}${place}: ${error.message}`;
    Error.captureStackTrace(error, readJson);
    throw error;
  }
}

/** @param {string} file */
function parse(file) {
  let reason = `${file}: it does not hold an object`;
  try {
    const data = readJson(file);
    if (typeof data === 'object' && data !== null && !Array.isArray(data)) return data;
  } catch (error) {
    reason = error.message;
  }
  const message = `Invalid package config ${reason}`;
  throw require('../internal/errors').nodeError(Error, 'ERR_INVALID_PACKAGE_CONFIG', message);
}

/**
 * @param {string} folder
 * @returns {Package | undefined}
 */
function packageAt(folder) {
  if (packages.has(folder)) return packages.get(folder);
  const file = `${folder === '/' ? '' : folder}/package.json`;
  let found;
  if (kindOf(file) === 'file') {
    const { name, main, type, exports, imports } = parse(file);
    found = {
      folder,
      file,
      name: typeof name === 'string' ? name : undefined,
      main: typeof main === 'string' ? main : undefined,
      type: type === 'module' || type === 'commonjs' ? type : undefined,
      exports:
        typeof exports === 'string' || typeof exports === 'object'
          ? (exports ?? undefined)
          : undefined,
      imports,
    };
  }
  packages.set(folder, found);
  return found;
}

/**
 * The package that a file belongs to.
 * @param {string} file
 */
function packageOf(file) {
  for (let folder = dirname(file); !folder.endsWith('/node_modules'); folder = dirname(folder)) {
    const found = packageAt(folder);
    if (found || folder === '/') return found;
  }
  return undefined;
}

/** @param {string} file */
function isTypeScript(file) {
  return (
    file.endsWith('ts') && /\.[cm]?ts$/.test(file) && !settings.options.has('--no-strip-types')
  );
}

/**
 * A file's text, with blanks for its types if it is TypeScript.
 * @param {string} file
 */
function readJavaScript(file) {
  const source = readText(file);
  return isTypeScript(file) ? require('../typescript').stripFile(source, file) : source;
}

/**
 * @param {string} file
 * @returns {'module' | 'commonjs' | undefined} Undefined if only its syntax can tell.
 */
function formatOf(file) {
  if (isTypeScript(file)) file = `${file.slice(0, -2)}js`;
  if (file.endsWith('.mjs')) return 'module';
  if (file.endsWith('.cjs')) return 'commonjs';
  const hasExtension = file.lastIndexOf('.') > file.lastIndexOf('/');
  return file.endsWith('.js') || !hasExtension ? packageOf(file)?.type : undefined;
}

module.exports = { formatOf, isTypeScript, packageAt, packageOf, readJavaScript, readJson };
