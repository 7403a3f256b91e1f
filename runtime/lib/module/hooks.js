'use strict';

// The chains of functions that module.registerHooks puts before resolving and loading.

const { describeValue, invalidArgType, nodeError, unsupported } = require('../internal/errors');
const settings = require('../main/settings');

/** @typedef {{ parentURL?: string, format?: string | null, importAttributes?: any, conditions: string[] }} Context */
/** @typedef {{ url: string, format?: string | null, importAttributes?: any }} Resolved */
/** @typedef {{ format?: string | null, source?: any, responseURL?: string }} Loaded */

/** @type {ModuleHooks[]} The last is asked first. */
let registered = [];

class ModuleHooks {
  /**
   * @param {Function} [resolve]
   * @param {Function} [load]
   */
  constructor(resolve, load) {
    this.resolve = resolve;
    this.load = load;
    Object.freeze(this);
  }

  deregister() {
    registered = registered.filter((hooks) => hooks !== this);
    if (registered.length === 0) settings.hooks = undefined;
  }

  [Symbol.dispose]() {
    this.deregister();
  }
}

/** @param {{ resolve?: Function, load?: Function }} hooks */
function register(hooks) {
  const { resolve, load } = hooks;
  for (const [name, hook] of Object.entries({ resolve, load })) {
    if (hook !== undefined && typeof hook !== 'function')
      throw invalidArgType(`hooks.${name}`, 'function', hook);
  }
  const added = new ModuleHooks(resolve, load);
  registered = [...registered, added];
  return added;
}

/** @type {(expected: string, key: string, hook: string, value: unknown) => Error} */
function wrongResult(expected, key, hook, value) {
  const message = `Expected ${expected} to be returned for the "${key}" from the "${hook}" hook but got ${describeValue(value)}.`;
  return nodeError(TypeError, 'ERR_INVALID_RETURN_PROPERTY_VALUE', message);
}

/** @type {(name: 'resolve' | 'load', result: Resolved & Loaded, input: string) => void} */
function checkResult(name, { url, format, source }, input) {
  if (name === 'resolve' && typeof url !== 'string')
    throw wrongResult('a URL string', 'url', name, url);
  if (format !== undefined && format !== null && typeof format !== 'string')
    throw wrongResult('a string', 'format', name, format);
  const { isAnyArrayBuffer } = require('../util/types');
  const isText =
    typeof source === 'string' || ArrayBuffer.isView(source) || isAnyArrayBuffer(source);
  const needsText = !input.startsWith('node:') && format !== 'builtin' && format !== 'addon';
  if (name === 'load' && needsText && !isText && !(format === 'commonjs' && !source))
    throw wrongResult('a string, an ArrayBuffer, or a TypedArray', 'source', name, source);
}

/**
 * @template {Resolved | Loaded} Result
 * @param {'resolve' | 'load'} name
 * @param {string} input A specifier, or a URL to load.
 * @param {Context} context What a hook passes on is merged into it.
 * @param {(input: string, context: Context) => Result} byDefault
 * @returns {Result}
 */
function runHooks(name, input, context, byDefault) {
  const chain = registered.flatMap((hooks) => hooks[name] ?? []);
  const conditions = [...context.conditions].sort().join();
  let hasEnded = false;
  /** @type {(index: number, given: string, changes?: object) => any} */
  const step = (index, given, changes) => {
    Object.assign(context, changes);
    if (index < 0) {
      if (name === 'resolve' && [...new Set(context.conditions)].sort().join() !== conditions)
        throw unsupported('Changing the conditions in a resolve hook');
      hasEnded = true;
      return byDefault(given, context);
    }
    const result = (0, chain[index])(given, context, step.bind(undefined, index - 1));
    if (result.shortCircuit) hasEnded = true;
    if (!hasEnded) throw wrongResult('true', 'shortCircuit', name, result.shortCircuit);
    checkResult(name, result, given);
    return result;
  };
  return step(chain.length - 1, input);
}

module.exports = { register, runHooks };
