'use strict';

// Node's modules of which the runtime has only a part: what packages touch as they load. The rest
// is absent, so that a feature test gets a true answer.

const PSEUDO_HEADERS = ['status', 'method', 'authority', 'scheme', 'path', 'protocol'];

/** Clients take these apart as they load. */
function http2Constants() {
  const names = ['content-type', 'content-length', 'content-encoding', 'host', 'connection', 'te'];
  const headers = [...PSEUDO_HEADERS.map((name) => `:${name}`), ...names];
  const key = (/** @type {string} */ header) =>
    header.replace(':', '').replace('-', '_').toUpperCase();
  return Object.fromEntries(headers.map((header) => [`HTTP2_HEADER_${key(header)}`, header]));
}

/** Servers tell the protocols apart with `instanceof`. No stream exists to make one from. */
class Http2Message {
  /** @param {unknown} stream */
  constructor(stream) {
    throw require('../internal/errors').invalidArgType('stream', 'Http2Stream', stream);
  }
}

const inspector = () => ({ url() {}, close() {} });

/** @type {Record<string, () => object>} */
const MAKERS = {
  http2: () => ({
    Http2ServerRequest: class Http2ServerRequest extends Http2Message {},
    Http2ServerResponse: class Http2ServerResponse extends Http2Message {},
    constants: http2Constants(),
    sensitiveHeaders: Symbol('sensitiveHeaders'),
  }),
  inspector,
  'inspector/promises': inspector,
  trace_events: () => ({ getEnabledCategories() {} }),
  sea: () => ({ isSea: () => false }),
};

/** @param {string} name */
const partOf = (name) => MAKERS[name]();

module.exports = { partOf };
