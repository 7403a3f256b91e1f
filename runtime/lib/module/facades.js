'use strict';

// ES modules that stand for what is not one: built-ins, CommonJS and JSON.

const { EsModule } = require('../../bind/loader');
const Module = require('./commonjs');
const { readJavaScript } = require('./packages');

const SMALLEST_CACHED = 1024;

/** @type {Map<string, EsModule>} */
const builtinFacades = new Map();
let count = 0;

/**
 * @param {string[]} names Its exports besides `default`.
 * @param {() => unknown} load Gives the default export, when the module is evaluated.
 * @param {(whole: Record<string, unknown>, name: string) => unknown} [pick]
 */
function facade(names, load, pick = (whole, name) => whole[name]) {
  const quoted = names.filter((name) => name !== 'default').map((name) => JSON.stringify(name));
  const source = `const whole = import.meta.load();
    ${quoted.map((name, i) => `let e${i}; export { e${i} as ${name} };`).join('')}
    (import.meta.refresh = () => {
      ${quoted.map((name, i) => `e${i} = import.meta.pick(whole, ${name});`).join('')}
    })();
    export default whole;`;
  const module = new EsModule(source, `node:facade/${++count}`);
  Object.assign(module.meta, { load, pick });
  return module;
}

/**
 * Reading an export can load a further module, so each importer gets only the names that it uses.
 * @param {string} url
 * @param {string[]} [wanted]
 */
function builtinFacade(url, wanted) {
  const key = `${url} ${wanted}`;
  let module = builtinFacades.get(key);
  if (!module) {
    const exports = require('./builtins').loadBuiltin(url);
    const names = wanted
      ? [...new Set(wanted)].filter(
          (name) =>
            name in exports || require('../unsupported/absent-names').isAbsentExport(url, name),
        )
      : Object.keys(exports);
    builtinFacades.set(key, (module = facade(names, () => exports)));
  }
  return module;
}

function refreshBuiltins() {
  for (const { meta } of builtinFacades.values()) {
    if (typeof meta.refresh === 'function') meta.refresh();
  }
}

/**
 * @param {string} source
 * @returns {{ exports: string[], reexports: string[] }}
 */
function scanExports(source) {
  const scan = () => require('cjs-module-lexer').parse(source);
  if (source.length < SMALLEST_CACHED) return scan();
  return JSON.parse(require('./cache').cached('exports', source, '', () => JSON.stringify(scan())));
}

/**
 * The names that a CommonJS file's text shows it to export.
 * @param {string} file
 * @param {Set<string>} [seen]
 * @param {string} [source] In place of the file's own.
 * @returns {string[]}
 */
function detectExports(file, seen = new Set(), source = undefined) {
  const isScript = file.startsWith('/') && !/\.(?:json|node|m[jt]s)$/.test(file);
  if (seen.has(file) || (!isScript && source === undefined)) return [];
  seen.add(file);
  const follow = (/** @type {string} */ request) => {
    try {
      return detectExports(Module._resolveFilename(request, Module.forFile(file)), seen);
    } catch {
      return [];
    }
  };
  try {
    const { exports, reexports } = scanExports(source ?? readJavaScript(file));
    return [...exports, ...reexports.flatMap(follow)];
  } catch {
    // Evaluating the file reports what is wrong with it.
    return [];
  }
}

/**
 * @param {Record<string, unknown>} exports
 * @param {string} name
 */
function pickOwn(exports, name) {
  if (name === 'module.exports') return exports;
  try {
    return Object.hasOwn(exports, name) ? exports[name] : undefined;
  } catch {
    // A getter that throws must not fail importers of other names.
    return undefined;
  }
}

/**
 * @param {string} file
 * @param {boolean} withNames Finding them means scanning the whole file.
 * @param {string} [source] In place of the file's own.
 */
function commonJsFacade(file, withNames, source) {
  const names = withNames
    ? [...new Set(['module.exports', ...detectExports(file, new Set(), source)])]
    : [];
  return facade(names, () => Module._load(file), pickOwn);
}

/** @param {() => unknown} load */
function valueFacade(load) {
  return facade([], load);
}

/**
 * What `require` returns for a module with a default export: transpiled code looks for the mark.
 * @param {EsModule} original
 */
function markedAsEsModule(original) {
  const source = "export * from 'm'; export { default } from 'm'; export const __esModule = true;";
  const module = new EsModule(source, `node:facade/${++count}`);
  module.link([original, original]);
  module.evaluate();
  return module.namespace();
}

module.exports = { builtinFacade, commonJsFacade, markedAsEsModule, refreshBuiltins, valueFacade };
