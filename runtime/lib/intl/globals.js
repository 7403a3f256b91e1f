'use strict';

// Globals: Intl

// The shape of Intl. Each class's work is done by a class of the same name in its own file, which
// is loaded, with ICU, when the first instance is made.

const { keepingLastMatch } = require('../../bind/value');
const { instances } = require('./instances');
const { describe } = require('./options');

/**
 * @typedef {object} Shape
 * @property {() => any} load
 * @property {Record<string, number | 'getter' | 'bound'>} members A method is given by its length.
 * @property {number} [length]
 * @property {boolean} [isCallable] Without `new`, as the three oldest are.
 */

/** @type {Shape['members']} */
const RANGE_FORMAT = {
  resolvedOptions: 0,
  formatToParts: 1,
  format: 'bound',
  formatRange: 2,
  formatRangeToParts: 2,
};

/** @type {Record<string, Shape>} */
const SHAPES = {
  DateTimeFormat: { load: () => require('./dates'), members: RANGE_FORMAT, isCallable: true },
  NumberFormat: { load: () => require('./numbers'), members: RANGE_FORMAT, isCallable: true },
  Collator: {
    load: () => require('./collator'),
    members: { resolvedOptions: 0, compare: 'bound' },
    isCallable: true,
  },
  PluralRules: {
    load: () => require('./plurals'),
    members: { resolvedOptions: 0, select: 1, selectRange: 2 },
  },
  RelativeTimeFormat: {
    load: () => require('./relative-times'),
    members: { resolvedOptions: 0, format: 2, formatToParts: 2 },
  },
  ListFormat: {
    load: () => require('./lists'),
    members: { resolvedOptions: 0, format: 1, formatToParts: 1 },
  },
  Locale: {
    load: () => require('./locale'),
    length: 1,
    members: {
      toString: 0,
      maximize: 0,
      minimize: 0,
      language: 'getter',
      script: 'getter',
      region: 'getter',
      baseName: 'getter',
      calendar: 'getter',
      caseFirst: 'getter',
      collation: 'getter',
      firstDayOfWeek: 'getter',
      hourCycle: 'getter',
      numeric: 'getter',
      numberingSystem: 'getter',
      getCalendars: 0,
      getCollations: 0,
      getHourCycles: 0,
      getNumberingSystems: 0,
      getTimeZones: 0,
      getTextInfo: 0,
      getWeekInfo: 0,
    },
  },
  DisplayNames: {
    load: () => require('./display-names'),
    length: 2,
    members: { resolvedOptions: 0, of: 1 },
  },
  Segmenter: { load: () => require('./segments'), members: { resolvedOptions: 0, segment: 1 } },
  DurationFormat: {
    load: () => require('./durations'),
    members: { resolvedOptions: 0, format: 1, formatToParts: 1 },
  },
};

// `Intl.NumberFormat.call(this)`, the old way to subclass, keeps the real instance under this key.
const FALLBACK = Symbol('IntlLegacyConstructedSymbol');

/** @type {(name: string, value: unknown) => boolean} */
const usesFallback = (name, value) =>
  SHAPES[name].members === RANGE_FORMAT &&
  Object.prototype.isPrototypeOf.call(Intl[name].prototype, /** @type {object} */ (value));

/** @type {(target: object, key: PropertyKey, value: unknown) => void} */
function defineHidden(target, key, value) {
  Object.defineProperty(target, key, { value, writable: true, configurable: true });
}

/** @type {(target: object, value: string) => void} */
function defineTag(target, value) {
  Object.defineProperty(target, Symbol.toStringTag, { value, configurable: true });
}

/** @type {(name: string, member: string, receiver: any) => any} */
function unwrap(name, member, receiver) {
  const found = instances[name].get(receiver);
  if (found) return found;
  const mayFallBack = member === 'format' || member === 'resolvedOptions';
  const kept =
    mayFallBack && usesFallback(name, receiver) && instances[name].get(receiver[FALLBACK]);
  if (kept) return kept;
  const method = `Intl.${name}.prototype.${member}`;
  throw new TypeError(`Method ${method} called on incompatible receiver ${describe(receiver)}`);
}

/** @type {WeakMap<object, Function>} */
const boundMethods = new WeakMap();

/**
 * These can be passed around without their instance, as to `sort` and `map`.
 * @type {(instance: any, member: string) => Function}
 */
function boundMethod(instance, member) {
  let bound = boundMethods.get(instance);
  if (!bound) {
    bound = /** @type {Function} */ (instance.bound?.() ?? instance[member].bind(instance));
    boundMethods.set(instance, Object.defineProperty(bound, 'name', { value: '' }));
  }
  return bound;
}

/** @type {(name: string, member: string, kind: Shape['members'][string]) => PropertyDescriptor} */
function describeMember(name, member, kind) {
  if (typeof kind === 'number') {
    const givesLocale = member === 'maximize' || member === 'minimize';
    const { [member]: value } = {
      [member](/** @type {unknown} */ first, /** @type {unknown} */ second) {
        const result = unwrap(name, member, this)[member](first, second);
        return givesLocale ? new Locale(result) : result;
      },
    };
    Object.defineProperty(value, 'length', { value: kind });
    return { value, writable: true, configurable: true };
  }
  const holder = {
    get [member]() {
      const instance = unwrap(name, member, this);
      return kind === 'bound' ? boundMethod(instance, member) : instance[member];
    },
  };
  return { ...Object.getOwnPropertyDescriptor(holder, member), enumerable: false };
}

/** @type {(name: string, shape: Shape) => Function} */
function makeClass(name, { load, members, length = 0, isCallable }) {
  const made = (instances[name] ??= new WeakMap());
  /**
   * @this {any}
   * @param {unknown} locales
   * @param {unknown} options
   */
  function Class(locales, options) {
    if (!new.target && !isCallable) throw new TypeError(`Constructor Intl.${name} requires 'new'`);
    const hasPrototype = new.target && Object.getPrototypeOf(this) !== Object.prototype;
    const instance = hasPrototype ? this : Object.create(Class.prototype);
    made.set(
      instance,
      keepingLastMatch(() => new (load()[name])(locales, options)),
    );
    if (new.target || !usesFallback(name, this)) return instance;
    return Object.defineProperty(this, FALLBACK, { value: instance });
  }
  Object.defineProperties(Class, {
    length: { value: length },
    name: { value: name },
    prototype: { writable: false },
  });
  for (const [member, kind] of Object.entries(members))
    Object.defineProperty(Class.prototype, member, describeMember(name, member, kind));
  defineTag(Class.prototype, `Intl.${name}`);
  if (name !== 'Locale') {
    /** @type {(locales: unknown, options?: unknown) => string[]} */
    const supportedLocalesOf = (locales, options = undefined) =>
      require('./negotiation').supportedLocales(name, locales, options);
    defineHidden(Class, 'supportedLocalesOf', supportedLocalesOf);
  }
  return Class;
}

/** @param {unknown} locales */
const getCanonicalLocales = (locales) => require('./negotiation').requestedLocales(locales);

/** @param {unknown} key */
const supportedValuesOf = (key) => require('./supported-values').supportedValues(`${key}`);

/** @type {Record<string, any>} */
const Intl = {};
defineHidden(Intl, 'getCanonicalLocales', getCanonicalLocales);
defineHidden(Intl, 'supportedValuesOf', supportedValuesOf);
for (const [name, shape] of Object.entries(SHAPES))
  defineHidden(Intl, name, makeClass(name, shape));
defineTag(Intl, 'Intl');

const { Locale } = Intl;

module.exports = { Intl };
