'use strict';

// Evaluates ES modules: as the entry point, for import() and for require().

const { forgetRejections, outcomeOf } = require('../../bind/loader');
const { cwd } = require('../../bind/process');
const { queueMicrotask } = require('../../bind/timers');
const settings = require('../main/settings');
const Module = require('./commonjs');
const { entryFor, explainLinkError, isLoaded, loadGraph, sourceEntry } = require('./graph');
const { isTypeScript } = require('./packages');
const { resolvePath, toFileUrl } = require('./paths');

/** @typedef {import('./graph').Entry} Entry */

/**
 * @param {string} code
 * @param {string} message
 */
const loaderError = (code, message) =>
  require('../internal/errors').nodeError(Error, code, message);

/**
 * @param {Entry} entry
 * @param {Set<Entry>} graph
 */
function evaluate(entry, graph) {
  // The engine would abort on evaluating a module that is already being evaluated.
  for (const { module, url } of graph) {
    if (module.status !== 'evaluating') continue;
    const message = `Cannot require() ES Module ${entry.url} in a cycle: ${url} is still loading`;
    throw loaderError('ERR_REQUIRE_CYCLE_MODULE', message);
  }
  try {
    return entry.module.evaluate();
  } catch (error) {
    throw explainLinkError(error, graph);
  }
}

/** @param {Entry} entry */
async function run(entry) {
  try {
    await evaluate(entry, loadGraph(entry));
  } catch (error) {
    forgetRejections(error);
    throw error;
  }
}

/**
 * @param {string} specifier
 * @param {unknown} referrer The name of a script or module.
 * @param {Record<string, string>} [attributes]
 */
async function importModule(specifier, referrer, attributes) {
  const name = String(referrer);
  const url =
    /^(?:file|data):/.test(name) || isLoaded(name)
      ? name
      : toFileUrl(resolvePath(name[0] === '/' ? '/' : cwd(), name));
  const entry = entryFor({ specifier, attributes }, url);
  await run(entry);
  return entry.module.namespace();
}

/**
 * Called as a microtask for each import().
 * @param {(namespace: unknown) => void} resolve
 * @param {(error: unknown) => void} reject
 * @param {unknown} referrer
 * @param {string} specifier
 * @param {Record<string, string>} [attributes]
 */
function importDynamically(resolve, reject, referrer, specifier, attributes) {
  const name = String(referrer);
  // A script may have been given the name of a real module, which keeps its own right to import.
  const refusal = settings.importRefusals?.get(name);
  if (refusal && !Module._cache[name] && !isLoaded(name)) reject(refusal());
  else importModule(specifier, referrer, attributes).then(resolve, reject);
}

/**
 * Starts it in a microtask, as Node does. If it fails, or never ends, so does the process.
 * @param {string} name
 * @param {() => Promise<void>} start
 */
function runAsEntry(name, start) {
  queueMicrotask(async () => {
    const finished = start();
    settings.awaitingEntry = name;
    // An unsettled await is reported at exit only if `process` has been loaded.
    queueMicrotask(() => outcomeOf(finished) ?? require('../process/global'));
    try {
      await finished;
    } catch (error) {
      require('../process/uncaught').onUncaught(error, 'unhandledRejection');
    } finally {
      settings.awaitingEntry = undefined;
    }
  });
}

/**
 * @param {string} source
 * @param {string} file
 */
function runSourceAsEntry(source, file) {
  const url = toFileUrl(file);
  // An error's excerpt shows a TypeScript file as it was written.
  if (!isTypeScript(file)) settings.sources.set(url, source);
  const entry = sourceEntry(url, () => source);
  entry.module.meta.main = true;
  runAsEntry(url, () => run(entry));
}

/** @param {Entry} entry */
function requireNamespace(entry) {
  const graph = loadGraph(entry);
  for (const { module, url } of graph) {
    if (!module.hasTopLevelAwait) continue;
    const message = `require() cannot load ${entry.url}, since ${url} has a top-level await; use import()`;
    throw loaderError('ERR_REQUIRE_ASYNC_MODULE', message);
  }
  const outcome = outcomeOf(evaluate(entry, graph));
  if (outcome?.failed) {
    forgetRejections(outcome.value);
    throw outcome.value;
  }
  const namespace = entry.module.namespace();
  if ('module.exports' in namespace) return namespace['module.exports'];
  if (!('default' in namespace) || '__esModule' in namespace) return namespace;
  return require('./facades').markedAsEsModule(entry.module);
}

/**
 * Takes over from the CommonJS loader, which has found that a file is an ES module.
 * @param {Module} target
 * @param {string} file
 * @param {string} source
 */
function loadForRequire(target, file, source) {
  if (target === Module.mainModule) {
    Module.mainModule = undefined;
    delete Module._cache[file];
    runSourceAsEntry(source, file);
  } else if (settings.options.has('--no-require-module')) {
    throw loaderError('ERR_REQUIRE_ESM', `require() of ES Module ${file} not supported.`);
  } else {
    const entry = sourceEntry(
      file[0] === '/' || !settings.hooks ? toFileUrl(file) : file,
      () => source,
    );
    target.exports = entry.required ??= requireNamespace(entry);
  }
}

module.exports = { importDynamically, importModule, loadForRequire, runAsEntry, runSourceAsEntry };
