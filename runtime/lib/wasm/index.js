'use strict';

// Globals: WebAssembly

const binding = require('../../bind/wasm');
const { CompileError, LinkError, RuntimeError } = require('./errors');
const { Exception, JSTag, Tag } = require('./exception');
const { Global } = require('./global');
const { Instance, checkImportObject, instances, instantiate } = require('./instance');
const { Memory } = require('./memory');
const { Module, compileLater, copyBytes, modules } = require('./module');
const { Table } = require('./table');

const INSTANTIATE = 'WebAssembly.instantiate()';

/** @type {(module: Module, imports: unknown) => Instance} */
const instanceOf = (module, imports) =>
  instances.wrap(instantiate(INSTANTIATE, modules.of(module, '').handle, imports));

/** @type {(compiling: Promise<Module>, imports: unknown) => Promise<object>} */
async function withInstance(compiling, imports) {
  const module = await compiling;
  return { module, instance: instanceOf(module, imports) };
}

/** @type {(where: string, source: unknown) => Promise<Module>} */
async function compileResponse(where, source) {
  const errors = require('../internal/errors');
  const response = await source;
  if (!(response instanceof Response)) {
    throw errors.invalidArgType('source', ['Response', 'Promise resolving to Response'], response);
  }
  const type = response.headers.get('Content-Type');
  const fault =
    (type !== 'application/wasm' && `has unsupported MIME type '${type}'`) ||
    (!response.ok && `has status code ${response.status}`) ||
    (response.bodyUsed && 'body has already been used');
  if (fault)
    throw errors.nodeError(TypeError, 'ERR_WEBASSEMBLY_RESPONSE', `WebAssembly response ${fault}`);
  return compileLater(where, new Uint8Array(await response.arrayBuffer()));
}

const WebAssembly = {
  compile: (/** @type {unknown} */ source) =>
    Promise.try(() => {
      const where = 'WebAssembly.compile()';
      return compileLater(where, copyBytes(where, source));
    }),

  validate: (/** @type {unknown} */ source) =>
    binding.compile(copyBytes('WebAssembly.validate()', source)).error === undefined,

  /** @type {(source: any, imports?: unknown) => Promise<object>} */
  instantiate: (source, imports = undefined) =>
    Promise.try(() => {
      checkImportObject(INSTANTIATE, imports);
      if (modules.find(source)) return instanceOf(source, imports);
      const bytes = copyBytes(
        INSTANTIATE,
        source,
        'a buffer source or a WebAssembly.Module object',
      );
      return withInstance(compileLater(INSTANTIATE, bytes), imports);
    }),

  compileStreaming: (/** @type {unknown} */ source) =>
    compileResponse('WebAssembly.compileStreaming()', source),

  /** @type {(source: unknown, imports?: unknown) => Promise<object>} */
  instantiateStreaming: (source, imports = undefined) =>
    Promise.try(() => {
      const where = 'WebAssembly.instantiateStreaming()';
      checkImportObject(where, imports);
      return withInstance(compileResponse(where, source), imports);
    }),
};

for (const value of [
  Module,
  Instance,
  Table,
  Memory,
  Global,
  Tag,
  Exception,
  CompileError,
  LinkError,
  RuntimeError,
])
  Object.defineProperty(WebAssembly, value.name, { value, writable: true, configurable: true });
Object.defineProperties(WebAssembly, {
  JSTag: { value: JSTag, configurable: true },
  [Symbol.toStringTag]: { value: 'WebAssembly', configurable: true },
});

module.exports = { WebAssembly };
