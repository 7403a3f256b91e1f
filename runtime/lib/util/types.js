'use strict';
// node:util/types. Each test asks for the engine's class of the value, which cannot be forged.

const { classOf, proxyParts } = require('../../bind/value');

/** @type {<T>(...samples: T[]) => (value: unknown) => value is T} */
function like(...samples) {
  const classes = samples.map(classOf);
  const [only] = classes;
  if (classes.length === 1)
    return /** @type {never} */ ((/** @type {unknown} */ value) => classOf(value) === only);
  return /** @type {never} */ ((/** @type {unknown} */ value) => classes.includes(classOf(value)));
}

/** @type {(name: string) => (value: unknown) => boolean} */
const tagged = (name) => (value) =>
  isPlainClass(value) && BRAND in Object(value) && Object(value)[Symbol.toStringTag] === name;

/** Marks the built-in classes that are written in JavaScript. */
const BRAND = Symbol.for('gyre.builtin');

const isPlainClass = like({});
const generator = function* () {};
const asyncGenerator = async function* () {};
const memory = new ArrayBuffer(0);
const sharedMemory = new SharedArrayBuffer(0);
const boxes = { Number: 0, String: '', Boolean: false, BigInt: 0n, Symbol: Symbol.iterator };
const arrayKinds = [
  Uint8Array,
  Uint8ClampedArray,
  Uint16Array,
  Uint32Array,
  Int8Array,
  Int16Array,
  Int32Array,
  Float16Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
];
/** @type {(...args: unknown[]) => IArguments} */
const strictArguments = function () {
  return arguments;
};

/** @param {unknown} value */
function isArgumentsObject(value) {
  // Sloppy functions' arguments are of the class after strict ones'.
  return [0, 1].includes(classOf(value) - classOf(strictArguments()));
}

/** @param {unknown} value */
function isModuleNamespaceObject(value) {
  if (typeof value !== 'object' || !value || isPlainClass(value) || proxyParts(value)) return false;
  return Object.getOwnPropertyDescriptor(value, Symbol.toStringTag)?.value === 'Module';
}

const types = {
  isExternal: (/** @type {unknown} */ _value) => false, // only native addons make them
  isDate: like(new Date(0)),
  isArgumentsObject,
  isNativeError: like(new Error()),
  isRegExp: like(/./),
  isAsyncFunction: like(async () => {}, /** @type {any} */ (asyncGenerator)),
  isGeneratorFunction: like(generator, /** @type {any} */ (asyncGenerator)),
  isGeneratorObject: like(generator(), /** @type {any} */ (asyncGenerator())),
  isPromise: like((async () => {})()),
  isMap: like(new Map()),
  isSet: like(new Set()),
  isMapIterator: like(new Map().keys()),
  isSetIterator: like(new Set().keys()),
  isWeakMap: like(new WeakMap()),
  isWeakSet: like(new WeakSet()),
  isArrayBuffer: like(memory),
  isDataView: like(new DataView(memory)),
  isSharedArrayBuffer: like(sharedMemory),
  isProxy: like(new Proxy({}, {})),
  isModuleNamespaceObject,
  isAnyArrayBuffer: like(memory, /** @type {ArrayBufferLike} */ (sharedMemory)),
  isBoxedPrimitive: like(...Object.values(boxes).map(Object)),
  isArrayBufferView: ArrayBuffer.isView,
  isTypedArray: like(...arrayKinds.map((Kind) => new Kind(0))),
  isKeyObject: tagged('KeyObject'),
  isCryptoKey: tagged('CryptoKey'),
};
for (const Kind of arrayKinds) Reflect.set(types, `is${Kind.name}`, like(new Kind(0)));
for (const [name, value] of Object.entries(boxes))
  Reflect.set(types, `is${name}Object`, like(Object(value)));

module.exports = /** @type {typeof import('node:util/types')} */ (/** @type {unknown} */ (types));
