'use strict';
// The three kinds of deep comparison behind assert and util.isDeepStrictEqual.

const { compare } = require('../../bind/buffer');
const { classOf, nonIndexKeys } = require('../../bind/value');
const types = require('./types');

const { propertyIsEnumerable, toString } = Object.prototype;
const PLAIN = classOf({});

/** @type {(value: unknown) => boolean} */
const isObject = (value) => typeof value === 'object' && value !== null;

/** @type {(value: ArrayBufferView | ArrayBufferLike) => Uint8Array} */
const bytesOf = (value) =>
  ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value);

/** @type {(value: any) => unknown} */
function unbox(value) {
  const Box = [Number, String, Boolean, BigInt, Symbol].find(({ name }) =>
    Reflect.get(types, `is${name}Object`)(value),
  );
  return Reflect.apply(Object(Box).prototype.valueOf, value, []);
}

/** @type {(value: any) => boolean} */
const isError = (value) => value instanceof Error || types.isNativeError(value);

/**
 * Whether `part` is in `whole` in order, though perhaps with gaps.
 * @type {(whole: ArrayLike<unknown>, part: ArrayLike<unknown>, same: (a: unknown, b: unknown) => boolean) => boolean}
 */
function isSubsequence(whole, part, same) {
  let found = 0;
  for (let i = 0; i < whole.length && found < part.length; i++)
    if (same(whole[i], part[found])) found++;
  return found === part.length;
}

class Comparison {
  /** The pairs being compared further up. Meeting one again is a cycle, and no difference. @type {Map<object, object[]>} */
  #open = new Map();

  /**
   * @param {'loose' | 'strict' | 'partial'} mode In `partial`, the first may hold more than the second.
   * @param {boolean} [skipPrototype]
   */
  constructor(mode, skipPrototype = mode !== 'strict') {
    this.loose = mode === 'loose';
    this.partial = mode === 'partial';
    this.skipPrototype = skipPrototype;
  }

  /** @type {(a: any, b: any) => boolean} */
  same = (a, b) => {
    if (Object.is(a, b)) return true;
    // eslint-disable-next-line eqeqeq
    if (!isObject(a) || !isObject(b)) return this.loose && !isObject(a) && !isObject(b) && a == b;
    if (!this.skipPrototype && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
    if (toString.call(a) !== toString.call(b)) return false;
    const partners = this.#open.get(a) ?? [];
    if (partners.includes(b)) return true;
    this.#open.set(a, partners);
    partners.push(b);
    const result = this.#sameContents(a, b) && this.#sameProperties(a, b);
    partners.pop();
    return result;
  };

  /** @type {(a: number, b: number) => boolean} */
  #sizesFit(a, b) {
    return this.partial ? a >= b : a === b;
  }

  /** Compares the contents that are not enumerable properties. @type {(a: any, b: any) => boolean} */
  #sameContents(a, b) {
    if (Array.isArray(a) || Array.isArray(b))
      return Array.isArray(a) === Array.isArray(b) && this.#sameItems(a, b);
    if (isError(a) || isError(b)) return isError(a) === isError(b) && this.#sameError(a, b);
    if (classOf(a) !== classOf(b))
      return types.isProxy(a) || types.isProxy(b) || types.isArgumentsObject(a);
    if (classOf(a) === PLAIN) {
      if (a[Symbol.toStringTag] === 'URL') return a.href === b.href;
      if (types.isKeyObject(a)) return a.equals(b);
      return true;
    }
    if (types.isDate(a))
      return Object.is(Date.prototype.getTime.call(a), Date.prototype.getTime.call(b));
    if (types.isRegExp(a))
      return a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex;
    if (ArrayBuffer.isView(a) || types.isAnyArrayBuffer(a)) return this.#sameBytes(a, b);
    if (types.isMap(a) || types.isSet(a))
      return this.#sizesFit(a.size, b.size) && this.#sameMembers(a, b);
    if (types.isBoxedPrimitive(a)) return Object.is(unbox(a), unbox(b));
    return !types.isWeakMap(a) && !types.isWeakSet(a) && !types.isPromise(a);
  }

  /** @type {(a: unknown[], b: unknown[]) => boolean} */
  #sameItems(a, b) {
    if (!this.#sizesFit(a.length, b.length)) return false;
    if (this.partial)
      return isSubsequence(
        a.filter(() => true),
        b.filter(() => true),
        this.same,
      );
    for (let i = 0; i < a.length; i++) {
      if (a[i] === undefined && !(i in a))
        return this.#sameKeys(a, b, Object.keys(a), Object.keys(b));
      if (!(i in b) || !this.same(a[i], b[i])) return false;
    }
    return true;
  }

  /** @type {(a: any, b: any) => boolean} */
  #sameBytes(a, b) {
    if (this.partial) return isSubsequence(bytesOf(a), bytesOf(b), Object.is);
    if (!this.loose || !`${a[Symbol.toStringTag]}`.startsWith('Float')) return compare(a, b) === 0;
    return a.length === b.length && isSubsequence(a, b, (x, y) => x === y);
  }

  /** @type {(a: any, b: any) => boolean} */
  #sameError(a, b) {
    if (
      Object.hasOwn(a, 'cause') !== Object.hasOwn(b, 'cause') &&
      (!this.partial || Object.hasOwn(b, 'cause'))
    )
      return false;
    return ['message', 'name', 'cause', 'errors'].every(
      (key) =>
        (this.partial && (b[key] === undefined || b[key] === '')) || this.same(a[key], b[key]),
    );
  }

  /** Pairs each member of `b` with a different one of `a`. @type {(a: any, b: any) => boolean} */
  #sameMembers(a, b) {
    const isMap = types.isMap(b);
    /** @param {unknown} key */
    const isInBoth = (key) =>
      a.has(key) && b.has(key) && (!isMap || this.same(a.get(key), b.get(key)));
    const wanted = [...b.entries()].filter(([key]) => !isInBoth(key));
    if (wanted.length === 0) return true;
    const spare = new Set([...a.entries()].filter(([key]) => !b.has(key) || !a.has(key)));
    for (const [key] of wanted) if (a.has(key)) spare.add([key, a.get(key)]);
    return wanted.every(([key, value]) => {
      if (!this.loose && !isObject(key)) return false;
      const match = spare
        .values()
        .find((entry) => this.same(entry[0], key) && (!isMap || this.same(entry[1], value)));
      return spare.delete(match);
    });
  }

  /** @type {(value: object) => (string | symbol)[]} */
  #keysOf(value) {
    if (Array.isArray(value) || types.isTypedArray(value)) {
      return nonIndexKeys(value, true).filter((key) => !this.loose || typeof key === 'string');
    }
    const symbols = this.loose ? [] : Object.getOwnPropertySymbols(value);
    return [
      ...Object.keys(value),
      ...symbols.filter((key) => propertyIsEnumerable.call(value, key)),
    ];
  }

  /** @type {(a: object, b: object) => boolean} */
  #sameProperties(a, b) {
    return this.#sameKeys(a, b, this.#keysOf(a), this.#keysOf(b));
  }

  /** @type {(a: any, b: any, keysOfA: PropertyKey[], keysOfB: PropertyKey[]) => boolean} */
  #sameKeys(a, b, keysOfA, keysOfB) {
    if (!this.#sizesFit(keysOfA.length, keysOfB.length)) return false;
    return keysOfB.every((key) => propertyIsEnumerable.call(a, key) && this.same(a[key], b[key]));
  }
}

/** @type {(mode: 'loose' | 'strict' | 'partial', a: unknown, b: unknown, skipPrototype?: boolean) => boolean} */
const deepEqual = (mode, a, b, skipPrototype) =>
  new Comparison(mode, skipPrototype || undefined).same(a, b);

module.exports = { deepEqual, isError };
