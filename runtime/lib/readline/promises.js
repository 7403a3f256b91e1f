'use strict';

const { invalidArgType } = require('../internal/errors');
const { checkInteger } = require('../internal/validate');
const { sequences } = require('./cursor');
const { Interface: CallbackInterface, askForPromise } = require('./interface');

class Interface extends CallbackInterface {}
Object.assign(Interface.prototype, { question: askForPromise });

/** Gathers cursor movements, to be written together. */
class Readline {
  #pending = '';
  #stream;
  #autoCommit;

  /** @param {NodeJS.WritableStream} stream */
  constructor(stream, { autoCommit = false } = {}) {
    if (typeof stream?.write !== 'function') throw invalidArgType('stream', 'Writable', stream);
    this.#stream = stream;
    this.#autoCommit = autoCommit;
  }

  /** @param {string} sequence */
  #add(sequence) {
    if (this.#autoCommit) process.nextTick(() => this.#stream.write(sequence));
    else this.#pending += sequence;
    return this;
  }

  /** @type {(x: number, y?: number) => this} */
  cursorTo(x, y) {
    checkInteger(x, 'x');
    if (y != null) checkInteger(y, 'y');
    return this.#add(sequences.cursorTo(x, y));
  }

  /** @type {(dx: number, dy: number) => this} */
  moveCursor(dx, dy) {
    checkInteger(dx, 'dx');
    checkInteger(dy, 'dy');
    return this.#add(sequences.moveCursor(dx, dy));
  }

  /** @param {number} direction */
  clearLine(direction) {
    checkInteger(direction, 'dir', -1, 1);
    return this.#add(sequences.clearLine(direction));
  }

  clearScreenDown() {
    return this.#add(sequences.clearScreenDown());
  }

  commit() {
    const text = this.#pending;
    this.rollback();
    return new Promise((resolve) => this.#stream.write(text, resolve));
  }

  rollback() {
    this.#pending = '';
    return this;
  }
}

/** @param {unknown[]} args */
const createInterface = (...args) => Reflect.construct(Interface, args);

module.exports = { Interface, Readline, createInterface };
