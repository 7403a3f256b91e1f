'use strict';

// The object that node:tls exports, with only what a program may replace there and connections
// then read. index.js adds the rest.

const { defineLazy } = require('../internal/define');
const { options } = require('../main/settings');

/** @type {(end: string, versions: string[]) => string | undefined} */
const chosen = (end, versions) =>
  versions.find((version) => options.has(`--tls-${end}-v${version}`));

const settings = {
  CLIENT_RENEG_LIMIT: 0,
  CLIENT_RENEG_WINDOW: 600,
  /** Forward secrecy and authenticated encryption first. */
  DEFAULT_CIPHERS:
    options.get('--tls-cipher-list')?.at(-1) ??
    'TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_GCM_SHA256:' +
      'ECDHE+AESGCM:ECDHE+CHACHA20:DHE+AESGCM:HIGH:!aNULL:!eNULL:!MD5:!PSK:!SRP:!CAMELLIA',
  DEFAULT_ECDH_CURVE: 'auto',
  DEFAULT_MIN_VERSION: `TLSv${chosen('min', ['1.0', '1.1', '1.2', '1.3']) ?? '1.2'}`.replace(
    '.0',
    '',
  ),
  DEFAULT_MAX_VERSION: `TLSv${chosen('max', ['1.3', '1.2']) ?? '1.3'}`,
};

module.exports = defineLazy(settings, {
  checkServerIdentity: () => require('./certificate').checkServerIdentity,
});
