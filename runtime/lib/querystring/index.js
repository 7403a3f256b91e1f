'use strict';
// node:querystring

/** @param {string} text */
function unescapeBuffer(text, decodeSpaces = false) {
  const { Buffer } = require('../buffer/class');
  const spelt = Buffer.from(decodeSpaces ? text.replaceAll('+', ' ') : text).toString('latin1');
  return Buffer.from(
    spelt.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  );
}

/** @param {string} text */
function unescape(text, decodeSpaces = false) {
  try {
    return decodeURIComponent(text);
  } catch {
    return unescapeBuffer(`${text}`, decodeSpaces).toString();
  }
}

/** @param {any} text */
function escape(text) {
  try {
    return encodeURIComponent(text);
  } catch (error) {
    throw error instanceof URIError
      ? require('../internal/errors').nodeError(URIError, 'ERR_INVALID_URI', 'URI malformed')
      : error;
  }
}

/** @param {unknown} value */
function primitiveText(value) {
  if (typeof value === 'string') return value;
  return Number.isFinite(value) || typeof value === 'bigint' || typeof value === 'boolean'
    ? `${value}`
    : '';
}

/** @type {(object: unknown, separator?: string, equals?: string, options?: import('node:querystring').StringifyOptions) => string} */
function stringify(object, separator, equals, options) {
  if (typeof object !== 'object' || object === null) return '';
  const encode =
    typeof options?.encodeURIComponent === 'function'
      ? options.encodeURIComponent
      : querystring.escape;
  const fields = [];
  for (const [name, values] of Object.entries(object)) {
    const start = encode(name) + (equals || '=');
    for (const value of Array.isArray(values) ? values : [values])
      fields.push(start + encode(primitiveText(value)));
  }
  return fields.join(separator || '&');
}

/** @type {(text: unknown, separator?: string, equals?: string, options?: import('node:querystring').ParseOptions) => Record<string, string | string[]>} */
function parse(text, separator, equals, options) {
  const result = Object.create(null);
  if (typeof text !== 'string' || text === '') return result;
  const maxKeys = typeof options?.maxKeys === 'number' ? options.maxKeys : 1000;
  const decoder =
    typeof options?.decodeURIComponent === 'function'
      ? options.decodeURIComponent
      : querystring.unescape;
  /** @param {string} part */
  function decode(part) {
    if (decoder === unescape) {
      part = part.replaceAll('+', ' ');
      return part.includes('%') ? unescape(part) : part;
    }
    try {
      return part && decoder(part.replaceAll('+', '%20'));
    } catch {
      return unescape(part.replaceAll('+', ' '));
    }
  }
  equals = `${equals || '='}`;
  for (const field of text.split(
    `${separator || '&'}`,
    maxKeys > 0 && maxKeys < 2 ** 32 ? maxKeys : undefined,
  )) {
    if (field === '') continue;
    const at = field.indexOf(equals);
    const name = decode(at < 0 ? field : field.slice(0, at));
    const value = at < 0 ? '' : decode(field.slice(at + equals.length));
    const earlier = result[name];
    if (Array.isArray(earlier)) earlier.push(value);
    else result[name] = earlier === undefined ? value : [earlier, value];
  }
  return result;
}

const querystring = {
  unescapeBuffer,
  unescape,
  escape,
  stringify,
  encode: stringify,
  parse,
  decode: parse,
};

module.exports = querystring;
