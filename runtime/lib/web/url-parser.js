'use strict';
// The parts of a URL. Those that need no escaping or normalising beyond dot segments, which is
// nearly all that servers see, are split here; whatwg-url, slow to load and run, takes the rest.

/**
 * @typedef {object} Parts As URL's accessors give them, but `search` and `hash` may be a lone mark.
 * @property {string} href
 * @property {string} protocol
 * @property {string} username
 * @property {string} password
 * @property {string} hostname
 * @property {string} port
 * @property {string} pathname
 * @property {string} search
 * @property {string} hash
 */

/** The schemes that have an origin. @type {Record<string, string | undefined>} */
const DEFAULT_PORTS = { 'http:': '80', 'https:': '443', 'ws:': '80', 'wss:': '443', 'ftp:': '21' };

const PLAIN_HEAD =
  /^([a-z][a-z\d+.-]*:)\/\/(?:([\w.~%!$&*+,-]+)(?::([\w.~%!$&*+,-]+))?@)?([a-z\d._-]*)(?::([1-9]\d{0,4}))?(?=[/?#]|$)/;
const NOT_PLAIN_PATH = /[^\w!$%&'()*+,./:;=@[\]~-]|%2e/i;
const NOT_PLAIN_TAIL = /[^!#-&(-;=?-_a-~]/;
const IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}$/;
const NOT_PLAIN_HOST = /xn--|(?:^|\.)(?:\d+|0x[\da-f]*)\.?$|^$/;

/** @param {string} path */
function removeDotSegments(path) {
  const kept = [];
  for (const segment of path
    .slice(1)
    .replace(/(?<=^|\/)\.\.?$/, '$&/')
    .split('/')) {
    if (segment === '..') kept.pop();
    else if (segment !== '.') kept.push(segment);
  }
  return `/${kept.join('/')}`;
}

/** @type {(text: string) => [rest: string, search: string, hash: string]} */
function splitTail(text) {
  const hashAt = text.indexOf('#');
  const before = hashAt < 0 ? text : text.slice(0, hashAt);
  const searchAt = before.indexOf('?');
  const rest = searchAt < 0 ? before : before.slice(0, searchAt);
  return [rest, before.slice(rest.length), text.slice(before.length)];
}

/** @type {(text: string) => Parts | undefined} */
function parsePlain(text) {
  const head = PLAIN_HEAD.exec(text);
  if (head === null) return undefined;
  const [, protocol, username = '', password = '', hostname, writtenPort = ''] = head;
  let [pathname, search, hash] = splitTail(text.slice(head[0].length));
  if (NOT_PLAIN_PATH.test(pathname) || NOT_PLAIN_TAIL.test(search + hash) || +writtenPort > 65535)
    return undefined;
  const isFile = protocol === 'file:';
  if (
    isFile
      ? head[0] !== 'file://' || pathname.includes(':')
      : NOT_PLAIN_HOST.test(hostname) && !IPV4.test(hostname)
  ) {
    return undefined;
  }
  if (pathname.includes('/.')) pathname = removeDotSegments(pathname);
  else if (pathname === '' && (isFile || protocol in DEFAULT_PORTS)) pathname = '/';
  const port = writtenPort === DEFAULT_PORTS[protocol] ? '' : writtenPort;
  const start = port === writtenPort ? head[0] : head[0].slice(0, -writtenPort.length - 1);
  return {
    href: start + pathname + search + hash,
    protocol,
    username,
    password,
    hostname,
    port,
    pathname,
    search,
    hash,
  };
}

/** The URL up to its path. @param {Parts} parts */
const headOf = ({ href, pathname, search, hash }) =>
  href.slice(0, href.length - pathname.length - search.length - hash.length);

/** @type {(text: string, base: Parts) => Parts | undefined} */
function resolvePlain(text, base) {
  if (
    text === '' ||
    text.startsWith('//') ||
    /^[^/?#]*:|^[?#]/.test(text) ||
    base.pathname[0] !== '/'
  )
    return undefined;
  if (base.protocol === 'file:' ? base.pathname.includes(':') : base.hostname === '')
    return undefined;
  const directory =
    text[0] === '/' ? '' : base.pathname.slice(0, base.pathname.lastIndexOf('/') + 1);
  return parsePlain(headOf(base) + directory + text);
}

const library = () => require('whatwg-url');

/** @type {(url: URL) => Parts} */
function partsOf({ href, protocol, username, password, hostname, port, pathname }) {
  const [, search, hash] = splitTail(href);
  return { href, protocol, username, password, hostname, port, pathname, search, hash };
}

/** @type {(text: string, base?: string) => Parts | undefined} */
function parse(text, base) {
  const baseParts = base === undefined ? undefined : parse(base);
  if (base !== undefined && baseParts === undefined) return undefined;
  const plain = parsePlain(text) ?? (baseParts && resolvePlain(text, baseParts));
  // Programs often try a path as a URL just to see it fail.
  if (plain || (base === undefined && !text.includes(':'))) return plain;
  const url = library().URL.parse(text, base);
  return url ? partsOf(url) : undefined;
}

/** @type {(parts: Parts, search: string) => Parts} */
const withSearch = (parts, search) => ({
  ...parts,
  search,
  href: headOf(parts) + parts.pathname + search + parts.hash,
});

/**
 * What the URL becomes when one of its accessors is assigned.
 * @type {(parts: Parts, field: string, value: string) => Parts}
 */
function assign(parts, field, value) {
  if (Reflect.get(parts, field) === value) return parts;
  const mark = { pathname: '/', search: '?', hash: '#' }[field];
  if (mark && !/[?#]/.test(value.slice(+(value[0] === mark)))) {
    const marked = value === '' || value[0] === mark ? value : mark + value;
    const { pathname, search, hash } = Object.assign({ ...parts }, { [field]: marked });
    const plain = parts.hostname && parsePlain(headOf(parts) + pathname + search + hash);
    if (plain) return plain;
  }
  return partsOf(Object.assign(new (library().URL)(parts.href), { [field]: value }));
}

module.exports = { DEFAULT_PORTS, assign, parse, withSearch };
