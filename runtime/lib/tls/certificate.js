'use strict';

// Certificates as programs see them, and whether one is for a given host (RFC 6125).

const ip = require('../../bind/ip');
const { fingerprint, formatAltNames } = require('../crypto/x509-text');
const { defineLazy } = require('../internal/define');
const { nodeError } = require('../internal/errors');

/** @typedef {Record<string, string | string[] | undefined>} Name */
/** @typedef {{ subject?: Name, subjectaltname?: string, issuerCertificate?: Certificate }} Certificate */

/** Node's codes for OpenSSL's verification errors, which are numbered from 2. */
const VERDICTS = `UNABLE_TO_GET_ISSUER_CERT UNABLE_TO_GET_CRL UNABLE_TO_DECRYPT_CERT_SIGNATURE
  UNABLE_TO_DECRYPT_CRL_SIGNATURE UNABLE_TO_DECODE_ISSUER_PUBLIC_KEY CERT_SIGNATURE_FAILURE
  CRL_SIGNATURE_FAILURE CERT_NOT_YET_VALID CERT_HAS_EXPIRED CRL_NOT_YET_VALID CRL_HAS_EXPIRED
  ERROR_IN_CERT_NOT_BEFORE_FIELD ERROR_IN_CERT_NOT_AFTER_FIELD ERROR_IN_CRL_LAST_UPDATE_FIELD
  ERROR_IN_CRL_NEXT_UPDATE_FIELD OUT_OF_MEM DEPTH_ZERO_SELF_SIGNED_CERT SELF_SIGNED_CERT_IN_CHAIN
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY UNABLE_TO_VERIFY_LEAF_SIGNATURE CERT_CHAIN_TOO_LONG CERT_REVOKED
  INVALID_CA PATH_LENGTH_EXCEEDED INVALID_PURPOSE CERT_UNTRUSTED CERT_REJECTED`;

/** @param {[number, string]} verdict */
function trustError([number, reason]) {
  return Object.assign(new Error(reason), {
    code: VERDICTS.split(/\s+/)[number - 2] ?? 'UNSPECIFIED',
  });
}

/** @param {[string, string][]} entries */
function toName(entries) {
  /** @type {Name} */
  const name = Object.create(null);
  for (const [key, value] of entries) {
    const earlier = name[key];
    name[key] = earlier === undefined ? value : [earlier, value].flat();
  }
  return name;
}

/**
 * @param {import('../../bind/tls').CertificateFacts} facts
 * @returns {Certificate}
 */
function toCertificate({ subject, issuer, altNames, extendedUsage, serialNumber, ...rest }) {
  const certificate = {
    subject: toName(subject),
    issuer: toName(issuer),
    ...(altNames.length > 0 && { subjectaltname: formatAltNames(altNames) }),
    ...(extendedUsage.length > 0 && { ext_key_usage: extendedUsage }),
    serialNumber: serialNumber.toString('hex').toUpperCase(),
    ...rest,
    ...(rest.exponent && { exponent: `0x${rest.exponent}` }),
  };
  return defineLazy(certificate, {
    fingerprint: () => fingerprint('sha1', rest.raw),
    fingerprint256: () => fingerprint('sha256', rest.raw),
    fingerprint512: () => fingerprint('sha512', rest.raw),
  });
}

/**
 * Links each to its issuer; one that issued itself ends the chain in a circle.
 * @param {import('../../bind/tls').CertificateFacts[]} chain
 */
function toLinkedCertificates(chain) {
  const certificates = chain.map(toCertificate);
  chain.forEach(({ subject, issuer }, i) => {
    const next =
      certificates[i + 1] ?? (`${subject}` === `${issuer}` ? certificates[i] : undefined);
    if (next) certificates[i].issuerCertificate = next;
  });
  return certificates[0];
}

/** @param {string} name */
const labelsOf = (name) =>
  name
    .replace(/\.$/, '')
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase())
    .split('.');

/**
 * A wildcard stands for part of the first label, and needs two more labels after it.
 * @param {string} host
 * @param {string} pattern
 */
function matchesHost(host, pattern) {
  const [first, ...domain] = labelsOf(host);
  const labels = labelsOf(pattern);
  if (/[^!-~]/.test(pattern) || labels.includes('')) return false;
  if (labels.length !== domain.length + 1 || labels.slice(1).join('.') !== domain.join('.'))
    return false;
  const parts = labels[0].split('*');
  if (parts.length === 1 || labels[0].includes('xn--')) return labels[0] === first;
  if (parts.length > 2 || domain.length < 2) return false;
  return (
    first.length >= Math.max(1, labels[0].length - 1) &&
    first.startsWith(parts[0]) &&
    first.endsWith(parts[1])
  );
}

/** @param {string} text */
function canonicalAddress(text) {
  const family = ip.family(text);
  const bytes = family ? ip.parse(text, family) : undefined;
  return bytes && ip.format(new Uint8Array(bytes));
}

/**
 * @param {string} host
 * @param {Certificate} certificate
 * @returns {string | undefined} Why it is not the host's.
 */
function findMismatch(host, { subject, subjectaltname = '' }) {
  /** @param {string} prefix */
  const valuesOf = (prefix) =>
    subjectaltname
      .split(', ')
      .filter((entry) => entry.startsWith(prefix))
      .map((entry) => entry.slice(prefix.length));
  const address = canonicalAddress(host);
  if (address) {
    const listed = valuesOf('IP Address:').map(canonicalAddress);
    return listed.includes(address)
      ? undefined
      : `IP: ${host} is not in the cert's list: ${listed.join(', ')}`;
  }
  const names = valuesOf('DNS:');
  const candidates = names.length > 0 ? names : [subject?.CN ?? []].flat();
  if (candidates.some((name) => !name.startsWith('"') && matchesHost(host, name))) return undefined;
  if (names.length > 0) return `Host: ${host}. is not in the cert's altnames: ${subjectaltname}`;
  return subject?.CN
    ? `Host: ${host}. is not cert's CN: ${subject.CN}`
    : 'Cert does not contain a DNS name';
}

/**
 * @param {string} hostname
 * @param {Certificate} cert
 * @returns {Error | undefined}
 */
function checkServerIdentity(hostname, cert) {
  const host = `${hostname}`.replace(/\.$/, '');
  const reason = findMismatch(host, cert);
  if (reason === undefined) return undefined;
  const message = `Hostname/IP does not match certificate's altnames: ${reason}`;
  return Object.assign(nodeError(Error, 'ERR_TLS_CERT_ALTNAME_INVALID', message), {
    reason,
    host,
    cert,
  });
}

module.exports = {
  checkServerIdentity,
  toCertificate,
  toLinkedCertificates,
  trustError,
};
