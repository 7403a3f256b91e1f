'use strict';

const INSPECT = Symbol.for('nodejs.util.inspect.custom');

/**
 * Has `inspect` show a class's instances by the given accessors, as their state is private.
 * @param {{ prototype: object }} Class
 * @param {string[]} fields
 * @param {(instance: any) => object} [more] Facts that have no accessor.
 */
function showFields(Class, fields, more) {
  /** @type {(this: any, depth: number, options: { depth: number | null }, inspect: Function) => unknown} */
  function show(depth, options, inspect) {
    const { name } = this.constructor;
    if (depth < 0) return `[${name}]`;
    if (Object.hasOwn(this, 'constructor')) return this; // a prototype
    const shown = Object.fromEntries(fields.map((field) => [field, this[field]]));
    return `${name} ${inspect({ ...shown, ...more?.(this) }, { ...options, depth })}`;
  }
  Object.defineProperty(Class.prototype, INSPECT, {
    value: show,
    writable: true,
    configurable: true,
  });
}

/**
 * Defines read-only numbers on a class and its instances.
 * @type {(Class: { prototype: object }, numbers: Record<string, number>) => void}
 */
function addConstants(Class, numbers) {
  for (const [name, value] of Object.entries(numbers)) {
    for (const holder of [Class, Class.prototype])
      Object.defineProperty(holder, name, { value, enumerable: true });
  }
}

module.exports = { INSPECT, addConstants, showFields };
