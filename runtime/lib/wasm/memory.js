'use strict';

const binding = require('../../bind/wasm');
const { Brand, isObject, readLimits, toUint32 } = require('./values');

/** @typedef {{ handle: binding.Memory, maximum?: number }} State */

const MAX_PAGES = 65536;

/**
 * @param {string} where
 * @param {{ initial: number, maximum?: number }} limits
 * @returns {State}
 */
function allocateMemory(where, { initial, maximum }) {
  const handle = new binding.Memory(maximum ?? MAX_PAGES);
  if (handle.grow(initial) < 0) throw new RangeError(`${where}: could not allocate memory`);
  return { handle, maximum };
}

class Memory {
  /** @param {unknown} descriptor */
  constructor(descriptor) {
    const where = 'WebAssembly.Memory()';
    if (!isObject(descriptor))
      throw new TypeError(`${where}: Argument 0 must be a memory descriptor`);
    const limits = readLimits(where, descriptor, MAX_PAGES, MAX_PAGES);
    if (descriptor.shared) {
      throw limits.maximum === undefined
        ? new TypeError(`${where}: If shared is true, maximum property should be defined.`)
        : require('../internal/errors').unsupported('A shared WebAssembly.Memory');
    }
    memories.wrap(allocateMemory(where, limits), this);
  }

  /** @param {number} delta */
  grow(delta) {
    const where = 'WebAssembly.Memory.grow()';
    const { handle, maximum = Infinity } = memories.of(this, 'grow()');
    const pages = toUint32(where, 'Argument 0', delta);
    if (handle.pages + pages > maximum)
      throw new RangeError(`${where}: Maximum memory size exceeded`);
    const before = handle.grow(pages);
    if (before < 0) throw new RangeError(`${where}: Unable to grow instance memory`);
    return before;
  }

  get buffer() {
    return memories.of(this, 'buffer').handle.buffer;
  }
}

/** @type {Brand<Memory, State>} */
const memories = new Brand(Memory);

module.exports = { Memory, allocateMemory, memories };
