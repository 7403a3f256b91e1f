'use strict';

// Ways to give built-ins the shapes that Node's have.

/**
 * Defines properties whose values are computed on first read. They can be assigned at any time.
 * @template {object} T
 * @template {Record<string, () => unknown>} Makers
 * @param {T} target
 * @param {Makers} makers
 * @param {boolean} [enumerable]
 * @returns {T & { [Name in keyof Makers]: ReturnType<Makers[Name]> }}
 */
function defineLazy(target, makers, enumerable = true) {
  for (const name of Object.keys(makers)) {
    /** @type {(holder: object, value: unknown) => boolean} */
    const settle = (holder, value) =>
      Reflect.defineProperty(holder, name, {
        value,
        enumerable,
        writable: true,
        configurable: true,
      });
    Object.defineProperty(target, name, {
      enumerable,
      configurable: true,
      get() {
        const value = makers[name]();
        settle(target, value);
        return value;
      },
      set(value) {
        settle(this, value);
      },
    });
  }
  return /** @type {T & { [Name in keyof Makers]: ReturnType<Makers[Name]> }} */ (target);
}

/**
 * Turns a class into a constructor that also works as `Ctor.call(this, ...)` and without `new`.
 *
 * A class body cannot run on an object that already exists, so `setUp` takes the constructor's
 * place: it assigns every field to `this`, after `Parent.call(this, ...)`. The class gives only the
 * name, parent, methods and statics; it may have no #private members and no field initializers.
 *
 * `new setUp(...)` makes the same objects without the checks, for paths where each call counts.
 * @template {abstract new (...args: never[]) => object} Class
 * @template {unknown[]} Args
 * @param {Class} Methods
 * @param {(this: InstanceType<Class>, ...args: Args) => void} setUp
 * @returns {Class & { new (...args: Args): InstanceType<Class>, (...args: Args): InstanceType<Class> }}
 */
function callableClass(Methods, setUp) {
  /**
   * @this {InstanceType<Class>}
   * @param {Args} args
   * @returns {unknown}
   */
  function Callable(...args) {
    if (new.target === undefined && !(/** @type {object} */ (this) instanceof Callable)) {
      return Reflect.construct(Callable, args);
    }
    setUp.apply(this, args);
    return undefined;
  }
  const { prototype, ...statics } = Object.getOwnPropertyDescriptors(Methods);
  Object.defineProperties(Callable, { ...statics, length: { value: setUp.length } });
  Object.setPrototypeOf(Callable, Object.getPrototypeOf(Methods));
  Callable.prototype = setUp.prototype = prototype.value;
  Callable.prototype.constructor = Callable;
  exposeMethods(Callable.prototype);
  return /** @type {never} */ (Callable);
}

/**
 * Makes a prototype's methods and accessors enumerable, as those of web classes and of Node's
 * older classes are. Packages copy them with `for...in` and `Object.assign`.
 * @param {object} prototype
 */
function exposeMethods(prototype) {
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name !== 'constructor') Object.defineProperty(prototype, name, { enumerable: true });
  }
}

/**
 * Gives a class the enumerable members and the tag of a web interface.
 * @param {{ name: string, prototype: object }} Class
 */
function webInterface(Class) {
  exposeMethods(Class.prototype);
  Object.defineProperty(Class.prototype, Symbol.toStringTag, {
    value: Class.name,
    configurable: true,
  });
}

module.exports = { callableClass, defineLazy, exposeMethods, webInterface };
