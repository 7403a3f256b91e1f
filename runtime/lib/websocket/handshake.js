'use strict';
// The HTTP exchange that opens a WebSocket.

const { createHash, randomBytes } = require('../crypto');

/** @typedef {{ socket: import('node:net').Socket, rest: Buffer, protocol: string }} Opened */

const ACCEPT_SUFFIX = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const TIME_LIMIT_MS = 300_000;

/**
 * Returns a function that cancels it.
 * @param {URL} url
 * @param {string[]} protocols
 * @param {Headers} headers
 * @param {(error: Error | null, opened?: Opened) => void} done
 */
function handshake(url, protocols, headers, done) {
  const key = randomBytes(16).toString('base64');
  const client = /** @type {typeof import('node:http')} */ (
    /** @type {unknown} */ (url.protocol === 'wss:' ? require('../https') : require('../http/api'))
  );
  const request = client.request(url.href.replace(/^ws/, 'http'), {
    agent: false,
    timeout: TIME_LIMIT_MS,
    headers: {
      'user-agent': 'node',
      ...Object.fromEntries(headers),
      connection: 'upgrade',
      upgrade: 'websocket',
      'sec-websocket-key': key,
      'sec-websocket-version': '13',
      ...(protocols.length > 0 && { 'sec-websocket-protocol': protocols.join(', ') }),
    },
  });
  request
    .on('error', done)
    .on('timeout', () => request.destroy(new Error('The WebSocket handshake timed out')));
  request.on('response', ({ statusCode }) => {
    done(new Error(`Received status ${statusCode} in place of 101`));
    request.destroy();
  });
  request.on('upgrade', ({ headers: reply }, socket, rest) => {
    const protocol = reply['sec-websocket-protocol'] ?? '';
    const isValid =
      reply.upgrade?.toLowerCase() === 'websocket' &&
      reply['sec-websocket-accept'] ===
        createHash('sha1')
          .update(key + ACCEPT_SUFFIX)
          .digest('base64') &&
      !reply['sec-websocket-extensions'] &&
      (protocols.length > 0 ? protocols.includes(protocol) : !protocol);
    if (isValid) return done(null, { socket: socket.setTimeout(0).setNoDelay(), rest, protocol });
    socket.destroy();
    done(new Error('The server did not accept the WebSocket as it was offered'));
  });
  request.end();
  return () => void request.destroy();
}

module.exports = { handshake };
