'use strict';
// url.parse, url.format and url.resolve: Node's own reading of URLs, from before the standard.

const validate = require('../internal/validate');

/** @typedef {import('node:url').Url & { query: any }} Fields */

/** The schemes that are always followed by two slashes and a host. */
const SLASHED = /^(https?|ftp|gopher|file|wss?):?$/;
const SCHEME = /^[a-z0-9.+-]+:/i;
const UNSAFE = /[\t\n\r "'<>\\^`{|}]/g;
const PLAIN_PATH = /^\/(?!\/)[^\0-\x20"#'<>@\\^`{|}\xa0\ufeff]*$/;

/** @param {string} character */
const percent = (character) =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

/** @param {string} input */
const invalidUrl = (input) =>
  Object.assign(
    require('../internal/errors').nodeError(TypeError, 'ERR_INVALID_URL', 'Invalid URL'),
    { input },
  );

/**
 * Reads the user, host and port, and returns what follows them.
 * @type {(url: Fields, rest: string, input: string) => string}
 */
function parseAuthority(url, rest, input) {
  const end = rest.search(/[/?#]|$/);
  let host = rest.slice(0, end).replace(/[\t\n\r]/g, '');
  rest = rest.slice(end);
  const at = host.lastIndexOf('@');
  if (at >= 0) url.auth = decodeURIComponent(host.slice(0, at));
  host = host.slice(at + 1);
  const stray = host.search(/[ "%';<>\\^`{|}]/);
  if (stray >= 0) [host, rest] = [host.slice(0, stray), host.slice(stray) + rest];

  const port = /:(\d*)$/.exec(host);
  let name = port ? host.slice(0, port.index) : host;
  url.port = port?.[1] || null;
  const isV6 = name[0] === '[' && name.endsWith(']');
  if (!isV6 && name.includes(':'))
    throw require('../internal/errors').invalidArgValue('url', 'Invalid port in url', input);
  name = name.length > 255 ? '' : name.toLowerCase();
  if (name !== '' && !isV6) {
    if (/[^\0-\x7f]/.test(name)) name = require('tr46').toASCII(name) ?? '';
    if (name === '' || /[\0\t\n\r #%/:<>?@[\\\]^|]/.test(name)) throw invalidUrl(input);
  }
  url.host = url.port ? `${name}:${url.port}` : name;
  url.hostname = isV6 ? name.slice(1, -1) : name;
  return isV6 && rest[0] !== '/' ? `/${rest}` : rest;
}

/** @type {(url: Fields, rest: string, parseQuery: boolean) => void} */
function parsePath(url, rest, parseQuery) {
  const hashAt = rest.indexOf('#');
  if (hashAt >= 0) [url.hash, rest] = [rest.slice(hashAt), rest.slice(0, hashAt)];
  const searchAt = rest.indexOf('?');
  if (searchAt >= 0) {
    url.search = rest.slice(searchAt);
    url.query = rest.slice(searchAt + 1);
    rest = rest.slice(0, searchAt);
  }
  if (parseQuery) url.query = require('../querystring').parse(url.query);
  url.pathname = rest || (url.hostname && SLASHED.test(url.protocol ?? '') ? '/' : null);
  url.path = (url.pathname ?? '') + (url.search ?? '') || null;
}

/** @type {(url: Fields, input: string, parseQuery?: boolean, slashesDenoteHost?: boolean) => void} */
function parseInto(url, input, parseQuery = false, slashesDenoteHost = false) {
  validate.checkString(input, 'url');
  if (PLAIN_PATH.test(input)) {
    parsePath(url, input, parseQuery);
    url.href = input;
    return;
  }
  let end = input.length;
  while (end > 0 && /[\0-\x20\xa0\ufeff]/.test(input[end - 1])) end--;
  let rest = input
    .slice(0, end)
    .replace(/^[\0-\x20\xa0\ufeff]+/, '')
    .replace(/^[^?#]*/, (start) => start.replaceAll('\\', '/'));
  const scheme = SCHEME.exec(rest)?.[0].toLowerCase();
  // A bare path is taken as it is, unsafe characters and all.
  const isBare = !slashesDenoteHost && /^\/\/?(?!\/)[^\s#@]*$/.test(rest);
  if (scheme) [url.protocol, rest] = [scheme, rest.slice(scheme.length)];
  if (scheme !== 'javascript:' && !isBare) {
    if (rest.startsWith('//') && (scheme || slashesDenoteHost || /^\/\/[^@/]+@[^@/]/.test(rest))) {
      [url.slashes, rest] = [true, rest.slice(2)];
    }
    if (url.slashes || (scheme && !SLASHED.test(scheme))) rest = parseAuthority(url, rest, input);
    rest = rest.replace(UNSAFE, percent);
  }
  parsePath(url, rest, parseQuery);
  url.href = formatLegacy(url);
}

/** @type {(url: Partial<Fields>) => string} */
function formatLegacy(url) {
  let protocol = url.protocol || '';
  if (protocol && !protocol.endsWith(':')) protocol += ':';
  let host = url.host || '';
  if (!host && url.hostname) {
    host =
      url.hostname.includes(':') && url.hostname[0] !== '[' ? `[${url.hostname}]` : url.hostname;
    if (url.port) host += `:${url.port}`;
  }
  if (host && url.auth) host = `${encodeURIComponent(url.auth).replaceAll('%3A', ':')}@${host}`;
  let pathname = (url.pathname || '').replace(/[#?]/g, percent);
  if (url.slashes || (host && SLASHED.test(protocol))) {
    host = `//${host}`;
    if (pathname && pathname[0] !== '/') pathname = `/${pathname}`;
  } else if (protocol === 'file:') {
    host = '//';
  }
  /** @type {(mark: string, text: string | null | undefined) => string} */
  const marked = (mark, text) => (!text ? '' : text[0] === mark ? text : mark + text);
  const search =
    url.search ||
    (typeof url.query === 'object' ? require('../querystring').stringify(url.query) : '');
  return (
    protocol + host + pathname + marked('?', search).replaceAll('#', '%23') + marked('#', url.hash)
  );
}

/** @type {(path: string, keepsAscent: boolean) => string} */
function normalize(path, keepsAscent) {
  const rooted = path[0] === '/';
  const kept = [];
  for (const segment of path
    .slice(+rooted)
    .replace(/(?<=^|\/)\.\.?$/, '$&/')
    .split('/')) {
    if (segment === '.') continue;
    if (segment !== '..') kept.push(segment);
    else if (kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (keepsAscent) kept.push(segment);
  }
  return (rooted ? '/' : '') + kept.join('/');
}

/** RFC 3986's resolution, which also accepts a base that is itself relative. @type {(base: Fields, relative: Fields) => string} */
function resolveText(base, relative) {
  if (relative.protocol && relative.protocol !== base.protocol) return formatLegacy(relative);
  if (relative.slashes || relative.host) {
    const pathname = relative.pathname && normalize(relative.pathname, false);
    return formatLegacy({ ...relative, protocol: base.protocol, pathname });
  }
  const { search, query, hash } = relative;
  if (!relative.pathname)
    return formatLegacy(search === null ? { ...base, hash } : { ...base, search, query, hash });
  const basePath = base.pathname ?? (base.host ? '/' : '');
  const path =
    relative.pathname[0] === '/'
      ? relative.pathname
      : basePath.slice(0, basePath.lastIndexOf('/') + 1) + relative.pathname;
  return formatLegacy({ ...base, pathname: normalize(path, path[0] !== '/'), search, query, hash });
}

/** @this {object} */
function Url() {
  const url = /** @type {Record<keyof Fields, unknown>} */ (this);
  url.protocol = null;
  url.slashes = null;
  url.auth = null;
  url.host = null;
  url.port = null;
  url.hostname = null;
  url.hash = null;
  url.search = null;
  url.query = null;
  url.pathname = null;
  url.path = null;
  url.href = null;
}

/** @type {ThisType<Fields> & Record<string, (...args: any[]) => unknown>} */
const methods = {
  parse(input, parseQuery, slashesDenoteHost) {
    parseInto(this, input, parseQuery, slashesDenoteHost);
    return this;
  },
  format() {
    return formatLegacy(this);
  },
  resolve(relative) {
    return parse(resolveText(this, parse(relative, false, true)), false, true).href;
  },
  resolveObject(relative) {
    return parse(resolveText(this, parse(relative, false, true)), false, true);
  },
};
Object.assign(Url.prototype, methods);

/** @type {(input: any, parseQuery?: boolean, slashesDenoteHost?: boolean) => any} */
function parse(input, parseQuery, slashesDenoteHost) {
  if (input instanceof Url) return input;
  const url = Reflect.construct(Url, []);
  parseInto(url, input, parseQuery, slashesDenoteHost);
  return url;
}

module.exports = { Url, formatLegacy, parse };
