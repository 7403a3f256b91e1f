'use strict';
// Keeps the source maps of code that was transformed as it loaded, as by tsx or Jest, since the files
// on the disk do not have them. tools/record/source-maps.js reads them.
const { mkdirSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const vm = require('node:vm');
const { wrap } = require('./record');

const INLINE_MAP = /^sourceMappingURL=data:[^,\n]*base64,([\w+/=]+)/;
const NAME_BYTES = 180;
const { parse, stringify } = JSON;
const { runInThisContext } = vm;

/** @param {string} folder @param {unknown} file @param {() => object | undefined} findMap */
function keep(folder, file, findMap) {
  if (typeof file !== 'string' || file.includes('/node_modules/')) return;
  try {
    const map = findMap();
    if (map === undefined) return;
    const name = Buffer.from(file).subarray(-NAME_BYTES).toString('base64url');
    mkdirSync(`${folder}/maps`, { recursive: true, mode: 0o700 });
    const text = stringify({ ...map, sourcesContent: undefined });
    writeFileSync(`${folder}/maps/${name}`, text, { mode: 0o600 });
  } catch {
    // The report then has the lines of the transformed code.
  }
}

/** @param {unknown} source */
function inlineMapOf(source) {
  const at = typeof source === 'string' ? source.lastIndexOf('sourceMappingURL=') : -1;
  const [, encoded] = (at >= 0 && INLINE_MAP.exec(String(source).slice(at))) || [];
  return encoded && parse(Buffer.from(encoded, 'base64').toString());
}

/**
 * Vitest keeps its maps to itself, and uses them to format stacks. So this makes an error at the
 * start of each line of the file, and reads where that is said to be.
 * @param {string} file @param {string} code
 */
function mapFromStacks(file, code) {
  const indents = code.split('\n').map((line) => ' '.repeat(Math.max(line.search(/\S/), 0)));
  const lines = indents.map((indent) => `${indent}new E().stack,`).join('\n');
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 1;
  try {
    /** @type {string[]} */
    const stacks = runInThisContext(`(E) => [\n${lines}]`, { filename: file, lineOffset: -1 })(
      Error,
    );
    const places = stacks.map((stack) => Number(/:(\d+):\d+\)?$/.exec(stack)?.[1]));
    const mappings = places.map((line) => (line > 0 ? [[0, 0, line - 1, 0]] : []));
    return { version: 3, sources: [file], names: [], mappings };
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Returns a function that does so for a file that has been seen in a stack, and was not mapped as it loaded. @param {string} folder */
function keepSourceMaps(folder) {
  wrap(Module.prototype, '_compile', (target, module, args) => {
    keep(folder, args[1], () => inlineMapOf(args[0]));
    return Reflect.apply(target, module, args);
  });
  wrap(vm, 'compileFunction', (target, receiver, args) => {
    keep(folder, args[2]?.filename, () => inlineMapOf(args[0]));
    return Reflect.apply(target, receiver, args);
  });
  /** @type {Map<unknown, string>} By file. */
  const unmapped = new Map();
  /** @param {any[]} args */
  function keepScriptsMap([code, options]) {
    const file = options?.filename ?? options;
    keep(
      folder,
      file,
      () => inlineMapOf(code) || void (process.env.VITEST && unmapped.set(file, code)),
    );
  }
  wrap(vm, 'runInThisContext', (target, receiver, args) => {
    keepScriptsMap(args);
    return Reflect.apply(target, receiver, args);
  });
  vm.Script = new Proxy(vm.Script, {
    construct(target, args, newTarget) {
      keepScriptsMap(args);
      return Reflect.construct(target, args, newTarget);
    },
  });
  return (/** @type {string} */ file) => {
    const code = unmapped.get(file);
    unmapped.delete(file);
    if (code !== undefined) keep(folder, file, () => mapFromStacks(file, code));
    else if (file.startsWith('file:'))
      keep(folder, file, () => Module.findSourceMap(file)?.payload);
  };
}

module.exports = { keepSourceMaps };
//# sourceURL=node:gyre/source-maps
