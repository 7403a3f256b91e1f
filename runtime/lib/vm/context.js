'use strict';

// A realm whose global variables are the properties of a given object.
//
// The engine cannot intercept its global object, so the two are joined in three ways. Properties
// that the sandbox has are accessors on the global. A proxy above the global forwards new ones.
// The engine tells of those that `var` and `function` declare. What `Object.defineProperty` puts on
// the global moves to the sandbox at the end of the run.

const { createRealm, makeConfigurable } = require('../../bind/vm');
const { options } = require('../main/settings');

/** @typedef {Record<string | symbol, unknown>} Bag */

/** @type {(global: Bag, mayCompile: boolean) => void} */
function offerWasm(global, mayCompile) {
  /** @param {unknown} value */
  function set(value) {
    Reflect.defineProperty(global, 'WebAssembly', { value, writable: true });
    return value;
  }
  const get = () => set(require('../wasm/context').namespaceForContext(mayCompile));
  Object.defineProperty(global, 'WebAssembly', { get, set, configurable: true });
}

class Context {
  /** @type {Set<string | symbol>} */ #forwarded = new Set();
  /** @type {Set<string | symbol>} These exist even while the sandbox lacks them. */
  #declared = new Set();
  #standard;
  #sandbox;

  /**
   * @param {Bag | undefined} sandbox Without one, the realm keeps its own global.
   * @param {{ allowsEval?: boolean, allowsWasm?: boolean, hasOwnJobs?: boolean }} [rules]
   */
  constructor(sandbox, { allowsEval = true, allowsWasm = true, hasOwnJobs = false } = {}) {
    /** @type {Parameters<typeof createRealm>[0]} */
    const declare = sandbox && ((name, value) => this.#declare(sandbox, name, value));
    this.evaluate = createRealm(declare, allowsEval, hasOwnJobs);
    const global = /** @type {Bag} */ (this.evaluate('globalThis', 'node:vm', 'run', 0, false));
    this.global = global;
    if (options.has('--disable-proto'))
      require('./proto').disableProto(Object.getPrototypeOf(global));
    const silent = Object.keys(console)
      .filter((name) => name !== 'Console')
      .map((name) => [name, () => {}]);
    Object.defineProperty(global, 'console', {
      value: Object.fromEntries(silent),
      writable: true,
      configurable: true,
    });
    offerWasm(global, allowsWasm);
    Object.defineProperty(global, 'Intl', {
      value: Object.create(
        Object.getPrototypeOf(global),
        Object.getOwnPropertyDescriptors(require('../intl/globals').Intl),
      ),
      writable: true,
      configurable: true,
    });
    this.#standard = new Set(Reflect.ownKeys(global));
    this.#sandbox = sandbox;
    if (!sandbox) return;
    const inherited = Object.getPrototypeOf(global);
    /** @param {string | symbol} key */
    const holder = (key) => (key in sandbox && !(key in inherited) ? sandbox : inherited);
    const forwarder = new Proxy(Object.create(inherited), {
      has: (_, key) => key in holder(key),
      get: (_, key) => holder(key)[key],
      set: (_, key, value) => Reflect.set(sandbox, key, value) && this.#forward(sandbox, key),
    });
    Object.setPrototypeOf(global, forwarder);
  }

  /**
   * @param {Bag} sandbox
   * @param {string | symbol} key
   */
  #forward(sandbox, key) {
    this.#forwarded.add(key);
    Reflect.defineProperty(this.global, key, {
      get: () => (sandbox[key] === sandbox ? this.global : sandbox[key]),
      set(value) {
        Reflect.set(sandbox, key, value);
      },
      enumerable:
        Object.getOwnPropertyDescriptor(sandbox, key)?.enumerable ?? this.#declared.has(key),
      configurable: true,
    });
    return true;
  }

  /**
   * @param {Bag} sandbox
   * @param {string} name
   * @param {Function} [value] Only a function has one from the start.
   */
  #declare(sandbox, name, value) {
    if (!value && Object.hasOwn(this.global, name)) return true;
    // A frozen sandbox refuses it, and then it stays on the global.
    if (!(value ? Reflect.set(sandbox, name, value) : Object.isExtensible(sandbox))) return false;
    this.#declared.add(name);
    this.#standard.delete(name);
    return this.#forward(sandbox, name);
  }

  /** @param {Bag} sandbox */
  #copyIn(sandbox) {
    for (const key of this.#forwarded) {
      if (!(key in sandbox) && !this.#declared.has(key) && this.#forwarded.delete(key))
        Reflect.deleteProperty(this.global, key);
    }
    for (const key of Reflect.ownKeys(sandbox)) {
      if (!this.#forwarded.has(key)) this.#forward(sandbox, key);
    }
  }

  /** @param {Bag} sandbox */
  #copyOut(sandbox) {
    for (const key of this.#forwarded) {
      if (Object.hasOwn(this.global, key)) continue;
      this.#forwarded.delete(key);
      Reflect.deleteProperty(sandbox, key);
    }
    for (const key of Reflect.ownKeys(this.global)) {
      const isForwarded = this.#forwarded.has(key);
      if (!isForwarded && this.#standard.has(key)) continue;
      const property = /** @type {PropertyDescriptor} */ (
        Object.getOwnPropertyDescriptor(this.global, key)
      );
      if (!('value' in property)) {
        if (!isForwarded) Reflect.defineProperty(sandbox, key, property);
        continue;
      }
      this.#standard.delete(key);
      if (Object.hasOwn(sandbox, key) || (property.enumerable && property.writable))
        Reflect.set(sandbox, key, property.value);
      else Reflect.defineProperty(sandbox, key, property);
      // A frozen sandbox refuses it, and then it stays where it is.
      if (!Object.hasOwn(sandbox, key)) continue;
      makeConfigurable(this.global, key);
      this.#forward(sandbox, key);
    }
  }

  /**
   * @template T
   * @param {() => T} action
   */
  around(action) {
    const sandbox = this.#sandbox;
    if (sandbox) this.#copyIn(sandbox);
    try {
      return action();
    } finally {
      if (sandbox) this.#copyOut(sandbox);
    }
  }
}

module.exports = { Context };
