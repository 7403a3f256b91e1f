'use strict';

// Makes the bound handle on which a server, or a cluster's primary, listens.

const { StreamHandle, UV_TCP_IPV6ONLY, UV_TCP_REUSEPORT } = require('../../bind/stream');

/**
 * Where to listen: a descriptor, a path, or else a port.
 * @typedef {object} Place
 * @property {number} [fd]
 * @property {string} [path]
 * @property {string} [address] Every interface if missing.
 * @property {number} [port]
 * @property {number} [backlog]
 * @property {boolean} [ipv6Only]
 * @property {boolean} [reusePort]
 * @property {boolean} [readableAll]
 * @property {boolean} [writableAll]
 */

const UV_EINVAL = -22;
const DEFAULT_BACKLOG = 511;

/**
 * @param {StreamHandle} handle
 * @param {number} status
 */
function keepIfOk(handle, status) {
  if (status === 0) return handle;
  handle.close();
  return status;
}

/**
 * @param {string} address
 * @param {Place} place
 */
function bindPort(address, { port = 0, ipv6Only, reusePort }) {
  const handle = new StreamHandle('tcp');
  const flags =
    (ipv6Only && address.includes(':') ? UV_TCP_IPV6ONLY : 0) | (reusePort ? UV_TCP_REUSEPORT : 0);
  return keepIfOk(handle, handle.bind(address, port, flags));
}

/**
 * @param {string} path
 * @param {Place} place
 */
function bindPath(path, { readableAll = false, writableAll = false }) {
  const handle = new StreamHandle('pipe');
  const status = handle.bind(path);
  const opensUp = status === 0 && (readableAll || writableAll);
  return keepIfOk(handle, opensUp ? handle.chmod(readableAll, writableAll) : status);
}

/** @param {number} fd */
function adopt(fd) {
  try {
    return require('./descriptor').openDescriptor(fd);
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).errno ?? UV_EINVAL;
  }
}

/**
 * @param {Place} place Gains the `address` that stands for every interface, if it has none.
 * @returns {StreamHandle | number} A libuv error on failure.
 */
function bindPlace(place) {
  if (place.fd !== undefined) return adopt(place.fd);
  if (place.path !== undefined) return bindPath(place.path, place);
  if (place.address) return bindPort(place.address, place);
  const dualStack = bindPort((place.address = '::'), place);
  return typeof dualStack === 'number' ? bindPort((place.address = '0.0.0.0'), place) : dualStack;
}

/**
 * @template {Pick<StreamHandle, 'listen' | 'close'>} Listener
 * @param {Listener | number} bound
 * @param {Place} place
 * @returns {Listener | number} A libuv error on failure, after which the handle is closed.
 */
function startListening(bound, { backlog }) {
  if (typeof bound === 'number') return bound;
  const status = bound.listen(backlog || DEFAULT_BACKLOG);
  if (status === 0) return bound;
  bound.close();
  return status;
}

module.exports = { bindPlace, startListening };
