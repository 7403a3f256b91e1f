'use strict';

// Times HTTP exchanges from their diagnostics channels, so that node:http pays nothing otherwise.

const { uptimeMs } = require('../../bind/process');
const { channel } = require('../diagnostics_channel');

/** @typedef {(name: string, startTime: number, duration: number, detail: object) => void} Report */

/** @type {(req: object, response: any, headers: object) => object} */
const detailOf = (req, { statusCode, statusMessage }, headers) => ({
  req,
  res: { statusCode, statusMessage, headers },
});

/** @type {(request: any, response: any) => object} */
function served({ method, url, headers }, response) {
  return detailOf({ method, url, headers }, response, response.getHeaders());
}

/** @type {(request: any, response: any) => object} */
function sent(request, response) {
  const { method, path, protocol } = request;
  const headers = request.getHeaders();
  const url = path.startsWith('/') ? `${protocol}//${headers.host ?? request.host}${path}` : path;
  return detailOf({ method, url, headers }, response, response.headers);
}

/**
 * @param {Report} report
 * @returns {() => void} Stops it.
 */
function watchHttp(report) {
  /** @type {WeakMap<object, number>} */
  const startTimes = new WeakMap();
  /** @param {{ request: object }} message */
  const begin = ({ request }) => void startTimes.set(request, uptimeMs());
  /** @type {(name: string, describe: typeof sent) => (message: any) => void} */
  const end =
    (name, describe) =>
    ({ request, response }) => {
      const start = startTimes.get(request);
      if (start !== undefined) report(name, start, uptimeMs() - start, describe(request, response));
    };
  const subscribers = Object.entries({
    'http.server.request.start': begin,
    'http.server.response.finish': end('HttpRequest', served),
    'http.client.request.created': begin,
    'http.client.response.finish': end('HttpClient', sent),
  });
  for (const [name, subscriber] of subscribers) channel(name).subscribe(subscriber);
  return () => subscribers.forEach(([name, subscriber]) => channel(name).unsubscribe(subscriber));
}

module.exports = { watchHttp };
