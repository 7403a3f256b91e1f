'use strict';

// Follows a program's references, to gather every file that it can load.

const { isBuiltin } = require('../module/builtins');
const { readText } = require('../module/files');
const { resolvePrivate } = require('../module/package-maps');
const { formatOf, packageOf, readJavaScript, readJson } = require('../module/packages');
const { fromFileUrl, isRelative, moduleFolders, toFileUrl } = require('../module/paths');
const { resolveImport } = require('../module/resolve');
const { splitRequest } = require('../module/search');
const { dirname, resolve } = require('../path');
const { Contents, filesIn, packageFolderOf, statusOf } = require('./contents');
const { Notes } = require('./notes');
const { checkYarnHooks, linkPackage, resolveRequired } = require('./plug-n-play');
const { referencesIn } = require('./references');
const { UNKNOWN, isOwnPath } = require('./values');

/** @import { Reference } from './references' */
/** @typedef {{ file: string, source: string, isGuess: boolean }} Importer */

const CODE = /(?<!\.d)\.[cm]?[jt]s$/;
const NOT_DATA = /\.(?:[cm]?[jt]sx?|map|md|node)$/;
const NEVER_READ = /\.(?:d\.[cm]?ts|map|md)$/;

/** @param {string} file */
const isCode = (file) => CODE.test(file) && !(packageFolderOf(file) && file.endsWith('ts'));

/** @param {string} file */
const isNodeScript = (file) => !/\.[^/]*$/.test(file) && /^#!.*\bnode\b/.test(readText(file));

/** @type {(folder: string, path: string) => boolean} */
const holds = (folder, path) => `${path}/`.startsWith(folder.replace(/\/?$/, '/'));

/**
 * The files that a path can name, if parts of it are unknown or it is a folder.
 * @param {string} pattern
 * @param {string} from The file that holds it. Its own folders are not searched in depth.
 */
function filesMatching(pattern, from) {
  const [start, ...rest] = pattern.split(UNKNOWN);
  const folder = rest.length > 0 ? start.slice(0, start.lastIndexOf('/')) : start;
  const isAround = holds(folder, from);
  if (!statusOf(folder)?.isDirectory() || (isAround && rest.length === 0)) return [];
  const shape = RegExp(`^${[start, ...rest].map(escapeRegExp).join('.*')}(?:$|[./])`, 's');
  return filesIn(folder, (path) => !isAround && !path.endsWith('/node_modules')).filter(
    (file) => (rest.length === 0 || shape.test(file)) && !NEVER_READ.test(file),
  );
}

/** @param {string} text */
const escapeRegExp = (text) => text.replace(/[^\w/]/g, '\\$&');

class Collector {
  contents = new Contents();
  notes = new Notes();
  /** Each module, and whether it is only there in case it is needed. @type {Map<string, boolean>} */
  modules = new Map();
  /** Those that an `import` names. @type {Set<string>} */
  imported = new Set();
  /** The relative paths given to `Worker` and `fork`, and their files. @type {Map<string, string>} */
  scripts = new Map();
  /** @type {string[]} */
  #unread = [];
  /** @type {string[]} */
  #assets = [];
  /** The folders whose data is in. @type {Set<string>} */
  #searched = new Set();

  /** Call it before `addModule`. @param {string} path A file or a folder. */
  addAsset(path) {
    const files = statusOf(path)?.isDirectory() ? filesIn(path, () => true) : [path];
    this.#assets.push(this.contents.add(path));
    for (const file of files) this.contents.add(file);
  }

  /**
   * @param {string} path
   * @param {boolean} [isGuess]
   * @returns {string} The real path.
   */
  addModule(path, isGuess = false) {
    const file = this.contents.add(path);
    const owner = packageOf(file);
    if (owner) this.contents.add(owner.file);
    const isScript = isCode(file) || !/\.[^/]*$/.test(file);
    // One that was a guess is read again, since its troubles now count.
    if (isScript && (this.modules.get(file) ?? true) && this.modules.get(file) !== isGuess) {
      this.modules.set(file, isGuess);
      this.#unread.push(file);
    }
    return file;
  }

  /**
   * Adds a module as `require` or `import` in `from` would find it, or throws as they would.
   * @param {string} request
   * @param {'require' | 'import'} mode
   * @param {string} from
   * @param {boolean} isGuess
   */
  addRequest(request, mode, from, isGuess) {
    const found =
      mode === 'require' ? resolveRequired(request, from) : resolveImport(request, toFileUrl(from));
    if (!/^(?:\/|file:)/.test(found)) return undefined;
    this.#keepRoute(request[0] === '#' ? resolvePrivate(request, mode, from) : request, from);
    const file = this.addModule(mode === 'import' ? fromFileUrl(found) : found, isGuess);
    if (mode !== 'import' || this.imported.has(file)) return file;
    this.imported.add(file);
    if (file.endsWith('.wasm')) this.#readWasm(file, isGuess);
    return file;
  }

  /** Its imports name modules. @param {string} file @param {boolean} isGuess */
  #readWasm(file, isGuess) {
    let handle;
    try {
      handle = require('../wasm/module').compile(
        'import',
        require('../fs').readFileSync(file),
      ).handle;
    } catch (error) {
      if (!isGuess) this.notes.cannotParse(file, { message: error.message });
      return;
    }
    for (const { module: value } of handle.description.imports)
      this.#followLoad(
        { kind: 'import', value, node: { start: 0 } },
        { file, source: '', isGuess },
      );
  }

  /**
   * Keeps the links and manifests that lead from a request to its file.
   * @param {string} request
   * @param {string} from
   */
  #keepRoute(request, from) {
    const isPath = request[0] === '/' || isRelative(request);
    const [name, subpath] = isPath ? [request, '.'] : splitRequest(request);
    const start =
      linkPackage(this.contents, request, from) ??
      (isPath ? [dirname(from)] : moduleFolders(dirname(from)))
        .flatMap((folder) => ['', '.js', '.json'].map((ending) => resolve(folder, name) + ending))
        .find(statusOf);
    for (const path of start ? [start, resolve(start, subpath)] : []) {
      if (statusOf(path)) this.contents.addManifest(this.contents.follow(path));
    }
  }

  /** Reads the modules so far, and all that they lead to. */
  run() {
    for (const file of this.#unread) this.#read(file);
    this.#unread = [];
  }

  /** @param {string} file */
  #read(file) {
    const isGuess = Boolean(this.modules.get(file));
    const isOwn = !packageFolderOf(file);
    let source, references;
    try {
      source = readJavaScript(file);
      references = referencesIn(source, file, { format: formatOf(file), wantsStrings: isOwn });
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      this.modules.delete(file);
      if (!isGuess) this.notes.cannotParse(file, error);
      return;
    }
    const importer = { file, source, isGuess };
    for (const reference of references) {
      const { kind, value } = reference;
      if (kind === 'feature') this.notes.uses(value, file);
      else if (kind === 'string') this.#followName(value, file);
      else if (kind === 'place') this.#addDataBeside(file);
      else if (kind === 'script') this.#followScript(value);
      else if (kind === 'path' && isOwn) this.#followOwnPath(reference, importer);
      else if (kind === 'path') this.#followPackagePath(value.slice(1), file);
      else if (value.includes(UNKNOWN)) this.#followPattern(reference, importer);
      else this.#followLoad(reference, importer);
    }
  }

  /** @param {Reference} reference @param {Importer} importer */
  #followLoad(reference, importer) {
    const request = isOwnPath(reference.value) ? reference.value.slice(1) : reference.value;
    const { file, isGuess } = importer;
    if (isBuiltin(request)) return this.notes.uses(request.replace(/^(?:node:)?/, 'node:'), file);
    const mode = reference.kind === 'import' && !isOwnPath(reference.value) ? 'import' : 'require';
    try {
      const found = this.addRequest(request, mode, file, isGuess);
      if (found?.endsWith('.node') && !isGuess) this.notes.addon(found, reference, importer);
    } catch (error) {
      if (!/^(?:MODULE_NOT_FOUND|ERR_)/.test(error.code)) throw error;
      if (!isGuess && !reference.isOptional) checkYarnHooks(request, file);
      if (!isGuess) this.notes.unresolved(request, reference, importer);
    }
    return undefined;
  }

  /** As in `require('./locales/' + name)`. @param {Reference} reference @param {Importer} importer */
  #followPattern(reference, importer) {
    const { value } = reference;
    const { file } = importer;
    const relative = isRelative(value) ? resolve(dirname(file), value) : '';
    const pattern = isOwnPath(value) ? value.slice(1) : relative;
    // Beside a program's own code, JSON is as likely to be a secret as a module.
    const takesJson = packageFolderOf(file) || /\.json$/.test(value);
    const matches = (pattern ? filesMatching(pattern, file) : []).filter(
      (match) => isCode(match) || (takesJson && match.endsWith('.json')),
    );
    for (const match of matches) this.addModule(match, true);
    if (matches.length === 0 && !importer.isGuess) this.notes.computed(reference, importer);
  }

  /** A package may read whatever it names inside itself. @param {string} path @param {string} from */
  #followPackagePath(path, from) {
    if (!holds(String(packageFolderOf(from)), path)) return;
    const exact = ['', '.js']
      .map((ending) => path + ending)
      .find((each) => statusOf(each)?.isFile());
    for (const file of exact ? [exact] : filesMatching(path, from)) {
      if (isCode(file) || (exact && isNodeScript(file)))
        this.addModule(file, !exact || Boolean(this.modules.get(from)));
      else this.contents.add(file);
    }
  }

  /** TypeScript's compiler finds its `lib.*.d.ts` files so. @param {string} from */
  #addDataBeside(from) {
    if (!packageFolderOf(from) || this.#searched.has(dirname(from))) return;
    this.#searched.add(dirname(from));
    for (const file of filesIn(dirname(from), () => false)) {
      const described = file.replace(/\.d\.([cm]?)ts$/, '.$1js');
      const isData = described === file ? !NOT_DATA.test(file) : !statusOf(described);
      if (isData) this.contents.add(file);
    }
  }

  /**
   * The program's own data goes in only when it is named, since it may be secret or meant to change.
   * @param {Reference} reference
   * @param {Importer} importer
   */
  #followOwnPath(reference, importer) {
    const path = reference.value
      .slice(1)
      .split(UNKNOWN)[0]
      .replace(/(?<=.)\/$/, '');
    const status = statusOf(path);
    const real = status ? this.contents.follow(path) : path;
    if (this.#assets.some((asset) => holds(asset, real))) return;
    if (status?.isFile() && (isCode(path) || path.endsWith('/package.json')))
      this.addModule(path, importer.isGuess);
    else if (!holds(path, importer.file) && !importer.isGuess)
      this.notes.leftOut(real, Boolean(status), reference, importer);
  }

  /**
   * Options name packages for others to load: a view engine, a database's driver, a log's transport.
   * @param {string} text
   * @param {string} from
   */
  #followName(text, from) {
    const owner = packageOf(from);
    if (!owner || !this.#dependenciesOf(owner.file).has(splitRequest(text)[0])) return;
    for (const mode of /** @type {const} */ (['require', 'import'])) {
      try {
        this.addRequest(text, mode, from, true);
        return;
      } catch {
        // It was only a string after all, or the package is for the other loader alone.
      }
    }
  }

  /** @type {Map<string, Set<string>>} */
  #dependencies = new Map();

  /** @param {string} manifest */
  #dependenciesOf(manifest) {
    const names =
      this.#dependencies.get(manifest) ??
      new Set(Object.keys(readJson(manifest).dependencies ?? {}));
    this.#dependencies.set(manifest, names);
    return names;
  }

  /** Node looks for these in the working folder, so that is done now. @param {string} path */
  #followScript(path) {
    if (path[0] === '/' || path.includes(UNKNOWN)) return;
    const file = [path, `${path}.js`].find((each) => isCode(each) && statusOf(each)?.isFile());
    if (file) this.scripts.set(path, this.addModule(file));
  }
}

module.exports = { Collector };
