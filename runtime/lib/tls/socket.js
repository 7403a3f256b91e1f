'use strict';

const { callableClass } = require('../internal/define');
const { invalidArgType, invalidArgValue, nodeError, outOfRange } = require('../internal/errors');
const validate = require('../internal/validate');
const { isIP, parseEndpointArgs } = require('../net/endpoint');
const { Socket } = require('../net/socket');
const { toCertificate, toLinkedCertificates, trustError } = require('./certificate');
const { SecureContext, contextForClient, refuseUnsupported } = require('./context');
const events = require('./events');
const { SecureHandle } = require('./handle');

/** @typedef {TLSSocket} SecureSocket */
/** @typedef {import('./handle').Transport} Transport */
/**
 * @typedef {import('node:tls').TLSSocketOptions & import('node:tls').ConnectionOptions &
 *   import('../net/socket').SocketOptions} Options
 */

const SMALLEST_DH_BITS = 1024;
const DIAL_EVENTS = [
  'lookup',
  'connectionAttempt',
  'connectionAttemptFailed',
  'connectionAttemptTimeout',
];

class TLSSocket extends Socket {
  encrypted = true;
  authorized = false;
  /** @type {string | null} */ authorizationError = null;
  /** @type {string | false | null} */ alpnProtocol = null;
  /** @type {string | false | null} */ servername = null;
  secureConnecting = true;
  /** @type {Options} */ _tlsOptions = {};
  _secure = /** @type {SecureHandle} */ ({});

  /** @param {unknown[]} args */
  connect(...args) {
    const [options, onConnect] = parseEndpointArgs(Array.isArray(args[0]) ? args[0] : args);
    const { host, port, path, localAddress } = options;
    this._tlsOptions = { ...{ host, port, path, localAddress }, ...this._tlsOptions };
    this._secure.transport._outer = this;
    this._secure.transport.connect(options);
    this.connecting = true;
    return onConnect ? this.once('connect', onConnect) : this;
  }

  /** @param {boolean} [detailed] */
  getPeerCertificate(detailed) {
    const chain = this._secure.session.certificates(false);
    if (!chain?.length) return chain ? {} : null;
    return detailed ? toLinkedCertificates(chain) : toCertificate(chain[0]);
  }

  getCertificate() {
    const chain = this._secure.session.certificates(true);
    return chain ? (chain.map(toCertificate)[0] ?? {}) : null;
  }

  getPeerX509Certificate() {
    return toX509(this._secure.session.certificates(false));
  }

  getX509Certificate() {
    return toX509(this._secure.session.certificates(true));
  }

  getEphemeralKeyInfo() {
    return this._tlsOptions.isServer ? null : (this._secure.session.ephemeralKey() ?? null);
  }

  /** @param {number} size */
  setMaxSendFragment(size) {
    validate.checkInt32(size, 'size');
    return this._secure.session.setMaxSendFragment(size) ?? false;
  }

  getCipher() {
    return this._secure.session.describe()?.cipher;
  }

  getProtocol() {
    return this._secure.session.describe()?.protocol ?? null;
  }

  isSessionReused() {
    return this._secure.session.describe()?.reused ?? false;
  }

  getSession() {
    return this._secure.session.getSession();
  }

  /** @param {Buffer} session */
  setSession(session) {
    this._secure.session.setSession(session);
  }

  /** @param {string} name */
  setServername(name) {
    validate.checkString(name, 'name');
    this._secure.session.setServername(name);
  }

  getFinished() {
    return this._secure.session.finishedMessage(true);
  }

  getPeerFinished() {
    return this._secure.session.finishedMessage(false);
  }

  /** @type {(length: number, label: string, context?: Buffer) => Buffer} */
  exportKeyingMaterial(length, label, context) {
    validate.checkUint32(length, 'length', 1);
    validate.checkString(label, 'label');
    if (this.secureConnecting) {
      throw nodeError(
        Error,
        'ERR_TLS_INVALID_STATE',
        'TLS socket connection must be securely established',
      );
    }
    return this._secure.session.exportKeyingMaterial(length, label, context);
  }

  get _secureEstablished() {
    return !this.secureConnecting;
  }

  /** It is never on. */
  disableRenegotiation() {}

  /** Programs that build their own TLSSocket call this to begin; here it begins automatically. */
  _start() {}

  /** The handle of Node's that programs ask about the peer. */
  get ssl() {
    const verdict = this._secure.session.verifyError();
    return this.destroyed ? null : { verifyError: () => (verdict ? trustError(verdict) : null) };
  }
}

/** @param {import('../../bind/tls').CertificateFacts[] | undefined} chain */
const toX509 = (chain) =>
  chain?.length ? new (require('../crypto/certificate').X509Certificate)(chain[0].raw) : undefined;

/**
 * @param {unknown} protocols Names, or the bytes that go on the wire.
 * @returns {Buffer | undefined}
 */
function encodeProtocols(protocols) {
  if (ArrayBuffer.isView(protocols)) {
    return Buffer.from(
      new Uint8Array(protocols.buffer, protocols.byteOffset, protocols.byteLength),
    );
  }
  if (!Array.isArray(protocols)) return undefined;
  const names = protocols.map((name) => Buffer.from(name));
  const wrong = names.find(({ length }) => length > 255);
  if (wrong) throw outOfRange('ALPNProtocols', 'at most 255 bytes each', wrong.length);
  return Buffer.concat(names.flatMap((name) => [Buffer.of(name.length), name]));
}

/**
 * @param {TLSSocket} socket
 * @returns {Error | undefined} Why the peer is not who it should be.
 */
function checkPeer(socket) {
  const options = socket._tlsOptions;
  const verdict = socket._secure.session.verifyError();
  if (verdict) return trustError(verdict);
  if (options.isServer) return undefined;
  const host = options.servername || options.host || socket._secure.transport._host || 'localhost';
  const check = options.checkServerIdentity ?? require('./defaults').checkServerIdentity;
  return Reflect.apply(check, options, [host, socket.getPeerCertificate(true)]);
}

/** @param {TLSSocket} socket */
function verify(socket) {
  const { isServer, requestCert, rejectUnauthorized, minDHSize = 0 } = socket._tlsOptions;
  const facts = socket._secure.session.describe();
  socket.alpnProtocol = facts?.alpn ?? false;
  socket.servername = facts?.servername ?? false;
  if (!isServer && socket._tlsOptions.requestOCSP)
    socket.emit('OCSPResponse', socket._secure.session.status());
  if (socket.destroyed) return;
  const { type, size = 0 } = socket.getEphemeralKeyInfo() ?? {};
  if (type === 'DH' && size < minDHSize) {
    const message = `DH parameter size ${size} is less than 2048`;
    socket.destroy(nodeError(Error, 'ERR_TLS_DH_PARAM_SIZE', message));
  } else if (!isServer || requestCert) {
    let error;
    try {
      error = /** @type {NodeJS.ErrnoException | undefined} */ (checkPeer(socket));
    } catch (thrown) {
      socket.destroy(thrown);
      return;
    }
    socket.authorized = !error;
    socket.authorizationError = error ? error.code || error.message : null;
    if (error && rejectUnauthorized) socket.destroy(error);
  }
}

/** @param {TLSSocket} socket */
function established(socket) {
  socket.secureConnecting = false;
  socket._unrefTimer();
  if (!socket._tlsOptions.isServer) socket.emit('secureConnect');
  socket.emit('secure');
}

/** @param {TLSSocket} socket */
function lostDuringHandshake(socket) {
  const { isServer, host, port, path } = socket._tlsOptions;
  if (isServer) return Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' });
  const message = 'Client network socket disconnected before secure TLS connection was established';
  return Object.assign(new Error(message), { code: 'ECONNRESET', path, host, port });
}

/** @param {Options} options */
function createSession(options) {
  const binding = require('../../bind/tls');
  const {
    isServer = false,
    requestCert,
    rejectUnauthorized,
    servername,
    session,
    SNICallback,
  } = options;
  refuseUnsupported(options);
  const secureContext = options.secureContext ?? contextForClient(options);
  if (!(secureContext instanceof SecureContext)) {
    throw nodeError(TypeError, 'ERR_TLS_INVALID_CONTEXT', 'context must be a SecureContext');
  }
  const demand = rejectUnauthorized ? binding.SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0;
  const mode = isServer && requestCert ? binding.SSL_VERIFY_PEER | demand : 0;
  const created = new binding.Session(
    secureContext.context,
    isServer,
    mode,
    isServer && Boolean(SNICallback || options.server?.listenerCount('OCSPRequest')),
  );
  const protocols = encodeProtocols(options.ALPNProtocols);
  if (protocols?.length) created.setProtocols(protocols);
  if (servername && !isServer) created.setServername(servername);
  if (options.requestOCSP && !isServer) created.requestStatus();
  if (session && !isServer) created.setSession(session);
  return created;
}

/**
 * @this {TLSSocket}
 * @param {unknown} [stream]
 * @param {Options} [given]
 */
function setUpSocket(stream, given) {
  if (stream && typeof Reflect.get(Object(stream), 'pipe') !== 'function') {
    throw invalidArgType('socket', ['net.Socket', 'stream.Duplex'], stream);
  }
  const options = { ...given };
  const session = createSession(options);
  const { highWaterMark, onread, signal, noDelay, keepAlive, keepAliveInitialDelay, blockList } =
    options;
  const transport = /** @type {Transport} */ (
    stream ?? new Socket({ blockList, typeOfService: options.typeOfService })
  );
  const handle = new SecureHandle(session, transport, {
    starting: () => events.watchEvents(this),
    choose: () => events.chooseContext(this),
    lookUp: () => events.lookUpSession(this),
    store: (id) => events.storeSession(this, id),
    keys: (lines) => events.emitKeys(this, lines),
    verify: () => verify(this),
    established: () => established(this),
    offered: (offered) => this.authorized && this.emit('session', offered),
    failed: (error) =>
      this.destroy(error ?? (this.secureConnecting ? lostDuringHandshake(this) : undefined)),
  });
  handle.isServer = Boolean(options.isServer);
  const allowHalfOpen = stream ? transport.allowHalfOpen : options.allowHalfOpen;
  const shared = {
    highWaterMark,
    onread,
    signal,
    noDelay,
    keepAlive,
    keepAliveInitialDelay,
    allowHalfOpen,
  };
  Reflect.apply(Socket, this, [{ ...shared, handle, manualStart: true }]);
  this._secure = handle;
  this._tlsOptions = options;
  this.encrypted = this.secureConnecting = true;
  this.authorized = false;
  this.authorizationError = this.alpnProtocol = this.servername = null;
  this.server = /** @type {never} */ (options.server ?? null);
  this.connecting = !stream || Boolean(transport.connecting);
  if (!this.connecting) {
    process.nextTick(() => handle.start());
    return;
  }
  for (const name of DIAL_EVENTS) transport.on(name, (...args) => this.emit(name, ...args));
  transport.once('connect', () => {
    this.connecting = false;
    this.emit('connect');
    this.emit('ready');
    handle.start();
  });
}

const Exported = callableClass(TLSSocket, setUpSocket);
let warned = false;

function verifiesByDefault() {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0') return true;
  if (!warned)
    process.emitWarning(
      'NODE_TLS_REJECT_UNAUTHORIZED=0 is set, so anyone can pose as any TLS server.',
    );
  warned = true;
  return false;
}

/** @param {unknown[]} args Those of `net.connect`, with options before the callback. */
function connect(...args) {
  const [endpoint, onSecure] = parseEndpointArgs(args);
  const extra = args.slice(1, 3).find((arg) => typeof arg === 'object');
  const options = /** @type {Options} */ ({ ...endpoint, ...extra, isServer: false });
  options.rejectUnauthorized = (options.rejectUnauthorized ?? verifiesByDefault()) !== false;
  if (options.checkServerIdentity !== undefined) {
    validate.checkFunction(options.checkServerIdentity, 'options.checkServerIdentity');
  }
  if (options.minDHSize === undefined) options.minDHSize = SMALLEST_DH_BITS;
  validate.checkNumber(options.minDHSize, 'options.minDHSize', 1);
  if (options.servername && isIP(options.servername)) {
    throw invalidArgValue('options.servername', options.servername, 'must not be an IP address');
  }
  const socket = new Exported(options.socket, options);
  if (onSecure) socket.once('secureConnect', onSecure);
  if (options.socket) return socket;
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(options);
}

module.exports = { TLSSocket: Exported, connect, encodeProtocols };
