'use strict';

const binding = require('../../bind/wasm');
const { Brand, NOT_A_FUNCTION, TYPES, fits, isObject } = require('./values');

/** @typedef {{ handle: binding.Global, type: string, mutable: boolean }} State */

/** @type {(shape: { type: string, mutable: boolean }) => State} */
const allocateGlobal = ({ type, mutable }) => ({
  handle: new binding.Global(type.charCodeAt(0)),
  type,
  mutable,
});

/** @type {(where: string, global: State, value: unknown) => void} */
function write(where, { handle, type }, value) {
  if (!fits(type, value)) throw new TypeError(`${where}: ${NOT_A_FUNCTION}`);
  handle.set(value);
}

class Global {
  /**
   * @param {unknown} descriptor
   * @param {unknown[]} value
   */
  constructor(descriptor, ...value) {
    const where = 'WebAssembly.Global()';
    if (!isObject(descriptor))
      throw new TypeError(`${where}: Argument 0 must be a global descriptor`);
    const mutable = Boolean(descriptor.mutable);
    const type = TYPES.get(`${descriptor.value}`);
    if (!type)
      throw new TypeError(`${where}: Descriptor property 'value' must be a WebAssembly type`);
    if (type === 'v')
      throw new TypeError(`${where}: A global of type 'v128' cannot be created in JavaScript`);
    const state = allocateGlobal({ type, mutable });
    if (type === 'e' || (type === 'a' ? value.length > 0 : value[0] !== undefined))
      write(where, state, value[0]);
    globals.wrap(state, this);
  }

  valueOf() {
    return globals.of(this, 'valueOf()').handle.get();
  }

  get value() {
    return globals.of(this, 'value').handle.get();
  }

  set value(value) {
    const where = 'set WebAssembly.Global.value)';
    const state = globals.of(this, 'value');
    if (!state.mutable)
      throw new TypeError(`${where}: Can't set the value of an immutable global.`);
    write(where, state, value);
  }
}

/** @type {Brand<Global, State>} */
const globals = new Brand(Global);

module.exports = { Global, allocateGlobal, globals };
