'use strict';

const { checkMaker } = require('./checks');
const { likeNative } = require('./shapes');

/** Records the changes to a database. */
class Session {
  #handle;

  /**
   * @param {symbol} key
   * @param {import('../../bind/sqlite').Session} handle
   */
  constructor(key, handle) {
    checkMaker(key);
    this.#handle = handle;
  }

  changeset() {
    return this.#handle.changeset();
  }

  patchset() {
    return this.#handle.patchset();
  }

  close() {
    this.#handle.close();
  }

  [Symbol.dispose]() {
    if (this.#handle.isOpen()) this.#handle.close();
  }
}
likeNative(Session);

module.exports = { Session };
