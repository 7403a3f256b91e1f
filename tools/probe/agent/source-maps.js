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

/** Returns a function that does so for an ES module, whose source no hook of ours sees. @param {string} folder */
function keepSourceMaps(folder) {
  wrap(Module.prototype, '_compile', (target, module, args) => {
    keep(folder, args[1], () => inlineMapOf(args[0]));
    return Reflect.apply(target, module, args);
  });
  wrap(vm, 'compileFunction', (target, receiver, args) => {
    keep(folder, args[2]?.filename, () => inlineMapOf(args[0]));
    return Reflect.apply(target, receiver, args);
  });
  vm.Script = new Proxy(vm.Script, {
    construct(target, args, newTarget) {
      keep(folder, args[1]?.filename ?? args[1], () => inlineMapOf(args[0]));
      return Reflect.construct(target, args, newTarget);
    },
  });
  return (/** @type {string} */ url) => keep(folder, url, () => Module.findSourceMap(url)?.payload);
}

module.exports = { keepSourceMaps };
//# sourceURL=node:gyre/source-maps
