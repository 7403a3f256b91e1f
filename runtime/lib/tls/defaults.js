'use strict';

// The object that node:tls exports, with only what a program may replace there and connections
// then read. index.js adds the rest.

const { defineLazy } = require('../internal/define');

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

module.exports = defineLazy(settings, {
  checkServerIdentity: () => require('./certificate').checkServerIdentity,
});
