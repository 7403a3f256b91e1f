'use strict';
// util.inspect. The library guesses at what only an engine can know, so those of its parts are
// replaced here. The build turns its bundle into a function that takes them: see
// embed/inspect-bundle.js.

const binding = require('../../bind/value');
const types = require('./types');

const ONLY_ENUMERABLE = 2;

/**
 * What a Map's or Set's iterator has yet to yield, flattened, and whether that is pairs.
 * @param {object} iterator
 * @param {boolean} [isIterator] Otherwise it is a weak collection, which cannot be listed.
 */
function previewEntries(iterator, isIterator) {
  if (!isIterator) return [];
  const [collection, kind, position] = binding.iteratorParts(iterator) ?? [];
  if (collection === undefined) return [[], kind === 2];
  const { keys, values, entries } = types.isMap(collection) ? Map.prototype : Set.prototype;
  const twin = Reflect.apply([keys, values, entries][kind ?? 0], collection, []);
  while (binding.iteratorParts(twin)?.[2] !== position && !twin.next().done);
  return kind === 2 ? [[...twin].flat(), true] : [[...twin], false];
}

/** @param {any} value An object whose prototypes do not say what it is. */
function getConstructorName(value) {
  const name = Object.getOwnPropertyDescriptor(value, 'constructor')?.value?.name;
  return name || Object.prototype.toString.call(value).slice('[object '.length, -1);
}

const engine = {
  constants: { kPending: 0, kRejected: 2, ALL_PROPERTIES: 0, ONLY_ENUMERABLE },
  /** @type {(value: object, filter: number) => unknown} */
  getOwnNonIndexProperties: (value, filter) =>
    binding.nonIndexKeys(value, filter === ONLY_ENUMERABLE),
  getPromiseDetails: binding.promiseParts,
  /** @type {(value: unknown, withHandler: boolean) => unknown} */
  getProxyDetails: (value, withHandler) =>
    withHandler ? binding.proxyParts(value) : binding.proxyParts(value)?.[0],
  previewEntries,
  getConstructorName,
};

/** @type {(parts: { engine: object, types: object }) => typeof import('node:util')} */
const assemble = /** @type {never} */ (require('node-inspect-extracted'));
const { inspect } = assemble({ engine, types });
Object.defineProperty(inspect, 'name', { value: 'inspect' });

module.exports = { inspect };
