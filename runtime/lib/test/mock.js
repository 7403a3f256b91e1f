'use strict';
// Mocks of functions, methods and properties.

const { invalidArgValue } = require('../internal/errors');
const validate = require('../internal/validate');

/** @typedef {{ times?: number, getter?: boolean, setter?: boolean }} Options */

/** What stands in for something, with a record of its uses. */
class Substitute {
  /** @type {object[]} */ uses = [];
  /** @type {Map<number, unknown>} By the number of the use. */ once = new Map();

  /** @param {unknown} current */
  constructor(current) {
    this.current = current;
  }

  /** @type {(value: unknown, name: string, index?: number) => void} */
  setOnce(value, name, index = this.uses.length) {
    validate.checkInteger(index, name, this.uses.length);
    this.once.set(index, value);
  }

  next() {
    const index = this.uses.length;
    const value = this.once.has(index) ? this.once.get(index) : this.current;
    this.once.delete(index);
    return value;
  }

  /** @param {object} use */
  record(use) {
    this.uses.push({ __proto__: null, ...use });
  }
}

/**
 * @param {Function} original
 * @param {Function} implementation
 * @param {Options} options
 * @param {() => void} [putBack]
 */
function mockFunction(original, implementation, { times = Infinity }, putBack) {
  if (times !== Infinity) validate.checkInteger(times, 'options.times', 1);
  const substitute = new Substitute(implementation);
  const mock = {
    get calls() {
      return [...substitute.uses];
    },
    callCount: () => substitute.uses.length,
    mockImplementation(/** @type {Function} */ next) {
      validate.checkFunction(next, 'implementation');
      substitute.current = next;
    },
    mockImplementationOnce(/** @type {Function} */ next, /** @type {number=} */ onCall) {
      validate.checkFunction(next, 'implementation');
      substitute.setOnce(next, 'onCall', onCall);
    },
    resetCalls: () => void (substitute.uses = []),
    restore: () => void (putBack ? putBack() : (substitute.current = original)),
  };

  /** @type {(args: unknown[], self: unknown, newTarget?: Function) => any} */
  function call(args, self, newTarget) {
    const chosen = /** @type {Function} */ (substitute.next());
    if (substitute.uses.length + 1 === times) mock.restore();
    let result, error;
    try {
      return (result = newTarget
        ? Reflect.construct(chosen, args, newTarget)
        : Reflect.apply(chosen, self, args));
    } catch (thrown) {
      throw (error = thrown);
    } finally {
      const [target, receiver] = newTarget ? [original, result] : [undefined, self];
      substitute.record({
        arguments: args,
        error,
        result,
        stack: new Error(),
        target,
        this: receiver,
      });
    }
  }

  const proxy = new Proxy(original, {
    apply: (_, self, args) => call(args, self),
    construct: (_, args, newTarget) => call(args, undefined, newTarget),
    get: (target, key, receiver) => (key === 'mock' ? mock : Reflect.get(target, key, receiver)),
  });
  return { proxy, restore: mock.restore };
}

/**
 * Finds a property that may be inherited.
 * @type {(object: object, name: PropertyKey) => { found?: PropertyDescriptor, putBack: () => void }}
 */
function locate(object, name) {
  let holder = object;
  while (holder && !Object.hasOwn(holder, name)) holder = Object.getPrototypeOf(holder);
  const found = holder ? Object.getOwnPropertyDescriptor(holder, name) : undefined;
  const putBack = () => {
    if (found && holder === object) Object.defineProperty(object, name, found);
    else Reflect.deleteProperty(object, name);
  };
  return {
    found: found && { ...found, configurable: found.configurable || holder !== object },
    putBack,
  };
}

/** @param {unknown[]} args Some functions, and then options, each of them optional. */
function split(args) {
  const options = /** @type {Options} */ (args.find((arg) => typeof arg === 'object') ?? {});
  const functions = args.map((arg) => (typeof arg === 'function' ? arg : undefined));
  return { options, functions };
}

class MockTracker {
  /** @type {(() => void)[]} */ #restorers = [];
  /** @type {import('./mock-timers').MockTimers | undefined} */ #timers;

  get timers() {
    return (this.#timers ??= new (require('./mock-timers').MockTimers)());
  }

  /** @param {unknown[]} args */
  fn(...args) {
    const { options, functions } = split(args);
    const [original = function () {}, implementation = original] = functions;
    const { proxy, restore } = mockFunction(original, implementation, options);
    this.#restorers.push(restore);
    return proxy;
  }

  /** @type {(object: object, name: PropertyKey, ...rest: unknown[]) => Function} */
  method(object, name, ...rest) {
    const { options, functions } = split(rest);
    if (typeof object !== 'function') validate.checkObject(object, 'object');
    if (options.getter && options.setter)
      throw invalidArgValue('options.setter', true, "cannot be used with 'options.getter'");
    const part = options.getter ? 'get' : options.setter ? 'set' : 'value';
    // Built-in modules make some of their functions on first use.
    if (part === 'value') Reflect.get(object, name);
    const { found, putBack } = locate(object, name);
    const original = found?.[part];
    if (typeof original !== 'function')
      throw invalidArgValue('methodName', original, 'must be a method');
    const { proxy, restore } = mockFunction(original, functions[0] ?? original, options, putBack);
    Object.defineProperty(object, name, { ...found, [part]: proxy });
    this.#restorers.push(restore);
    return proxy;
  }

  /** @type {(object: object, name: PropertyKey, ...rest: unknown[]) => Function} */
  getter(object, name, ...rest) {
    const { options, functions } = split(rest);
    return this.method(object, name, functions[0], { ...options, getter: true });
  }

  /** @type {(object: object, name: PropertyKey, ...rest: unknown[]) => Function} */
  setter(object, name, ...rest) {
    const { options, functions } = split(rest);
    return this.method(object, name, functions[0], { ...options, setter: true });
  }

  /** @type {(object: object, name: PropertyKey, ...value: unknown[]) => object} */
  property(object, name, ...value) {
    const substitute = new Substitute(value.length > 0 ? value[0] : Reflect.get(object, name));
    const { found, putBack } = locate(object, name);
    if (!found) throw invalidArgValue('propertyName', name, 'is not a property of the object');
    /** @param {unknown} next */
    const set = (next) => {
      substitute.record({ type: 'set', value: next, stack: new Error() });
      substitute.current = next;
    };
    const get = () => {
      const current = substitute.next();
      substitute.record({ type: 'get', value: current, stack: new Error() });
      return current;
    };
    Object.defineProperty(object, name, {
      configurable: true,
      enumerable: found.enumerable,
      get,
      set,
    });
    this.#restorers.push(putBack);
    const mock = {
      get accesses() {
        return [...substitute.uses];
      },
      accessCount: () => substitute.uses.length,
      mockImplementation: set,
      mockImplementationOnce: (/** @type {unknown} */ next, /** @type {number=} */ onAccess) =>
        substitute.setOnce(next, 'onAccess', onAccess),
      resetAccesses: () => void (substitute.uses = []),
      restore: putBack,
    };
    return new Proxy(object, {
      get: (target, key) => (key === 'mock' ? mock : Reflect.get(target, key)),
    });
  }

  /** Last first, so that a method mocked twice ends as it began. */
  restoreAll() {
    for (const restore of this.#restorers.toReversed()) restore();
  }

  reset() {
    this.restoreAll();
    this.#timers?.reset();
    this.#restorers = [];
  }
}

module.exports = { MockTracker };
