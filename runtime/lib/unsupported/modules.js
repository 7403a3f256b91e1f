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

function mainThread() {
  const data = new Map();
  const { uncloneable, untransferable } = require('../web/clone').marked;
  /** @type {(marks: WeakSet<object>) => (value: object) => void} */
  const marker = (marks) => (value) => void (Object(value) === value && marks.add(value));
  return {
    receiveMessageOnPort: require('../web/messaging').receiveMessageOnPort,
    isMainThread: true,
    isInternalThread: false,
    parentPort: null,
    workerData: null,
    threadId: 0,
    threadName: '',
    resourceLimits: {},
    SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
    MessageChannel,
    MessagePort,
    BroadcastChannel,
    getEnvironmentData: data.get.bind(data),
    setEnvironmentData: (/** @type {unknown} */ key, /** @type {unknown} */ value) =>
      void data.set(key, value),
    markAsUncloneable: marker(uncloneable),
    markAsUntransferable: marker(untransferable),
    isMarkedAsUntransferable: (/** @type {object} */ value) => untransferable.has(value),
  };
}

/** @type {Record<string, () => object>} */
const MAKERS = {
  http2: () => ({
    Http2ServerRequest: class Http2ServerRequest extends Http2Message {},
    Http2ServerResponse: class Http2ServerResponse extends Http2Message {},
    constants: http2Constants(),
    sensitiveHeaders: Symbol('sensitiveHeaders'),
  }),
  worker_threads: mainThread,
  inspector,
  'inspector/promises': inspector,
  trace_events: () => ({ getEnabledCategories() {} }),
  sea: () => ({ isSea: () => false }),
};

/** @param {string} name */
const partOf = (name) => MAKERS[name]();

module.exports = { partOf };
