'use strict';

// What the primary and its workers have in common: the Worker class, and calls between them.

const EventEmitter = require('../events');
const { callableClass } = require('../internal/define');

/** @typedef {import('node:events').EventEmitter & import('../child_process/channel').Messenger} Peer */
/** @typedef {import('../child_process/handle-passing').Handle} Handle */
/** @typedef {import('../net/bind').Place & { udp?: 'udp4' | 'udp6', flags?: number }} Place */
/**
 * @typedef {object} Note
 * @property {string} [act] What is asked; a reply has none.
 * @property {number} [seq] Set if a reply is wanted.
 * @property {number} [ack] The `seq` that this replies to.
 * @property {string} [key] Names a shared port.
 * @property {Place} [place]
 * @property {number} [errno]
 * @property {object} [address]
 * @property {boolean} [accepted]
 */
/** @typedef {Line} LineShape */
/** @typedef {Worker} WorkerShape */
/** @typedef {(note: Note, handle?: Handle) => void} NoteListener */

class Line {
  /** @type {Map<number, NoteListener>} */ awaited = new Map();
  lastSeq = 0;

  /**
   * @param {Peer} peer
   * @param {NoteListener} onNote
   */
  constructor(peer, onNote) {
    this.peer = peer;
    peer.on('internalMessage', (note, handle) => {
      if (note.cmd !== 'NODE_CLUSTER') return;
      const listener = note.ack === undefined ? onNote : this.awaited.get(note.ack);
      this.awaited.delete(note.ack);
      listener?.(note, handle);
    });
  }

  /**
   * A failure to send means that the peer has gone, which 'disconnect' reports.
   * @param {Note} note
   * @param {Handle} [handle]
   * @param {NoteListener} [onReply]
   */
  notify(note, handle, onReply) {
    if (!this.peer.connected) return;
    const seq = onReply && ++this.lastSeq;
    if (onReply) this.awaited.set(this.lastSeq, onReply);
    this.peer.send({ cmd: 'NODE_CLUSTER', ...note, seq }, handle, () => {});
  }
}

class Worker extends EventEmitter {
  /** @type {boolean | undefined} */ exitedAfterDisconnect;
  /** @type {number} */ id = 0;
  /** @type {string} */ state = 'none';
  process = /** @type {Peer & import('../child_process/child').Child} */ ({});

  /** @param {[message: unknown, ...rest: unknown[]]} args */
  send(...args) {
    return this.process.send(...args);
  }

  isConnected() {
    return this.process.connected;
  }

  isDead() {
    return (this.process.exitCode ?? this.process.signalCode ?? null) !== null;
  }

  /** @param {NodeJS.Signals} [signal] */
  kill(signal) {
    this.destroy(signal);
  }

  /** @param {NodeJS.Signals} [signal] */
  destroy(signal) {
    this.process.kill(signal || 'SIGTERM');
  }
}

/**
 * @this {Worker}
 * @param {{ id?: number, state?: string, process?: unknown } | null} [options]
 */
function setUpWorker(options) {
  const { id = 0, state = 'none', process: peer } = options ?? {};
  Reflect.apply(EventEmitter, this, []);
  Object.assign(this, { exitedAfterDisconnect: undefined, id, state, process: peer });
  for (const name of peer ? ['error', 'message'] : []) {
    this.process.on(name, (...args) => this.emit(name, ...args));
  }
}

const SCHED_NONE = 1;
const SCHED_RR = 2;

module.exports = { Line, SCHED_NONE, SCHED_RR, Worker: callableClass(Worker, setUpWorker) };
