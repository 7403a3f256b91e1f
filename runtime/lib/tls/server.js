'use strict';

const { callableClass } = require('../internal/define');
const { nodeError } = require('../internal/errors');
const validate = require('../internal/validate');
const net = require('../net/server');
const timers = require('../../bind/timers');
const { SecureContext, createSecureContext } = require('./context');
const { TLSSocket, encodeProtocols } = require('./socket');

/** @typedef {import('node:tls').TlsOptions} Options */
/** @typedef {(socket: import('./socket').SecureSocket) => void} Listener */

const HANDSHAKE_LIMIT_MS = 120_000;

/** Keeps apart the sessions of different programs that share a store. */
const programId = () =>
  `${new (require('../crypto/hash').Hash)('sha256').update(process.argv.join(' ')).digest('hex')}`.slice(
    0,
    32,
  );

class Server extends net.Server {
  requestCert = false;
  rejectUnauthorized = true;
  /** @type {Buffer | undefined} */ ALPNProtocols;
  /** @type {SecureContext | undefined} */ _sharedCreds;
  /** @type {Options['SNICallback']} */ _SNICallback;
  /** @type {[pattern: RegExp, context: SecureContext][]} */ _contexts = [];
  _handshakeTimeout = 0;

  /** @param {import('node:tls').SecureContextOptions} options */
  setSecureContext(options) {
    validate.checkObject(options, 'options');
    this._sharedCreds = createSecureContext({
      ...options,
      sessionIdContext: options.sessionIdContext || programId(),
      honorCipherOrder: options.honorCipherOrder ?? true,
    });
  }

  /**
   * @param {string} hostname A star stands for any part of one label.
   * @param {SecureContext | import('node:tls').SecureContextOptions} context
   */
  addContext(hostname, context) {
    if (!hostname) {
      throw nodeError(
        Error,
        'ERR_TLS_REQUIRED_SERVER_NAME',
        '"servername" is required parameter for Server.addContext',
      );
    }
    const source = hostname.replace(/[^\w*]/g, '\\$&').replaceAll('*', '[^.]*');
    this._contexts.push([
      new RegExp(`^${source}$`, 'i'),
      context instanceof SecureContext ? context : createSecureContext(context),
    ]);
  }
}

/**
 * @this {Server}
 * @param {import('../net/socket').SocketShape} raw
 */
function secureConnection(raw) {
  /** @type {Options['SNICallback']} */
  const matchContext = (name, done) =>
    done(null, this._contexts.findLast(([pattern]) => pattern.test(name))?.[1]);
  const socket = new TLSSocket(raw, {
    isServer: true,
    server: /** @type {never} */ (this),
    secureContext: this._sharedCreds,
    requestCert: this.requestCert,
    rejectUnauthorized: this.rejectUnauthorized,
    ALPNProtocols: this.ALPNProtocols,
    SNICallback: this._SNICallback ?? (this._contexts.length > 0 ? matchContext : undefined),
    highWaterMark: this.highWaterMark,
  });
  const giveUp = () =>
    socket.destroy(nodeError(Error, 'ERR_TLS_HANDSHAKE_TIMEOUT', 'TLS handshake timeout'));
  const timer = timers.setTimeout(giveUp, this._handshakeTimeout).unref();
  const stopTimer = () => timers.clearTimeout(timer);
  /** @param {Error} error */
  const report = (error) => socket.secureConnecting && this.emit('tlsClientError', error, socket);
  // The listener stays, so that a client which breaks the connection later cannot end the process.
  socket.on('error', report).once('close', stopTimer);
  socket.once('secure', () => {
    stopTimer();
    this.emit('secureConnection', socket);
  });
}

/**
 * @this {Server}
 * @param {Options | Listener | null} [given]
 * @param {Listener} [onSecure]
 */
function setUpServer(given, onSecure) {
  const options = typeof given === 'function' ? {} : (given ?? {});
  const listener = typeof given === 'function' ? given : onSecure;
  validate.checkObject(options, 'options');
  Reflect.apply(net.Server, this, [options, secureConnection]);
  this.requestCert = options.requestCert === true;
  this.rejectUnauthorized = options.rejectUnauthorized !== false;
  this.ALPNProtocols = encodeProtocols(options.ALPNProtocols);
  this._contexts = [];
  this._SNICallback = options.SNICallback;
  this._handshakeTimeout = options.handshakeTimeout || HANDSHAKE_LIMIT_MS;
  validate.checkNumber(this._handshakeTimeout, 'options.handshakeTimeout');
  if (this._SNICallback) validate.checkFunction(this._SNICallback, 'options.SNICallback');
  this.setSecureContext(options);
  if (listener) this.on('secureConnection', listener);
}

module.exports = { Server: callableClass(Server, setUpServer) };
