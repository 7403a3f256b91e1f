'use strict';

// The files and links that go into an executable, by their real paths on this machine.

const fs = require('../fs');
const { basename, dirname, resolve } = require('../path');

/** @param {string} path */
const statusOf = (path) => {
  try {
    return fs.statSync(path);
  } catch {
    return undefined;
  }
};

/**
 * The folder of the installed package that holds a path.
 * @param {string} path
 */
const packageFolderOf = (path) => /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0];

/**
 * @param {string} folder
 * @param {(path: string) => boolean} enters Whether to look in a folder inside it.
 * @param {Set<string>} [visiting] Real paths, since a link may lead back up.
 * @returns {string[]} Its files, and its empty folders with a slash after them.
 */
function filesIn(folder, enters, visiting = new Set()) {
  const real = fs.realpathSync(folder);
  if (visiting.has(real)) return [];
  const names = fs.readdirSync(folder);
  if (names.length === 0) return [`${folder}/`];
  return names.flatMap((/** @type {string} */ name) => {
    const path = resolve(folder, name);
    const status = statusOf(path);
    if (!status?.isDirectory()) return status?.isFile() ? [path] : [];
    return enters(path) ? filesIn(path, enters, new Set(visiting).add(real)) : [];
  });
}

class Contents {
  /** @type {Set<string>} */
  files = new Set();
  /** @type {Set<string>} */
  folders = new Set();
  /** To real paths. @type {Map<string, string>} */
  links = new Map();
  /** The folders of packages that every module can load, by name. @type {Map<string, string>} */
  fallbacks = new Map();
  /** @type {Map<string, string>} */
  #realPaths = new Map([['/', '/']]);

  /**
   * Keeps the links on the way to a path that exists.
   * @param {string} path
   * @returns {string} The real path.
   */
  follow(path) {
    let real = this.#realPaths.get(path);
    if (real === undefined) {
      real = resolve(this.follow(dirname(path)), basename(path));
      if (fs.lstatSync(real).isSymbolicLink()) this.links.set(real, (real = fs.realpathSync(real)));
      this.#realPaths.set(path, /** @type {string} */ (real));
    }
    return /** @type {string} */ (real);
  }

  /** @param {string} path A file or a folder. @returns {string} The real path. */
  add(path) {
    const real = this.follow(resolve(path));
    (statusOf(real)?.isDirectory() ? this.folders : this.files).add(real);
    return real;
  }

  /** Adds what the loader reads to resolve a request in that folder. @param {string} folder */
  addManifest(folder) {
    if (statusOf(`${folder}/package.json`)?.isFile()) this.add(`${folder}/package.json`);
  }

  /** The deepest folder that holds everything. Packages keep their `node_modules`. */
  commonFolder() {
    const paths = [...this.files, ...this.folders, ...this.links.keys(), ...this.links.values()];
    let folder = dirname(paths[0]).replace(/\/node_modules(?:\/.*)?$/, '');
    for (const path of paths) {
      while (!`${path}/`.startsWith(`${folder}/`))
        folder = folder.slice(0, folder.lastIndexOf('/'));
    }
    return folder;
  }
}

module.exports = { Contents, filesIn, packageFolderOf, statusOf };
