'use strict';
// fs.glob. Minimatch parses the patterns; only directories that could hold a match are read.

const { GLOBSTAR, Minimatch } = require('minimatch');
const binding = require('../../bind/fs');
const { UTF8 } = require('../buffer/encodings');
const { invalidArgType } = require('../internal/errors');
const validate = require('../internal/validate');
const { basename, dirname, join, resolve } = require('../path');
const { pathText, toPath } = require('./arguments');
const { direntOf, toDirents } = require('./stats');
const { leadsToDirectory } = require('./trees');

/** @import { Steps } from './styles' */
/** @typedef {import('minimatch').ParseReturnFiltered[]} Segments */

/** @type {(patterns: unknown, name: string) => Minimatch[]} */
function compile(patterns, name) {
  return [patterns].flat().map((pattern, index) => {
    validate.checkString(pattern, Array.isArray(patterns) ? `${name}[${index}]` : name);
    return new Minimatch(pattern, {
      nocomment: true,
      nonegate: true,
      optimizationLevel: 2,
      windowsPathsNoEscape: true,
    });
  });
}

class Search {
  /** @type {Map<string, unknown>} */
  found = new Map();
  /** Directories already searched for each tail of the current pattern. @type {Set<string>} */
  visited = new Set();

  /** @param {{ cwd?: unknown, exclude?: unknown, followSymlinks?: unknown, withFileTypes?: unknown }} options */
  constructor({ cwd = '.', exclude, followSymlinks, withFileTypes }) {
    if (followSymlinks != null) validate.checkBoolean(followSymlinks, 'options.followSymlinks');
    this.followsLinks = Boolean(followSymlinks);
    this.root = pathText(toPath(cwd, 'options.cwd'));
    this.typed = Boolean(withFileTypes);
    if (exclude != null && typeof exclude !== 'function' && !Array.isArray(exclude)) {
      throw invalidArgType('options.exclude', ['string[]', 'function'], exclude);
    }
    this.excludeEntry = typeof exclude === 'function' ? exclude : undefined;
    this.excluded = Array.isArray(exclude)
      ? compile(
          exclude.map((pattern) =>
            typeof pattern === 'string' ? resolve(this.root, pattern) : pattern,
          ),
          'options.exclude',
        )
      : [];
  }

  /** @type {(path: string, entry: unknown) => boolean} */
  excludes(path, entry) {
    if (this.excludeEntry) return this.excludeEntry(this.typed ? entry : path);
    return this.excluded.some((pattern) => pattern.match(resolve(this.root, path)));
  }

  /** @type {(path: string) => Steps} */
  *list(path) {
    const directory = path[0] === '/' ? path : join(this.root, path);
    try {
      return toDirents(yield [binding.scandir, directory, UTF8, true], directory);
    } catch {
      return [];
    }
  }

  /** @type {(path: string) => Steps} */
  *lookUp(path) {
    const full = path[0] === '/' ? path : join(this.root, path);
    try {
      return direntOf(basename(full), yield [binding.lstat, full, false], dirname(full));
    } catch {
      return undefined;
    }
  }

  /**
   * Whether `**` goes through a link. One that leads to a directory above it would never end.
   * @type {(path: string, entry: import('./stats').Entry) => Steps}
   */
  *follows(path, entry) {
    const full = resolve(this.root, path);
    if (!this.followsLinks || !entry.isSymbolicLink() || !(yield* leadsToDirectory(full)))
      return false;
    const target = yield [binding.realpath, full, UTF8];
    for (let above = path; above !== dirname(above);) {
      above = dirname(above);
      if (target === (yield [binding.realpath, resolve(this.root, above), UTF8])) return false;
    }
    return true;
  }

  /**
   * Matches what is left of a pattern beneath `path`.
   * @type {(path: string, rest: Segments, entry?: import('./stats').Entry) => Steps}
   */
  *walk(path, rest, entry) {
    if (this.visited.has(`${rest.length} ${path}`)) return;
    this.visited.add(`${rest.length} ${path}`);
    const [segment, ...tail] = rest;
    if (segment === undefined) {
      entry ??= yield* this.lookUp(path);
      if (entry && !this.found.has(path)) this.found.set(path, this.typed ? entry : path);
    } else if (segment === '') {
      if (yield* leadsToDirectory(resolve(this.root, path))) yield* this.walk(path, tail, entry);
    } else if (typeof segment === 'string') {
      const child = join(path, segment);
      const named = yield* this.lookUp(child);
      if (named && !this.excludes(child, named)) yield* this.walk(child, tail, named);
    } else {
      if (
        segment === GLOBSTAR &&
        (entry === undefined ||
          (!entry.isFile() && (entry.isDirectory() || this.followsLinks)) ||
          tail.length > 0)
      )
        yield* this.walk(path, tail, entry);
      for (const inner of yield* this.list(path)) {
        const child = join(path, inner.name);
        if (
          !(segment === GLOBSTAR ? inner.name[0] !== '.' : segment.test(inner.name)) ||
          this.excludes(child, inner)
        )
          continue;
        if (segment === GLOBSTAR && (inner.isDirectory() || (yield* this.follows(child, inner))))
          yield* this.walk(child, rest, inner);
        else if (tail.length === 0 || (segment !== GLOBSTAR && !inner.isFile()))
          yield* this.walk(child, tail, inner);
      }
    }
  }

  /** @type {(patterns: Minimatch[]) => Steps} */
  *run(patterns) {
    for (const segments of patterns.flatMap((pattern) => pattern.set)) {
      this.visited.clear();
      yield* segments[0] === '' ? this.walk('/', segments.slice(1)) : this.walk('.', segments);
    }
    return [...this.found.values()];
  }
}

/** @type {import('./styles').Operation} */
function glob(done, patterns, options = Object.create(null)) {
  validate.checkObject(options, 'options');
  return require('./styles').runSteps(done, new Search(options).run(compile(patterns, 'patterns')));
}

module.exports = { glob };
