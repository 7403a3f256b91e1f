'use strict';
// Duplex.from(): a Duplex for almost anything.

const errors = require('../internal/errors');
const { Duplex } = require('./duplex');
const { createFacade } = require('./facade');
const { finished } = require('./finished');
const { readableFrom, wrapInReadable } = require('./from');
const { Readable } = require('./readable');
const status = require('./status');
const { Writable } = require('./writable');

/** @import { Callback, Streamish } from './state' */

const BODY_KINDS = [
  'Blob',
  'ReadableStream',
  'WritableStream',
  'Stream',
  'Iterable',
  'AsyncIterable',
  'Function',
  '{ readable, writable } pair',
  'Promise',
];

/**
 * @param {Streamish} input
 * @param {Streamish} output
 */
function fromPair(input, output) {
  if (output && typeof output.read !== 'function') output = wrapInReadable(Readable, output);
  const facade = createFacade(input, output);
  /** @param {Error} [error] */
  const passOn = (error) => error && facade.destroy(error);
  if (input) finished(input, { readable: false }, passOn);
  if (output) finished(output, { writable: false }, passOn);
  // The source starts at once, so that its failure is heard even if nothing reads.
  if (facade.readable) process.nextTick(() => output.read(0));
  return facade;
}

/** Carries written chunks, one at a time, to a function that iterates over them. */
class Intake {
  /** @type {PromiseWithResolvers<{ chunk?: unknown, done?: boolean, callback: Callback }>} */
  next = Promise.withResolvers();
  controller = new (require('../web/abort').AbortController)();

  async *chunks() {
    for (;;) {
      const { chunk, done, callback } = await this.next.promise;
      this.next = Promise.withResolvers();
      process.nextTick(callback);
      if (this.controller.signal.aborted) throw errors.abortError(this.controller.signal);
      if (done) return;
      yield chunk;
    }
  }

  /** @returns {Required<Pick<import('node:stream').DuplexOptions, 'write' | 'final' | 'destroy'>>} */
  sink() {
    return {
      write: (chunk, _encoding, callback) => this.next.resolve({ chunk, callback }),
      final: (callback) => this.next.resolve({ done: true, callback }),
      destroy: (error, callback) => {
        this.controller.abort(error ?? undefined);
        this.next.resolve({ done: true, callback() {} });
        callback(error);
      },
    };
  }
}

/**
 * @param {Function} body
 * @param {string} name
 */
function fromFunction(body, name) {
  const intake = new Intake();
  const result = body(intake.chunks(), { signal: intake.controller.signal });
  const sink = intake.sink();
  if (status.canRead(result) && status.canWrite(result)) return result;
  if (status.isIterable(result)) return readableFrom(Duplex, result, sink);
  if (typeof result?.then !== 'function') {
    throw errors.invalidReturnValue('Iterable, AsyncIterable or AsyncFunction', name, result);
  }
  const consumed = Promise.resolve(result).then((value) => {
    if (value !== undefined && value !== null)
      throw errors.invalidReturnValue('nully', 'body', value);
  });
  const duplex = new Duplex({ ...sink, ...{ readable: false }, objectMode: true });
  consumed.catch((error) => duplex.destroy(error));
  duplex._final = (callback) => {
    sink.final.call(duplex, () => consumed.then(() => process.nextTick(callback), callback));
  };
  return duplex;
}

/** @param {PromiseLike<unknown>} promise */
function fromPromise(promise) {
  const duplex = new Duplex({ ...{ writable: false }, objectMode: true, read() {} });
  promise.then(
    (value) => {
      if (value !== undefined && value !== null) duplex.push(value);
      duplex.push(null);
    },
    (error) => duplex.destroy(error),
  );
  return duplex;
}

/**
 * @param {Streamish} body
 * @param {string} name What to call it in errors.
 * @returns {import('node:stream').Duplex}
 */
function duplexFrom(body, name) {
  if (status.isNodeStream(body)) {
    const [reads, writes] = [status.canRead(body), status.canWrite(body)];
    return reads && writes ? body : fromPair(writes ? body : null, reads ? body : null);
  }
  if (status.isWeb(body, 'ReadableStream')) return fromPair(null, Readable.fromWeb(body));
  if (status.isWeb(body, 'WritableStream')) return fromPair(Writable.fromWeb(body), null);
  if (typeof body === 'function') return fromFunction(body, name);
  if (typeof body?.arrayBuffer === 'function' && typeof body.size === 'number') {
    return fromPromise(body.arrayBuffer());
  }
  if (status.isIterable(body)) {
    const readOnly = { writable: false, objectMode: true };
    return /** @type {import('node:stream').Duplex} */ (readableFrom(Duplex, body, readOnly));
  }
  if (status.isWebPair(body)) return Duplex.fromWeb(body);
  if (typeof body?.readable === 'object' || typeof body?.writable === 'object') {
    /** @param {Streamish} side */
    const asStream = (side) => (!side || status.isNodeStream(side) ? side : duplexFrom(side, name));
    return fromPair(asStream(body.writable), asStream(body.readable));
  }
  if (typeof body?.then === 'function') return fromPromise(body);
  throw errors.invalidArgType(name, BODY_KINDS, body);
}

module.exports = { duplexFrom };
