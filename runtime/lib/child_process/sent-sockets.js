'use strict';

// A connection that is sent to another process still belongs to the server that accepted it: it is
// counted, and the server's 'close' waits for it. The messages are Node's, and a key names the server.

/** @typedef {import('node:events').EventEmitter & import('./channel').Messenger} Peer */
/** @typedef {import('../net/server').ServerShape} Server */
/** @typedef {import('../net/socket').SocketShape} Socket */

let lastKey = 0;

/**
 * A failure means that the peer has gone, which 'disconnect' reports.
 * @type {(peer: Peer, cmd: string, key: string, count?: number) => void}
 */
const tell = (peer, cmd, key, count) => void peer.send({ cmd, key, count }, () => {});

/** What a server knows of a process that has some of its connections. */
class Holder {
  key = `server:${++lastKey}`;
  /** @type {((count: number) => void)[]} */ awaitingCount = [];

  /**
   * @param {Peer} peer
   * @param {Server} server
   */
  constructor(peer, server) {
    this.peer = peer;
    this.server = server;
    peer.on('internalMessage', this.hear).on('disconnect', this.leave);
  }

  /** @param {{ cmd: string, key?: string, count: number }} message */
  hear = ({ cmd, key, count }) => {
    if (key !== this.key) return;
    if (cmd === 'NODE_SOCKET_COUNT') this.awaitingCount.shift()?.(count);
    else if (cmd === 'NODE_SOCKET_ALL_CLOSED') this.leave();
  };

  leave = () => {
    const { peer, server } = this;
    peer.off('internalMessage', this.hear).off('disconnect', this.leave);
    server._workers = server._workers.filter((other) => other !== this);
    for (const answer of this.awaitingCount.splice(0)) answer(0);
    server._emitCloseIfDrained();
  };

  /** @returns {Promise<number>} */
  count() {
    tell(this.peer, 'NODE_SOCKET_GET_COUNT', this.key);
    return new Promise((resolve) => this.awaitingCount.push(resolve));
  }

  leaveOnceEmpty() {
    tell(this.peer, 'NODE_SOCKET_NOTIFY_CLOSE', this.key);
  }
}

/**
 * Returns the key to send with the socket, if a server accepted it.
 * @type {(peer: Peer, socket: Socket) => string | undefined}
 */
function noteSent(peer, { server, _handle }) {
  if (!server?._workers || !_handle) return undefined;
  const known = server._workers.find((holder) => holder.peer === peer);
  if (known) return known.key;
  const holder = new Holder(peer, server);
  server._workers.push(holder);
  // The question must follow the socket.
  if (!server.listening) process.nextTick(() => holder.leaveOnceEmpty());
  return holder.key;
}

/** @typedef {Map<string, { open: number, isAwaited: boolean }>} Tallies By key. */
/** @type {WeakMap<Peer, Tallies>} */
const received = new WeakMap();

/** @param {Peer} peer */
function startAnswering(peer) {
  /** @type {Tallies} */
  const tallies = new Map();
  received.set(peer, tallies);
  peer.on('internalMessage', ({ cmd, key }) => {
    const tally = tallies.get(key);
    if (cmd === 'NODE_SOCKET_GET_COUNT') tell(peer, 'NODE_SOCKET_COUNT', key, tally?.open ?? 0);
    if (cmd !== 'NODE_SOCKET_NOTIFY_CLOSE') return;
    if (tally) tally.isAwaited = true;
    else tell(peer, 'NODE_SOCKET_ALL_CLOSED', key);
  });
  return tallies;
}

/** @type {(peer: Peer, key: string, socket: Socket) => void} */
function noteReceived(peer, key, socket) {
  const tallies = received.get(peer) ?? startAnswering(peer);
  const tally = tallies.get(key) ?? { open: 0, isAwaited: false };
  tallies.set(key, tally);
  tally.open++;
  socket.once('close', () => {
    if (--tally.open > 0) return;
    tallies.delete(key);
    if (tally.isAwaited) tell(peer, 'NODE_SOCKET_ALL_CLOSED', key);
  });
}

module.exports = { noteReceived, noteSent };
