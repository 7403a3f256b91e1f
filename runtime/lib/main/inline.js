'use strict';

// Programs that are no file: -e, -p, standard input and the REPL. Also --check.

const loader = require('../../bind/loader');
const { cwd, isTerminal } = require('../../bind/process');
const { BUILTIN_NAMES, loadBuiltin } = require('../module/builtins');
const Module = require('../module/commonjs');
const { compileCommonJs, couldBeModule } = require('../module/compile');
const { options, scriptArgv, sources } = require('./settings');

/**
 * Gives global code what a module has, and each built-in module under its own name.
 * @param {string} name
 */
function exposeModuleScope(name) {
  const module = Module.forFile(`${cwd()}/${name}`);
  module.id = name;
  const names = BUILTIN_NAMES.filter((id) => /^[a-z]\w*$/.test(id) && !(id in globalThis));
  const makers = Object.fromEntries(names.map((id) => [id, () => loadBuiltin(id)]));
  require('../internal/define').defineLazy(globalThis, makers, false);
  Object.assign(globalThis, { module, require: Module.makeRequire(module) });
  return module;
}

/**
 * In such code `crypto` is the module, though `globalThis.crypto` is still the web's.
 * @param {string} source
 */
function offerCrypto(source) {
  const mayDeclare = /\b(?:const|let|var|function|class)\b[^;]*?(?<![:'"`])\bcrypto\s*[=,;({}\]]/;
  if (/(?<![\w$.:'"`])crypto\b/.test(source) && !mayDeclare.test(source))
    loader.evaluate("let crypto = process.getBuiltinModule('crypto');", 'node:main');
}

/** @param {string} source */
function isModule(source) {
  try {
    return Boolean(new loader.EsModule(source, 'node:main'));
  } catch {
    return false;
  }
}

/**
 * Code of no stated type is TypeScript only if it is not JavaScript.
 * @param {string} source
 * @param {string} name
 */
function stripIfNeeded(source, name) {
  try {
    compileCommonJs(source, name);
    return source;
  } catch (error) {
    if (couldBeModule(source, error) && isModule(source)) return source;
    try {
      return require('../typescript').stripTypes(source, name);
    } catch (refusal) {
      if (refusal.code === 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX') {
        error.stack = `${refusal.message}\n${error.stack}`;
        throw error;
      }
      return source;
    }
  }
}

/**
 * @param {string} source
 * @param {string} name
 */
function runSource(source, name) {
  const [type, language] = options.get('--input-type')?.at(-1)?.split('-') ?? [];
  const prints = options.has('--print');
  const module = exposeModuleScope(name);
  sources.set(name, source);
  if (!options.has('--no-strip-types')) {
    if (language) source = require('../typescript').stripTypes(source, name);
    else if (!type) source = stripIfNeeded(source, name);
  }
  if (!prints && (type === 'module' || (!type && needsModule(source, name)))) {
    for (const key of ['module', 'require']) Reflect.deleteProperty(globalThis, key);
    require('../module/esm').runSourceAsEntry(source, `${cwd()}/${name}`);
    return;
  }
  Object.assign(globalThis, { exports: module.exports, __filename: name, __dirname: '.' });
  offerCrypto(source);
  const result = loader.evaluate(source, name);
  if (prints) process.once('exit', () => console.log(result));
}

/**
 * @param {string} source
 * @param {string} name
 */
function needsModule(source, name) {
  if (!/\b(?:import|export|await)\b/.test(source)) return false;
  try {
    compileCommonJs(source, name);
    return false;
  } catch (error) {
    return couldBeModule(source, error);
  }
}

function runWithoutFile() {
  const code = options.get('--eval')?.at(-1);
  if (code !== undefined) runSource(code, '[eval]');
  if (options.has('--interactive') || (code === undefined && isTerminal(0) && !scriptArgv[0])) {
    exposeModuleScope('<repl>');
    require('../repl/standalone').startStandalone();
  } else if (code === undefined) {
    runSource(loader.readText(0), '[stdin]');
  }
}

/** @param {string} [script] */
function checkSyntax(script) {
  const { resolvePath, toFileUrl } = require('../module/paths');
  const file = script ? Module._resolveFilename(resolvePath(cwd(), script)) : '[stdin]';
  const source = loader.readText(script ? file : 0);
  sources.set(file, source);
  const format = script
    ? require('../module/packages').formatOf(file)
    : options.get('--input-type')?.at(-1);
  if (format === 'module' || (!format && needsModule(source, file))) {
    new loader.EsModule(source, script ? toFileUrl(file) : file);
  } else {
    compileCommonJs(source, file);
  }
}

module.exports = { checkSyntax, runSource, runWithoutFile };
