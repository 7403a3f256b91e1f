'use strict';

// Checks a module's imports, makes what it defines, and gathers its exports.

const binding = require('../../bind/wasm');
const { LinkError } = require('./errors');
const { tags } = require('./exception');
const { allocateGlobal, globals } = require('./global');
const { allocateMemory, memories } = require('./memory');
const { toModule } = require('./module');
const { allocateTable, tables } = require('./table');
const { Brand, NOT_A_FUNCTION, fits, isObject } = require('./values');

/** @import { Item } from '../../bind/wasm' */

/** @type {(item: Item, size: number, maximum: number | undefined, unit: string) => string | void} */
function checkLimits({ kind, initial, maximum: most }, size, maximum, unit) {
  if (size < initial)
    return `${kind} import has ${size} ${unit} which is smaller than the declared initial of ${initial}`;
  if (most === undefined) return;
  if (maximum === undefined) return `${kind} import has no maximum limit, expected at most ${most}`;
  if (maximum > most)
    return `${kind} import has a larger maximum size ${maximum} than the module's declared maximum ${most}`;
}

/** @type {(item: Item, type: string) => string | void} */
function checkType({ kind, type: expected }, type) {
  if (type !== expected) return `imported ${kind} does not match the expected type`;
}

/** @type {Record<Item['kind'], (item: Item, value: unknown) => string | void>} Each gives a fault. */
const CHECKS = {
  function(item, value) {
    if (typeof value !== 'function') return 'function import requires a callable';
    return checkType(item, binding.signatureOf(value) ?? item.type);
  },
  table(item, value) {
    const table = tables.find(value);
    if (!table) return 'table import requires a WebAssembly.Table';
    return (
      checkLimits(item, table.handle.length, table.maximum, 'elements') ??
      checkType(item, table.type)
    );
  },
  memory(item, value) {
    const memory = memories.find(value);
    if (!memory) return 'memory import must be a WebAssembly.Memory object';
    return checkLimits(item, memory.handle.pages, memory.maximum, 'pages');
  },
  global(item, value) {
    const global = globals.find(value);
    if (global && global.mutable !== item.mutable)
      return 'imported global does not match the expected mutability';
    if (global) return checkType(item, global.type);
    if (item.mutable) return 'imported mutable global must be a WebAssembly.Global object';
    if (item.type === 'a' || item.type === 'e')
      return fits(item.type, value) ? undefined : NOT_A_FUNCTION;
    if (item.type === 'v' || typeof value !== (item.type === 'l' ? 'bigint' : 'number'))
      return 'global import must be a number, valid Wasm reference, or WebAssembly.Global object';
  },
  tag(item, value) {
    const tag = tags.find(value);
    return tag ? checkType(item, tag.type) : 'tag import requires a WebAssembly.Tag';
  },
};

/** @type {(where: string, imports: unknown) => void} */
function checkImportObject(where, imports) {
  if (imports !== undefined && !isObject(imports))
    throw new TypeError(`${where}: Argument 1 must be an object`);
}

/** @type {(where: string, wanted: binding.Description['imports'], imports: any) => unknown[]} */
function readImports(where, wanted, imports) {
  if (wanted.length > 0 && imports === undefined)
    throw new TypeError(`${where}: Imports argument must be present and must be an object`);
  return wanted.map(({ module, name }, i) => {
    const owner = imports[module];
    if (isObject(owner)) return owner[name];
    throw new TypeError(`${where}: Import #${i} "${module}": module is not an object or function`);
  });
}

/** @type {(where: string, item: Item) => object} */
function define(where, item) {
  if (item.kind === 'table') return tables.wrap(allocateTable(where, item, null));
  if (item.kind === 'memory') return memories.wrap(allocateMemory(where, item));
  return item.kind === 'global' ? globals.wrap(allocateGlobal(item)) : tags.wrap({ ...item });
}

/** @type {(item: Item, value: unknown) => object} */
function constant(item, value) {
  const state = allocateGlobal(item);
  state.handle.set(value);
  return globals.wrap(state);
}

/**
 * @param {string} where
 * @param {binding.Module} module
 * @param {unknown} importObject
 */
function instantiate(where, module, importObject) {
  const { imports, definitions, exports } = module.description;
  /** @type {Record<Item['kind'], any[]>} */
  const parts = { function: [], table: [], memory: [], global: [], tag: [] };
  readImports(where, imports, importObject).forEach((value, i) => {
    const item = imports[i];
    const fault = CHECKS[item.kind](item, value);
    if (fault)
      throw new LinkError(`${where}: Import #${i} "${item.module}" "${item.name}": ${fault}`);
    const isBare = item.kind === 'global' && !globals.find(value);
    parts[item.kind].push(isBare ? constant(item, value) : value);
  });
  for (const item of definitions) parts[item.kind].push(define(where, item));
  const handle = new binding.Instance(
    module,
    parts.function,
    parts.table.map((table) => tables.of(table, '').handle),
    parts.memory.map((memory) => memories.of(memory, '').handle),
    parts.global.map((global) => globals.of(global, '').handle),
    parts.tag.map((tag) => tags.of(tag, '')),
  );
  /** @type {Record<string, unknown>} */
  const values = Object.create(null);
  for (const { name, kind, index } of exports)
    values[name] = kind === 'function' ? handle.getFunction(index) : parts[kind][index];
  return Object.freeze(values);
}

class Instance {
  /**
   * @param {unknown} module
   * @param {unknown} [imports]
   */
  constructor(module, imports = undefined) {
    const where = 'WebAssembly.Instance()';
    const { handle } = toModule(where, module);
    checkImportObject(where, imports);
    instances.wrap(instantiate(where, handle, imports), this);
  }

  get exports() {
    return instances.of(this, 'exports');
  }
}

/** @type {Brand<Instance, Readonly<Record<string, unknown>>>} */
const instances = new Brand(Instance);

module.exports = { Instance, checkImportObject, instances, instantiate };
