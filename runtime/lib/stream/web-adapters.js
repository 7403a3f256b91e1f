'use strict';
// toWeb and fromWeb.

const { abortError, invalidArgType } = require('../internal/errors');
const validate = require('../internal/validate');
const web = require('../web/streams');
const { destroy } = require('./abort');
const { prematureClose } = require('./errors');
const { finished } = require('./finished');
const status = require('./status');

/** @import { Callback, Streamish } from './state' */
/** @typedef {import('node:stream').DuplexOptions} FromWebOptions */
/** @typedef {import('node:stream').Readable | import('node:stream').Writable} Stream */
/** @typedef {new (options: object) => Stream} StreamClass */

/** @type {(value: unknown) => unknown} */
const unchanged = (value) => value;

/** @param {NodeJS.ErrnoException} error */
const asAbort = (error) =>
  error?.code === 'ERR_STREAM_PREMATURE_CLOSE' ? abortError({ reason: error }) : error;

/** @type {(objectMode: boolean, highWaterMark: number) => object} */
const strategyFor = (objectMode, highWaterMark) =>
  objectMode
    ? { highWaterMark }
    : {
        highWaterMark,
        size: (/** @type {{ byteLength?: number, length?: number }} */ chunk) =>
          chunk?.byteLength ?? chunk?.length ?? 1,
      };

/** @type {(stream: Streamish, options?: { strategy?: object, type?: string }, explain?: (error: unknown) => unknown) => ReadableStream} */
function readableToWeb(stream, options = {}, explain = unchanged) {
  if (typeof stream?._readableState !== 'object')
    throw invalidArgType('streamReadable', 'stream.Readable', stream);
  validate.checkObject(options, 'options');
  validate.checkOneOf(options.type, 'options.type', ['bytes', undefined]);
  const { readableObjectMode: objectMode, readableHighWaterMark: highWaterMark } = stream;
  let open = true;
  const source = {
    type: options.type,
    start(
      /** @type {ReadableStreamDefaultController & Partial<ReadableByteStreamController>} */ controller,
    ) {
      stream.pause();
      finished(stream, { writable: false }, (error) => {
        if (!open) return;
        open = false;
        if (error) return controller.error(explain(asAbort(error)));
        controller.close();
        controller.byobRequest?.respond(0);
      });
      stream.on('data', (/** @type {unknown} */ chunk) => {
        if (!open) return;
        // A copy, which the reader may transfer.
        controller.enqueue(
          !objectMode && chunk instanceof Uint8Array ? new Uint8Array(chunk) : chunk,
        );
        if ((controller.desiredSize ?? 0) <= 0) stream.pause();
      });
    },
    pull: () => void stream.resume(),
    cancel(/** @type {unknown} */ reason) {
      open = false;
      destroy(stream, reason);
    },
  };
  const strategy = options.type
    ? { highWaterMark }
    : (options.strategy ?? strategyFor(objectMode, highWaterMark));
  return new web.ReadableStream(/** @type {object} */ (source), strategy);
}

/** @type {(stream: Streamish, explain?: (error: unknown) => unknown, prepare?: (chunk: unknown) => unknown) => WritableStream} */
function writableToWeb(stream, explain = unchanged, prepare = unchanged) {
  if (typeof stream?.write !== 'function' || typeof stream.on !== 'function') {
    throw invalidArgType('streamWritable', 'stream.Writable', stream);
  }
  /** The write that waits for 'drain', or the close that waits for 'finish'. @type {PromiseWithResolvers<void> | undefined} */
  let waiting;
  let closing = false;
  const wait = () => (waiting = Promise.withResolvers()).promise;
  stream.on('drain', () => closing || waiting?.resolve());
  return new web.WritableStream(
    {
      start(controller) {
        finished(stream, { readable: false }, (error) => {
          if (closing && !error) return waiting?.resolve();
          const reason = error ? explain(asAbort(error)) : abortError();
          waiting?.reject(reason);
          return controller.error(reason);
        });
      },
      write(chunk) {
        try {
          return stream.write(prepare(chunk)) ? undefined : wait();
        } catch (error) {
          destroy(stream, error);
          throw error;
        }
      },
      close() {
        closing = true;
        stream.end();
        return wait();
      },
      abort: (reason) => destroy(stream, reason),
    },
    strategyFor(stream.writableObjectMode, stream.writableHighWaterMark),
  );
}

/** @type {(stream: Streamish, options?: { readableType?: string, type?: string }) => { readable: ReadableStream, writable: WritableStream }} */
function duplexToWeb(stream, options) {
  if (typeof stream?._writableState !== 'object' || typeof stream._readableState !== 'object') {
    throw invalidArgType('duplex', 'stream.Duplex', stream);
  }
  return {
    writable: writableToWeb(stream),
    readable: readableToWeb(stream, { type: options?.readableType ?? options?.type }),
  };
}

/**
 * Calls back on a tick, so that what the callback throws is not taken for a rejection.
 * @type {(promise: Promise<unknown>, callback: Callback) => void}
 */
const report = (promise, callback) =>
  void promise.then(
    () => process.nextTick(callback),
    (error) => process.nextTick(callback, error),
  );

/**
 * A Node stream that reads from one web stream, writes to another, or both.
 * @type {(Class: StreamClass, readable: Streamish, writable: Streamish, options?: FromWebOptions) => Stream}
 */
function fromWeb(Class, readable, writable, options = {}) {
  validate.checkObject(options, 'options');
  const {
    highWaterMark,
    encoding,
    objectMode = false,
    decodeStrings,
    signal,
    allowHalfOpen = false,
  } = options;
  validate.checkBoolean(objectMode, 'options.objectMode');
  const reader = readable?.getReader();
  const writer = writable?.getWriter();
  const { stateOf } = require('./web-state');
  // Each half is used only if its web stream was given.
  const stream = /** @type {import('node:stream').Duplex} */ (
    new Class({
      highWaterMark,
      encoding,
      objectMode,
      decodeStrings,
      signal,
      allowHalfOpen,
      read() {
        reader
          .read()
          .then((/** @type {IteratorResult<unknown>} */ { done, value }) =>
            stream.push(done ? null : value),
          )
          .catch(abandon);
      },
      /** @type {(chunk: unknown, encoding: string, callback: Callback) => void} */
      write: (chunk, _encoding, callback) =>
        report(
          writer.ready.then(() => writer.write(chunk)),
          callback,
        ),
      final: (/** @type {Callback} */ callback) => report(writer.close(), callback),
      /** @type {(error: Error | null, callback: Callback) => void} */
      destroy(error, callback) {
        const endings = [];
        if (reader && stateOf(readable) === 'readable') endings.push(reader.cancel(error));
        if (writer && stateOf(writable) === 'writable')
          endings.push(error ? writer.abort(error) : writer.close());
        report(Promise.all(endings), (failure) => callback(error ?? failure));
      },
    })
  );
  /** @param {unknown} error */
  function abandon(error) {
    destroy(stream, error);
  }
  reader?.closed.catch(abandon);
  writer?.closed.then(() => stream.writableEnded || abandon(prematureClose()), abandon);
  return stream;
}

/** @type {(stream: Streamish, name: string, className: 'ReadableStream' | 'WritableStream') => Streamish} */
function checked(stream, name, className) {
  if (!status.isWeb(stream, className)) throw invalidArgType(name, className, stream);
  return stream;
}

/** @type {(Readable: StreamClass, stream: Streamish, options?: FromWebOptions) => Stream} */
const readableFromWeb = (Readable, stream, options) =>
  fromWeb(Readable, checked(stream, 'readableStream', 'ReadableStream'), null, options);

/** @type {(Writable: StreamClass, stream: Streamish, options?: FromWebOptions) => Stream} */
const writableFromWeb = (Writable, stream, options) =>
  fromWeb(Writable, null, checked(stream, 'writableStream', 'WritableStream'), options);

/** @type {(Duplex: StreamClass, pair: Streamish, options?: FromWebOptions) => Stream} */
function duplexFromWeb(Duplex, pair, options) {
  if (Object(pair) !== pair) throw invalidArgType('pair', 'object', pair);
  const readable = checked(pair.readable, 'pair.readable', 'ReadableStream');
  const writable = checked(pair.writable, 'pair.writable', 'WritableStream');
  return fromWeb(Duplex, readable, writable, options);
}

module.exports = {
  duplexFromWeb,
  duplexToWeb,
  readableFromWeb,
  readableToWeb,
  writableFromWeb,
  writableToWeb,
};
