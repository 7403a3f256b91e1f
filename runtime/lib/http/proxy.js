'use strict';

// The proxy that an agent's `proxyEnv` names: which hosts it serves, and how to address it.

const { invalidArgValue, nodeError } = require('../internal/errors');
const net = require('../net');
const { pairsOf } = require('./rules');

/** @typedef {import('./agent').Options} Options */
/** @typedef {import('./request').Request} Request */
/** @typedef {import('./outgoing').Socket} Socket */
/** @typedef {Record<string, string | undefined>} Environment */

/** @param {string} text */
const invalidConfig = (text) => nodeError(Error, 'ERR_PROXY_INVALID_CONFIG', text);

/** @param {string} host */
const withoutBrackets = (host) => host.replace(/^\[(.*)\]$/, '$1');

/** @param {Options} options */
const authorityOf = ({ host, port }) => `${net.isIPv6(`${host}`) ? `[${host}]` : host}:${port}`;

/** @param {string} address */
const ipv4Number = (address) =>
  net.isIPv4(address) ? address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0) : NaN;

/**
 * @param {string} entry One item of NO_PROXY.
 * @param {string} host
 * @param {string} authority
 */
function exempts(entry, host, authority) {
  if (entry === '*' || withoutBrackets(entry) === host || entry === authority) return true;
  if (entry.startsWith('.')) return `.${host}`.endsWith(entry);
  if (entry.startsWith('*.')) return host.endsWith(entry.slice(1));
  const [first, last] = entry.split('-').map((bound) => ipv4Number(bound.trim()));
  return first <= ipv4Number(host) && ipv4Number(host) <= last;
}

class HttpProxy {
  /**
   * @param {URL} url
   * @param {string} exemptions The value of NO_PROXY.
   * @param {boolean} tunnels The requests are encrypted, so the proxy only relays bytes.
   */
  constructor(url, exemptions, tunnels) {
    this.url = url;
    this.tunnels = tunnels;
    this.exemptions = exemptions.toLowerCase().split(',');
    const login = `${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`;
    /** @type {[string, string][]} */
    this.credentials =
      login === ':'
        ? []
        : [['proxy-authorization', `Basic ${Buffer.from(login).toString('base64')}`]];
  }

  /** @param {Options} options */
  serves(options) {
    if (options.socketPath) return false;
    const host = withoutBrackets(options.host || 'localhost').toLowerCase();
    const authority = authorityOf({ host, port: options.port });
    return !this.exemptions.some((entry) => exempts(entry.trim(), host, authority));
  }

  /**
   * Takes only the options that concern a TCP connection: the rest are meant for the destination.
   * @param {Options & { noDelay?: boolean }} options
   * @returns {Socket}
   */
  connect({ lookup, localAddress, timeout, noDelay = true }) {
    const host = withoutBrackets(this.url.hostname);
    const isSecure = this.url.protocol === 'https:';
    const port = Number(this.url.port) || (isSecure ? 443 : 80);
    const options = { host, port, lookup, localAddress, timeout, noDelay };
    const servername = net.isIP(host) ? undefined : host;
    return /** @type {never} */ (
      isSecure ? require('../tls').connect({ ...options, servername }) : net.connect(options)
    );
  }

  /**
   * Readies a plain request to be forwarded.
   * @param {Request} request
   * @param {Options} options
   * @returns {[string, unknown][]} The fields to add.
   */
  forward(request, options) {
    const origin = new URL(`http://${authorityOf(options)}`);
    // The proxy goes by the URL and the server by Host, so the two must agree.
    for (const [name, value] of pairsOf(options.headers ?? {})) {
      if (name.toLowerCase() === 'host' && URL.parse(`http://${value}`)?.href !== origin.href)
        throw wrongAuthority('Host in options.headers', value, origin);
    }
    request._absolutePath = (path) => absolutePath(path, origin);
    if (request.method === 'CONNECT') request._absolutePath = null;
    else request.path = absolutePath(request.path, origin);
    const persistence = request.shouldKeepAlive ? 'keep-alive' : 'close';
    return [...this.credentials, ['proxy-connection', persistence]];
  }
}

/** @type {(name: string, value: unknown, origin: URL) => Error} */
const wrongAuthority = (name, value, origin) =>
  invalidArgValue(name, value, `must match the request authority (${origin.host})`);

/**
 * @param {string} path
 * @param {URL} origin
 */
function absolutePath(path, origin) {
  if (path === '*') return path;
  const url = URL.parse(path.startsWith('/') ? origin.origin + path : path);
  if (url?.origin !== origin.origin) throw wrongAuthority('options.path', url ?? path, origin);
  return url.href;
}

/**
 * @param {Environment} env
 * @param {string} protocol
 */
function proxyUrlIn(env, protocol) {
  const text =
    protocol === 'https:' ? env.https_proxy || env.HTTPS_PROXY : env.http_proxy || env.HTTP_PROXY;
  if (text && /[\r\n]/.test(text)) throw invalidConfig(`Invalid proxy URL: ${text}`);
  return text;
}

/**
 * As on Node, a variable that names another kind of proxy is left to other programs.
 * @param {Environment} env
 * @param {string} protocol
 */
function proxyFor(env, protocol) {
  const text = proxyUrlIn(env, protocol);
  if (!text || !/^https?:\/\//i.test(text)) return null;
  const url = URL.parse(text);
  if (!url) throw invalidConfig(`Invalid proxy URL: ${text}`);
  return new HttpProxy(url, env.no_proxy || env.NO_PROXY || '', protocol === 'https:');
}

module.exports = { HttpProxy, authorityOf, invalidConfig, proxyFor, proxyUrlIn };
