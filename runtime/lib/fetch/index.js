'use strict';

// Globals: fetch

/** @typedef {import('./reply').Hop} Hop */
/** @typedef {import('./reply').Reply} Reply */

const MAX_REDIRECTS = 20;
const CREDENTIAL_HEADERS = ['authorization', 'proxy-authorization', 'cookie'];
const CONTENT_HEADERS = ['encoding', 'language', 'location', 'type', 'length'].map(
  (name) => `content-${name}`,
);

/** @param {URL} url */
const withoutFragment = (url) => url.href.split('#', 1)[0];

/** @param {URL} url A `data:` URL. */
function dataResponse(url) {
  const { Body } = require('./body');
  const { Headers, freeze } = require('./headers');
  const [, type, base64, text] =
    /^data:\s*([^,]*?)(;\s*base64)?\s*,(.*)$/is.exec(withoutFragment(url)) ?? [];
  if (text === undefined) throw new Error('failed to fetch the data URL');
  const binary = text.replace(/%([\da-f]{2})/gi, (_, hex) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
  const contentType = type.includes('/')
    ? type
    : `text/plain${type.startsWith(';') ? type : ';charset=US-ASCII'}`;
  return {
    statusText: 'OK',
    headers: freeze(new Headers({ 'content-type': contentType })),
    body: new Body(Buffer.from(base64 ? atob(binary) : binary, 'latin1')),
  };
}

/**
 * @param {Hop} hop
 * @param {Reply} reply
 */
function follow(hop, { status, headers }) {
  const location = `${headers.get('location')}`;
  const url = new URL(Buffer.from(location, 'latin1').toString(), hop.url);
  if (url.protocol !== 'http:' && url.protocol !== 'https:')
    throw new Error('URL scheme must be a HTTP(S) scheme');
  if (url.username || url.password) throw new Error('URL cannot contain credentials');
  if (status !== 303 && hop.source && hop.length === undefined)
    throw new Error('a stream cannot be sent twice');
  if (status === 303 ? hop.method !== 'HEAD' : status <= 302 && hop.method === 'POST') {
    Object.assign(hop, { method: 'GET', source: undefined, length: undefined });
    for (const name of CONTENT_HEADERS) hop.headers.delete(name);
  }
  if (url.origin !== hop.url.origin)
    for (const name of CREDENTIAL_HEADERS) hop.headers.delete(name);
  hop.url = url;
  const policies = headers.get('referrer-policy')?.split(/\s*,\s*/);
  hop.referrerPolicy =
    policies?.findLast((name) => name && require('./request').REFERRER_POLICIES.includes(name)) ??
    hop.referrerPolicy;
}

/**
 * @param {Hop} hop
 * @param {Reply} reply
 */
function describe({ method }, reply) {
  const { Body } = require('./body');
  const { status, statusText, headers } = reply;
  const hasBody = method !== 'HEAD' && !require('./response').BODILESS_STATUSES.includes(status);
  if (!hasBody) reply.resume();
  const body = hasBody ? Body.ofConnection(require('./decode').decodedBody(reply)) : null;
  return { status, statusText, headers, body };
}

/**
 * @param {Hop} hop
 * @param {unknown} mode What to do about a redirect.
 */
async function retrieve(hop, mode) {
  if (hop.url.protocol === 'data:') return dataResponse(hop.url);
  if (hop.url.protocol !== 'http:' && hop.url.protocol !== 'https:')
    throw new Error('unknown scheme');
  for (let redirects = 0; ; redirects++) {
    hop.signal?.throwIfAborted();
    const reply = await require('./reply').exchange(hop);
    const redirectsOn =
      mode !== 'manual' && require('./response').REDIRECT_STATUSES.includes(reply.status);
    if (!redirectsOn || (!reply.headers.has('location') && mode === 'follow')) {
      return { ...describe(hop, reply), redirected: redirects > 0 };
    }
    reply.destroy();
    if (mode === 'error') throw new Error('unexpected redirect');
    if (redirects === MAX_REDIRECTS) throw new Error('redirect count exceeded');
    follow(hop, reply);
  }
}

/**
 * Only the digests of the strongest algorithm count.
 * @param {import('./response').Response} response
 * @param {string} integrity
 */
async function checkIntegrity(response, integrity) {
  const listed = [...integrity.matchAll(/(sha(?:256|384|512))(?:-([\w+/-]*))?/gi)].map(
    ([, name, digest = '']) => [name.toLowerCase(), digest],
  );
  const strongest = listed
    .map(([name]) => name)
    .sort()
    .at(-1);
  if (!strongest) return;
  const bytes = await Reflect.get(response, 'bytes').call(response.clone());
  const actual = /** @type {Buffer} */ (
    require('../crypto').createHash(strongest).update(bytes).digest()
  );
  if (
    !listed.some(
      ([name, digest]) => name === strongest && actual.equals(Buffer.from(digest, 'base64')),
    )
  ) {
    throw new Error('integrity mismatch');
  }
}

/**
 * @param {unknown} input
 * @param {import('./request').Init} [init]
 */
async function fetch(input, init = undefined) {
  const { Request, stateOf } = require('./request');
  const {
    url,
    method,
    headers,
    body,
    abortSignal: signal,
    ...wanted
  } = stateOf(new Request(input, init));
  signal?.throwIfAborted();
  const hop = {
    url: new URL(url),
    method,
    headers,
    signal,
    source: body?.take(),
    length: body?.length,
    isText: body?.isText ?? false,
    dispatcher: wanted.dispatcher ?? require('./dispatcher').globalDispatcher(),
    mode: `${wanted.mode}`,
    cache: `${wanted.cache}`,
    referrer: `${wanted.referrer}`,
    referrerPolicy: `${wanted.referrerPolicy}`,
  };
  try {
    const found = await retrieve(hop, wanted.redirect);
    const response = require('./response').makeResponse({
      ...found,
      type: 'basic',
      url: withoutFragment(hop.url),
    });
    if (wanted.integrity) await checkIntegrity(response, `${wanted.integrity}`);
    return response;
  } catch (cause) {
    throw signal?.aborted ? signal.reason : new TypeError('fetch failed', { cause });
  }
}

module.exports = { fetch };
