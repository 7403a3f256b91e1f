'use strict';

// What NODE_DEBUG=http prints. The wording is not Node's, which describes its own internals.

const { channel } = require('../diagnostics_channel');
const log = require('../util/debuglog').debuglog('http');

/** @type {Record<string, (message: any) => unknown[]>} */
const LINES = {
  'client.request.start': ({ request }) => [request.method, request.host, request.path],
  'client.request.error': ({ request, error }) => [request.path, error.message],
  'client.response.finish': ({ request, response }) => [request.path, response.statusCode],
  'server.request.start': ({ request }) => [request.method, request.url],
  'server.response.finish': ({ request, response }) => [request.url, response.statusCode],
};

if (log.enabled) {
  process.emitWarning(
    "Setting the NODE_DEBUG environment variable to 'http' can expose sensitive data " +
      '(such as passwords, tokens and authentication headers) in the resulting log.',
  );
  for (const [name, describe] of Object.entries(LINES))
    channel(`http.${name}`).subscribe((message) => log(name, ...describe(message)));
}
