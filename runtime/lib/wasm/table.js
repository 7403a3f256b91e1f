'use strict';

const binding = require('../../bind/wasm');
const { Brand, NOT_A_FUNCTION, TYPES, fits, isObject, readLimits, toUint32 } = require('./values');

/** @typedef {{ handle: binding.Table, type: string, maximum?: number }} State */

const MAX_LENGTH = 10_000_000;

/**
 * @param {string} where
 * @param {{ type: string, initial: number, maximum?: number }} shape
 * @param {unknown} value
 * @returns {State}
 */
function allocateTable(where, { type, initial, maximum }, value) {
  const handle = new binding.Table(type.charCodeAt(0), Math.min(maximum ?? Infinity, MAX_LENGTH));
  if (handle.grow(initial, value) < 0)
    throw new RangeError(`${where}: could not allocate a table of size ${initial}`);
  return { handle, type, maximum };
}

/**
 * @param {string} where
 * @param {State} table
 * @param {unknown} given
 */
function toIndex(where, { handle, type }, given) {
  const index = toUint32(where, 'Argument 0', given);
  if (index < handle.length) return index;
  const table = `${type === 'a' ? 'funcref' : 'externref'} table of size ${handle.length}`;
  throw new RangeError(`${where}: invalid address ${index} in ${table}`);
}

/**
 * @param {string} complaint
 * @param {string} type
 * @param {unknown[]} given Nothing, or the element.
 */
function toElement(complaint, type, given) {
  const value = given.length === 0 && type === 'a' ? null : given[0];
  if (fits(type, value)) return value;
  throw new TypeError(`${complaint}: ${NOT_A_FUNCTION}`);
}

class Table {
  /**
   * @param {unknown} descriptor
   * @param {unknown} [value]
   */
  constructor(descriptor, value = undefined) {
    const where = 'WebAssembly.Table()';
    if (!isObject(descriptor))
      throw new TypeError(`${where}: Argument 0 must be a table descriptor`);
    const type = TYPES.get(`${descriptor.element}`);
    if (type !== 'a' && type !== 'e') {
      const rule = 'must be a WebAssembly reference type';
      throw new TypeError(`${where}: Descriptor property 'element' ${rule}`);
    }
    const limits = readLimits(where, descriptor, MAX_LENGTH, Infinity);
    const given = value === undefined ? [] : [value];
    const element = toElement(`${where}: Argument 1 is invalid`, type, given);
    tables.wrap(allocateTable(where, { type, ...limits }, element), this);
  }

  get length() {
    return tables.of(this, 'length').handle.length;
  }

  /**
   * @param {number} delta
   * @param {unknown[]} value
   */
  grow(delta, ...value) {
    const where = 'WebAssembly.Table.grow()';
    const { handle, type } = tables.of(this, 'grow()');
    const count = toUint32(where, 'Argument 0', delta);
    const before = handle.grow(count, toElement(`${where}: Argument 1 is invalid`, type, value));
    if (before < 0) throw new RangeError(`${where}: failed to grow table by ${count}`);
    return before;
  }

  /**
   * @param {number} index
   * @param {unknown[]} value
   */
  set(index, ...value) {
    const where = 'WebAssembly.Table.set()';
    const table = tables.of(this, 'set()');
    table.handle.set(
      toIndex(where, table, index),
      toElement(`${where}: Argument 1 is invalid for table`, table.type, value),
    );
  }

  /** @param {number} index */
  get(index) {
    const table = tables.of(this, 'get()');
    return table.handle.get(toIndex('WebAssembly.Table.get()', table, index));
  }
}

/** @type {Brand<Table, State>} */
const tables = new Brand(Table);

module.exports = { Table, allocateTable, tables };
