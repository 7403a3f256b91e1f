'use strict';

// What POSIX and Windows paths have in common: a root, then names between separators.

const validate = require('../internal/validate');

/**
 * Drops empty names and '.', and lets '..' cancel the name before it.
 * @param {string[]} names
 * @param {boolean} rooted Nothing lies above a root.
 */
function simplify(names, rooted) {
  const kept = [];
  for (const name of names) {
    if (name === '' || name === '.') continue;
    if (name !== '..') kept.push(name);
    else if (kept.length > 0 && kept[kept.length - 1] !== '..') kept.pop();
    else if (!rooted) kept.push(name);
  }
  return kept;
}

/**
 * The names that lead from one simplified path to another.
 * @param {string[]} from
 * @param {string[]} to
 * @param {(a: string, b: string) => boolean} same
 */
function route(from, to, same) {
  let shared = 0;
  while (shared < from.length && shared < to.length && same(from[shared], to[shared])) shared++;
  return [...from.slice(shared).fill('..'), ...to.slice(shared)];
}

/** @param {string} name */
function extensionOf(name) {
  const dot = name.lastIndexOf('.');
  return dot <= 0 || name === '..' ? '' : name.slice(dot);
}

/**
 * Makes the functions that only take a path apart or put it together.
 * @param {'/' | '\\'} sep '/' separates in both flavors.
 * @param {(path: string) => number} rootLength
 * @param {(path: string) => number} driveLength The part of the root that is never a base name.
 */
function makeFlavor(sep, rootLength, driveLength) {
  /**
   * @param {string} path
   * @param {number} floor Where names begin.
   * @returns {[start: number, end: number]} The place of the last name.
   */
  function lastName(path, floor) {
    let end = path.length;
    while (end > floor && (path[end - 1] === '/' || path[end - 1] === sep)) end--;
    if (end === floor) return [end, end];
    const separator = Math.max(path.lastIndexOf('/', end - 1), path.lastIndexOf(sep, end - 1));
    return [Math.max(separator + 1, floor), end];
  }

  /** @param {string} path */
  function dirname(path) {
    validate.checkString(path, 'path');
    const floor = rootLength(path);
    const [start] = lastName(path, floor);
    if (start === floor) return path.slice(0, floor) || '.';
    // POSIX leaves the meaning of exactly two leading slashes open, so they are kept.
    return path.slice(0, sep === '/' && floor === 1 && start === 2 ? 2 : start - 1);
  }

  /**
   * @param {string} path
   * @param {string} [suffix]
   */
  function basename(path, suffix) {
    if (suffix !== undefined) validate.checkString(suffix, 'suffix');
    validate.checkString(path, 'path');
    if (path === suffix) return '';
    const place = lastName(path, driveLength(path));
    const name = path.slice(place[0], place[1]);
    return suffix && name !== suffix && name.endsWith(suffix)
      ? name.slice(0, -suffix.length)
      : name;
  }

  /** @param {string} path */
  function extname(path) {
    // Web servers ask this of a plain name for each response.
    const isPlain = sep === '/' && typeof path === 'string' && !path.includes(sep);
    return extensionOf(isPlain ? path : basename(path));
  }

  /** @param {string} path */
  function parse(path) {
    validate.checkString(path, 'path');
    const floor = rootLength(path);
    const [start, end] = lastName(path, floor);
    const base = path.slice(start, end);
    const ext = extensionOf(base);
    const dir = path.slice(0, Math.max(start - 1, floor));
    return {
      root: path.slice(0, floor),
      dir,
      base,
      ext,
      name: base.slice(0, base.length - ext.length),
    };
  }

  /** @param {import('node:path').FormatInputPathObject} parts */
  function format(parts) {
    validate.checkObject(parts, 'pathObject');
    const { root, dir, name, ext } = parts;
    const base = parts.base || `${name || ''}${ext && ext[0] !== '.' ? '.' : ''}${ext || ''}`;
    return !dir || dir === root ? `${root || ''}${base}` : `${dir}${sep}${base}`;
  }

  /**
   * @param {string} path
   * @param {string} pattern
   * @returns {boolean}
   */
  function matchesGlob(path, pattern) {
    validate.checkString(path, 'path');
    validate.checkString(pattern, 'pattern');
    return require('minimatch').minimatch(path, pattern, {
      platform: sep === '/' ? 'linux' : 'win32',
      windowsPathsNoEscape: true,
      nocomment: true,
      nonegate: true,
      optimizationLevel: 2,
    });
  }

  return { dirname, basename, extname, format, parse, matchesGlob, sep };
}

module.exports = { makeFlavor, route, simplify };
