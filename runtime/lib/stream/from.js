'use strict';
// Readables made from iterables, and from streams that have only events.

const { Buffer } = require('../buffer/class');
const { invalidArgType } = require('../internal/errors');
const { combineErrors, nullChunk } = require('./errors');

/** @import { Callback, Streamish } from './state' */
/** @typedef {import('node:stream').ReadableOptions} Options */
/** @typedef {new (options: Options) => import('node:stream').Readable} ReadableClass */

/** Pushes an iterator's values, synchronously for as long as they come that way. */
class Feeder {
  feeding = false;

  /** @param {any} iterable */
  constructor(iterable) {
    this.isAsync = Boolean(iterable?.[Symbol.asyncIterator]);
    if (!this.isAsync && !iterable?.[Symbol.iterator]) {
      throw invalidArgType('iterable', ['Iterable'], iterable);
    }
    /** @type {Iterator<unknown> | AsyncIterator<unknown>} */
    this.iterator = iterable[this.isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  }

  /** @param {import('node:stream').Readable} stream */
  async feed(stream) {
    if (this.feeding) return;
    this.feeding = true;
    try {
      for (let wanted = true; wanted;) {
        const next = this.iterator.next();
        const step = /** @type {IteratorResult<any>} */ (this.isAsync ? await next : next);
        if (step.done) return void stream.push(null);
        const isPromise = !this.isAsync && typeof step.value?.then === 'function';
        const value = isPromise ? await step.value : step.value;
        if (value === null) throw nullChunk();
        wanted = stream.push(value);
      }
      this.feeding = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  /** @param {Error | null} error */
  async close(error) {
    const iterator = this.iterator;
    if (error && typeof iterator.throw === 'function') {
      const { value, done } = await iterator.throw(error);
      await value;
      if (done) return;
    }
    if (typeof iterator.return === 'function') await (await iterator.return()).value;
  }

  /**
   * @param {Error | null} error
   * @param {Callback} callback
   */
  destroy(error, callback) {
    this.close(error).then(
      () => process.nextTick(callback, error),
      (failure) => process.nextTick(callback, combineErrors(error, failure)),
    );
  }
}

/**
 * @param {ReadableClass} Class
 * @param {unknown} iterable
 * @param {import('node:stream').DuplexOptions} [options]
 */
function readableFrom(Class, iterable, options) {
  const settings = /** @type {Options} */ (options);
  if (typeof iterable === 'string' || iterable instanceof Buffer) {
    const whole = new Class({ objectMode: true, ...settings });
    whole._read = () => {
      whole.push(iterable);
      whole.push(null);
    };
    return whole;
  }
  const feeder = new Feeder(iterable);
  const stream = new Class({ objectMode: true, highWaterMark: 1, ...settings });
  const destroyOption = stream._destroy;
  stream._read = () => feeder.feed(stream);
  stream._destroy = (error, callback) => {
    destroyOption.call(stream, error, (failure) => feeder.destroy(failure ?? error, callback));
  };
  return stream;
}

/**
 * @param {import('node:stream').Readable} stream
 * @param {Streamish} source
 */
function wrap(stream, source) {
  let held = false;
  source.on('data', (/** @type {unknown} */ chunk) => {
    if (stream.push(chunk) || !source.pause) return;
    held = true;
    source.pause();
  });
  source.on('end', () => stream.push(null));
  source.on('error', (/** @type {Error} */ error) => stream._readableState.life.fail(error));
  for (const name of ['close', 'destroy']) source.on(name, () => stream.destroy());
  stream._read = () => {
    if (!held) return;
    held = false;
    source.resume?.();
  };
  for (const [name, member] of Object.entries(source)) {
    if (typeof member === 'function' && !(name in stream)) {
      Reflect.set(stream, name, member.bind(source));
    }
  }
  return stream;
}

/**
 * @param {ReadableClass} Readable
 * @param {Streamish} source
 * @param {Options} [options]
 */
function wrapInReadable(Readable, source, options) {
  const objectMode = source.readableObjectMode ?? source.objectMode ?? true;
  const stream = new Readable({ objectMode, ...options });
  stream._destroy = (error, callback) => {
    require('./abort').destroy(source, error);
    callback(error);
  };
  return wrap(stream, source);
}

module.exports = { readableFrom, wrap, wrapInReadable };
