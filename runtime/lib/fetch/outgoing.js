'use strict';

// A dispatched request, in the form in which subscribers to undici's channels read and amend it.

/**
 * Programs tell the causes of failure apart by the names and codes that Node's client gives them.
 * @type {(name: string, code: string, message: string) => Error}
 */
const failure = (name, code, message) =>
  Object.assign(new Error(message), { name, code: `UND_ERR_${code}` });

/** @param {string} message */
const invalid = (message) => failure('InvalidArgumentError', 'INVALID_ARG', message);

/**
 * @param {any} headers
 * @returns {Iterable<[string, unknown]>}
 */
function pairsIn(headers) {
  if (Array.isArray(headers)) return require('../http/rules').pairsOf(headers);
  return Symbol.iterator in headers ? headers : Object.entries(headers);
}

/** @param {any} body */
function sourceOf(body) {
  if (typeof body === 'string' || body instanceof ArrayBuffer)
    return Buffer.from(/** @type {string} */ (body));
  if (ArrayBuffer.isView(body)) return Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  return body ?? null;
}

class OutgoingRequest {
  completed = false;
  aborted = false;
  /** @type {string | null} */ host = null;
  /** @type {number | null} */ contentLength = null;
  /** @type {string | null} */ contentType = null;
  /** @type {any[]} Names and values in turn, without those that frame the message. */ headers = [];
  reset = false;

  /** @param {import('./dispatcher').Options} options */
  constructor({ origin, path, method, headers, body, query, upgrade, maxRedirections }) {
    if (maxRedirections) throw invalid('maxRedirections is not supported');
    const search = query ? require('../querystring').stringify(query) : '';
    this.method = method;
    this.origin = typeof origin === 'string' ? origin : origin.origin;
    this.protocol = this.origin.slice(0, this.origin.indexOf(':') + 1);
    this.path = search ? `${path}?${search}` : path;
    this.upgrade = upgrade || null;
    this.idempotent = method === 'GET' || method === 'HEAD';
    for (const [name, value] of pairsIn(headers ?? {})) this.addHeader(name, value);
    this.body = sourceOf(body);
    if (this.body?.[Symbol.toStringTag] !== 'FormData') return;
    const { blob, type } = require('./multipart').encodeForm(this.body);
    this.body = blob;
    if (this.contentType === null) this.addHeader('content-type', type);
  }

  /** @type {(name: string, value: unknown) => this} */
  addHeader(name, value) {
    if (value === undefined) return this;
    const key = name.toLowerCase();
    if (/^(transfer-encoding|keep-alive|upgrade|expect)$/.test(key))
      throw invalid(`invalid ${key} header`);
    if (key === 'content-type') this.contentType ??= `${value}`;
    if (key === 'host') this.host = `${value}`;
    else if (key === 'connection') this.reset = /\bclose\b/i.test(`${value}`);
    else if (key !== 'content-length') this.headers.push(name, value ?? '');
    else if (/^\d+$/.test(`${value}`)) this.contentLength = Number(value);
    else throw invalid('invalid content-length header');
    return this;
  }
}

module.exports = { OutgoingRequest, failure, invalid };
