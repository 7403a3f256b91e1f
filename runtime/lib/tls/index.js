'use strict';

// Requiring this loads no OpenSSL: many packages require it and never use it.

const { defineLazy } = require('../internal/define');

const context = () => require('./context');
const socket = () => require('./socket');

/** @param {ConstructorParameters<typeof import('./server').Server>} args */
const createServer = (...args) => new (require('./server').Server)(...args);

function getCiphers() {
  const names = require('../../bind/tls').cipherNames(
    context().createSecureContext({ ca: [] }).context,
  );
  return names.map((name) => name.toLowerCase()).sort();
}

/**
 * @param {unknown} protocols
 * @param {{ ALPNProtocols?: Buffer }} out
 */
function convertALPNProtocols(protocols, out) {
  out.ALPNProtocols = socket().encodeProtocols(protocols) ?? out.ALPNProtocols;
}

const settings = {
  CLIENT_RENEG_LIMIT: 0,
  CLIENT_RENEG_WINDOW: 600,
  /** Forward secrecy and authenticated encryption first. */
  DEFAULT_CIPHERS:
    'TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_GCM_SHA256:' +
    'ECDHE+AESGCM:ECDHE+CHACHA20:DHE+AESGCM:HIGH:!aNULL:!eNULL:!MD5:!PSK:!SRP:!CAMELLIA',
  DEFAULT_ECDH_CURVE: 'auto',
  DEFAULT_MIN_VERSION: 'TLSv1.2',
  DEFAULT_MAX_VERSION: 'TLSv1.3',
};

module.exports = defineLazy(
  { ...settings, getCiphers, convertALPNProtocols, createServer },
  {
    rootCertificates: () => Object.freeze(context().getCACertificates('system')),
    getCACertificates: () => context().getCACertificates,
    setDefaultCACertificates: () => context().setDefaultCACertificates,
    checkServerIdentity: () => require('./certificate').checkServerIdentity,
    createSecureContext: () => context().createSecureContext,
    SecureContext: () => context().SecureContext,
    TLSSocket: () => socket().TLSSocket,
    Server: () => require('./server').Server,
    connect: () => socket().connect,
  },
);
