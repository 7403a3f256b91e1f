'use strict';

// A worker's servers and datagram sockets get their ports from the primary.

/** @typedef {import('./worker').Place} Place */
/** @typedef {import('./worker').Handle} Handle */
/** @typedef {import('../net/server').Listener} Listener */
/** @typedef {import('node:events').EventEmitter & { close(done: () => void): unknown, address(): unknown }} Borrower */

/** @type {import('./worker').Line} */
let line;
/** @type {import('./worker').WorkerShape} */
let worker;

/** @type {Map<string, { borrower: Borrower, handle?: Handle | StandIn }>} */
const loans = new Map();

/** Takes the place of a listening handle that the primary keeps. */
class StandIn {
  /** @type {object | undefined} */ owner;
  /** @type {Listener['onconnection']} */ onconnection = () => {};

  /** @param {object | undefined} address */
  constructor(address) {
    this.address = /** @type {import('../../bind/stream').Address | undefined} */ (address);
    this.hold = require('../../bind/timers').setInterval(() => {}, 2 ** 31 - 1);
  }

  listen() {
    return 0;
  }

  getsockname() {
    return this.address ?? -1;
  }

  ref() {
    this.hold.ref();
  }

  unref() {
    this.hold.unref();
  }

  close() {
    require('../../bind/timers').clearInterval(this.hold);
  }
}

/**
 * Every worker's first server on port 0 shares one port, its second another, and so on.
 * @param {Place} place
 */
function unusedKey({ udp, fd, path, address, port }) {
  for (let index = 0; ; index++) {
    const key = JSON.stringify([udp, fd, path, address, port, index]);
    if (!loans.has(key)) return key;
  }
}

/**
 * @param {Borrower} borrower
 * @param {Place} place
 */
function reportListening(borrower, { udp, fd, path, address, port }) {
  worker.state = 'listening';
  const bound = /** @type {{ port?: number } | null} */ (borrower.address());
  const addressType = udp ?? (path ? -1 : address?.includes(':') ? 6 : 4);
  const facts = {
    addressType,
    address: path ?? address ?? null,
    port: bound?.port ?? port ?? -1,
    fd,
  };
  line.notify({ act: 'listening', address: facts });
}

/**
 * @param {Borrower} borrower
 * @param {Place} place
 * @param {(handle: never) => void} done Gets a handle of the kind asked for, or a libuv error.
 */
function borrowHandle(borrower, place, done) {
  const isRelative = place.path !== undefined && !place.path.startsWith('\0');
  const asked = isRelative
    ? { ...place, path: require('../path').resolve(`${place.path}`) }
    : place;
  const key = unusedKey(asked);
  loans.set(key, { borrower });
  line.notify({ act: 'borrow', key, place: asked }, undefined, ({ errno, address }, shared) => {
    if (errno) {
      loans.delete(key);
      done(/** @type {never} */ (errno));
      return;
    }
    const handle = shared ?? new StandIn(address);
    const close = handle.close.bind(handle);
    handle.close = (/** @type {(() => void) | undefined} */ closed) => {
      if (loans.delete(key)) line.notify({ act: 'return', key });
      close(closed);
    };
    loans.set(key, { borrower, handle });
    borrower.once('listening', () => reportListening(borrower, place));
    done(/** @type {never} */ (handle));
  });
}

/**
 * @param {import('./worker').Note} note
 * @param {Handle | undefined} connection
 * @returns {boolean} False if another worker should have it.
 */
function deliver({ key = '' }, connection) {
  const standIn = loans.get(key)?.handle;
  const server = /** @type {import('../net/server').ServerShape} */ (loans.get(key)?.borrower);
  if (
    !(standIn instanceof StandIn) ||
    (require('../net/accept').isFull(server) && !server.dropMaxConnection)
  ) {
    connection?.close();
    return false;
  }
  process.nextTick(() =>
    standIn.onconnection(0, /** @type {import('../net/socket').Handle} */ (connection)),
  );
  return true;
}

/** @param {() => void} done Called once every borrower has closed. */
function closeAll(done) {
  const open = [...loans.values()].filter(({ handle }) => handle);
  let remaining = open.length + 1;
  const closed = () => --remaining === 0 && done();
  for (const { borrower } of open) borrower.close(closed);
  closed();
}

/**
 * @param {import('./worker').Line} toPrimary
 * @param {import('./worker').WorkerShape} self
 */
function begin(toPrimary, self) {
  line = toPrimary;
  worker = self;
}

module.exports = { begin, borrowHandle, closeAll, deliver };
