'use strict';

// CommonJS. Packages replace the underscored members to hook loading, so each step goes through them.

const { readText } = require('../../bind/loader');
const binding = require('../../bind/process');
const settings = require('../main/settings');
const { WRAPPER, compileCommonJs, couldBeModule } = require('./compile');
const { formatOf, isTypeScript, readJson } = require('./packages');
const { dirname, isRelative, moduleFolders, resolvePath } = require('./paths');
const { canonical, searchFolder, searchOwnPackage } = require('./search');

const builtins = () => require('./builtins');
const errors = () => require('../internal/errors');

/** @typedef {{ paths?: string[] }} ResolveOptions */

/** @type {WeakMap<Module, Module | null | undefined>} */
const parents = new WeakMap();

/** @param {string} request */
const isPath = (request) => request[0] === '/' || isRelative(request);

/** @param {string} path */
const absolute = (path) => resolvePath(path[0] === '/' ? '/' : binding.cwd(), path);

class Module {
  /** @type {Record<string, Module | undefined>} */
  static _cache = Object.create(null);
  /** @type {Record<string, string | undefined>} */
  static _pathCache = Object.create(null);
  /** @type {Record<string, (module: Module, filename: string) => void>} */
  static _extensions = Object.assign(Object.create(null), {
    '.js': loadScript,
    '.json': loadJson,
    '.node': loadAddon,
  });
  /** @type {string[]} */
  static globalPaths = [];
  static wrapper = [...WRAPPER];
  /** @param {string} source */
  static wrap = (source) => Module.wrapper[0] + source + Module.wrapper[1];

  /**
   * @param {string} [id]
   * @param {Module | null} [parent]
   */
  constructor(id = '', parent = undefined) {
    this.id = id;
    this.path = id.includes('/') ? dirname(id) : '.';
    /** @type {unknown} */
    this.exports = {};
    /** @type {string | null} */
    this.filename = null;
    this.loaded = false;
    /** @type {Module[]} */
    this.children = [];
    /** @type {string[]} */
    this.paths = [];
    parents.set(this, parent);
    parent?.children?.push(this);
  }

  get parent() {
    return parents.get(this);
  }

  set parent(parent) {
    parents.set(this, parent);
  }

  /** @param {string} request */
  require(request) {
    if (typeof request !== 'string') throw errors().invalidArgType('id', 'string', request);
    if (request === '') throw errors().invalidArgValue('id', request, 'must be a non-empty string');
    return Module._load(request, this, false);
  }

  /** @param {string} filename */
  load(filename) {
    this.filename ??= filename;
    this.paths = Module._nodeModulePaths(dirname(filename));
    Module._extensions[extensionOf(filename)](this, filename);
    this.loaded = true;
  }

  /**
   * @param {string} source
   * @param {string} filename
   * @param {string} [format]
   * @returns {unknown}
   */
  _compile(source, filename, format) {
    if (format?.endsWith('typescript')) {
      source = require('../typescript').stripFile(source, filename);
      format = format.slice(0, -'-typescript'.length);
    }
    if (format === 'module') return settings.requireEsModule?.(this, filename, source);
    let body;
    try {
      body = compileCommonJs(source, filename, (text) => Module.wrap(text));
    } catch (error) {
      if (format || !couldBeModule(source, error)) throw error;
      return settings.requireEsModule?.(this, filename, source);
    }
    const { exports } = this;
    return body.call(exports, exports, Module.makeRequire(this), this, filename, dirname(filename));
  }

  /**
   * @param {string} request
   * @param {Module | null} [parent]
   * @param {boolean} [isMain]
   * @returns {unknown}
   */
  static _load(request, parent, isMain) {
    const { hooks } = settings;
    if (!hooks && request.startsWith('node:')) return builtins().loadBuiltin(request);
    const filename =
      hooks?.resolveRequired(request, parent, isMain) ??
      Module._resolveFilename(request, parent, isMain);
    const cached = Module._cache[filename];
    if (cached) {
      if (parent?.children && !parent.children.includes(cached)) parent.children.push(cached);
      return cached.exports;
    }
    if (filename[0] !== '/' && builtins().isBuiltin(filename) && !hooks?.replacesBuiltin(filename))
      return builtins().loadBuiltin(filename);

    const module = new Module(filename, parent);
    if (isMain) {
      settings.mainModule = module;
      module.id = '.';
    }
    Module._cache[filename] = module;
    try {
      module.load(filename);
    } finally {
      if (!module.loaded) forget(module, filename);
    }
    return module.exports;
  }

  /**
   * @param {string} request
   * @param {Module | null} [parent]
   * @param {boolean} [isMain]
   * @param {ResolveOptions} [options]
   * @returns {string}
   */
  static _resolveFilename(request, parent, isMain, options) {
    if (!isPath(request)) {
      if (builtins().isBuiltin(request)) return request;
      const own = parent?.filename && searchOwnPackage(request, parent.filename);
      if (own) return own[0] === '/' ? canonical(own) : Module._resolveFilename(own, parent);
    }
    const folders =
      options?.paths === undefined
        ? Module._resolveLookupPaths(request, parent)
        : foldersFrom(options.paths, request);
    const filename = Module._findPath(request, folders ?? [], isMain);
    if (filename) return filename;
    throw notFound(request, parent);
  }

  /**
   * @param {string} request
   * @param {Module | null} [parent]
   */
  static _resolveLookupPaths(request, parent) {
    if (request[0] === '/') return ['/'];
    if (isRelative(request)) return [parent?.filename ? dirname(parent.filename) : '.'];
    return builtins().isBuiltin(request) ? null : [...(parent?.paths ?? []), ...Module.globalPaths];
  }

  /**
   * @param {string} request
   * @param {string[]} folders
   * @param {boolean} [isMain]
   * @returns {string | false}
   */
  static _findPath(request, folders, isMain) {
    const key = `${request}\0${folders.join('\0')}`;
    const known = Module._pathCache[key];
    if (known) return known;
    const extensions = Object.keys(Module._extensions);
    for (const folder of request[0] === '/' ? ['/'] : folders) {
      const base = folder[0] === '/' ? folder : absolute(folder);
      const filename = searchFolder(request, base, !isPath(request), extensions);
      if (filename) return (Module._pathCache[key] = canonical(filename, isMain));
    }
    return false;
  }

  /** @param {string} folder */
  static _nodeModulePaths(folder) {
    return moduleFolders(absolute(folder));
  }

  static _initPaths() {
    if (settings.options.has('--no-global-search-paths')) return;
    const { HOME, NODE_PATH } = binding.env;
    const listed = NODE_PATH ? NODE_PATH.split(':').filter(Boolean) : [];
    const personal = HOME ? [`${HOME}/.node_modules`, `${HOME}/.node_libraries`] : [];
    Module.globalPaths = listed.concat(personal);
  }

  /** @param {string} [file] */
  static runMain(file = process.argv[1]) {
    Module._load(file, null, true);
  }

  /**
   * A module that stands for a file which is not loaded, so that others can be required from there.
   * @param {string} filename
   */
  static forFile(filename) {
    const module = new Module(filename);
    module.filename = filename;
    module.paths = Module._nodeModulePaths(module.path);
    return module;
  }

  /** @param {Module} module */
  static makeRequire(module) {
    /** @param {string} request */
    const require = (request) => module.require(request);
    /** @type {(request: string, options?: ResolveOptions) => string} */
    const resolve = (request, options) => {
      if (typeof request !== 'string') throw errors().invalidArgType('request', 'string', request);
      return (
        settings.hooks?.resolveRequired(request, module, false, options) ??
        Module._resolveFilename(request, module, false, options)
      );
    };
    const paths = (/** @type {string} */ request) => Module._resolveLookupPaths(request, module);
    require.resolve = Object.assign(resolve, { paths });
    require.main = settings.mainModule;
    require.extensions = Module._extensions;
    require.cache = Module._cache;
    return require;
  }

  static get mainModule() {
    return /** @type {Module | undefined} */ (settings.mainModule);
  }

  static set mainModule(module) {
    settings.mainModule = module;
  }
}

/**
 * The longest of a file's extensions that has a loader.
 * @param {string} filename
 */
function extensionOf(filename) {
  let dot = filename.lastIndexOf('/') + 1;
  while ((dot = filename.indexOf('.', dot + 1)) >= 0) {
    if (Module._extensions[filename.slice(dot)]) return filename.slice(dot);
  }
  return '.js';
}

/**
 * @param {string[]} starts
 * @param {string} request
 */
function foldersFrom(starts, request) {
  if (!Array.isArray(starts)) throw errors().invalidArgValue('options.paths', starts);
  if (isPath(request)) return starts;
  return [...new Set([...starts.flatMap(Module._nodeModulePaths), ...Module.globalPaths])];
}

/**
 * @param {Module} module
 * @param {string} filename
 */
function forget(module, filename) {
  delete Module._cache[filename];
  const siblings = module.parent?.children;
  if (siblings?.includes(module)) siblings.splice(siblings.indexOf(module), 1);
}

/**
 * @param {string} request
 * @param {Module | null} [parent]
 */
function notFound(request, parent) {
  const requireStack = [];
  for (let link = parent; link; link = link.parent) requireStack.push(link.filename ?? link.id);
  const trail = requireStack.length ? `\nRequire stack:\n- ${requireStack.join('\n- ')}` : '';
  const error = new Error(`Cannot find module '${request}'${trail}`);
  return Object.assign(error, { code: 'MODULE_NOT_FOUND', requireStack });
}

/**
 * Transpilers and virtual file systems replace `fs.readFileSync`.
 * @param {string} filename
 */
function readSource(filename) {
  const reader = settings.fileReader;
  if (!reader || reader.fs.readFileSync === reader.original) return readText(filename);
  return `${reader.fs.readFileSync(filename, 'utf8')}`.replace(/^\ufeff/, '');
}

/** @type {(module: Module, filename: string) => void} */
function loadScript(module, filename) {
  /** @type {string | undefined} */
  let format = formatOf(filename);
  if (isTypeScript(filename)) format = format ? `${format}-typescript` : 'typescript';
  if (settings.hooks) settings.hooks.loadRequired(module, filename, format, readSource);
  else module._compile(readSource(filename), filename, format);
}

/** @type {(module: Module, filename: string) => void} */
function loadJson(module, filename) {
  if (settings.hooks) settings.hooks.loadRequired(module, filename, 'json', readSource);
  else module.exports = readJson(filename, readSource(filename));
}

/** @type {(module: Module, filename: string) => void} */
function loadAddon(_module, filename) {
  throw errors().unsupported(`The native addon ${filename}`);
}

Module._initPaths();

module.exports = Module;
