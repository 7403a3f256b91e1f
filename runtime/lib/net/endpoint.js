'use strict';

// The ways in which programs name a host, port or path.

const ip = require('../../bind/ip');

/**
 * What `connect()` and `listen()` may be told.
 * @typedef {Partial<import('node:net').TcpNetConnectOpts & import('node:net').ListenOptions> & {
 *   handle?: import('./socket').Handle,
 *   _handle?: import('./socket').Handle,
 * }} Endpoint
 */

/** The method by which a BoundSocket gives up its handle. */
const ADOPT = Symbol('adopt');

/** @param {unknown} input */
const isIP = (input) => ip.family(`${input}`);

/** @param {unknown} input */
const isIPv4 = (input) => isIP(input) === 4;

/** @param {unknown} input */
const isIPv6 = (input) => isIP(input) === 6;

/**
 * A string that does not spell a port names a Unix socket.
 * @param {unknown} value
 * @returns {value is string}
 */
const isSocketPath = (value) => typeof value === 'string' && !(Number(value) >= 0);

/**
 * Reads `(options)`, `(path)` or `(port, host?)`, each with an optional callback last.
 * @param {unknown[]} args
 * @returns {[Endpoint, (() => void) | null]}
 */
function parseEndpointArgs(args) {
  const [first, second] = args;
  const last = args[args.length - 1];
  const callback = typeof last === 'function' ? /** @type {() => void} */ (last) : null;
  if (typeof first === 'object' && first !== null) return [first, callback];
  if (isSocketPath(first)) return [{ path: first }, callback];
  if (args.length === 0) return [{}, callback];
  const port = /** @type {number} */ (first);
  return [typeof second === 'string' ? { port, host: second } : { port }, callback];
}

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {import('./block-list').BlockList | undefined}
 */
function optionalBlockList(value, name) {
  if (!value) return undefined;
  const { BlockList } = require('./block-list');
  if (BlockList.isBlockList(value)) return value;
  throw require('../internal/errors').invalidArgType(name, 'net.BlockList', value);
}

/** @param {string} address */
function blockedError(address) {
  const { nodeError } = require('../internal/errors');
  return nodeError(Error, 'ERR_IP_BLOCKED', `IP(${address}) is blocked by net.BlockList`);
}

/** @param {unknown} address */
function invalidAddressError(address) {
  const { nodeError } = require('../internal/errors');
  return nodeError(TypeError, 'ERR_INVALID_IP_ADDRESS', `Invalid IP address: ${address}`);
}

module.exports = {
  ADOPT,
  blockedError,
  invalidAddressError,
  isIP,
  isIPv4,
  isIPv6,
  isSocketPath,
  optionalBlockList,
  parseEndpointArgs,
};
