'use strict';
// What a worker threw, on its way to the parent. Unlike a clone, an error keeps its other fields.

const { pack } = require('../web/clone');

const TYPES = { EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError, Error };
const MAX_DEPTH = 16;

/**
 * @typedef {{ value: unknown } | { text: string }
 *   | { type: string, fields: [key: string, isEnumerable: boolean, value: Failure][] }} Failure
 */

/** @param {unknown} value */
function canClone(value) {
  try {
    return Boolean(pack(value));
  } catch {
    return false;
  }
}

/** @type {(error: object, depth: number) => [string, boolean, Failure][]} */
function fieldsOf(error, depth) {
  /** @type {[string, boolean, Failure][]} */
  const fields = [];
  const seen = new Set(['constructor', '__proto__']);
  for (
    let owner = error;
    owner && owner !== Object.prototype;
    owner = Object.getPrototypeOf(owner)
  ) {
    for (const key of Object.getOwnPropertyNames(owner)) {
      if (seen.has(key)) continue;
      seen.add(key);
      try {
        const value = Reflect.get(error, key);
        if (typeof value === 'function' || typeof value === 'symbol') continue;
        const isShown = Object.prototype.propertyIsEnumerable.call(error, key);
        fields.push([key, isShown, describeFailure(value, depth + 1)]);
      } catch {
        // A getter that throws costs only its own field.
      }
    }
  }
  return fields;
}

/** @type {(thrown: any, depth?: number) => Failure} */
function describeFailure(thrown, depth = 0) {
  if (
    (Error.isError(thrown) || thrown instanceof Error) &&
    depth < MAX_DEPTH &&
    !open.has(thrown)
  ) {
    const [type] = Object.entries(TYPES).find(([, Type]) => thrown instanceof Type) ?? ['Error'];
    open.add(thrown);
    const fields = fieldsOf(thrown, depth);
    open.delete(thrown);
    return { type, fields };
  }
  if (canClone(thrown)) return { value: thrown };
  return { text: require('../util/inspect').inspect(thrown) };
}

/** The errors that are being described, since one may refer to itself. */
const open = new Set();

/** @type {(failure: Failure) => unknown} */
function reviveFailure(failure) {
  if ('value' in failure) return failure.value;
  if ('text' in failure) {
    const symbol = /^Symbol\(([^]*)\)$/.exec(failure.text);
    return symbol ? Symbol.for(symbol[1]) : failure.text;
  }
  const error = new (Reflect.get(TYPES, failure.type))();
  delete error.stack;
  for (const [key, enumerable, field] of failure.fields) {
    const value = reviveFailure(field);
    Object.defineProperty(error, key, { value, enumerable, writable: true, configurable: true });
  }
  return error;
}

module.exports = { describeFailure, reviveFailure };
