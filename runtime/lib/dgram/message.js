'use strict';

// The arguments of `socket.send()`.

const { invalidArgType, nodeError } = require('../internal/errors');
const validate = require('../internal/validate');
const { toPort } = require('../net/port');

/** @typedef {(error: Error | null, bytes?: number) => void} Sent */

const BYTE_TYPES = ['Buffer', 'TypedArray', 'DataView', 'string'];

/**
 * @param {unknown} data
 * @param {string} name
 * @param {unknown} [argument] What the data is part of.
 */
function toBytes(data, name, argument = data) {
  if (typeof data === 'string') return Buffer.from(data);
  if (!ArrayBuffer.isView(data)) throw invalidArgType(name, BYTE_TYPES, argument);
  return Buffer.from(data.buffer, data.byteOffset, data.byteLength);
}

/**
 * @param {Buffer} bytes
 * @param {number} offset
 * @param {number} length
 */
function narrow(bytes, offset, length) {
  if (offset + length <= bytes.length) return bytes.subarray(offset, offset + length);
  const name = offset > bytes.length ? 'offset' : 'length';
  throw nodeError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', `"${name}" is outside of buffer bounds`);
}

const alreadyConnected = () =>
  nodeError(Error, 'ERR_SOCKET_DGRAM_IS_CONNECTED', 'Already connected');

/**
 * Reads `(data, [offset, length,] [port, [address,]] [callback])`.
 * @param {unknown} data
 * @param {unknown[]} args
 * @param {boolean} isConnected
 */
function parseSendArguments(data, args, isConnected) {
  const sent = /** @type {Sent | undefined} */ (args.find((arg) => typeof arg === 'function'));
  const rest = sent ? args.slice(0, args.indexOf(sent)) : args;
  let bytes = Array.isArray(data)
    ? Buffer.concat(data.map((part) => toBytes(part, 'buffer list arguments', data)))
    : toBytes(data, 'buffer');
  if (isConnected ? typeof rest[1] === 'number' : rest[2] || rest[3]) {
    const [offset, length] = rest.splice(0, 2);
    bytes = narrow(bytes, Number(offset) >>> 0, Number(length) >>> 0);
  }
  const [port, address = ''] = [rest[0], rest[1] ?? undefined];
  if (isConnected && (port || address)) throw alreadyConnected();
  validate.checkString(address, 'address');
  return { bytes, port: isConnected ? 0 : toPort(port, 'Port', 1), address, sent };
}

module.exports = { alreadyConnected, parseSendArguments };
