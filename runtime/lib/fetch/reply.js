'use strict';

// Hands one request of `fetch` to its dispatcher, and makes a stream of what that reports.

const { Readable } = require('../stream/classes');
const { dispatch, standard } = require('./dispatcher');
const { Headers, freeze } = require('./headers');
const { checkPort, headersFor } = require('./policy');

/** @import { Controller, Fields, Handler } from './handlers' */
/** @typedef {import('node:stream').Readable & { status: number, statusText: string, headers: Headers }} Reply */
/**
 * @typedef {object} Hop
 * @property {URL} url
 * @property {string} method
 * @property {Headers} headers
 * @property {import('./body').Source} [source]
 * @property {number} [length]
 * @property {boolean} isText The body was given as a string.
 * @property {AbortSignal | null} signal
 * @property {import('./dispatcher').Dispatcher} dispatcher
 * @property {string} mode
 * @property {string} cache
 * @property {string} referrer
 * @property {string} referrerPolicy
 */

/**
 * Other dispatchers expect an asynchronous iterable, except a mock, which matches what the program gave.
 * @param {Hop} hop
 */
function bodyFor({ source, isText, dispatcher }) {
  if (!source || dispatcher === standard) return source ?? null;
  if (dispatcher.isMockActive) return isText ? source.toString() : source;
  return (async function* () {
    yield* Buffer.isBuffer(source) ? [source] : 'size' in source ? source.stream() : source;
  })();
}

/** @param {Fields} fields */
function toHeaders(fields) {
  const headers = new Headers();
  for (const [name, values] of Object.entries(fields)) {
    if (!Array.isArray(values)) headers.append(name, values);
    else for (const value of values) headers.append(name, value);
  }
  return freeze(headers);
}

/**
 * Resolves once the head of the response has come. Destroying the reply ends the exchange.
 * @param {Hop} hop
 * @returns {Promise<Reply>}
 */
function exchange(hop) {
  const { url, method, signal } = hop;
  checkPort(url);
  const { promise, resolve, reject } = Promise.withResolvers();
  /** @type {Controller | undefined} Set while there is an exchange to control. */
  let controller;
  let answered = false;
  const abort = () => body.destroy(signal?.reason);
  const body = new Readable({
    read: () => controller?.resume(),
    destroy(error, done) {
      signal?.removeEventListener('abort', abort);
      reject(error);
      controller?.abort(error ?? new DOMException('The operation was aborted.', 'AbortError'));
      done(error);
    },
  });
  // A body that is never read must not fail the process; whoever reads it later finds the error.
  body.on('error', () => {});
  signal?.addEventListener('abort', abort, { once: true });
  /** @param {any} cause */
  const fail = (cause) => {
    controller = undefined;
    body.destroy(answered ? new TypeError('terminated', { cause }) : cause);
  };
  /** @type {Handler} */
  const handler = {
    onRequestStart(given) {
      controller = given;
      if (body.destroyed) given.abort(signal?.reason);
    },
    onResponseStarted() {},
    onResponseStart(given, status, fields, statusText = '') {
      if (status < 200) return;
      controller = given;
      resolve(Object.assign(body, { status, statusText, headers: toHeaders(fields) }));
      answered = true;
    },
    onResponseData(given, chunk) {
      if (chunk.length > 0 && !body.push(chunk)) given.pause();
    },
    onResponseEnd() {
      if (!answered) return fail(new Error('The dispatcher ended without a response'));
      controller = undefined;
      body.push(null);
    },
    onResponseError: (_, error) => fail(error),
  };
  const path = url.pathname + url.search;
  const options = {
    path,
    origin: url.origin,
    method,
    body: bodyFor(hop),
    headers: headersFor(hop),
    maxRedirections: 0,
  };
  try {
    dispatch(hop.dispatcher, options, handler);
  } catch (error) {
    fail(error);
  }
  return promise;
}

module.exports = { exchange };
