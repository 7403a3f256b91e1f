'use strict';

// Requiring this loads no OpenSSL: many packages require it and never use it.

const { defineLazy } = require('../internal/define');
const defaults = require('./defaults');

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

module.exports = defineLazy(
  Object.assign(defaults, { getCiphers, convertALPNProtocols, createServer }),
  {
    rootCertificates: () => Object.freeze(context().getCACertificates('system')),
    getCACertificates: () => context().getCACertificates,
    setDefaultCACertificates: () => context().setDefaultCACertificates,
    createSecureContext: () => context().createSecureContext,
    SecureContext: () => context().SecureContext,
    TLSSocket: () => socket().TLSSocket,
    Server: () => require('./server').Server,
    connect: () => socket().connect,
  },
);
