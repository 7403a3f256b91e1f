'use strict';

// Node's modules that the runtime lacks. They load, so that a package which only might use one
// still works, and fail when used.

const { refusing, refusingAll } = require('./stand-in');

const PSEUDO_HEADERS = ['status', 'method', 'authority', 'scheme', 'path', 'protocol'];

/** Clients take these apart as they load. */
function http2Constants() {
  const names = ['content-type', 'content-length', 'content-encoding', 'host', 'connection', 'te'];
  const headers = [...PSEUDO_HEADERS.map((name) => `:${name}`), ...names];
  const key = (/** @type {string} */ header) =>
    header.replace(':', '').replace('-', '_').toUpperCase();
  return Object.fromEntries(headers.map((header) => [`HTTP2_HEADER_${key(header)}`, header]));
}

function inspector() {
  const methods = refusingAll('inspector', 'open waitForDebugger Session');
  return { ...methods, url() {}, close() {} };
}

function mainThread() {
  const data = new Map();
  const { uncloneable, untransferable } = require('../web/clone').marked;
  /** @type {(marks: WeakSet<object>) => (value: object) => void} */
  const marker = (marks) => (value) => void (Object(value) === value && marks.add(value));
  return {
    ...refusingAll(
      'worker_threads',
      'Worker moveMessagePortToContext postMessageToThread receiveMessageOnPort',
    ),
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
    ...refusingAll(
      'http2',
      `connect createServer createSecureServer getDefaultSettings
      getPackedSettings getUnpackedSettings performServerHandshake Http2ServerRequest Http2ServerResponse`,
    ),
    constants: http2Constants(),
    sensitiveHeaders: Symbol('sensitiveHeaders'),
  }),
  worker_threads: mainThread,
  inspector,
  'inspector/promises': inspector,
  trace_events: () => ({
    ...refusingAll('trace_events', 'createTracing'),
    getEnabledCategories() {},
  }),
  wasi: () => refusingAll('wasi', 'WASI'),
  sea: () => ({
    ...refusingAll('sea', 'getAsset getRawAsset getAssetAsBlob getAssetKeys'),
    isSea: () => false,
  }),
  sqlite: () => refusingAll('sqlite', 'DatabaseSync StatementSync backup'),
};

/** @param {string} name */
function standIn(name) {
  if (Object.hasOwn(MAKERS, name)) return MAKERS[name]();
  return new Proxy(
    {},
    {
      get(target, key) {
        const isProbe =
          typeof key === 'symbol' || key in target || key === 'then' || key === '__esModule';
        return isProbe ? Reflect.get(target, key) : refusing(`${name}.${key}`);
      },
    },
  );
}

module.exports = { standIn };
