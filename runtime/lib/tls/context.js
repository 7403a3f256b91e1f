'use strict';

// Secure contexts, and the authorities that they trust by default.

const { invalidArgType, invalidArgValue, nodeError, unsupported } = require('../internal/errors');
const validate = require('../internal/validate');
const defaults = require('./defaults');

/** @typedef {import('node:tls').SecureContextOptions} Options */

const binding = () => require('../../bind/tls');

/** @type {Record<string, number | undefined>} */
const VERSIONS = { TLSv1: 0x301, 'TLSv1.1': 0x302, 'TLSv1.2': 0x303, 'TLSv1.3': 0x304 };
const SERVER_PREFERENCE = 0x400000;
const DEFAULT_SESSION_ID = 'gyre';
const USUAL_SUITES = [
  'TLS_AES_256_GCM_SHA384',
  'TLS_CHACHA20_POLY1305_SHA256',
  'TLS_AES_128_GCM_SHA256',
];
const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;
const UNSUPPORTED_OPTIONS = [
  'clientCertEngine',
  'privateKeyEngine',
  'privateKeyIdentifier',
  'ticketKeys',
  'enableTrace',
  'pskCallback',
  'ALPNCallback',
];

/** @type {string[] | undefined} Set by `setDefaultCACertificates`. */
let chosenRoots;
/** @type {{ key: string, context: SecureContext } | undefined} */
let plainContext;

/**
 * @param {unknown} value
 * @param {string} name
 */
function toBytes(value, name) {
  if (typeof value === 'string') return Buffer.from(value);
  if (ArrayBuffer.isView(value))
    return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  throw invalidArgType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], value);
}

/**
 * @param {string} name
 * @param {string} role
 */
function versionNumber(name, role) {
  if (Object.hasOwn(VERSIONS, name)) return Number(VERSIONS[name]);
  const message = `${JSON.stringify(name)} is not a valid ${role} TLS protocol version`;
  throw nodeError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_VERSION', message);
}

/** @param {Options} options */
function versionRange({ secureProtocol, minVersion, maxVersion }) {
  if (secureProtocol && (minVersion ?? maxVersion)) {
    const message = `TLS protocol version "${minVersion ?? maxVersion}" conflicts with secureProtocol "${secureProtocol}"`;
    throw nodeError(TypeError, 'ERR_TLS_PROTOCOL_VERSION_CONFLICT', message);
  }
  const method = /^(?:TLS|SSLv23|(TLSv1(?:_[12])?))(?:_client|_server)?_method$/.exec(
    secureProtocol || 'TLS_method',
  );
  if (!method)
    throw nodeError(
      TypeError,
      'ERR_TLS_INVALID_PROTOCOL_METHOD',
      `Unknown method: ${secureProtocol}`,
    );
  const only = method[1]?.replace('_', '.');
  return [
    versionNumber(only ?? minVersion ?? defaults.DEFAULT_MIN_VERSION, 'minimum'),
    versionNumber(only ?? maxVersion ?? defaults.DEFAULT_MAX_VERSION, 'maximum'),
  ];
}

/**
 * OpenSSL keeps the suites of TLS 1.3 in a list of their own, which cannot express exclusions.
 * @param {import('../../bind/tls').Context} context
 * @param {string} ciphers
 */
function setCiphers(context, ciphers) {
  const names = ciphers.split(/[:,; ]/).filter(Boolean);
  const listed = names.filter((name) => name.startsWith('TLS_'));
  const excluded = names.filter((name) => /^[!-]TLS_/.test(name)).map((name) => name.slice(1));
  const older = names.filter((name) => !/^[!-]?TLS_/.test(name));
  const misnamed = excluded.find((name) => name.includes('_WITH_'));
  if (misnamed)
    throw invalidArgValue('options.ciphers', misnamed, "must be excluded by OpenSSL's name for it");
  const suites = (listed.length > 0 ? listed : USUAL_SUITES).filter(
    (name) => !excluded.includes(name),
  );
  context.configure('Ciphersuites', suites.join(':'));
  if (older.length > 0) context.configure('CipherString', older.join(':'));
  else context.configure('MinProtocol', 'TLSv1.3');
  if (suites.length === 0) context.configure('Protocol', '-TLSv1.3');
}

/**
 * @param {import('../../bind/tls').Context} context
 * @param {Options} options
 */
function setAlgorithms(context, { ciphers, dhparam, ecdhCurve, sigalgs }) {
  if (ciphers) validate.checkString(ciphers, 'options.ciphers');
  setCiphers(context, ciphers || defaults.DEFAULT_CIPHERS);
  if (dhparam && dhparam !== 'auto') context.setDHParam(toBytes(dhparam, 'options.dhparam'));
  const curves = ecdhCurve ?? defaults.DEFAULT_ECDH_CURVE;
  if (curves !== 'auto') context.configure('Groups', curves);
  if (sigalgs) context.configure('SignatureAlgorithms', sigalgs);
}

/**
 * @param {import('../../bind/tls').Context} context
 * @param {Options} options
 */
function setCredentials(context, { ca: given, cert, key, pfx, crl, passphrase }) {
  const ca = given || chosenRoots;
  /** @type {<T>(value: T | T[] | undefined) => T[]} */
  const each = (value) => (!value ? [] : Array.isArray(value) ? value : [value]);
  if (passphrase) validate.checkString(passphrase, 'options.passphrase');
  if (!ca) context.addRootCerts();
  for (const entry of each(ca)) context.addCACert(toBytes(entry, 'options.ca'));
  for (const entry of each(cert)) context.setCert(toBytes(entry, 'options.cert'));
  for (const entry of each(/** @type {unknown} */ (key)).map(Object)) {
    context.setKey(
      toBytes(entry.pem ?? entry.valueOf(), 'options.key'),
      entry.passphrase ?? passphrase ?? '',
    );
  }
  for (const entry of each(/** @type {unknown} */ (pfx)).map(Object)) {
    context.loadPKCS12(
      toBytes(entry.buf ?? entry.valueOf(), 'options.pfx'),
      entry.passphrase ?? passphrase ?? '',
    );
  }
  for (const entry of each(crl)) context.addCRL(toBytes(entry, 'options.crl'));
}

class SecureContext {
  /** @param {Options} [options] */
  constructor(options = {}) {
    refuseUnsupported(options);
    const { secureOptions = 0, honorCipherOrder, sessionIdContext, sessionTimeout } = options;
    const [min, max] = versionRange(options);
    const bits = BigInt(secureOptions) | BigInt(honorCipherOrder ? SERVER_PREFERENCE : 0);
    this.context = new (binding().Context)(min, max, Number(bits));
    setAlgorithms(this.context, options);
    setCredentials(this.context, options);
    if (options.allowPartialTrustChain) this.context.allowPartialChain();
    this.context.setSessionIdContext(Buffer.from(sessionIdContext || DEFAULT_SESSION_ID));
    if (sessionTimeout) this.context.setSessionTimeout(sessionTimeout);
  }
}

/** @param {object} options */
function refuseUnsupported(options) {
  const name = UNSUPPORTED_OPTIONS.find((option) => Reflect.get(options, option));
  if (name) throw unsupported(`The TLS option ${name}`);
}

/** @param {Options | null} [options] */
const createSecureContext = (options) => new SecureContext(options ?? {});

/** The options that make one context differ from another. */
const CONTEXT_OPTIONS = /** @type {const} */ ([
  'allowPartialTrustChain',
  'ca',
  'cert',
  'ciphers',
  'crl',
  'dhparam',
  'ecdhCurve',
  'honorCipherOrder',
  'key',
  'maxVersion',
  'minVersion',
  'pfx',
  'secureOptions',
  'secureProtocol',
  'sessionIdContext',
  'sigalgs',
]);

/**
 * Most clients ask for nothing special, and share one context.
 * @param {Options} options
 */
function contextForClient(options) {
  if (CONTEXT_OPTIONS.some((name) => options[name])) return createSecureContext(options);
  const key = [defaults.DEFAULT_CIPHERS, defaults.DEFAULT_ECDH_CURVE, ...versionRange({})].join();
  if (plainContext?.key !== key) plainContext = { key, context: createSecureContext() };
  return plainContext.context;
}

/** @param {string | undefined} path */
function readCertificates(path) {
  const fs = require('../fs');
  return path && fs.existsSync(path)
    ? [...(`${fs.readFileSync(path)}`.match(PEM_CERTIFICATE) ?? [])]
    : [];
}

/**
 * @param {string} [type] Gyre bundles none, so 'bundled' means the system's.
 * @returns {string[]}
 */
function getCACertificates(type = 'default') {
  validate.checkString(type, 'type');
  if (type === 'default')
    return chosenRoots ?? [...getCACertificates('system'), ...getCACertificates('extra')];
  if (type === 'extra') return readCertificates(process.env.NODE_EXTRA_CA_CERTS);
  if (type !== 'system' && type !== 'bundled') throw invalidArgValue('type', type);
  return readCertificates(process.env.SSL_CERT_FILE ?? binding().rootsFile());
}

/** @param {unknown[]} certificates */
function setDefaultCACertificates(certificates) {
  validate.checkArray(certificates, 'certs');
  chosenRoots = certificates.map((pem, index) => toBytes(pem, `certs[${index}]`).toString());
  plainContext = undefined;
}

module.exports = {
  CONTEXT_OPTIONS,
  SecureContext,
  contextForClient,
  createSecureContext,
  getCACertificates,
  refuseUnsupported,
  setDefaultCACertificates,
};
