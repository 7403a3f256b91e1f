'use strict';
// Streams as async functions see them: a reader to iterate over, and a writer to wait for.

const validate = require('../internal/validate');
const { destroy } = require('./abort');
const { combineErrors } = require('./errors');
const { finished } = require('./finished');

/** @import { Streamish } from './state' */

/** Lets an async function sleep until one side of a stream stirs or is over. */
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

/**
 * @param {Streamish} stream
 * @param {boolean} destroyOnReturn
 */
async function* chunksOf(stream, destroyOnReturn) {
  const waiter = new Waiter(stream, 'readable');
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (waiter.error) throw waiter.error;
      else if (waiter.over) return;
      else await waiter.sleep();
    }
  } catch (error) {
    waiter.error = error;
    throw error;
  } finally {
    const failed = waiter.error !== undefined;
    // A duplex that has been read to its end may still be written to.
    const halfOpen = waiter.over && !failed && stream.allowHalfOpen && stream.writable;
    const mayDestroy = (!waiter.over && !failed) || stream._readableState.autoDestroy;
    if ((failed || destroyOnReturn) && mayDestroy && !halfOpen) destroy(stream);
    else waiter.release();
  }
}

/**
 * @param {Streamish} stream
 * @param {{ destroyOnReturn?: boolean }} [options]
 */
function iterate(stream, options) {
  if (options !== undefined) validate.checkObject(options, 'options');
  if (typeof stream.read !== 'function') {
    stream = require('./from').wrapInReadable(stream, { objectMode: true });
  }
  return Object.assign(chunksOf(stream, options?.destroyOnReturn !== false), { stream });
}

module.exports = { DrainGate, iterate };
