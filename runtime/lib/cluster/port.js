'use strict';

// A port that the primary holds for its workers. They either share its descriptor, or are dealt its
// connections in turn.

const { bindPlace, startListening } = require('../net/bind');

/** @typedef {import('./worker').Line} Line */
/** @typedef {import('../../bind/stream').StreamHandle} StreamHandle */

/** Past this many connections that no worker has taken, new ones are closed. */
const MAX_UNDEALT = 4096;
/** What a Unix socket's address can hold. */
const MAX_PATH_BYTES = 107;

/**
 * libuv holds back EADDRINUSE from bind() for the next call, which a worker's copy would not get.
 * @param {StreamHandle | number} bound
 */
function checkBound(bound) {
  if (typeof bound === 'number') return bound;
  const address = bound.getsockname();
  if (typeof address === 'object') return bound;
  bound.close();
  return address;
}

class Port {
  /** @type {Map<Line, StreamHandle | null>} With the connection that each has yet to accept. */
  members = new Map();
  /** @type {StreamHandle[]} */ undealt = [];

  /**
   * @param {string} key
   * @param {import('./worker').Place} place
   * @param {boolean} deals
   */
  constructor(key, place, deals) {
    this.key = key;
    this.deals = deals && !place.udp;
    /** @type {import('./worker').Handle | number} A libuv error if it could not be had. */
    this.handle = place.udp
      ? require('../dgram/bind').bindDatagrams(place)
      : this.bindStream(place);
  }

  /** @param {import('./worker').Place} place */
  bindStream(place) {
    // The worker made its path absolute, and it may only fit as a relative one.
    if (place.path?.startsWith('/') && Buffer.byteLength(place.path) > MAX_PATH_BYTES)
      place = { ...place, path: require('../path').relative('', place.path) };
    if (!this.deals)
      return place.port === undefined ? bindPlace(place) : checkBound(bindPlace(place));
    const listener = startListening(bindPlace(place), place);
    if (typeof listener === 'number') return listener;
    listener.onconnection = (_status, connection) => {
      if (connection && this.undealt.length >= MAX_UNDEALT) connection.close();
      else if (connection) this.undealt.push(connection);
      this.distribute();
    };
    return listener;
  }

  /**
   * @param {Line} line
   * @param {number | undefined} ack
   */
  addWorker(line, ack) {
    const { handle, key } = this;
    if (typeof handle === 'number') {
      line.notify({ ack, errno: handle });
      return;
    }
    this.members.set(line, null);
    const address = handle.getsockname();
    line.notify(
      { ack, key, address: typeof address === 'object' ? address : undefined },
      this.deals ? undefined : handle,
    );
    this.distribute();
  }

  distribute() {
    for (const [line, offered] of [...this.members]) {
      const connection = offered ? undefined : this.undealt.shift();
      if (connection) this.offer(line, connection);
    }
  }

  /**
   * @param {Line} line
   * @param {StreamHandle} connection
   */
  offer(line, connection) {
    // Workers get connections round-robin, in the map's order.
    this.members.delete(line);
    this.members.set(line, connection);
    line.notify({ act: 'connection', key: this.key }, connection, ({ accepted }) => {
      if (this.members.get(line) !== connection) return;
      this.members.set(line, null);
      if (accepted) connection.close();
      else this.undealt.unshift(connection);
      this.distribute();
    });
  }

  /**
   * @param {Line} line
   * @returns {boolean} Whether that was the last member, and the port has closed.
   */
  removeWorker(line) {
    const offered = this.members.get(line);
    if (offered) this.undealt.unshift(offered);
    this.members.delete(line);
    if (this.members.size > 0) {
      this.distribute();
      return false;
    }
    for (const connection of this.undealt.splice(0)) connection.close();
    if (typeof this.handle !== 'number') this.handle.close();
    return true;
  }
}

module.exports = { Port };
