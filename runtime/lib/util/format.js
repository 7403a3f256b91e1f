'use strict';
// util.format. Most calls pass only strings and numbers, and those do not load inspect.

/** @typedef {import('node:util').InspectOptions | undefined} Options */

/** Those that define toString or Symbol.toPrimitive. */
const LANGUAGE_CLASS =
  /^(Object|Array|TypedArray|Function|Date|RegExp|Error|Number|String|Boolean|Symbol|BigInt)$/;

/** @type {(value: unknown, options: Options, overrides?: Options) => string} */
const inspect = (value, options, overrides) =>
  require('./inspect').inspect(value, { ...options, ...overrides });

/** @type {(value: unknown, options: Options, colors?: boolean) => string} */
function show(value, options, colors = options?.colors) {
  if (!colors && !options?.numericSeparator) {
    if (typeof value === 'number') return Object.is(value, -0) ? '-0' : `${value}`;
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value === 'boolean' || value == null) return `${value}`;
  }
  return inspect(value, options, colors === undefined ? undefined : { colors });
}

/**
 * Whether an object has no way of becoming a string but those of the language's own classes.
 * @param {any} object
 */
function lacksOwnText(object) {
  for (let parts; (parts = require('../../bind/value').proxyParts(object));) {
    object = parts[0];
    if (object === null) return true;
  }
  const keys = ['toString', Symbol.toPrimitive].filter((key) => typeof object[key] === 'function');
  for (let holder = object; holder !== null; holder = Object.getPrototypeOf(holder)) {
    if (!keys.some((key) => Object.hasOwn(holder, key))) continue;
    const Class =
      holder !== object && Object.getOwnPropertyDescriptor(holder, 'constructor')?.value;
    return typeof Class === 'function' && LANGUAGE_CLASS.test(Class.name);
  }
  return true;
}

/** @param {unknown} value */
function toJson(value) {
  try {
    return JSON.stringify(value);
  } catch (error) {
    if (error instanceof TypeError && /circular/.test(error.message)) return '[Circular]';
    throw error;
  }
}

/** @type {(parse: (value: any) => number | bigint) => (value: unknown, options: Options) => string} */
const numeric = (parse) => (value, options) =>
  show(typeof value === 'symbol' ? NaN : parse(value), options, false);

/** @type {Record<string, ((value: unknown, options: Options) => string) | undefined>} */
const DIRECTIVES = {
  s(value, options) {
    if (typeof value === 'number' || typeof value === 'bigint') return show(value, options, false);
    if (typeof value !== 'object' || value === null || !lacksOwnText(value)) return String(value);
    return inspect(value, options, { depth: 0, colors: false, compact: 3 });
  },
  d: numeric((value) => (typeof value === 'bigint' ? value : Number(value))),
  i: numeric((value) => (typeof value === 'bigint' ? value : parseInt(value))),
  f: numeric(parseFloat),
  j: toJson,
  o: (value, options) => inspect(value, options, { showHidden: true, showProxy: true, depth: 4 }),
  O: (value, options) => inspect(value, options),
  c: () => '',
};

/** @type {(options: Options, values: unknown[]) => string} */
function formatList(options, values) {
  const first = values[0];
  if (values.length === 0) return '';
  let text = typeof first === 'string' ? first : show(first, options);
  let used = 1;
  if (values.length > 1 && typeof first === 'string' && first.includes('%')) {
    text = first.replace(/%([%sdifjoOc])/g, (whole, letter) => {
      if (letter === '%') return '%';
      return used < values.length ? `${DIRECTIVES[letter]?.(values[used++], options)}` : whole;
    });
  }
  for (; used < values.length; used++) {
    const value = values[used];
    text += ` ${typeof value === 'string' ? value : show(value, options)}`;
  }
  return text;
}

/** @param {unknown[]} values */
const format = (...values) => formatList(undefined, values);

/** @type {(options: Options, ...values: unknown[]) => string} */
function formatWithOptions(options, ...values) {
  if (typeof options !== 'object' || options === null) {
    throw require('../internal/errors').invalidArgType('inspectOptions', 'object', options);
  }
  return formatList(options, values);
}

module.exports = { format, formatWithOptions };
