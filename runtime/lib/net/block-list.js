'use strict';

// Every rule is a span of 128-bit numbers. IPv4 addresses count as their IPv4-mapped IPv6 form, so
// one comparison serves both families.

const ip = require('../../bind/ip');
const errors = require('../internal/errors');
const validate = require('../internal/validate');
const { SocketAddress } = require('./socket-address');

/** @typedef {string | SocketAddress} AddressLike */
/** @typedef {{ text: string, first: bigint, last: bigint }} Span */

const IPV4_MAPPED = 0xffffn << 32n;
const RULE_TEXT = /^(Address|Range|Subnet): (IPv[46]) ([^-/ ]+)(?:[-/](\S+))?$/;

/**
 * @param {AddressLike} value
 * @param {string} family
 * @param {string} name
 */
function toSocketAddress(value, family, name) {
  if (SocketAddress.isSocketAddress(value)) return value;
  validate.checkString(value, name);
  validate.checkString(family, 'family');
  return new SocketAddress({ address: value, family });
}

/** @param {SocketAddress} socketAddress */
function toNumber({ address, family }) {
  const view = new DataView(
    /** @type {ArrayBuffer} */ (ip.parse(address, family === 'ipv4' ? 4 : 6)),
  );
  if (family === 'ipv4') return IPV4_MAPPED | BigInt(view.getUint32(0));
  return (view.getBigUint64(0) << 64n) | view.getBigUint64(8);
}

/** @param {SocketAddress} socketAddress */
const label = ({ address, family }) => `IPv${family.at(-1)} ${address}`;

/** @type {(start: AddressLike, end: AddressLike, family: string) => Span} */
function rangeSpan(start, end, family) {
  const from = toSocketAddress(start, family, 'start');
  const to = toSocketAddress(end, family, 'end');
  const [first, last] = [toNumber(from), toNumber(to)];
  if (first > last) throw errors.invalidArgValue('start', from, 'must come before end');
  return { text: `Range: ${label(from)}-${to.address}`, first, last };
}

/** @type {(network: AddressLike, prefix: number, family: string) => Span} */
function subnetSpan(network, prefix, family) {
  const base = toSocketAddress(network, family, 'network');
  const width = base.family === 'ipv4' ? 32 : 128;
  validate.checkInt32(prefix, 'prefix', 0, width);
  const hostMask = (1n << BigInt(width - prefix)) - 1n;
  const first = toNumber(base) & ~hostMask;
  return { text: `Subnet: ${label(base)}/${prefix}`, first, last: first | hostMask };
}

/** @param {string} cidr */
function cidrSpan(cidr) {
  validate.checkString(cidr, 'cidr');
  const [, network, prefix] = /^(.*)\/(\d+)$/.exec(cidr) ?? [];
  if (network === undefined) {
    throw errors.invalidArgValue('cidr', cidr, 'must contain a prefix length (e.g. "10.0.0.0/8")');
  }
  return subnetSpan(network, Number(prefix), network.includes(':') ? 'ipv6' : 'ipv4');
}

/** @type {(spans: Span[], unwanted: Span) => void} */
function removeNewest(spans, { first, last }) {
  const index = spans.findLastIndex((span) => span.first === first && span.last === last);
  if (index >= 0) spans.splice(index, 1);
}

class BlockList {
  static PRIVATE_RANGES = Object.freeze([
    '10.0.0.0/8',
    '172.16.0.0/12',
    '192.168.0.0/16',
    '127.0.0.0/8',
    '::1/128',
    '169.254.0.0/16',
    'fe80::/10',
    'fc00::/7',
  ]);

  /** @type {Map<bigint, string>} */ #addresses = new Map();
  /** @type {Span[]} */ #subnets = [];
  /** @type {Span[]} */ #ranges = [];

  /**
   * @param {unknown} value
   * @returns {value is BlockList}
   */
  static isBlockList(value) {
    return typeof value === 'object' && value !== null && #ranges in value;
  }

  /** @param {AddressLike} address */
  addAddress(address, family = 'ipv4') {
    const parsed = toSocketAddress(address, family, 'address');
    this.#addresses.set(toNumber(parsed), `Address: ${label(parsed)}`);
  }

  /** @param {AddressLike[]} addresses */
  addAddresses(addresses, family = 'ipv4') {
    validate.checkArray(addresses, 'addresses');
    const parsed = addresses.map((address) => toSocketAddress(address, family, 'address'));
    for (const address of parsed) this.addAddress(address);
  }

  /** @type {(start: AddressLike, end: AddressLike, family?: string) => void} */
  addRange(start, end, family = 'ipv4') {
    this.#ranges.push(rangeSpan(start, end, family));
  }

  /** @type {(network: AddressLike, prefix: number, family?: string) => void} */
  addSubnet(network, prefix, family = 'ipv4') {
    this.#subnets.push(subnetSpan(network, prefix, family));
  }

  /** @param {string} cidr */
  addCIDR(cidr) {
    this.#subnets.push(cidrSpan(cidr));
  }

  /** @param {string[]} cidrs */
  addCIDRs(cidrs) {
    validate.checkArray(cidrs, 'cidrs');
    for (const span of cidrs.map(cidrSpan)) this.#subnets.push(span);
  }

  /** @param {AddressLike} address */
  removeAddress(address, family = 'ipv4') {
    this.#addresses.delete(toNumber(toSocketAddress(address, family, 'address')));
  }

  /** @type {(start: AddressLike, end: AddressLike, family?: string) => void} */
  removeRange(start, end, family = 'ipv4') {
    removeNewest(this.#ranges, rangeSpan(start, end, family));
  }

  /** @type {(network: AddressLike, prefix: number, family?: string) => void} */
  removeSubnet(network, prefix, family = 'ipv4') {
    removeNewest(this.#subnets, subnetSpan(network, prefix, family));
  }

  /** @param {string} cidr */
  removeCIDR(cidr) {
    removeNewest(this.#subnets, cidrSpan(cidr));
  }

  /** @param {AddressLike} address */
  check(address, family = 'ipv4') {
    let value = 0n;
    try {
      value = toNumber(toSocketAddress(address, family, 'address'));
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code === 'ERR_INVALID_ARG_TYPE') throw error;
      return false;
    }
    /** @param {Span} span */
    const covers = ({ first, last }) => first <= value && value <= last;
    return this.#addresses.has(value) || this.#subnets.some(covers) || this.#ranges.some(covers);
  }

  clear() {
    this.#addresses.clear();
    this.#subnets = [];
    this.#ranges = [];
  }

  toJSON() {
    return this.rules;
  }

  /** @param {string | string[]} data What `toJSON()` gave. Other lines are passed over. */
  fromJSON(data) {
    const rules = typeof data === 'string' ? JSON.parse(data) : data;
    if (!Array.isArray(rules) || rules.some((rule) => typeof rule !== 'string')) {
      throw errors.invalidArgType('data', ['string', 'string[]'], data);
    }
    for (const rule of rules) {
      const [, kind, family, address, extent] = RULE_TEXT.exec(rule) ?? [];
      if (kind === 'Address') this.addAddress(address, family);
      else if (kind === 'Range') this.addRange(address, extent, family);
      else if (kind === 'Subnet') this.addSubnet(address, Number(extent), family);
    }
  }

  get rules() {
    const spans = [...this.#ranges, ...this.#subnets].map((span) => span.text);
    return [...spans, ...this.#addresses.values()].reverse();
  }

  get size() {
    return this.#addresses.size + this.#subnets.length + this.#ranges.length;
  }

  /** @type {(depth: number, options: object, inspect: (...args: unknown[]) => string) => string} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return `BlockList ${inspect({ rules: this.rules }, { ...options, depth })}`;
  }
}

module.exports = { BlockList };
