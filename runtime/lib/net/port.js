'use strict';

// Checks a port number.

/**
 * @param {unknown} port A number, or a string that spells one.
 * @param {string} [name]
 * @param {0 | 1} [lowest]
 */
function toPort(port, name = 'Port', lowest = 0) {
  const isNumeric = typeof port === 'number' || (typeof port === 'string' && port.trim() !== '');
  const value = isNumeric ? Number(port) : NaN;
  if (Number.isInteger(value) && value >= lowest && value <= 0xffff) return value;
  const { describeValue, nodeError } = require('../internal/errors');
  const range = `${lowest ? '>' : '>='} 0 and < 65536`;
  const message = `${name} should be ${range}. Received ${describeValue(port)}.`;
  throw nodeError(RangeError, 'ERR_SOCKET_BAD_PORT', message);
}

module.exports = { toPort };
