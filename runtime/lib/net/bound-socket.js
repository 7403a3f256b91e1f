'use strict';

// BoundSocket: an address that is reserved at once, for a server or a socket to adopt later.

const { invalidArgValue, addressError, nodeError } = require('../internal/errors');
const validate = require('../internal/validate');
const { bindPlace } = require('./bind');
const { ADOPT, isIP } = require('./endpoint');
const { toPort } = require('./port');

/** @typedef {{ host?: string, port?: number, path?: string, ipv6Only?: boolean, reusePort?: boolean }} Options */

/**
 * @param {Options} options
 * @returns {import('./bind').Place}
 */
function placeOf(options) {
  const { path, host, port, ipv6Only, reusePort } = options;
  if (path !== undefined) {
    validate.checkString(path, 'options.path');
    if ((host ?? port ?? ipv6Only ?? reusePort) === undefined) return { path };
    throw invalidArgValue('options', options, 'cannot have both a path and the options of TCP');
  }
  const address = host ?? (ipv6Only ? '::' : '0.0.0.0');
  validate.checkString(address, 'options.host');
  if (!isIP(address)) throw invalidArgValue('options.host', host, 'must be an IP address');
  return { address, port: toPort(port ?? 0, 'options.port'), ipv6Only, reusePort };
}

class BoundSocket {
  /** @type {import('./socket').Handle | null} */ #handle;
  #path;

  /** @param {Options} [options] */
  constructor(options = {}) {
    validate.checkObject(options, 'options');
    const place = placeOf(options);
    const handle = bindPlace(place);
    if (typeof handle === 'number')
      throw addressError(handle, 'bind', place.path ?? place.address, place.port);
    // libuv holds back EADDRINUSE from bind(), and gives it to the next call.
    const status = place.address && handle.getsockname();
    if (typeof status === 'number') {
      handle.close();
      throw addressError(status, 'bind', place.address, place.port);
    }
    this.#handle = handle;
    this.#path = place.path;
  }

  #owned() {
    if (this.#handle) return this.#handle;
    throw nodeError(
      Error,
      'ERR_SOCKET_HANDLE_ADOPTED',
      'The bound socket has been adopted or closed',
    );
  }

  get isPipe() {
    return this.#path !== undefined;
  }

  address() {
    const handle = this.#owned();
    return this.#path ?? handle.getsockname();
  }

  fd() {
    return this.#owned().fd;
  }

  close() {
    this[ADOPT]().handle.close();
  }

  [Symbol.dispose]() {
    if (this.#handle) this.close();
  }

  [ADOPT]() {
    const handle = this.#owned();
    this.#handle = null;
    return { handle, path: this.#path };
  }
}

module.exports = { BoundSocket };
