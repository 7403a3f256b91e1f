'use strict';

// The locale methods of the language's own classes, which core/locale.c calls with `this` first.

const { env, zoneSetting } = require('../../bind/process');
const { describe } = require('./options');

/** @typedef {(self: any, locales: any, options: any) => string} Method */

const { getOwnPropertyNames, getPrototypeOf, prototype: objectPrototype } = Object;
const { getTime } = Date.prototype;
const TypedArrayPrototype = getPrototypeOf(Uint8Array.prototype);
const RECENT_LIMIT = 12;

/**
 * The arguments as a flat list of primitive values, or undefined if they are more than plain data.
 * @type {(locales: any, options: any) => unknown[] | undefined}
 */
function snapshot(locales, options) {
  const values = Array.isArray(locales) ? [locales.length, ...locales] : [undefined, locales];
  if (options !== undefined) {
    if (options === null || getPrototypeOf(options) !== objectPrototype) return undefined;
    const names = getOwnPropertyNames(options);
    for (let i = 0; i < names.length; i++) values.push(names[i], options[names[i]]);
  }
  for (let i = 0; i < values.length; i++)
    if (typeof values[i] === 'object' || typeof values[i] === 'function') return undefined;
  return values;
}

/**
 * Programs call these methods in loops and sorts, mostly with the same few arguments.
 * @template T
 * @param {(locales: unknown, options: unknown) => T} make
 * @returns {(locales: unknown, options: unknown) => T}
 */
function reusing(make) {
  /** @type {{ locales: string | undefined, made: T } | undefined} The last without options. */
  let plain;
  /** @type {{ key: unknown[], made: T }[]} */
  let recent = [];
  return (locales, options) => {
    if (options === undefined && plain && plain.locales === locales) return plain.made;
    const made = find(locales, options);
    if (options === undefined && (locales === undefined || typeof locales === 'string'))
      plain = { locales, made };
    return made;
  };

  /** @type {(locales: unknown, options: unknown) => T} */
  function find(locales, options) {
    const key = snapshot(locales, options);
    if (!key) return make(locales, options);
    for (let i = 0; i < recent.length; i++) {
      const other = recent[i].key;
      let same = 0;
      while (same < key.length && key[same] === other[same]) same++;
      if (same === key.length && same === other.length) return recent[i].made;
    }
    const made = make(locales, options);
    recent = [{ key, made }, ...recent.slice(0, RECENT_LIMIT - 1)];
    return made;
  }
}

/** @type {(self: unknown, method: string) => string} */
function toText(self, method) {
  if (self === undefined || self === null)
    throw new TypeError(`String.prototype.${method} called on null or undefined`);
  return `${self}`;
}

const comparer = reusing((locales, options) =>
  new (require('./collator').Collator)(locales, options, 'String.prototype.localeCompare').bound(),
);

/** @type {(self: unknown, other: unknown, locales: unknown, options: unknown) => number} */
function compare(self, other, locales, options) {
  const a = typeof self === 'string' ? self : toText(self, 'localeCompare');
  const b = typeof other === 'string' ? other : `${other}`;
  return comparer(locales, options)(a, b);
}

/** The languages with rules of their own for case. Others do without ICU. */
const SPECIAL_CASING = /^(?:az|el|lt|tr)(?![a-z])/;

/** @param {unknown} locales */
function casingLocale(locales) {
  if (typeof locales === 'string' && /^[a-z]{2}(?:-[A-Z]{2})?$/.test(locales)) return locales;
  const named = locales === undefined ? [] : require('./negotiation').requestedLocales(locales);
  return named.at(0) ?? env.LC_ALL ?? env.LC_MESSAGES ?? env.LANG ?? '';
}

/** @type {(toUpper: boolean) => Method} */
const caseMethod = (toUpper) => (self, locales) => {
  const text = toText(self, toUpper ? 'toLocaleUpperCase' : 'toLocaleLowerCase');
  // V8 ignores the default locale for Latin-1, which spares keywords the Turkish dotless i.
  const isPlain = locales === undefined && !/[\u0100-\uffff]/.test(text);
  const language = !isPlain && SPECIAL_CASING.exec(casingLocale(locales))?.[0];
  if (language) return require('../../bind/intl').changeCase(language, text, toUpper);
  return toUpper ? text.toUpperCase() : text.toLowerCase();
};

/** @type {(type: NumberConstructor | BigIntConstructor) => Method} */
function numberMethod({ name, prototype: { valueOf } }) {
  const caller = `${name}.prototype.toLocaleString`;
  const formatter = reusing(
    (locales, options) => new (require('./numbers').NumberFormat)(locales, options, caller),
  );
  return (self, locales, options) => {
    let value;
    try {
      value = Reflect.apply(valueOf, self, []);
    } catch {
      throw new TypeError(`${caller} requires that 'this' be a ${name}`);
    }
    return formatter(locales, options).format(value);
  };
}

/** @type {(name: string, half: import('./dates').Half) => Method} */
function dateMethod(name, half) {
  const caller = `Date.prototype.${name}`;
  /** @type {(locales: unknown, options: unknown) => { format(time: number): string }} */
  const make = (locales, options) =>
    new (require('./dates').DateTimeFormat)(locales, options, caller, half, half);
  let formatter = reusing(make);
  let zone = zoneSetting();
  return (self, locales, options) => {
    let time;
    try {
      time = getTime.call(self);
    } catch {
      throw new TypeError(`Method ${caller} called on incompatible receiver ${describe(self)}`);
    }
    if (Number.isNaN(time)) return 'Invalid Date';
    if (zone !== zoneSetting()) [zone, formatter] = [zoneSetting(), reusing(make)];
    return formatter(locales, options).format(time);
  };
}

/** @type {Set<unknown>} An array that holds itself is empty the second time. */
const beingJoined = new Set();

/** @type {(list: any, length: number, locales: unknown, options: unknown) => string} */
function joinItems(list, length, locales, options) {
  if (beingJoined.has(list)) return '';
  beingJoined.add(list);
  try {
    let text = '';
    for (let i = 0; i < length; i++) {
      const item = list[i];
      if (i > 0) text += ',';
      if (item !== undefined && item !== null) text += `${item.toLocaleString(locales, options)}`;
    }
    return text;
  } finally {
    beingJoined.delete(list);
  }
}

/** @type {Method} */
function formatArray(self, locales, options) {
  if (self === undefined || self === null)
    throw new TypeError('Cannot convert undefined or null to object');
  const list = Object(self);
  return joinItems(list, Math.trunc(list.length), locales, options);
}

/** @type {Method} */
function formatTypedArray(self, locales, options) {
  // This throws for anything but a typed array that is within its buffer.
  TypedArrayPrototype.keys.call(self);
  return joinItems(self, Reflect.get(TypedArrayPrototype, 'length', self), locales, options);
}

module.exports = {
  compare,
  formatArray,
  formatBigInt: numberMethod(BigInt),
  formatDate: dateMethod('toLocaleDateString', 'date'),
  formatDateAndTime: dateMethod('toLocaleString', 'both'),
  formatNumber: numberMethod(Number),
  formatTime: dateMethod('toLocaleTimeString', 'time'),
  formatTypedArray,
  toLowerCase: caseMethod(false),
  toUpperCase: caseMethod(true),
};
