'use strict';

// One HTTP exchange on behalf of `fetch`.

const { Agent, globalAgentOptions } = require('../http/agent');
const { ClientRequest } = require('../http/request');
const { Readable } = require('../stream/classes');
const { fieldsOf } = require('./headers');

/** @typedef {import('../http/incoming').Incoming} Incoming */
/**
 * @typedef {object} Hop
 * @property {URL} url
 * @property {string} method
 * @property {import('./headers').Headers} headers
 * @property {import('./body').Source | undefined} source
 * @property {number | undefined} length
 * @property {AbortSignal | null} signal
 */

/** A server that is silent for this long has failed. */
const SILENCE_LIMIT_MS = 300_000;
const MAX_CODINGS = 5;
const USUAL_HEADERS = {
  accept: '*/*',
  'accept-language': '*',
  'sec-fetch-mode': 'cors',
  'user-agent': 'node',
  'accept-encoding': 'gzip, deflate',
};

/** @type {Record<string, import('../http/agent').AgentShape>} */
const agents = {};

/**
 * Programs tell the causes of failure apart by the names and codes that Node's client gives them.
 * @type {(name: string, code: string, message: string) => Error}
 */
const failure = (name, code, message) =>
  Object.assign(new Error(message), { name, code: `UND_ERR_${code}` });

/**
 * node:http reports an early but orderly end as ECONNRESET too, only without a system call.
 * @param {any} error
 */
const causeOf = (error) =>
  error?.code === 'ECONNRESET' && /^(aborted|socket hang up)$/.test(error.message)
    ? failure('SocketError', 'SOCKET', 'other side closed')
    : error;

/** @param {string} protocol */
function agentFor(protocol) {
  const Class = protocol === 'https:' ? require('../https/agent').Agent : Agent;
  const options = globalAgentOptions();
  if (agents[protocol]?.options.proxyEnv !== options.proxyEnv) delete agents[protocol];
  return (agents[protocol] ??= new Class(options));
}

/**
 * @param {import('../http/request').Request} request
 * @param {Hop} hop
 */
function setHeaders(request, { url, method, headers, source, length }) {
  request.setHeader('host', url.host).setHeader('connection', 'keep-alive');
  for (const [name, value] of fieldsOf(headers)) {
    if (/^(transfer-encoding|upgrade|expect)$/i.test(name))
      throw new TypeError(`invalid ${name} header`);
    if (/^set-cookie$/i.test(name)) request.appendHeader(name, value);
    else if (!/^host$/i.test(name)) request.setHeader(name, value);
  }
  for (const [name, value] of Object.entries(USUAL_HEADERS)) {
    if (headers.has(name)) continue;
    request.setHeader(
      name,
      name === 'accept-encoding' && headers.has('range') ? 'identity' : value,
    );
  }
  const size = source ? length : /^(POST|PUT|PATCH)$/.test(method) ? 0 : undefined;
  if (size !== undefined && Number(headers.get('content-length') ?? size) !== size) {
    throw new TypeError('Request body length does not match content-length header');
  }
  if (size !== undefined) request.setHeader('content-length', size);
  else if (!source) request.removeHeader('content-length');
  else if (!headers.has('content-length')) request.setHeader('transfer-encoding', 'chunked');
  request.strictContentLength = true;
}

/**
 * @param {import('../http/request').Request} request
 * @param {import('./body').Source | undefined} source
 */
async function upload(request, source) {
  if (!source || Buffer.isBuffer(source)) return void request.end(source);
  for await (const chunk of 'size' in source ? source.stream() : source) {
    if (request.destroyed) return;
    if (request.write(chunk)) continue;
    await new Promise((resolve) => {
      const proceed = () => resolve(request.off('drain', proceed).off('close', proceed));
      request.on('drain', proceed).on('close', proceed);
    });
  }
  request.end();
}

/**
 * Resolves once the head of the response has come.
 * @param {Hop} hop
 * @returns {Promise<Incoming>}
 */
function exchange(hop) {
  const { url, method, signal } = hop;
  return new Promise((resolve, reject) => {
    const request = new ClientRequest({
      agent: agentFor(url.protocol),
      protocol: url.protocol,
      hostname: url.hostname.replace(/^\[|\]$/g, ''),
      port: url.port,
      path: url.pathname + url.search,
      method,
      timeout: SILENCE_LIMIT_MS,
    });
    /** @param {unknown} error */
    const fail = (error) => {
      reject(error);
      request.destroy();
    };
    const abort = () => fail(signal?.reason);
    signal?.addEventListener('abort', abort, { once: true });
    /** @type {Incoming | undefined} */
    let response;
    request.on('error', (error) => fail(causeOf(error)));
    request.on('timeout', () => {
      if (response)
        response.destroy(failure('BodyTimeoutError', 'BODY_TIMEOUT', 'Body Timeout Error'));
      else fail(failure('HeadersTimeoutError', 'HEADERS_TIMEOUT', 'Headers Timeout Error'));
    });
    request.on('close', () => {
      signal?.removeEventListener('abort', abort);
      if (!response) reject(failure('SocketError', 'SOCKET', 'other side closed'));
    });
    request.on('response', (message) => resolve((response = message)));
    Promise.try(() => {
      setHeaders(request, hop);
      return upload(request, hop.source);
    }).catch(fail);
  });
}

/**
 * Servers send "deflate" both with and without its zlib wrapper, and some cut the end of a stream.
 * @param {string} coding
 * @param {Buffer} start
 * @returns {import('node:stream').Duplex}
 */
function createDecoder(coding, start) {
  const zlib = /** @type {typeof import('node:zlib')} */ (
    /** @type {unknown} */ (require('../zlib'))
  );
  const lenient = { finishFlush: zlib.constants.Z_SYNC_FLUSH };
  if (coding === 'br') return zlib.createBrotliDecompress();
  if (coding === 'zstd') return zlib.createZstdDecompress();
  if (coding !== 'deflate') return zlib.createGunzip(lenient);
  return (start[0] & 0x0f) === 8 ? zlib.createInflate(lenient) : zlib.createInflateRaw(lenient);
}

/**
 * @param {import('node:stream').Readable} source
 * @param {string} coding
 */
function decode(source, coding) {
  async function* decoded() {
    const chunks = source[Symbol.asyncIterator]();
    const { done, value: start } = await chunks.next();
    if (done) return;
    const decoder = createDecoder(coding, start);
    const rest = Readable.from({ [Symbol.asyncIterator]: () => chunks }).on('error', (error) =>
      decoder.destroy(error),
    );
    decoder.write(start);
    yield* rest.pipe(decoder);
  }
  return Readable.from(decoded(), { objectMode: false });
}

/**
 * The decoded body. On failure it gives the standard's error and closes the connection.
 * @param {Incoming} message
 * @param {AbortSignal | null} signal
 */
function bodyOf(message, signal) {
  const codings = `${message.headers['content-encoding'] ?? ''}`
    .toLowerCase()
    .split(',')
    .map((coding) => coding.trim());
  if (codings.length > MAX_CODINGS) {
    message.destroy();
    throw new Error(`too many content-encodings in response: ${codings.length}`);
  }
  const isKnown = codings.every((coding) => /^(x-gzip|gzip|deflate|br|zstd)$/.test(coding));
  const source = isKnown
    ? codings.reduceRight(decode, /** @type {import('node:stream').Readable} */ (message))
    : message;
  const abort = () => body.destroy(signal?.reason);
  const body = new Readable({
    read: () => source.resume(),
    destroy(error, done) {
      signal?.removeEventListener('abort', abort);
      if (!message.readableEnded) message.destroy();
      done(error);
    },
  });
  // A body that is never read must not fail the process; whoever reads it later finds the error.
  body.on('error', () => {});
  /** @param {Error} cause */
  const fail = (cause) => body.destroy(new TypeError('terminated', { cause: causeOf(cause) }));
  message.on('error', fail);
  source.on('error', fail).on('end', () => body.push(null));
  source.on('data', (chunk) => body.push(chunk) || source.pause());
  if (signal?.aborted) abort();
  else signal?.addEventListener('abort', abort, { once: true });
  return body;
}

module.exports = { bodyOf, exchange };
