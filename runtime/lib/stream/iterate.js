'use strict';
// Streams as async functions see them: a reader to iterate over, and a writer to wait for.

const validate = require('../internal/validate');
const { destroy } = require('./abort');
const { combineErrors } = require('./errors');
const { finished } = require('./finished');

/** @import { Streamish } from './state' */

/** Lets an async function sleep until one side of a stream is ready or has ended. */
class Waiter {
  over = false;
  /** @type {Error | undefined} */
  error;
  /** @type {(() => void) | null} */
  sleeper = null;

  /**
   * @param {Streamish} stream
   * @param {'readable' | 'drain'} event
   */
  constructor(stream, event) {
    this.stream = stream;
    this.event = event;
    stream.on(event, this.wake);
    const otherSide = event === 'drain' ? { readable: false } : { writable: false };
    this.unwatch = finished(stream, otherSide, (error) => {
      this.over = true;
      this.error = error;
      this.wake();
    });
  }

  wake = () => {
    this.sleeper?.();
    this.sleeper = null;
  };

  /** @returns {Promise<void>} */
  sleep() {
    return new Promise((resolve) => (this.sleeper = resolve));
  }

  release() {
    this.stream.removeListener(this.event, this.wake);
    this.unwatch();
  }
}

class DrainGate extends Waiter {
  /** @param {Streamish} sink */
  constructor(sink) {
    super(sink, 'drain');
  }

  /**
   * Resolves once the sink has room or has finished; rejects if it fails.
   * @returns {Promise<void>}
   */
  opened() {
    return new Promise((resolve, reject) => {
      const settle = () => (this.error ? reject(this.error) : resolve());
      if (this.over) settle();
      else this.sleeper = settle;
    });
  }

  end() {
    this.stream.end();
    return this.opened();
  }

  /**
   * Adds the sink's failure, if it had another, to the one that stopped the writer.
   * @param {Error} error
   */
  explain(error) {
    return combineErrors(error, this.error);
  }
}

/** @typedef {Promise<IteratorResult<unknown>>} Result */

/** Behaves as an async generator would, without the microtasks that one spends on each chunk. */
class ChunkIterator {
  #destroyOnReturn;
  /** Made by the first next(). @type {Waiter | undefined} */
  #waiter;
  #done = false;
  /** The last call that has not been answered; later ones queue behind it. @type {Result | undefined} */
  #pending;

  /**
   * @param {Streamish} stream
   * @param {boolean} destroyOnReturn
   */
  constructor(stream, destroyOnReturn) {
    this.stream = stream;
    this.#destroyOnReturn = destroyOnReturn;
  }

  /** @returns {Result} */
  next() {
    if (this.#pending) return this.#inTurn(() => this.#take() ?? this.#wait());
    try {
      const result = this.#take();
      return result ? Promise.resolve(result) : this.#track(this.#wait());
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** @param {unknown} [value] */
  return(value) {
    return this.#inTurn(() => {
      this.#close();
      return { done: true, value };
    });
  }

  /** @param {Error} error */
  throw(error) {
    return this.#inTurn(() => this.#fail(error));
  }

  [Symbol.asyncIterator]() {
    return this;
  }

  /** @type {(step: () => Result | IteratorResult<unknown>) => Result} */
  #inTurn(step) {
    return this.#pending ? this.#track(this.#pending.then(step, step)) : Promise.try(step);
  }

  /** @param {Result} result */
  #track(result) {
    const clear = () => this.#pending === result && (this.#pending = undefined);
    result.then(clear, clear);
    return (this.#pending = result);
  }

  /** @returns {IteratorResult<unknown> | Result | undefined} Undefined if there is nothing yet. */
  #take() {
    if (this.#done) return { done: true, value: undefined };
    const waiter = (this.#waiter ??= new Waiter(this.stream, 'readable'));
    let value;
    try {
      value = this.stream.destroyed ? null : this.stream.read();
    } catch (error) {
      return this.#fail(error);
    }
    if (typeof value?.then === 'function') {
      return Promise.resolve(value).then(
        (settled) => ({ done: false, value: settled }),
        (error) => this.#fail(error),
      );
    }
    if (value !== null) return { done: false, value };
    if (waiter.error) return this.#fail(waiter.error);
    if (!waiter.over) return undefined;
    this.#close();
    return this.#take();
  }

  /** @returns {Result} */
  async #wait() {
    for (;;) {
      await this.#waiter?.sleep();
      const result = this.#take();
      if (result) return result;
    }
  }

  /** @type {(error: Error) => never} */
  #fail(error) {
    this.#close(true);
    throw error;
  }

  #close(failed = false) {
    const { stream } = this;
    const waiter = this.#done ? undefined : this.#waiter;
    this.#done = true;
    if (!waiter) return;
    // A duplex that has been read to its end may still be written to.
    const halfOpen = waiter.over && !failed && stream.allowHalfOpen && stream.writable;
    const mayDestroy = (!waiter.over && !failed) || stream._readableState.autoDestroy;
    if ((failed || this.#destroyOnReturn) && mayDestroy && !halfOpen) destroy(stream);
    else waiter.release();
  }
}
const { prototype: asyncGenerator } = Object.getPrototypeOf(async function* () {});
Object.setPrototypeOf(ChunkIterator.prototype, Object.getPrototypeOf(asyncGenerator));

/**
 * @param {import('./from').ReadableClass} Readable Wraps a stream that has only events.
 * @param {Streamish} stream
 * @param {{ destroyOnReturn?: boolean }} [options]
 */
function iterate(Readable, stream, options) {
  if (options !== undefined) validate.checkObject(options, 'options');
  if (typeof stream.read !== 'function') {
    stream = require('./from').wrapInReadable(Readable, stream, { objectMode: true });
  }
  return new ChunkIterator(stream, options?.destroyOnReturn !== false);
}

module.exports = { DrainGate, iterate };
