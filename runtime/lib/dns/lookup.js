'use strict';

// Names as the system resolves them, /etc/hosts included.

const binding = require('../../bind/dns');
const {
  describeErrno,
  invalidArgType,
  invalidArgValue,
  missingArgs,
} = require('../internal/errors');
const validate = require('../internal/validate');
const { isIP } = require('../net/endpoint');
const { toPort } = require('../net/port');

/** @typedef {import('node:dns').LookupOptions} Options */
/** @typedef {import('node:dns').LookupAddress} Found */
/** @typedef {(error: Error | null, address: string | Found[], family?: number) => void} Done */

const ORDERS = ['verbatim', 'ipv4first', 'ipv6first'];
const KNOWN_HINTS = binding.AI_ADDRCONFIG | binding.AI_ALL | binding.AI_V4MAPPED;
let defaultOrder =
  require('../main/settings').options.get('--dns-result-order')?.at(-1) ?? 'verbatim';

/**
 * @param {number | string} reason A libuv error, or the code of one from c-ares.
 * @param {string} syscall
 * @param {string} hostname
 */
function dnsError(reason, syscall, hostname) {
  const name = typeof reason === 'string' ? reason : describeErrno(reason)[0];
  const code = name === 'EAI_NODATA' || name === 'EAI_NONAME' ? 'ENOTFOUND' : name;
  const error = new Error(`${syscall} ${code}${hostname && ` ${hostname}`}`);
  const errno = typeof reason === 'number' ? reason : undefined;
  return Object.assign(error, { errno, code, syscall }, hostname ? { hostname } : {});
}

/** @param {string} name */
const toAscii = (name) =>
  /^[\0-\x7f]*$/.test(name) ? name : require('../url').domainToASCII(name) || name;

/** @param {Options | number | null | undefined} given */
function parseOptions(given) {
  if (typeof (given ?? 0) !== 'number' && typeof given !== 'object') {
    throw invalidArgType('options', ['integer', 'object'], given);
  }
  const options = typeof given === 'number' ? { family: given } : (given ?? {});
  const family =
    options.family === 'IPv4' ? 4 : options.family === 'IPv6' ? 6 : (options.family ?? 0);
  const hints = options.hints ?? 0;
  const all = options.all ?? false;
  const verbatim = options.verbatim ?? undefined;
  validate.checkOneOf(family, typeof given === 'number' ? 'family' : 'options.family', [0, 4, 6]);
  validate.checkNumber(hints, 'options.hints');
  if (hints & ~KNOWN_HINTS) throw invalidArgValue('hints', hints);
  validate.checkBoolean(all, 'options.all');
  if (verbatim !== undefined) validate.checkBoolean(verbatim, 'options.verbatim');
  const order = options.order ?? (verbatim === undefined ? defaultOrder : ORDERS[verbatim ? 0 : 1]);
  validate.checkOneOf(order, 'options.order', ORDERS);
  return { family, hints: hints | 0, all, order };
}

/**
 * @param {string} hostname
 * @param {Options | number | Done | null} [given]
 * @param {Done} [callback]
 */
function lookup(hostname, given, callback) {
  const done = typeof given === 'function' ? given : callback;
  if (hostname) validate.checkString(hostname, 'hostname');
  validate.checkFunction(done, 'callback');
  const { family, hints, all, order } = parseOptions(typeof given === 'function' ? null : given);
  if (!hostname) throw invalidArgValue('hostname', hostname, 'must be a non-empty string');
  if (hostname.includes('\0'))
    throw invalidArgValue('hostname', hostname, 'must be a string without null bytes');

  /** @type {(status: number, addresses: string[]) => void} */
  const answer = (status, addresses) => {
    if (status < 0)
      return Reflect.apply(done, undefined, [dnsError(status, 'getaddrinfo', hostname)]);
    const found = addresses.map((address) => ({ address, family: isIP(address) }));
    if (order !== 'verbatim')
      found.sort((a, b) => (a.family - b.family) * (order === 'ipv4first' ? 1 : -1));
    return all ? done(null, found) : done(null, found[0].address, found[0].family);
  };
  if (isIP(hostname)) {
    process.nextTick(answer, 0, [hostname]);
  } else {
    const status = binding.getaddrinfo(toAscii(hostname), family, hints, answer);
    if (status < 0) process.nextTick(answer, status, []);
  }
  return {};
}

/**
 * @param {string} address
 * @param {number} port
 * @param {(error: Error | null, hostname?: string, service?: string) => void} callback
 */
function lookupService(address, port, callback) {
  if (arguments.length < 3) throw missingArgs('address', 'port', 'callback');
  if (!isIP(address)) throw invalidArgValue('address', address);
  const number = toPort(port);
  validate.checkFunction(callback, 'callback');
  const refusal = binding.getnameinfo(address, number, (status, hostname, service) =>
    status < 0
      ? callback(dnsError(status, 'getnameinfo', address))
      : callback(null, hostname, service),
  );
  if (refusal < 0) throw dnsError(refusal, 'getnameinfo', address);
}

const getDefaultResultOrder = () => defaultOrder;

/** @param {string} order */
function setDefaultResultOrder(order) {
  validate.checkOneOf(order, 'dnsOrder', ORDERS);
  defaultOrder = order;
}

module.exports = {
  dnsError,
  getDefaultResultOrder,
  lookup,
  lookupService,
  setDefaultResultOrder,
  toAscii,
};
