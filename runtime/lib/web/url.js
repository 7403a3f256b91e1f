'use strict';
// Globals: URL

const { webInterface } = require('../internal/define');
const { showFields } = require('./describe');
const parser = require('./url-parser');

const errors = () => require('../internal/errors');

/** @type {(input: unknown, base: unknown) => parser.Parts | undefined} */
const parse = (input, base) => parser.parse(`${input}`, base === undefined ? base : `${base}`);

/** @type {(input: unknown, base?: unknown) => parser.Parts} */
function parseOrThrow(input, base) {
  const parts = parse(input, base);
  if (parts) return parts;
  const facts = base === undefined ? { input: `${input}` } : { input: `${input}`, base: `${base}` };
  throw Object.assign(new TypeError('Invalid URL'), { code: 'ERR_INVALID_URL' }, facts);
}

/** @type {(parts: parser.Parts) => string} */
const hostOf = ({ hostname, port }) => (port ? `${hostname}:${port}` : hostname);

/** @type {(parts: parser.Parts | undefined) => string} */
function originOf(parts) {
  if (parts?.protocol === 'blob:' && /^https?:/.test(parts.pathname))
    return originOf(parser.parse(parts.pathname));
  return parts && parts.protocol in parser.DEFAULT_PORTS
    ? `${parts.protocol}//${hostOf(parts)}`
    : 'null';
}

class URL {
  #parts;
  /** @type {{ params: URLSearchParams, reset(search: string): void } | undefined} */
  #query;

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   */
  constructor(input, base = undefined) {
    if (arguments.length === 0) throw errors().missingArgs('url');
    this.#parts = parseOrThrow(input, base);
  }

  /** @type {(input: unknown, base?: unknown) => boolean} */
  static canParse(input, base = undefined) {
    if (arguments.length === 0) throw errors().missingArgs('url');
    return parse(input, base) !== undefined;
  }

  /** @type {(input: unknown, base?: unknown) => URL | null} */
  static parse(input, base = undefined) {
    if (arguments.length === 0) throw errors().missingArgs('url');
    const parts = parse(input, base);
    return parts ? new URL(parts.href) : null;
  }

  /** @param {any} blob */
  static createObjectURL(blob) {
    const { Blob, objectUrls } = require('./blob');
    if (!(blob instanceof Blob)) throw errors().invalidArgType('obj', 'Blob', blob);
    const url = `blob:nodedata:${require('../crypto/random').randomUUID()}`;
    objectUrls.set(url, blob);
    return url;
  }

  /** @param {unknown} url */
  static revokeObjectURL(url) {
    require('./blob').objectUrls.delete(`${url}`);
  }

  toString() {
    return this.#parts.href;
  }
  toJSON() {
    return this.#parts.href;
  }

  get href() {
    return this.#parts.href;
  }
  set href(value) {
    this.#parts = parseOrThrow(value);
    this.#query?.reset(this.#parts.search);
  }

  get origin() {
    return originOf(this.#parts);
  }

  get searchParams() {
    this.#query ??= require('./url-search-params').linkParams(this.#parts.search, (search) => {
      this.#parts = parser.withSearch(this.#parts, search);
    });
    return this.#query.params;
  }

  static {
    /** @param {string} text */
    const unlessEmpty = (text) => (text.length > 1 ? text : '');
    /** @type {Record<string, (parts: parser.Parts) => string>} */
    const readers = {
      protocol: (parts) => parts.protocol,
      username: (parts) => parts.username,
      password: (parts) => parts.password,
      host: hostOf,
      hostname: (parts) => parts.hostname,
      port: (parts) => parts.port,
      pathname: (parts) => parts.pathname,
      search: (parts) => unlessEmpty(parts.search),
      hash: (parts) => unlessEmpty(parts.hash),
    };
    for (const [field, read] of Object.entries(readers)) {
      Object.defineProperty(this.prototype, field, {
        configurable: true,
        /** @this {URL} */
        get() {
          return read(this.#parts);
        },
        /** @this {URL} */
        set(value) {
          this.#parts = parser.assign(this.#parts, field, `${value}`);
          if (field === 'search') this.#query?.reset(this.#parts.search);
        },
      });
    }
  }
}
webInterface(URL);
showFields(
  URL,
  'href origin protocol username password host hostname port pathname search searchParams hash'.split(
    ' ',
  ),
);
for (const name of ['canParse', 'parse', 'createObjectURL', 'revokeObjectURL'])
  Object.defineProperty(URL, name, { enumerable: true });

module.exports = { URL: /** @type {typeof globalThis.URL} */ (/** @type {unknown} */ (URL)) };
