'use strict';

// What the Fetch standard forbids a request, and the headers that its options stand for.

const { fieldsOf } = require('./headers');

/** @typedef {Omit<import('./reply').Hop, 'isText' | 'signal' | 'dispatcher'>} Hop */

/** The ports of other protocols, whose servers could take a request for commands. */
const BLOCKED_PORTS = new Set(
  `1 7 9 11 13 15 17 19 20 21 22 23 25 37 42 43 53 69 77 79 87 95 101 102 103 104 109 110 111 113
  115 117 119 123 135 137 139 143 161 179 389 427 465 512 513 514 515 526 530 531 532 540 548 554
  556 563 587 601 636 989 990 993 995 1719 1720 1723 2049 3659 4045 4190 5060 5061 6000 6566 6665
  6666 6667 6668 6669 6679 6697 10080`.split(/\s+/),
);
const CONDITIONS = [
  'if-match',
  'if-modified-since',
  'if-none-match',
  'if-range',
  'if-unmodified-since',
];
const MAX_REFERRER_LENGTH = 4096;

/** @param {URL} url */
function checkPort(url) {
  if (BLOCKED_PORTS.has(url.port)) throw new Error('bad port');
}

/** @param {URL} url */
const isTrustworthy = ({ protocol, hostname }) =>
  protocol === 'https:' || /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost\.?)$/.test(hostname);

/**
 * @param {Hop} hop
 * @returns {string} As much of the referrer as its policy lets this URL see.
 */
function referrerFor({ url, referrer, referrerPolicy }) {
  if (!/^https?:/.test(referrer)) return '';
  const from = Object.assign(new URL(referrer), { username: '', password: '', hash: '' });
  const origin = `${from.origin}/`;
  const whole = from.href.length > MAX_REFERRER_LENGTH ? origin : from.href;
  const isSame = from.origin === url.origin;
  const downgrades = isTrustworthy(from) && !isTrustworthy(url);
  switch (referrerPolicy) {
    case 'no-referrer':
      return '';
    case 'unsafe-url':
      return whole;
    case 'origin':
      return origin;
    case 'same-origin':
      return isSame ? whole : '';
    case 'origin-when-cross-origin':
      return isSame ? whole : origin;
    case 'no-referrer-when-downgrade':
      return downgrades ? '' : whole;
    case 'strict-origin':
      return downgrades ? '' : origin;
    default:
      return isSame ? whole : downgrades ? '' : origin;
  }
}

/**
 * @param {Hop} hop Its referrer is cut to what is sent, which is all that a redirect may pass on.
 * @returns {import('./handlers').Fields}
 */
function headersFor(hop) {
  const { method, headers, source, length, mode, cache } = hop;
  const own = fieldsOf(headers).filter(([name]) => !/^(host|sec-fetch-mode)$/i.test(name));
  const named = new Set(own.map(([name]) => name.toLowerCase()));
  const fields = own.map(([name, value]) => [
    name,
    /^set-cookie$/i.test(name) ? headers.getSetCookie() : value,
  ]);
  /** @type {(name: string, value: string) => void} */
  const suggest = (name, value) => void (named.has(name) || fields.push([name, value]));
  suggest('accept', '*/*');
  suggest('accept-language', '*');
  const size = source ? length : /^(POST|PUT)$/.test(method) ? 0 : undefined;
  if (size !== undefined) suggest('content-length', `${size}`);
  if ((hop.referrer = referrerFor(hop))) fields.push(['referer', hop.referrer]);
  fields.push(['sec-fetch-mode', mode]);
  suggest('user-agent', 'node');
  const isConditional = cache === 'default' && CONDITIONS.some((name) => named.has(name));
  if (cache === 'no-cache') suggest('cache-control', 'max-age=0');
  if (cache === 'no-store' || cache === 'reload' || isConditional) {
    suggest('pragma', 'no-cache');
    suggest('cache-control', 'no-cache');
  }
  suggest('accept-encoding', named.has('range') ? 'identity' : 'gzip, deflate');
  return Object.fromEntries(fields);
}

module.exports = { checkPort, headersFor };
