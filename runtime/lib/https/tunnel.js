'use strict';

// Asks a proxy, with CONNECT, for a connection to a server.

const { BODY_IS_UPGRADE, HEAD_VERSION_SHIFT } = require('../../bind/http');
const { authorityOf } = require('../http/proxy');
const { createParser, validateHeaderValue } = require('../http/rules');
const { nodeError } = require('../internal/errors');

/** @type {(message: string, facts?: object) => Error} */
const tunnelError = (message, facts) =>
  Object.assign(nodeError(Error, 'ERR_PROXY_TUNNEL', message), facts);

/**
 * @param {import('../http/proxy').HttpProxy} proxy
 * @param {string} target
 * @param {boolean | undefined} keepAlive
 */
function connectHead(proxy, target, keepAlive) {
  validateHeaderValue('host', target);
  const persistence = keepAlive ? [['proxy-connection', 'keep-alive']] : [];
  const fields = [...proxy.credentials, ...persistence, ['host', target]];
  return `CONNECT ${target} HTTP/1.1\r\n${fields.map((pair) => `${pair.join(': ')}\r\n`).join('')}\r\n`;
}

/**
 * @param {import('../http/proxy').HttpProxy} proxy
 * @param {import('../http/agent').Options & { keepAlive?: boolean }} options
 * @param {(error: Error | null) => void} done
 * @returns {import('../http/outgoing').Socket} It leads to the server once `done` has no error.
 */
function openTunnel(proxy, options, done) {
  const target = authorityOf(options);
  const head = connectHead(proxy, target, options.keepAlive);
  const socket = proxy.connect(options);
  /** @param {Error | null} error */
  function conclude(error) {
    parser.close();
    for (const [name, listener] of Object.entries(listeners)) socket.off(name, listener);
    if (error) socket.on('error', () => {}).destroy();
    else socket.setTimeout(0);
    done(error);
  }
  /** @type {import('../../bind/http').ParserEvents} */
  const events = {
    onHead(flags, statusCode, reason) {
      if (statusCode === 200) return BODY_IS_UPGRADE;
      const line = `HTTP/${((flags >> HEAD_VERSION_SHIFT) / 10).toFixed(1)} ${statusCode} ${reason}`;
      const message = `Failed to establish tunnel to ${target} via ${proxy.url.origin}/: ${line}`;
      conclude(tunnelError(message, { statusCode }));
      return BODY_IS_UPGRADE;
    },
    onBody() {},
    onComplete: () => true,
    // A TLS client speaks first, so whatever came with the reply is not from the server.
    onStop: () => conclude(null),
    onError: conclude,
  };
  const parser = createParser(events, false, {});
  const ended = () =>
    conclude(tunnelError('Connection to establish proxy tunnel ended unexpectedly'));
  const listeners = {
    data: (/** @type {Buffer} */ chunk) => parser.execute(chunk),
    error: conclude,
    end: ended,
    close: ended,
    timeout() {
      const message = `Connection to establish proxy tunnel timed out after ${options.timeout}ms`;
      conclude(tunnelError(message, { proxyTunnelTimeout: options.timeout }));
    },
  };
  for (const [name, listener] of Object.entries(listeners)) socket.on(name, listener);
  socket.write(head, 'latin1');
  return socket;
}

module.exports = { openTunnel };
