'use strict';

// `events.once` and `events.on`: events as a promise and as an async iterator.

const { abortError, invalidArgType } = require('../internal/errors');
const validate = require('../internal/validate');
const { addAbortListener, listen, offers } = require('./sources');

/** @typedef {import('./sources').Source} Source */
/** @typedef {IteratorResult<unknown[], undefined>} Step */
/**
 * @typedef {object} IterationOptions
 * @property {AbortSignal} [signal]
 * @property {string[]} [close] Events that end the iteration.
 * @property {number} [highWaterMark] The source is paused above this many unread events.
 * @property {number} [lowWaterMark] It is resumed below this many.
 */

/** Listeners that end together. An emitter may call one, and so end them, as it is being added. */
class Listeners {
  /** @type {(() => void)[]} */
  #stops = [];
  hasEnded = false;

  /** @param {() => () => void} start Returns the way to stop. */
  add(start) {
    if (this.hasEnded) return;
    const stop = start();
    if (this.hasEnded) stop();
    else this.#stops.push(stop);
  }

  /**
   * Listens for an error or abort that ends the wait for an event.
   * @param {Source} source
   * @param {string | symbol} name
   * @param {AbortSignal | undefined} signal
   * @param {(error: unknown) => void} onFailure
   * @param {'on' | 'once'} [method]
   */
  addFailures(source, name, signal, onFailure, method = 'on') {
    if (name !== 'error' && offers(source, method))
      this.add(() => listen(source, 'error', onFailure, method));
    if (signal)
      this.add(() => addAbortListener(signal, () => onFailure(abortError(signal)))[Symbol.dispose]);
  }

  end() {
    this.hasEnded = true;
    for (const stop of this.#stops.splice(0)) stop();
  }
}

/** @param {{ signal?: AbortSignal }} options */
function liveSignal(options) {
  validate.checkObject(options, 'options');
  const { signal } = options;
  validate.checkSignal(signal, 'options.signal');
  if (signal?.aborted) throw abortError(signal);
  return signal;
}

/**
 * @param {Source} source
 * @param {string | symbol} name
 * @param {{ signal?: AbortSignal }} [options]
 * @returns {Promise<unknown[]>}
 */
async function once(source, name, options = {}) {
  const signal = liveSignal(options);
  return new Promise((resolve, reject) => {
    const listeners = new Listeners();
    /** @type {<T>(settle: (outcome: T) => void, outcome: T) => void} */
    const finish = (settle, outcome) => {
      listeners.end();
      settle(outcome);
    };
    listeners.add(() => listen(source, name, (...args) => finish(resolve, args), 'once'));
    listeners.addFailures(source, name, signal, (error) => finish(reject, error), 'once');
  });
}

class EventIterator {
  // Sets serve as queues: they keep order, and drop their first entry in constant time.
  /** @type {Set<unknown[]>} */
  #unread = new Set();
  /** @type {Set<PromiseWithResolvers<Step>>} */
  #readers = new Set();
  /** @type {{ error: unknown } | undefined} */
  #failure;
  #listeners = new Listeners();
  #paused = false;
  #source;
  #lowWaterMark;

  /**
   * @param {Source} source
   * @param {string | symbol} name
   * @param {IterationOptions} options
   */
  constructor(source, name, options) {
    const signal = liveSignal(options);
    const { highWaterMark = Number.MAX_SAFE_INTEGER, lowWaterMark = 1, close = [] } = options;
    validate.checkInteger(highWaterMark, 'options.highWaterMark', 1);
    validate.checkInteger(lowWaterMark, 'options.lowWaterMark', 1);
    this.#source = /** @type {import('node:stream').Readable} */ (source);
    this.#lowWaterMark = lowWaterMark;
    /** @param {unknown[]} args */
    const onEvent = (...args) => this.#deliver(args, highWaterMark);
    this.#listeners.add(() => listen(source, name, onEvent));
    this.#listeners.addFailures(source, name, signal, (error) => this.#fail(error));
    for (const ending of close)
      this.#listeners.add(() => listen(source, ending, () => this.return()));
  }

  /**
   * @param {unknown[]} value
   * @param {number} highWaterMark
   */
  #deliver(value, highWaterMark) {
    const reader = takeFirst(this.#readers);
    if (reader) {
      reader.resolve({ value, done: false });
    } else if (this.#unread.add(value).size > highWaterMark && !this.#paused) {
      this.#paused = true;
      this.#source.pause();
    }
  }

  /** @param {unknown} error */
  #fail(error) {
    const reader = takeFirst(this.#readers);
    if (reader) reader.reject(error);
    else this.#failure = { error };
    this.return();
  }

  /** @returns {Promise<Step>} */
  next() {
    const value = takeFirst(this.#unread);
    if (value) {
      if (this.#paused && this.#unread.size < this.#lowWaterMark) {
        this.#paused = false;
        this.#source.resume();
      }
      return Promise.resolve({ value, done: false });
    }
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) return Promise.reject(failure.error);
    if (this.#listeners.hasEnded) return this.return();
    /** @type {PromiseWithResolvers<Step>} */
    const reader = Promise.withResolvers();
    this.#readers.add(reader);
    return reader.promise;
  }

  /** @returns {Promise<Step>} */
  return() {
    this.#listeners.end();
    for (const reader of this.#readers) reader.resolve({ value: undefined, done: true });
    this.#readers.clear();
    return Promise.resolve({ value: undefined, done: true });
  }

  /** @param {unknown} error */
  throw(error) {
    if (!(error instanceof Error)) {
      throw invalidArgType('EventEmitter.AsyncIterator', 'Error', error);
    }
    this.#fail(error);
  }

  [Symbol.asyncIterator]() {
    return this;
  }
}

/**
 * @template T
 * @param {Set<T>} queue
 */
function takeFirst(queue) {
  const [first] = queue;
  return queue.delete(first) ? first : undefined;
}

/**
 * @param {Source} source
 * @param {string | symbol} name
 * @param {IterationOptions} [options]
 */
function on(source, name, options = {}) {
  return new EventIterator(source, name, options);
}

module.exports = { on, once };
