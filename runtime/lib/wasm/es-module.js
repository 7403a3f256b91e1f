'use strict';

// A .wasm file as an ES module: its imports are import declarations, and it starts when evaluated.

const { EsModule } = require('../../bind/loader');
const { globals } = require('./global');
const { instantiate } = require('./instance');
const { compile } = require('./module');

/** Another WebAssembly module imports a global itself, and JavaScript only its value. */
const exportsByNamespace = new WeakMap();
let hasWarned = false;

/** @param {unknown} value */
function unwrap(value) {
  const global = globals.find(value);
  if (!global) return value;
  return global.type === 'v' ? undefined : global.handle.get();
}

/**
 * @param {string} url
 * @param {Uint8Array} bytes
 */
function wasmModule(url, bytes) {
  const { handle } = compile('WebAssembly.Module()', bytes);
  const { imports, exports } = handle.description;
  const quote = JSON.stringify;
  const specifiers = [...new Set(imports.map(({ module }) => module))];
  const source = [
    ...specifiers.map((specifier, i) => `import * as m${i} from ${quote(specifier)};`),
    ...imports.map(
      ({ module, name }, i) => `import { ${quote(name)} as i${i} } from ${quote(module)};`,
    ),
    `const values = import.meta.start([${specifiers.map((_, i) => `m${i}`)}]);`,
    ...exports.map(
      ({ name }, i) => `const e${i} = values[${i}]; export { e${i} as ${quote(name)} };`,
    ),
  ];
  const module = new EsModule(source.join(''), url);
  module.meta.start = (/** @type {object[]} */ namespaces) => {
    const owners = namespaces.map((each, i) => [
      specifiers[i],
      exportsByNamespace.get(each) ?? each,
    ]);
    const values = instantiate('WebAssembly.Instance()', handle, Object.fromEntries(owners));
    exportsByNamespace.set(module.namespace(), values);
    return exports.map(({ name }) => unwrap(values[name]));
  };
  if (!hasWarned) {
    hasWarned = true;
    process.emitWarning(
      'Importing WebAssembly module instances is an experimental feature and might change at any time',
      'ExperimentalWarning',
    );
  }
  return module;
}

module.exports = { wasmModule };
