'use strict';
// Hashes, ciphers and signers are streams, but are seldom used as such. They become one only when
// something looks at a stream's state.

const { callableClass } = require('../internal/define');
const { Transform } = require('../stream/classes');

const OPTIONS = Symbol('options');
const STATE = Symbol('state');

/** @type {new (options?: object) => import('node:stream').Transform} */
const LazyStream = /** @type {any} */ (class LazyStream extends Transform {});

for (const field of ['_readableState', '_writableState']) {
  /** @type {(stream: object, value: unknown) => void} */
  const keep = (stream, value) =>
    void Object.defineProperty(stream, field, {
      value,
      writable: true,
      enumerable: true,
      configurable: true,
    });
  Object.defineProperty(LazyStream.prototype, field, {
    configurable: true,
    get() {
      if (!Object.prototype.propertyIsEnumerable.call(this, OPTIONS)) return undefined;
      const options = this[OPTIONS];
      delete this[OPTIONS];
      Reflect.apply(Transform, this, [{ ...options, decodeStrings: false }]);
      return this[field];
    },
    set(value) {
      keep(this, value);
    },
  });
}

/**
 * Finishes a subclass of LazyStream. `setUp` stands for its constructor, and returns the options
 * for the stream.
 * @type {(Class: typeof LazyStream, setUp: (this: any, ...args: any[]) => object | undefined) => any}
 */
function lazyStreamClass(Class, setUp) {
  // Assigning these then need not search a stream's many prototypes for a setter.
  for (const key of [STATE, OPTIONS])
    Object.defineProperty(Class.prototype, key, { writable: true });
  return callableClass(Class, function (/** @type {unknown[]} */ ...args) {
    /** @type {any} */ (this)[OPTIONS] = setUp.apply(this, args);
  });
}

module.exports = { LazyStream, OPTIONS, STATE, lazyStreamClass };
