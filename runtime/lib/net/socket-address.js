'use strict';

const ip = require('../../bind/ip');
const errors = require('../internal/errors');
const validate = require('../internal/validate');
const { toPort } = require('./port');

class SocketAddress {
  #fields;

  /** @param {{ address?: string, family?: string, port?: number, flowlabel?: number }} [options] */
  constructor(options = {}) {
    validate.checkObject(options, 'options');
    const { family: given = 'ipv4', port = 0, flowlabel = 0 } = options;
    const family = typeof given === 'string' ? given.toLowerCase() : given;
    if (family !== 'ipv4' && family !== 'ipv6') {
      throw errors.invalidArgValue('options.family', given);
    }
    const isV4 = family === 'ipv4';
    const { address = isV4 ? '127.0.0.1' : '::' } = options;
    validate.checkString(address, 'options.address');
    const portNumber = toPort(port, 'options.port');
    validate.checkUint32(flowlabel, 'options.flowlabel');
    const bytes = ip.parse(address, isV4 ? 4 : 6);
    if (!bytes) throw errors.nodeError(Error, 'ERR_INVALID_ADDRESS', 'Invalid socket address');
    this.#fields = {
      address: ip.format(new Uint8Array(bytes)),
      port: portNumber,
      family,
      flowlabel: isV4 ? 0 : flowlabel & 0xfffff,
    };
  }

  /**
   * @param {unknown} value
   * @returns {value is SocketAddress}
   */
  static isSocketAddress(value) {
    return typeof value === 'object' && value !== null && #fields in value;
  }

  /** @param {string} input Such as `1.2.3.4:81` or `[::1]:81`. */
  static parse(input) {
    validate.checkString(input, 'input');
    try {
      const { hostname, port } = new URL(`http://${input}`);
      const family = hostname[0] === '[' ? 'ipv6' : 'ipv4';
      const address = family === 'ipv6' ? hostname.slice(1, -1) : hostname;
      return new SocketAddress({ address, family, port: Number(port) });
    } catch {
      return undefined;
    }
  }

  get address() {
    return this.#fields.address;
  }

  get port() {
    return this.#fields.port;
  }

  get family() {
    return this.#fields.family;
  }

  get flowlabel() {
    return this.#fields.flowlabel;
  }

  toJSON() {
    return { ...this.#fields };
  }

  /** @type {(depth: number, options: object, inspect: (...args: unknown[]) => string) => string} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return `SocketAddress ${inspect(this.#fields, { ...options, depth })}`;
  }
}

module.exports = { SocketAddress };
