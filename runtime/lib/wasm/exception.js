'use strict';

const binding = require('../../bind/wasm');
const { traps } = require('./errors');
const { Brand, TYPES, isObject, toUint32 } = require('./values');

/** @typedef {{ type: string }} TagState A letter for each parameter. */

/** @type {(type: string, value: unknown) => binding.Global} */
function hold(type, value) {
  const global = new binding.Global(type.charCodeAt(0));
  global.set(value);
  return global;
}

class Tag {
  /** @param {unknown} descriptor */
  constructor(descriptor) {
    const where = 'WebAssembly.Tag(): Argument 0';
    if (!isObject(descriptor)) throw new TypeError(`${where} must be a tag type`);
    const { parameters } = descriptor;
    if (!isObject(parameters)) throw new TypeError(`${where} must be a tag type with 'parameters'`);
    const letters = Array.from(/** @type {unknown[]} */ (parameters), (name, i) => {
      const letter = TYPES.get(`${name}`);
      if (letter) return letter;
      throw new TypeError(`${where} parameter type at index #${i} must be a value type`);
    });
    tags.wrap({ type: letters.join('') }, this);
  }
}

/** @type {Brand<Tag, TagState>} */
const tags = new Brand(Tag);

/** Stands for whatever JavaScript throws. */
const foreignTag = { type: 'e' };
const JSTag = tags.wrap(foreignTag);

/** @type {(member: string, value: unknown) => TagState} */
function toTag(member, value) {
  const tag = tags.find(value);
  if (tag) return tag;
  throw new TypeError(`WebAssembly.Exception.${member}(): Argument 0 must be a WebAssembly.Tag`);
}

class Exception {
  /**
   * @param {unknown} given
   * @param {unknown} values
   * @param {{ traceStack?: boolean }} [options]
   */
  constructor(given, values, options = undefined) {
    const refuse = (/** @type {string} */ why) => new TypeError(`WebAssembly.Exception(): ${why}`);
    const tag = tags.find(given);
    if (!tag) throw refuse('Argument 0 must be a WebAssembly tag');
    if (tag === foreignTag) throw refuse('Argument 0 cannot be WebAssembly.JSTag');
    if (!isObject(values)) throw refuse('Exception values must be an iterable object');
    const list = Array.from(/** @type {unknown[]} */ (values));
    if (list.length !== tag.type.length)
      throw refuse('Number of exception values does not match signature length');
    const state = { tag, payload: list.map((value, i) => hold(tag.type[i], value)) };
    if (options != null && !isObject(options))
      throw refuse('Third argument is not a WebAssembly ExceptionOptions');
    if (options?.traceStack) Error.captureStackTrace(state, Exception);
    exceptions.wrap(state, this);
  }

  /**
   * @param {unknown} given
   * @param {number} position
   */
  getArg(given, position) {
    const where = 'WebAssembly.Exception.getArg()';
    const { tag, payload } = exceptions.of(this, 'getArg()');
    const isSame = toTag('getArg', given) === tag;
    const index = toUint32(where, 'Index', position);
    if (!isSame) throw new TypeError(`${where}: First argument does not match the exception tag`);
    if (index >= payload.length) throw new RangeError(`${where}: Index out of range`);
    return payload[index].get();
  }

  /** @param {unknown} given */
  is(given) {
    return exceptions.of(this, 'is()').tag === toTag('is', given);
  }

  get stack() {
    return exceptions.of(this, 'stack').stack;
  }
}

/** @type {Brand<Exception, { tag: TagState, payload: binding.Global[], stack?: string }>} */
const exceptions = new Brand(Exception);

/** @type {(tag: TagState, payload: binding.Global[]) => unknown} What a `throw` throws. */
const pack = (tag, payload) =>
  tag === foreignTag ? payload[0].get() : exceptions.wrap({ tag, payload });

/**
 * @param {any} thrown
 * @param {TagState} [tag] That of a `catch`; `catch_all` has none.
 * @returns {binding.Global[] | undefined} The payload, if it is caught.
 */
function unpack(thrown, tag) {
  if (traps.has(thrown)) return undefined;
  if (!tag) return [];
  const exception = exceptions.find(thrown);
  if (exception) return exception.tag === tag ? exception.payload : undefined;
  return tag === foreignTag ? [hold('e', thrown)] : undefined;
}

module.exports = { Exception, JSTag, Tag, pack, tags, unpack };
