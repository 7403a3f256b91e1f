'use strict';

// The `WebAssembly` of a node:vm context. Its classes are those of the main realm.

const { CompileError } = require('./errors');
const { WebAssembly } = require('./index');
const { modules } = require('./module');

/** @param {string} name */
const refusal = (name) =>
  new CompileError(`WebAssembly.${name}(): Wasm code generation disallowed by embedder`);

/** @param {boolean} mayCompile */
function namespaceForContext(mayCompile) {
  const namespace = Object.defineProperties({}, Object.getOwnPropertyDescriptors(WebAssembly));
  if (mayCompile) return namespace;
  const reject = (/** @type {string} */ name) => Promise.reject(refusal(name));
  return Object.assign(namespace, {
    Module: new Proxy(Reflect.get(WebAssembly, 'Module'), {
      construct() {
        throw refusal('Module');
      },
    }),
    compile: () => reject('compile'),
    compileStreaming: () => reject('compileStreaming'),
    instantiateStreaming: () => reject('instantiateStreaming'),
    instantiate: (/** @type {unknown} */ source, /** @type {unknown} */ imports) =>
      modules.find(source) ? WebAssembly.instantiate(source, imports) : reject('instantiate'),
  });
}

module.exports = { namespaceForContext };
