'use strict';

const { evaluateHere } = require('../../bind/vm');
const errors = require('../internal/errors');
const validate = require('../internal/validate');
const settings = require('../main/settings');
const { withOffsets } = require('../module/compile');

/** @typedef {import('./context').Context} Context */
/** @typedef {import('node:vm').RunningScriptOptions & import('node:vm').CreateContextOptions} Options */

const DEFAULT_NAME = 'evalmachine.<anonymous>';

const constants = Object.freeze({
  __proto__: null,
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol('vm_dynamic_import_main_context_default'),
  DONT_CONTEXTIFY: Symbol('vm_context_no_contextify'),
});

/** @type {WeakMap<object, Context>} */
const contexts = new WeakMap();

/** @param {object} sandbox */
function isContext(sandbox) {
  if (Object(sandbox) !== sandbox) throw errors.invalidArgType('object', 'object', sandbox);
  return contexts.has(sandbox);
}

/**
 * @param {object | symbol} [sandbox]
 * @param {Options} [options]
 */
function createContext(sandbox = {}, options = {}) {
  validate.checkObject(options, 'options');
  const { name, origin, codeGeneration = {}, microtaskMode } = options;
  if (name !== undefined) validate.checkString(name, 'options.name');
  if (origin !== undefined) validate.checkString(origin, 'options.origin');
  validate.checkObject(codeGeneration, 'options.codeGeneration');
  const { strings = true, wasm = true } = codeGeneration;
  validate.checkBoolean(strings, 'options.codeGeneration.strings');
  validate.checkBoolean(wasm, 'options.codeGeneration.wasm');
  validate.checkOneOf(microtaskMode, 'options.microtaskMode', ['afterEvaluate', undefined]);
  const given = sandbox === constants.DONT_CONTEXTIFY ? undefined : /** @type {{}} */ (sandbox);
  if (given !== undefined && isContext(given)) return given;
  const context = new (require('./context').Context)(given, {
    allowsEval: strings,
    allowsWasm: wasm,
    hasOwnJobs: microtaskMode !== undefined,
  });
  contexts.set(given ?? context.global, context);
  return given ?? context.global;
}

/** @param {object} sandbox */
function contextOf(sandbox) {
  if (isContext(sandbox)) return /** @type {Context} */ (contexts.get(sandbox));
  throw errors.invalidArgType('contextifiedObject', 'vm.Context', sandbox);
}

/** @param {Options | string} [given] */
function toOptions(given = {}) {
  const options = typeof given === 'string' ? { filename: given } : given;
  validate.checkObject(options, 'options');
  return options;
}

/** @param {boolean} hasCallback */
function importRefusal(hasCallback) {
  if (hasCallback) return () => errors.unsupported('A function as importModuleDynamically');
  const message = 'A dynamic import callback was not specified.';
  return () => errors.nodeError(TypeError, 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING', message);
}

/**
 * A script can use import() only if it was given the usual loader.
 * @param {string} filename
 * @param {unknown} loader
 */
function setImporter(filename, loader) {
  const refusals = (settings.importRefusals ??= new Map());
  if (loader === constants.USE_MAIN_CONTEXT_DEFAULT_LOADER) refusals.delete(filename);
  else refusals.set(filename, importRefusal(loader !== undefined));
}

/**
 * @param {string} code
 * @param {import('node:vm').BaseOptions & { importModuleDynamically?: unknown }} options
 * @param {number} [headLength] Of what was put before the first line.
 */
function scriptName(code, options, headLength = 0) {
  const { filename = DEFAULT_NAME, lineOffset = 0, columnOffset = 0 } = options;
  validate.checkString(filename, 'options.filename');
  validate.checkInt32(lineOffset, 'options.lineOffset');
  validate.checkInt32(columnOffset, 'options.columnOffset');
  if (code.includes('import')) setImporter(filename, options.importModuleDynamically);
  return withOffsets(filename, lineOffset, columnOffset - headLength);
}

/**
 * @param {string} code
 * @param {string} name
 * @param {Context | undefined} context
 * @param {Options} options
 */
function run(code, name, context, { timeout, breakOnSigint = false }) {
  if (timeout !== undefined) validate.checkUint32(timeout, 'options.timeout', 1);
  validate.checkBoolean(breakOnSigint, 'options.breakOnSigint');
  const evaluate = context?.evaluate ?? evaluateHere;
  const action = () => evaluate(code, name, 'run', timeout ?? 0, breakOnSigint);
  return context ? context.around(action) : action();
}

/** It is compiled anew for each run, since the engine ties compiled code to one realm. */
class Script {
  #code;
  #name;

  /**
   * @param {string} code
   * @param {Options | string} [options]
   */
  constructor(code, options) {
    this.#code = `${code}`;
    this.#name = scriptName(this.#code, toOptions(options));
    evaluateHere(this.#code, this.#name, 'check', 0, false);
    if (Object(options).cachedData !== undefined) this.cachedDataRejected = true;
    else if (Object(options).produceCachedData) this.cachedDataProduced = false;
    this.sourceMapURL = /\/\/[#@] sourceMappingURL=(\S+)\s*$/.exec(this.#code.slice(-4096))?.[1];
  }

  /** @param {Options} [options] */
  runInThisContext(options) {
    return run(this.#code, this.#name, undefined, toOptions(options));
  }

  /** @type {(sandbox: object, options?: Options) => unknown} */
  runInContext(sandbox, options) {
    return run(this.#code, this.#name, contextOf(sandbox), toOptions(options));
  }

  /** @type {(sandbox?: object, options?: Options) => unknown} */
  runInNewContext(sandbox, options) {
    const { contextCodeGeneration: codeGeneration, microtaskMode } = Object(options);
    return this.runInContext(createContext(sandbox, { codeGeneration, microtaskMode }), options);
  }

  /** Holds nothing, so any Script that is given it reports `cachedDataRejected`. */
  createCachedData() {
    return Buffer.alloc(0);
  }
}

/**
 * @param {string} code
 * @param {string[]} [params]
 * @param {import('node:vm').CompileFunctionOptions} [options]
 */
function compileFunction(code, params = [], options = {}) {
  validate.checkString(code, 'code');
  validate.checkArray(params, 'params');
  const {
    parsingContext,
    contextExtensions = [],
    filename = '',
    lineOffset,
    columnOffset,
    importModuleDynamically,
  } = options;
  const scopes = contextExtensions.map((_, i) => `with (this[${i}]) `).join('');
  const head = `(function () { ${scopes}return function (${params.join(', ')}) {`;
  const name = scriptName(
    code,
    { filename, lineOffset, columnOffset, importModuleDynamically },
    head.length,
  );
  const body = code.replace(/^#!/, '//');
  const make = run(`${head}${body}\n}})`, name, parsingContext && contextOf(parsingContext), {});
  return /** @type {Function} */ (make).call(contextExtensions);
}

/** @type {(code: string, options?: Options | string) => unknown} */
function runInThisContext(code, given) {
  const options = toOptions(given);
  return run(`${code}`, scriptName(`${code}`, options), undefined, options);
}

/** @type {(code: string, sandbox: object, options?: Options | string) => unknown} */
function runInContext(code, sandbox, given) {
  const options = toOptions(given);
  return run(`${code}`, scriptName(`${code}`, options), contextOf(sandbox), options);
}

/** @type {(code: string, sandbox?: object, options?: Options | string) => unknown} */
function runInNewContext(code, sandbox, options) {
  return new Script(code, options).runInNewContext(sandbox, toOptions(options));
}

module.exports = {
  Script,
  createContext,
  createScript: (/** @type {string} */ code, /** @type {Options} */ options) =>
    new Script(code, options),
  runInContext,
  runInNewContext,
  runInThisContext,
  isContext,
  compileFunction,
  constants,
};
