'use strict';
// The HTTP exchange that opens a WebSocket.

const { createHash, randomBytes } = require('../crypto');
const { dispatch, globalDispatcher } = require('../fetch/dispatcher');
const { Headers } = require('../fetch/headers');
const { checkPort, headersFor } = require('../fetch/policy');

/** @typedef {{ socket: import('node:net').Socket, protocol: string }} Opened */

const ACCEPT_SUFFIX = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';

/**
 * Returns a function that cancels it.
 * @param {URL} url
 * @param {string[]} protocols
 * @param {{ headers?: any, dispatcher?: import('../fetch/dispatcher').Dispatcher }} init
 * @param {(error: Error | null, opened?: Opened) => void} done
 */
function handshake(url, protocols, init, done) {
  const key = randomBytes(16).toString('base64');
  const headers = new Headers(init.headers);
  headers.set('sec-websocket-key', key);
  headers.set('sec-websocket-version', '13');
  if (protocols.length > 0) headers.set('sec-websocket-protocol', protocols.join(', '));
  /** @type {import('../fetch/handlers').Controller | undefined} */
  let controller;
  let isOver = false;
  /** @param {Error} error */
  const fail = (error) => {
    if (isOver) return;
    isOver = true;
    controller?.abort(error);
    process.nextTick(done, error);
  };
  /** @type {import('../fetch/handlers').Handler} */
  const handler = {
    onRequestStart(given) {
      controller = given;
      if (isOver) given.abort();
    },
    onResponseStart(_, status) {
      if (status >= 200) fail(new Error(`Received status ${status} in place of 101`));
    },
    onResponseError: (_, error) => fail(error),
    onRequestUpgrade(_, _status, reply, socket) {
      const protocol = `${reply['sec-websocket-protocol'] ?? ''}`;
      const isValid =
        `${reply.upgrade}`.toLowerCase() === 'websocket' &&
        reply['sec-websocket-accept'] ===
          createHash('sha1')
            .update(key + ACCEPT_SUFFIX)
            .digest('base64') &&
        !reply['sec-websocket-extensions'] &&
        (protocols.length > 0 ? protocols.includes(protocol) : !protocol);
      if (isOver || !isValid) {
        socket.destroy();
        return fail(new Error('The server did not accept the WebSocket as it was offered'));
      }
      isOver = true;
      done(null, { socket, protocol });
    },
  };
  try {
    checkPort(url);
    const target = { origin: url.origin.replace(/^ws/, 'http'), path: url.pathname + url.search };
    const wanted = {
      url,
      method: 'GET',
      headers,
      mode: 'websocket',
      cache: 'no-store',
      referrer: '',
      referrerPolicy: '',
    };
    const options = { ...target, method: 'GET', headers: headersFor(wanted), upgrade: 'websocket' };
    dispatch(init.dispatcher ?? globalDispatcher(), options, handler);
  } catch (error) {
    fail(error);
  }
  return () => fail(new Error('The WebSocket handshake was called off'));
}

module.exports = { handshake };
