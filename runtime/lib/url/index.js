'use strict';
// node:url

const { defineLazy } = require('../internal/define');
const validate = require('../internal/validate');
const { Url, formatLegacy, parse } = require('./legacy');

/** @param {unknown} domain */
function domainToASCII(domain) {
  return require('../web/url-parser').parse(`ws://${domain}`)?.hostname ?? '';
}

/** @param {unknown} domain */
function domainToUnicode(domain) {
  const ascii = domainToASCII(domain);
  return ascii.includes('xn--') ? require('tr46').toUnicode(ascii).domain : ascii;
}

/** @type {(url: URL, options?: import('node:url').URLFormatOptions) => string} */
function formatModern(url, options = {}) {
  validate.checkObject(options, 'options');
  const copy = new (require('../web/url').URL)(url.href);
  if (!(options.fragment ?? true)) copy.hash = '';
  if (!(options.search ?? true)) copy.search = '';
  if (!(options.auth ?? true)) copy.username = copy.password = '';
  if (!options.unicode || !copy.hostname) return copy.href;
  const hostAt =
    copy.username || copy.password ? copy.href.indexOf('@') + 1 : copy.protocol.length + 2;
  return (
    copy.href.slice(0, hostAt) +
    domainToUnicode(copy.hostname) +
    copy.href.slice(hostAt + copy.hostname.length)
  );
}

/** @type {(url: any, options?: import('node:url').URLFormatOptions) => string} */
function format(url, options) {
  if (typeof url === 'string') return formatLegacy(parse(url));
  if (typeof url !== 'object' || url === null) {
    throw require('../internal/errors').invalidArgType('urlObject', ['object', 'string'], url);
  }
  return url[Symbol.toStringTag] === 'URL' ? formatModern(url, options) : formatLegacy(url);
}

/** @param {URL} url */
function urlToHttpOptions(url) {
  validate.checkObject(url, 'url');
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  /** @type {Record<string, unknown>} */
  const options = Object.assign(Object.create(null), url, {
    protocol,
    hostname: hostname?.[0] === '[' ? hostname.slice(1, -1) : hostname,
    hash,
    search,
    pathname,
    path: `${pathname || ''}${search || ''}`,
    href,
  });
  if (port !== '') options.port = Number(port);
  if (username || password)
    options.auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return options;
}

const url = {
  Url,
  parse,
  /** @type {(from: string, to: string) => string} */
  resolve: (from, to) => parse(from, false, true).resolve(to),
  /** @type {(from: string, to: string) => unknown} */
  resolveObject: (from, to) => (from ? parse(from, false, true).resolveObject(to) : to),
  format,
  domainToASCII,
  domainToUnicode,
  urlToHttpOptions,
};
defineLazy(url, {
  URL: () => require('../web/url').URL,
  URLSearchParams: () => require('../web/url-search-params').URLSearchParams,
  pathToFileURL: () => require('./file').pathToFileURL,
  fileURLToPath: () => require('./file').fileURLToPath,
  fileURLToPathBuffer: () => require('./file').fileURLToPathBuffer,
});

module.exports = /** @type {typeof import('node:url')} */ (/** @type {unknown} */ (url));
