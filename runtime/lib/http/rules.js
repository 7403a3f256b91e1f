'use strict';

// What servers and clients have in common: limits, checks and errors.

const binding = require('../../bind/http');
const { invalidArgValue, nodeError, unsupported } = require('../internal/errors');
const validate = require('../internal/validate');
const { options: commandLine } = require('../main/settings');

const { isFieldValue, isToken } = binding;

const MAX_HEAD_BYTES = Number(commandLine.get('--max-http-header-size')?.at(-1) ?? 16384);
const MAX_FIELDS = 1000;
const IS_LENIENT = commandLine.has('--insecure-http-parser');

/**
 * @param {unknown} name
 * @param {string} [label]
 */
function validateHeaderName(name, label) {
  if (isToken(name)) return;
  const message = `${label || 'Header name'} must be a valid HTTP token ["${String(name)}"]`;
  throw nodeError(TypeError, 'ERR_INVALID_HTTP_TOKEN', message);
}

/**
 * @param {string} place
 * @param {string} [name]
 */
function invalidCharacter(place, name) {
  const message = `Invalid character in ${place}${name === undefined ? '' : ` ["${name}"]`}`;
  return nodeError(TypeError, 'ERR_INVALID_CHAR', message);
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {boolean} [relaxed]
 */
function validateHeaderValue(name, value, relaxed) {
  if (value === undefined) {
    const message = `Invalid value "undefined" for header "${name}"`;
    throw nodeError(TypeError, 'ERR_HTTP_INVALID_HEADER_VALUE', message);
  }
  if (!isFieldValue(`${value}`, relaxed)) throw invalidCharacter('header content', name);
}

/**
 * Throws the reason why a field was turned down.
 * @param {string} name
 * @param {unknown} value
 * @returns {never}
 */
function refuseField(name, value) {
  validateHeaderName(name);
  validateHeaderValue(name, value);
  throw invalidCharacter('header content', name);
}

/**
 * Reads an object, a list of pairs, or a flat list of names and values.
 * @param {object} headers
 * @returns {[string, unknown][]}
 */
function pairsOf(headers) {
  if (!Array.isArray(headers)) return Object.entries(headers);
  if (Array.isArray(headers[0])) return headers;
  if (headers.length % 2 !== 0) throw invalidArgValue('headers', headers);
  return Array.from({ length: headers.length / 2 }, (_, i) => [headers[2 * i], headers[2 * i + 1]]);
}

function headersSent(action = 'set') {
  const message = `Cannot ${action} headers after they are sent to the client`;
  return nodeError(Error, 'ERR_HTTP_HEADERS_SENT', message);
}

/** @param {string} message */
function connectionReset(message) {
  return Object.assign(new Error(message), { code: 'ECONNRESET' });
}

/**
 * @typedef {object} ParsingOptions
 * @property {number} [maxHeaderSize]
 * @property {boolean} [insecureHTTPParser]
 * @property {string} [httpValidation]
 * @property {boolean} [joinDuplicateHeaders]
 */

/**
 * @param {ParsingOptions} target
 * @param {ParsingOptions} options
 */
function copyParsingOptions(target, options) {
  const { maxHeaderSize, insecureHTTPParser, httpValidation, joinDuplicateHeaders } = options;
  if (maxHeaderSize !== undefined) validate.checkInteger(maxHeaderSize, 'maxHeaderSize', 0);
  for (const name of /** @type {const} */ (['insecureHTTPParser', 'joinDuplicateHeaders'])) {
    if (options[name] !== undefined) validate.checkBoolean(options[name], `options.${name}`);
  }
  if (httpValidation !== undefined) {
    validate.checkOneOf(httpValidation, 'options.httpValidation', [
      'strict',
      'relaxed',
      'insecure',
    ]);
    if (httpValidation === 'relaxed' && !binding.HTTP_LLHTTP_IS_CURRENT)
      throw unsupported("httpValidation: 'relaxed', in a build with llhttp before 9.4.3,");
    if (insecureHTTPParser !== undefined) {
      const reason = 'cannot be used together with options.insecureHTTPParser';
      throw invalidArgValue('options.httpValidation', httpValidation, reason);
    }
  }
  target.maxHeaderSize = maxHeaderSize;
  target.insecureHTTPParser = insecureHTTPParser;
  target.httpValidation = httpValidation;
  target.joinDuplicateHeaders = joinDuplicateHeaders;
}

/** @param {ParsingOptions} settings */
function leniencyOf({ insecureHTTPParser, httpValidation }) {
  if (httpValidation ? httpValidation === 'insecure' : (insecureHTTPParser ?? IS_LENIENT))
    return binding.PARSE_INSECURE;
  return httpValidation === 'relaxed' ? binding.PARSE_RELAXED : binding.PARSE_STRICT;
}

/** @param {ParsingOptions} settings */
const isRelaxed = (settings) => leniencyOf(settings) !== binding.PARSE_STRICT;

/**
 * @param {{ maxHeadersCount?: number | null }} settings
 * @returns {number} 0 for no limit.
 */
function fieldLimitOf({ maxHeadersCount }) {
  return typeof maxHeadersCount === 'number' ? Math.max(0, maxHeadersCount) >>> 0 : MAX_FIELDS;
}

/**
 * A request with too many fields is refused. A response is not: its reader drops the excess.
 * @param {import('../../bind/http').ParserEvents} events
 * @param {boolean} forRequests
 * @param {ParsingOptions & { maxHeadersCount?: number | null }} settings
 */
function createParser(events, forRequests, settings) {
  return new binding.Parser(
    events,
    forRequests,
    settings.maxHeaderSize || MAX_HEAD_BYTES,
    forRequests ? fieldLimitOf(settings) : 0,
    leniencyOf(settings),
  );
}

/** @param {unknown} names The `uniqueHeaders` option. */
function lowerCaseSet(names) {
  return Array.isArray(names) ? new Set(names.map((name) => String(name).toLowerCase())) : null;
}

/** @type {Map<object, object>} By prototype. */
const sharedFields = new Map();

/**
 * Puts the initial values of a class's fields on its prototype. An instance then owns only those
 * that it changes, and each one spared is time saved on every request. The parent's are repeated
 * there, which shortens the engine's search for them.
 * @param {new (...args: never[]) => object} Class
 */
function shareFields(Class) {
  const Parent = Object.getPrototypeOf(Class);
  Object.setPrototypeOf(Class, Object);
  const fields = { ...sharedFields.get(Parent.prototype), ...new Class() };
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(fields));
  sharedFields.set(Class.prototype, fields);
  Object.setPrototypeOf(Class, Parent);
}

/** @type {WeakMap<object, number>} By response, the id that a tool has given its request. */
const observed = new WeakMap();

module.exports = {
  observed,
  MAX_HEAD_BYTES,
  connectionReset,
  copyParsingOptions,
  createParser,
  fieldLimitOf,
  headersSent,
  invalidCharacter,
  isRelaxed,
  lowerCaseSet,
  pairsOf,
  refuseField,
  shareFields,
  validateHeaderName,
  validateHeaderValue,
};
