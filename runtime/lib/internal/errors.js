'use strict';

// Errors with Node's codes and messages, for the failures that many modules share.

/** @typedef {Error & { code: string }} CodedError */
/**
 * @typedef {object} SystemFacts
 * @property {string} [path]
 * @property {string} [dest]
 * @property {string} [address]
 * @property {number} [port]
 */
/** @typedef {CodedError & SystemFacts & { errno: number, syscall: string }} SystemError */

const TYPEOF_NAMES = /^(string|function|number|object|Function|Object|boolean|bigint|symbol)$/;
const CLASS_NAME = /^[A-Z][A-Za-z0-9]*$/;

/** @type {Map<Function, object>} */
const codedPrototypes = new Map();

/**
 * @param {unknown} value
 * @param {import('node:util').InspectOptions} [options]
 * @returns {string}
 */
function show(value, options) {
  return require('../util/inspect').inspect(value, options);
}

/** @this {CodedError} */
function codedToString() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

/**
 * Makes an error whose `stack` and `toString()` show its code.
 * @param {new (message: string) => Error} Type
 * @param {string} code
 * @param {string} message
 * @returns {CodedError}
 */
function nodeError(Type, code, message) {
  let prototype = codedPrototypes.get(Type);
  if (prototype === undefined) {
    prototype = /** @type {object} */ (
      Object.create(Type.prototype, {
        toString: { value: codedToString, writable: true, configurable: true },
      })
    );
    codedPrototypes.set(Type, prototype);
  }
  const error = /** @type {CodedError} */ (Object.setPrototypeOf(new Type(message), prototype));
  error.code = code;
  const stack = String(error.stack);
  const heading = `${error.name}: ${message}\n`;
  const frames = stack.startsWith(heading) ? stack.slice(heading.length) : stack;
  error.stack = `${error}\n${frames}`;
  return error;
}

/**
 * Describes a value as the "Received ..." part of a type error does.
 * @param {unknown} value
 * @returns {string}
 */
function describeValue(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') {
    const type = value.constructor;
    return type && 'name' in Object(type)
      ? `an instance of ${type.name}`
      : show(value, { depth: -1 });
  }
  if (typeof value !== 'string') return `type ${typeof value} (${show(value)})`;
  const text = value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`;
}

/**
 * @param {readonly string[]} words
 * @param {string} [conjunction]
 */
function listWords(words, conjunction = 'or') {
  if (words.length < 3) return words.join(` ${conjunction} `);
  return `${words.slice(0, -1).join(', ')}, ${conjunction} ${words.at(-1)}`;
}

/** @param {readonly string[]} expected */
function describeExpected(expected) {
  let types = expected.filter((word) => TYPEOF_NAMES.test(word)).map((word) => word.toLowerCase());
  const rest = expected.filter((word) => !TYPEOF_NAMES.test(word));
  const classes = rest.filter((word) => CLASS_NAME.test(word));
  const phrases = rest.filter((word) => !CLASS_NAME.test(word));
  if (classes.length > 0 && types.includes('object')) {
    types = types.filter((word) => word !== 'object');
    classes.push('Object');
  }
  const parts = [];
  if (types.length) parts.push(`${types.length > 1 ? 'one of' : 'of'} type ${listWords(types)}`);
  if (classes.length) parts.push(`an instance of ${listWords(classes)}`);
  if (phrases.length > 1) parts.push(`one of ${listWords(phrases)}`);
  else if (phrases.length) parts.push(/[A-Z]/.test(phrases[0]) ? `an ${phrases[0]}` : phrases[0]);
  return parts.join(' or ');
}

/** @param {string} name */
const roleOf = (name) => (name.includes('.') ? 'property' : 'argument');

/**
 * @param {string} name A dotted name is called a property.
 * @param {string | readonly string[]} expected `typeof` names, class names or phrases.
 * @param {unknown} value
 */
function invalidArgType(name, expected, value) {
  const subject = name.endsWith(' argument') ? name : `"${name}" ${roleOf(name)}`;
  const wanted = describeExpected(typeof expected === 'string' ? [expected] : expected);
  const message = `The ${subject} must be ${wanted}. Received ${describeValue(value)}`;
  return nodeError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {string} [reason]
 * @param {new (message: string) => Error} [Type]
 */
function invalidArgValue(name, value, reason = 'is invalid', Type = TypeError) {
  const shown = show(value);
  const received = shown.length > 128 ? `${shown.slice(0, 128)}...` : shown;
  const message = `The ${roleOf(name)} '${name}' ${reason}. Received ${received}`;
  return nodeError(Type, 'ERR_INVALID_ARG_VALUE', message);
}

/**
 * @param {string} name
 * @param {string} range Completes "It must be ...".
 * @param {unknown} value
 */
function outOfRange(name, range, value) {
  const isWhole = typeof value === 'bigint' || Number.isInteger(value);
  const received =
    isWhole && Math.abs(Number(value)) > 2 ** 32
      ? show(value).replace(/(?<=[^-])(?=(?:[^n]{3})+n?$)/g, '_')
      : show(value);
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${received}`;
  return nodeError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** @param {...(string | string[])} names An array lists alternatives. */
function missingArgs(...names) {
  const quoted = names.map((name) => `"${[name].flat().join('" or "')}"`);
  const noun = names.length > 1 ? 'arguments' : 'argument';
  const message = `The ${listWords(quoted, 'and')} ${noun} must be specified`;
  return nodeError(TypeError, 'ERR_MISSING_ARGS', message);
}

/**
 * @param {string} reason
 * @param {new (message: string) => Error} [Type]
 */
function invalidState(reason, Type = Error) {
  return nodeError(Type, 'ERR_INVALID_STATE', `Invalid state: ${reason}`);
}

/** @param {string} className */
function invalidThis(className) {
  return nodeError(TypeError, 'ERR_INVALID_THIS', `Value of "this" must be of type ${className}`);
}

/**
 * @param {string} expected
 * @param {string} functionName
 * @param {unknown} value
 */
function invalidReturnValue(expected, functionName, value) {
  const message =
    `Expected ${expected} to be returned from the "${functionName}" function ` +
    `but got ${describeValue(value)}.`;
  return nodeError(TypeError, 'ERR_INVALID_RETURN_VALUE', message);
}

function illegalConstructor() {
  return nodeError(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
}

/** @param {string} method */
function methodNotImplemented(method) {
  return nodeError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', `The ${method} method is not implemented`);
}

/** @param {unknown} encoding */
function unknownEncoding(encoding) {
  const name = typeof encoding === 'string' ? encoding : show(encoding);
  return nodeError(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${name}`);
}

/** @param {string} feature Something that Node has and Gyre does not. */
function unsupported(feature) {
  const message = `${feature} is not supported by Gyre's runtime; use \`gyre exec -- node\``;
  return nodeError(Error, 'ERR_GYRE_UNSUPPORTED', message);
}

class AbortError extends Error {
  /**
   * @param {string} [message]
   * @param {ErrorOptions} [options]
   */
  constructor(message = 'The operation was aborted', options = undefined) {
    super(message, options);
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

/** @param {{ reason?: unknown }} [signal] The aborted signal, whose reason is the cause. */
function abortError(signal) {
  return new AbortError(undefined, signal && { cause: signal.reason });
}

/**
 * @param {number} errno A negative libuv code.
 * @returns {[name: string, description: string]}
 */
function describeErrno(errno) {
  return require('../../bind/errno').describe(errno);
}

/**
 * The form of `fs`: "ENOENT: no such file or directory, rename 'a' -> 'b'".
 * @param {number} errno A negative libuv code.
 * @param {string} syscall
 * @param {string} [path]
 * @param {string} [dest]
 * @returns {SystemError}
 */
function fileError(errno, syscall, path, dest) {
  const [code, description] = describeErrno(errno);
  let message = `${code}: ${description}, ${syscall}`;
  if (path !== undefined) message += ` '${path}'`;
  if (dest !== undefined) message += ` -> '${dest}'`;
  /** @type {SystemError} */
  const error = Object.assign(new Error(message), { errno, code, syscall });
  if (path !== undefined) error.path = path;
  if (dest !== undefined) error.dest = dest;
  return error;
}

/**
 * The form of sockets and processes: "read ECONNRESET".
 * @param {number} errno A negative libuv code.
 * @param {string} syscall
 * @param {string} [detail] Follows the code in the message.
 * @returns {SystemError}
 */
function systemError(errno, syscall, detail) {
  const [code] = describeErrno(errno);
  const message = detail ? `${syscall} ${code} ${detail}` : `${syscall} ${code}`;
  return Object.assign(new Error(message), { errno, code, syscall });
}

/**
 * @param {string} [address]
 * @param {number} [port]
 */
function endpointText(address = '', port = 0) {
  return port > 0 ? `${address}:${port}` : address;
}

/**
 * The form of `connect`, `send` and UDP's `bind`: "connect ECONNREFUSED 127.0.0.1:80".
 * @param {number} errno A negative libuv code.
 * @param {string} syscall
 * @param {string} [address]
 * @param {number} [port]
 * @returns {SystemError}
 */
function addressError(errno, syscall, address, port) {
  const error = systemError(errno, syscall, endpointText(address, port));
  error.address = address;
  if (port) error.port = port;
  return error;
}

/**
 * The form of `listen`: "listen EADDRINUSE: address already in use 127.0.0.1:80".
 * @param {number} errno A negative libuv code.
 * @param {string} syscall
 * @param {string} [address]
 * @param {number} [port]
 * @returns {SystemError}
 */
function listenError(errno, syscall, address, port) {
  const [code, description] = describeErrno(errno);
  const message = `${syscall} ${code}: ${description} ${endpointText(address, port)}`.trimEnd();
  /** @type {SystemError} */
  const error = Object.assign(new Error(message), { code, errno, syscall, address });
  if (port) error.port = port;
  return error;
}

module.exports = {
  AbortError,
  abortError,
  addressError,
  describeErrno,
  describeValue,
  fileError,
  illegalConstructor,
  invalidArgType,
  invalidArgValue,
  invalidReturnValue,
  invalidState,
  invalidThis,
  listenError,
  methodNotImplemented,
  missingArgs,
  nodeError,
  outOfRange,
  systemError,
  unknownEncoding,
  unsupported,
};
