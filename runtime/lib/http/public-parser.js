'use strict';

// The HTTPParser of `_http_common`, with which mocking libraries read what a client writes.

const binding = require('../../bind/http');
const { MAX_HEAD_BYTES } = require('./rules');

/** In llhttp's order, since a callback is given the index. */
const METHODS_BY_NUMBER = `DELETE GET HEAD POST PUT CONNECT OPTIONS TRACE COPY LOCK MKCOL MOVE
  PROPFIND PROPPATCH SEARCH UNLOCK BIND REBIND UNBIND ACL REPORT MKACTIVITY CHECKOUT MERGE M-SEARCH
  NOTIFY SUBSCRIBE UNSUBSCRIBE PATCH PURGE MKCALENDAR LINK UNLINK SOURCE QUERY`.split(/\s+/);

class HTTPParser {
  static REQUEST = 1;
  static RESPONSE = 2;
  static kOnMessageBegin = 0;
  static kOnHeaders = 1;
  static kOnHeadersComplete = 2;
  static kOnBody = 3;
  static kOnMessageComplete = 4;
  static kLenientNone = 0;
  static kLenientAll = 1023;
  static kLenientHeaderValueRelaxed = 1024;

  /** @type {import('../../bind/http').Parser | undefined} */ #parser;
  /** @type {Error | undefined} */ #error;
  #forRequests = false;
  #unparsedBytes = 0;

  /** @type {(type: number, resource?: object, maxHeadBytes?: number, leniency?: number) => void} */
  initialize(type, resource, maxHeadBytes, leniency = 0) {
    const level = {
      [HTTPParser.kLenientNone]: binding.PARSE_STRICT,
      [HTTPParser.kLenientAll]: binding.PARSE_INSECURE,
      [HTTPParser.kLenientHeaderValueRelaxed]: binding.PARSE_RELAXED,
    }[leniency];
    if (level === undefined)
      throw require('../internal/errors').unsupported('This choice of HTTPParser.kLenient flags');
    this.close();
    this.#error = undefined;
    this.#forRequests = type === HTTPParser.REQUEST;
    /** @type {import('../../bind/http').ParserEvents} */
    const events = {
      onHead: (flags, first, second, fields) => this.#onHead(flags, first, second, fields),
      onBody: (chunk) => void this.#call(HTTPParser.kOnBody, chunk),
      onComplete: (trailers) => this.#onComplete(trailers),
      onStop: (rest) => void (this.#unparsedBytes = rest.length),
      onError: (error) => void (this.#error = error),
    };
    const limit = maxHeadBytes || MAX_HEAD_BYTES;
    this.#parser = new binding.Parser(events, this.#forRequests, limit, 0, level);
  }

  /**
   * @param {Uint8Array} bytes
   * @returns {number | Error} How many were parsed, which is not all after an upgrade.
   */
  execute(bytes) {
    if (!this.#parser)
      throw require('../internal/errors').invalidState('Parser is not initialized');
    this.#unparsedBytes = 0;
    this.#parser.execute(bytes);
    return this.#error ?? bytes.byteLength - this.#unparsedBytes;
  }

  finish() {
    this.#parser?.finish();
    return this.#error;
  }

  close() {
    this.#parser?.close();
    this.#parser = undefined;
  }

  /** Node's takes it off its server's list of connections, which ours is never on. */
  remove() {}

  free() {
    this.close();
  }

  /** @type {(slot: number, ...args: unknown[]) => unknown} */
  #call(slot, ...args) {
    const callback = Reflect.get(this, slot);
    return typeof callback === 'function' ? callback.apply(this, args) : undefined;
  }

  /**
   * @param {string} packed
   * @returns {string[] | null} Null if there are too many, which ends the parsing.
   */
  #unpack(packed) {
    const list = packed.split('\n').slice(0, -1);
    const limit = Reflect.get(this, 'maxHeaderPairs');
    if (!(typeof limit === 'number' && limit > 0 && list.length > limit)) return list;
    const facts = { code: 'HPE_HEADER_OVERFLOW', reason: 'Header overflow' };
    this.#error = Object.assign(new Error('Parse Error'), facts);
    this.#parser?.close();
    return null;
  }

  /** @type {(flags: number, first: string | number, second: string, fields: string) => number} */
  #onHead(flags, first, second, fields) {
    this.#call(HTTPParser.kOnMessageBegin);
    const headers = this.#unpack(fields);
    if (!headers) return binding.BODY_ABSENT;
    const tenths = flags >> binding.HEAD_VERSION_SHIFT;
    const upgrades = (flags & binding.HEAD_UPGRADE) !== 0;
    const startLine = this.#forRequests
      ? [METHODS_BY_NUMBER.indexOf(`${first}`), second, undefined, undefined]
      : [undefined, undefined, first, second];
    const answer = this.#call(
      HTTPParser.kOnHeadersComplete,
      Math.trunc(tenths / 10),
      tenths % 10,
      headers,
      ...startLine,
      upgrades,
      (flags & binding.HEAD_KEEP_ALIVE) !== 0,
    );
    // The callback answers 1 to skip the body, and 2 to stop parsing as well.
    if (upgrades || answer === 2) return binding.BODY_IS_UPGRADE;
    return answer === 1 ? binding.BODY_ABSENT : binding.BODY_FOLLOWS;
  }

  /** @param {string | undefined} packed */
  #onComplete(packed) {
    const trailers = packed === undefined ? undefined : this.#unpack(packed);
    if (trailers) this.#call(HTTPParser.kOnHeaders, trailers, '');
    if (trailers !== null) this.#call(HTTPParser.kOnMessageComplete);
    return false;
  }
}

module.exports = { HTTPParser, METHODS_BY_NUMBER };
