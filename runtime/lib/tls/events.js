'use strict';

// The events by which a program joins a handshake. Those of a server pause it until they are answered.

const { nodeError } = require('../internal/errors');

/** @typedef {import('./socket').SecureSocket} Socket */

/** @type {(socket: Socket, event: string) => boolean} */
const serverHears = ({ server }, event) => Boolean(server?.listenerCount(event));

/** @param {Socket} socket */
function watchEvents(socket) {
  socket._secure.session.watch(
    socket.listenerCount('keylog') > 0 || serverHears(socket, 'keylog'),
    serverHears(socket, 'resumeSession'),
    serverHears(socket, 'newSession'),
  );
}

/** @type {(socket: Socket, lines: string) => void} */
function emitKeys(socket, lines) {
  for (const line of lines.split(/(?<=\n)/)) {
    socket.emit('keylog', Buffer.from(line));
    socket.server?.emit('keylog', Buffer.from(line), socket);
  }
}

/**
 * The callback for a listener. Its first answer counts, and takes effect on a tick of its own.
 * @param {Socket} socket
 * @param {(answer: any) => void} proceed
 * @returns {(error?: Error | null, answer?: unknown) => void}
 */
function answerOnce(socket, proceed) {
  let answered = false;
  return (error, answer) => {
    if (answered)
      socket.destroy(nodeError(Error, 'ERR_MULTIPLE_CALLBACK', 'Callback called multiple times'));
    else if (error) socket.destroy(error);
    else process.nextTick(() => socket._secure.attempt(() => proceed(answer)));
    answered = true;
  };
}

/** @param {Socket} socket */
function lookUpSession(socket) {
  const handle = socket._secure;
  const done = answerOnce(socket, (stored) => {
    handle.session.restoreSession(stored || undefined);
    process.nextTick(() => handle.resume());
  });
  if (!socket.server?.emit('resumeSession', handle.session.wantedSession(), done)) done();
}

/** @type {(socket: Socket, id: Buffer) => void} */
function storeSession(socket, id) {
  const handle = socket._secure;
  const done = answerOnce(socket, () => process.nextTick(() => handle.resume()));
  if (!socket.server?.emit('newSession', id, handle.session.takeNewSession(), () => done())) done();
}

/** @param {Socket} socket */
function stapleStatus(socket) {
  const handle = socket._secure;
  const done = answerOnce(socket, (response) => {
    if (response) handle.session.setStatus(response);
    process.nextTick(() => handle.resume());
  });
  const request = serverHears(socket, 'OCSPRequest') && handle.session.statusRequest();
  if (request) socket.server?.emit('OCSPRequest', ...request, done);
  else done();
}

/** @param {Socket} socket */
function chooseContext(socket) {
  const { session } = socket._secure;
  const { SNICallback } = socket._tlsOptions;
  const name = session.describe()?.servername;
  const done = answerOnce(socket, (chosen) => {
    // Older servers answer with the `context` field alone.
    const context = chosen?.context ?? (chosen || undefined);
    if (context && !(context instanceof require('../../bind/tls').Context))
      throw nodeError(TypeError, 'ERR_TLS_INVALID_CONTEXT', 'context must be a SecureContext');
    session.choose(context);
    process.nextTick(stapleStatus, socket);
  });
  if (name) socket.servername = name;
  if (name && SNICallback) SNICallback.call(socket, name, done);
  else done();
}

module.exports = { chooseContext, emitKeys, lookUpSession, storeSession, watchEvents };
