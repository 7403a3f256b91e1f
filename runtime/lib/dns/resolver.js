'use strict';

// Queries that go straight to DNS servers.

const { Channel } = require('../../bind/dns');
const ip = require('../../bind/ip');
const { invalidArgValue, nodeError } = require('../internal/errors');
const validate = require('../internal/validate');
const { invalidAddressError, isIP } = require('../net/endpoint');
const timers = require('../../bind/timers');
const { dnsError, toAscii } = require('./lookup');
const { TYPES, readRecords } = require('./records');

/** @typedef {(error: Error | null, result?: unknown) => void} Done */
/** @typedef {(this: ResolverBase, name: string, ...rest: unknown[]) => unknown} Query */

const DNS_PORT = 53;
const USUAL_TIMEOUT_MS = 2000;
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
const UV_EINVAL = -22;

class ResolverBase {
  #channel;
  #pending = 0;
  /** @type {((attempt: number) => number) | undefined} Set if the retries are made here. */ #waitMs;
  #tries = 1;
  /** The queries with such retries that have yet to be answered. */
  #unanswered = 0;
  /** @type {NodeJS.Timeout | undefined} */ #timer;

  /** @param {import('node:dns').ResolverOptions} [options] */
  constructor({ timeout = -1, tries = 4, maxTimeout = 0 } = {}) {
    validate.checkInt32(timeout, 'options.timeout', -1);
    validate.checkInt32(tries, 'options.tries', 1);
    validate.checkUint32(maxTimeout, 'options.maxTimeout');
    // c-ares before 1.22 doubles its wait without limit, so with a limit it gets one try at a time.
    if (maxTimeout > 0) {
      const firstMs = timeout < 0 ? USUAL_TIMEOUT_MS : Math.max(timeout, 1);
      this.#tries = tries;
      this.#waitMs = (attempt) => Math.min(firstMs * 2 ** attempt, maxTimeout, LONGEST_TIMEOUT_MS);
    }
    this.#channel = this.#waitMs
      ? new Channel(this.#waitMs(tries - 1), 1)
      : new Channel(timeout, tries);
  }

  cancel() {
    this.#channel.cancel();
  }

  getServers() {
    return this.#channel.getServers().map(([address, port]) => {
      if (port === DNS_PORT) return address;
      return address.includes(':') ? `[${address}]:${port}` : `${address}:${port}`;
    });
  }

  /** @param {string[]} servers */
  setServers(servers) {
    validate.checkArray(servers, 'servers');
    if (this.#channel.setServers(servers.map(parseServer))) return;
    const message = `c-ares failed to set servers: "There are pending queries." [${servers}]`;
    throw nodeError(Error, 'ERR_DNS_SET_SERVERS_FAILED', message);
  }

  setLocalAddress(first = '0.0.0.0', second = '::') {
    for (const address of [second, first]) {
      validate.checkString(address, address === first ? 'ipv4' : 'ipv6');
      if (!isIP(address)) throw invalidAddressError(address);
      this.#channel.setLocalAddress(address);
    }
  }

  #watch = () => {
    const delayMs = this.#channel.expire();
    timers.clearTimeout(this.#timer);
    if (this.#pending > 0) this.#timer = timers.setTimeout(this.#watch, delayMs);
  };

  /**
   * @param {string} name
   * @param {number} type
   * @param {(answer: Buffer | string) => void} done Runs once c-ares is off the stack.
   * @returns {void}
   */
  _ask(name, type, done) {
    const waitMs = this.#waitMs;
    if (!waitMs) return this.#send(name, type, done);
    /** @type {NodeJS.Timeout | undefined} */
    let retry;
    let isOver = false;
    /** @param {number} attempt */
    const ask = (attempt) => {
      const isLast = attempt === this.#tries - 1;
      if (!isLast) retry = timers.setTimeout(ask, waitMs(attempt), attempt + 1);
      this.#send(name, type, (answer) => {
        if (isOver || (answer === 'ETIMEOUT' && !isLast)) return;
        isOver = true;
        timers.clearTimeout(retry);
        if (--this.#unanswered === 0) this.#channel.cancel();
        done(answer);
      });
    };
    this.#unanswered++;
    ask(0);
  }

  /** @type {ResolverBase['_ask']} */
  #send(name, type, done) {
    this.#channel.query(toAscii(name), type, (answer) => {
      if (--this.#pending <= 0) timers.clearTimeout(this.#timer);
      timers.setImmediate(done, answer);
    });
    this.#pending++;
    this.#watch();
  }
}

/**
 * @param {string} server
 * @param {number} index
 * @returns {[string, number]}
 */
function parseServer(server, index) {
  validate.checkString(server, `servers[${index}]`);
  const [, bracketed, plain, port] =
    (!isIP(server) && /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(server)) || [];
  const address = bracketed ?? plain ?? server;
  if (!isIP(address) || Number(port) > 0xffff) throw invalidAddressError(server);
  return [address, Number(port) || DNS_PORT];
}

/**
 * @param {Buffer} answer
 * @param {string} wanted
 * @param {boolean} withTtl
 */
function present(answer, wanted, withTtl) {
  const records = readRecords(answer);
  if (wanted === 'ANY') return records.map(({ type, fields }) => ({ ...fields, type }));
  return records
    .filter(({ type }) => type === wanted)
    .map(({ type, fields }) => {
      if (type === 'A' || type === 'AAAA') return withTtl ? fields : fields.address;
      if (type === 'MX' || type === 'SRV' || type === 'CAA') return { ...fields, type };
      return fields.value ?? fields.entries ?? fields;
    });
}

/**
 * @param {ResolverBase} resolver
 * @param {{ name: string, type: string, syscall: string, subject?: string, ttl?: boolean }} query
 * @param {unknown} done
 */
function run(resolver, { name, type, syscall, subject = name, ttl = false }, done) {
  validate.checkString(name, 'name');
  validate.checkFunction(done, 'callback');
  resolver._ask(name, TYPES[type][0], (answer) => {
    let code = typeof answer === 'string' ? answer : 'ENODATA';
    /** @type {unknown[]} */
    let results = [];
    try {
      if (typeof answer !== 'string') results = present(answer, type, ttl);
    } catch {
      code = 'EBADRESP';
    }
    if (results.length === 0) done(dnsError(code, syscall, subject));
    else done(null, type === 'SOA' ? results[0] : results);
  });
}

/** @type {Record<string, Query>} Each takes a callback last. */
const queries = {
  resolve(name, ...rest) {
    const type = rest.length > 1 ? (rest[0] ?? 'A') : 'A';
    validate.checkString(type, 'rrtype');
    if (!Object.hasOwn(TYPES, type)) throw invalidArgValue('rrtype', type);
    return queries[methodFor(type)].call(this, name, rest.at(-1));
  },

  reverse(address, ...rest) {
    validate.checkString(address, 'name');
    const family = isIP(address);
    const bytes = family && ip.parse(address, family);
    if (!bytes) throw dnsError(UV_EINVAL, 'getHostByAddr', address);
    const done = rest.at(-1);
    validate.checkFunction(done, 'callback');
    const listed = require('./hosts').namesInHostsFile(address);
    // Node gives an entry's aliases, without its canonical name.
    if (listed.length > 0) return void timers.setImmediate(() => done(null, listed.slice(1)));
    const parts = family === 4 ? address.split('.') : [...Buffer.from(bytes).toString('hex')];
    const name = `${parts.reverse().join('.')}.${family === 4 ? 'in-addr' : 'ip6'}.arpa`;
    run(this, { name, type: 'PTR', syscall: 'getHostByAddr', subject: address }, done);
  },
};

/** @param {string} type */
const titleOf = (type) => type[0] + type.slice(1).toLowerCase();

/** @param {string} type */
const methodFor = (type) => `resolve${{ A: '4', AAAA: '6' }[type] ?? titleOf(type)}`;

for (const type of Object.keys(TYPES)) {
  queries[methodFor(type)] = function (name, ...rest) {
    const ttl = rest.length > 1 && Boolean(Object(rest[0]).ttl);
    run(this, { name, type, syscall: `query${titleOf(type)}`, ttl }, rest.at(-1));
  };
}

class Resolver extends ResolverBase {}
Object.assign(Resolver.prototype, queries);

/** @type {Resolver | undefined} */
let shared;

/** The one behind the modules' own functions. */
const sharedResolver = () => (shared ??= new Resolver());

/**
 * Queries under way finish on the old servers.
 * @param {string[]} servers
 */
function setSharedServers(servers) {
  const next = new Resolver();
  next.setServers(servers);
  shared = next;
}

module.exports = { Resolver, ResolverBase, queries, setSharedServers, sharedResolver };
