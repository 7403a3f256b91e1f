'use strict';

const { AssertionError } = require('./assertion-error');

/** @typedef {Omit<ConstructorParameters<typeof AssertionError>[0], 'message'>} Facts */

/**
 * The error to throw. The caller's message may be an error, a function of the two values, or a
 * format with its arguments.
 * @type {(facts: Facts, given: unknown[], generated?: string) => Error}
 */
function failure(facts, given, generated) {
  let [message] = given;
  if (message instanceof Error) return message;
  if (typeof message === 'function') {
    message = message(facts.actual, facts.expected);
  } else if (typeof message === 'string') {
    message = require('../util/format').format(...given);
  } else if (message != null) {
    return require('../internal/errors').invalidArgType('message', ['string', 'function'], message);
  }
  const error = new AssertionError({ ...facts, message: message ?? generated });
  error.generatedMessage = message == null;
  return error;
}

module.exports = { failure };
