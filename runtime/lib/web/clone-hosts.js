'use strict';
// How the runtime's own classes are cloned or transferred.

const types = require('../util/types');

/**
 * @typedef {object} Codec
 * @property {(value: unknown) => import('../../bind/message').Message} pack
 * @property {(message: import('../../bind/message').Message) => any[]} unpack
 */

/**
 * @typedef {object} Job One value that is being packed.
 * @property {unknown[]} moving The transfer list, without its ArrayBuffers.
 * @property {boolean} isLocal Whether it is for structuredClone, which can hand over `kept` as it is.
 * @property {unknown[]} kept
 * @property {(() => void)[]} afterwards Run only if all of it could be packed.
 * @property {Codec} codec
 */

/**
 * @typedef {object} Host
 * @property {boolean} [moves] It must be in the transfer list.
 * @property {(value: any) => boolean} is Tells an instance from something that has only its tag.
 * @property {(value: any, job: Job) => unknown} describe
 * @property {(shell: any, codec: Codec) => unknown} create
 */

const addresses = () => require('../net/socket-address');
const blobs = () => require('./blob');
const certificates = () => require('../crypto/certificate');
const exceptions = () => require('./dom-exception');
const files = () => require('../fs/file-handle');
const keys = () => require('../crypto/key-object');
const streams = () => require('./stream-transfer');
const wasm = () => require('../wasm/module');

/** @param {string} message */
const cloneError = (message) => new (exceptions().DOMException)(message, 'DataCloneError');

/** @type {Host} */
const REFUSED = {
  is: (value) => !Object.hasOwn(value, 'constructor'),
  describe() {
    throw cloneError('Cannot clone object of unsupported type.');
  },
  create() {},
};

/**
 * For what Node can pass on, and the runtime cannot.
 * @type {(name: string, load: () => Function) => Host}
 */
const lacking = (name, load) => ({
  ...REFUSED,
  is: (value) => value instanceof load(),
  describe() {
    throw cloneError(require('../internal/errors').unsupported(`Passing on a ${name}`).message);
  },
});

const HISTOGRAM = lacking('Histogram', () => require('../perf_hooks/histogram').Histogram);

/** @param {Blob} blob */
function bytesOf(blob) {
  const parts = blobs().partsInMemory(blob);
  if (parts) return parts;
  throw require('../internal/errors').invalidState(
    'File-backed Blobs are not cloneable',
    TypeError,
  );
}

/** @param {any} key */
function describeKey(key) {
  if (key.type === 'secret') return { key: key.export() };
  const type = key.type === 'public' ? 'spki' : 'pkcs8';
  return { key: key.export({ type, format: 'der' }), type, format: 'der' };
}

/** @param {any} shell */
function createKey(shell) {
  if (!shell.type) return keys().createSecretKey(shell.key);
  return shell.type === 'spki' ? keys().createPublicKey(shell) : keys().createPrivateKey(shell);
}

/** @type {(name: 'ReadableStream' | 'WritableStream' | 'TransformStream') => Host} */
const streamHost = (name) => ({
  moves: true,
  is: (value) => value instanceof require('./streams')[name],
  describe: (value, job) => streams()[name].send(value, job),
  create: (shell, codec) => streams()[name].receive(shell, codec),
});

/**
 * By Symbol.toStringTag, or else by the name of the class. messaging.js adds MessagePort.
 * @type {Record<string, Host>}
 */
const hosts = {
  Blob: {
    is: (value) => value instanceof blobs().Blob,
    describe: (blob) => [bytesOf(blob), blob.type],
    create: ([parts, type]) => new (blobs().Blob)(parts, { type }),
  },
  File: {
    is: (value) => value instanceof blobs().File,
    describe: (file) => [bytesOf(file), file.name, file.type, file.lastModified],
    create: ([parts, name, type, lastModified]) =>
      new (blobs().File)(parts, name, { type, lastModified }),
  },
  DOMException: {
    is: (value) => Error.isError(value) && value instanceof exceptions().DOMException,
    describe: ({ message, name, stack }) => [message, name, `${stack}`],
    create: ([message, name, stack]) =>
      Object.assign(new (exceptions().DOMException)(message, name), { stack }),
  },
  KeyObject: { is: types.isKeyObject, describe: describeKey, create: createKey },
  CryptoKey: {
    is: types.isCryptoKey,
    describe: (key) => [
      describeKey(keys().asKeyObject(key)),
      require('../crypto/web-keys').factsOf(key),
    ],
    create: ([key, { algorithm, extractable, usages }]) =>
      keys().toCryptoKey(createKey(key), algorithm, extractable, usages),
  },
  FileHandle: {
    moves: true,
    is: (value) => value instanceof files().FileHandle,
    describe(handle, job) {
      const { fd, release } = files().prepareTransfer(handle) ?? {};
      if (!release) throw cloneError('The FileHandle cannot be transferred while in use');
      job.afterwards.push(release);
      return fd;
    },
    create: (fd) => new (files().FileHandle)(fd),
  },
  ReadableStream: streamHost('ReadableStream'),
  WritableStream: streamHost('WritableStream'),
  TransformStream: streamHost('TransformStream'),
  'WebAssembly.Module': {
    is: (value) => wasm().modules.find(value) !== undefined,
    describe: (module) => wasm().modules.find(module)?.bytes,
    create: (bytes) => new (wasm().Module)(bytes),
  },
  SocketAddress: {
    is: (value) => value instanceof addresses().SocketAddress,
    describe: (address) => address.toJSON(),
    create: (fields) => new (addresses().SocketAddress)(fields),
  },
  X509Certificate: {
    is: (value) => value instanceof certificates().X509Certificate,
    describe: (certificate) => certificate.raw,
    create: (bytes) => new (certificates().X509Certificate)(bytes),
  },
  BlockList: lacking('BlockList', () => require('../net/block-list').BlockList),
  Histogram: HISTOGRAM,
  IntervalHistogram: HISTOGRAM,
  Server: { ...lacking('Server', () => require('../net/server').Server), moves: true },
  Socket: { ...lacking('Socket', () => require('../net/socket').Socket), moves: true },
  FormData: REFUSED,
  Headers: REFUSED,
  Intl: REFUSED,
  Request: REFUSED,
  Response: REFUSED,
  URL: REFUSED,
  URLSearchParams: REFUSED,
  'WebAssembly.Global': REFUSED,
  'WebAssembly.Instance': REFUSED,
  'WebAssembly.Memory': REFUSED,
  'WebAssembly.Table': REFUSED,
};

/** @param {any} value An object. */
function hostOf(value) {
  const name = value[Symbol.toStringTag] ?? Object.getPrototypeOf(value)?.constructor?.name;
  if (typeof name !== 'string') return undefined;
  const key = name.startsWith('Intl.') ? 'Intl' : name;
  return Object.hasOwn(hosts, key) && hosts[key].is(value) ? key : undefined;
}

module.exports = { cloneError, hostOf, hosts };
