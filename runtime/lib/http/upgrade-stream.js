'use strict';

// Stands for the socket of an upgrade whose request has more body to come. It can be written to at
// once, and what it reads begins after that body.

const { Duplex } = require('../stream/classes');

/** @typedef {(error?: Error | null) => void} Done */

class UpgradeStream extends Duplex {
  #socket;
  /** @type {import('./incoming').Incoming | null} Until its body has ended. */ #request;

  /**
   * @param {import('./outgoing').Socket} socket
   * @param {import('./incoming').Incoming} request
   */
  constructor(socket, request) {
    super({ allowHalfOpen: socket.allowHalfOpen });
    this.#socket = socket;
    this.#request = request;
    socket.on('end', () => this.push(null)).on('error', (error) => this.destroy(error));
    socket.on('close', () => {
      if (!request.complete) request.destroy();
      // What was read before an orderly close is still delivered.
      if (!socket.readableEnded || !this.writableEnded) this.destroy();
    });
  }

  /** @param {Buffer} rest What came with the end of the body. */
  bodyEnded(rest) {
    this.#request = null;
    this.#socket.on('data', (chunk) => this.push(chunk) || this.#socket.pause());
    if (rest.length > 0) this.push(rest);
  }

  _read() {
    // A body that nobody reads must not hold up what follows it.
    if (!this.#request) this.#socket.resume();
    else if (this.#request.readableFlowing === null) this.#request.resume();
  }

  /** @type {(chunk: Buffer, encoding: BufferEncoding, done: Done) => void} */
  _write(chunk, encoding, done) {
    this.#socket.write(chunk, encoding, done);
  }

  /** @param {Done} done */
  _final(done) {
    this.#socket.end(() => done());
  }

  /** @type {(error: Error | null, done: Done) => void} */
  _destroy(error, done) {
    this.#socket.destroy();
    done(error);
  }
}

module.exports = { UpgradeStream };
