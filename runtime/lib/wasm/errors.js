'use strict';

/**
 * Like the language's own errors, these can be called without `new`.
 * @param {string} name
 * @returns {ErrorConstructor}
 */
function errorClass(name) {
  /**
   * @param {string} [message]
   * @param {ErrorOptions} [options]
   */
  function Type(message, options = undefined) {
    const error = Reflect.construct(Error, [message, options], new.target ?? Type);
    Error.captureStackTrace(error, new.target ?? Type);
    return error;
  }
  const hidden = { writable: true, configurable: true };
  Object.setPrototypeOf(Type.prototype, Error.prototype);
  Object.defineProperties(Type.prototype, {
    name: { value: name, ...hidden },
    message: { value: '', ...hidden },
  });
  Object.defineProperties(Type, { name: { value: name }, prototype: { writable: false } });
  return Object.setPrototypeOf(Type, Error);
}

const CompileError = errorClass('CompileError');
const LinkError = errorClass('LinkError');
const RuntimeError = errorClass('RuntimeError');

/** What WebAssembly cannot catch, even after it has passed through JavaScript. */
const traps = new WeakSet();

/**
 * @param {Error} error
 * @param {Function} maker
 */
function asTrap(error, maker) {
  Error.captureStackTrace(error, maker);
  traps.add(error);
  return error;
}

/** @type {(message: string) => Error} */
const trap = (message) => asTrap(new RuntimeError(message), trap);

/** @type {() => Error} */
const stackOverflow = () =>
  asTrap(new RangeError('Maximum call stack size exceeded'), stackOverflow);

module.exports = { CompileError, LinkError, RuntimeError, stackOverflow, trap, traps };
