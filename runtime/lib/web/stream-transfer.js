'use strict';
// A transferred web stream stays where it is, locked, and a new one drives it through a channel.

const { newChannel } = require('../../bind/message');
const { DOMException } = require('./dom-exception');
const streams = require('./streams');

/** @import { Port } from '../../bind/message' */
/** @import { Codec, Job } from './clone-hosts' */

/**
 * Answers calls to the methods of a reader or a writer.
 * @param {{ locked: boolean }} stream
 * @param {() => any} lock
 * @param {Job} job
 */
function serve(stream, lock, { afterwards, codec }) {
  if (stream.locked) throw new DOMException('Cannot transfer a locked stream', 'DataCloneError');
  const [near, far] = newChannel();
  afterwards.push(() => {
    const holder = lock();
    /** @type {(id: number, method: string, argument: unknown) => Promise<void>} */
    async function answer(id, method, argument) {
      try {
        near.post(codec.pack([id, true, await holder[method](argument)]));
      } catch (error) {
        near.post(codec.pack([id, false, error]));
      }
    }
    near.listen(
      (message) => {
        const [id, method, argument] = codec.unpack(message)[0];
        answer(id, method, argument).catch(() => near.close());
      },
      () => holder.releaseLock(),
    );
    near.setStarted(true);
  });
  return far;
}

/**
 * @param {Port} port
 * @param {Codec} codec
 * @returns {(method: string, argument?: unknown) => Promise<any>}
 */
function connect(port, codec) {
  /** @type {Map<number, PromiseWithResolvers<unknown>>} */
  const calls = new Map();
  let lastId = 0;
  const gone = () => new DOMException('The stream has gone with its thread', 'InvalidStateError');
  port.listen(
    (message) => {
      const [id, isDone, result] = codec.unpack(message)[0];
      calls.get(id)?.[isDone ? 'resolve' : 'reject'](result);
      calls.delete(id);
      if (calls.size === 0) port.unref();
    },
    () => calls.forEach((call) => call.reject(gone())),
  );
  port.setStarted(true);
  return async (method, argument) => {
    if (!port.post(codec.pack([++lastId, method, argument]))) throw gone();
    const call = Promise.withResolvers();
    calls.set(lastId, call);
    port.ref();
    return call.promise;
  };
}

const readable = {
  /** @type {(stream: ReadableStream, job: Job) => Port} */
  send: (stream, job) => serve(stream, () => stream.getReader(), job),

  /** @type {(port: Port, codec: Codec) => object} */
  receive(port, codec) {
    const call = connect(port, codec);
    /** @type {import('node:stream/web').UnderlyingDefaultSource} */
    const source = {
      async pull(controller) {
        const { done, value } = await call('read').catch((error) => {
          port.close();
          throw error;
        });
        if (!done) return controller.enqueue(value);
        port.close();
        return controller.close();
      },
      cancel: (reason) => call('cancel', reason).finally(() => port.close()),
    };
    return new streams.ReadableStream(source, { highWaterMark: 0 });
  },
};

const writable = {
  /** @type {(stream: WritableStream, job: Job) => Port} */
  send: (stream, job) => serve(stream, () => stream.getWriter(), job),

  /** @type {(port: Port, codec: Codec) => object} */
  receive(port, codec) {
    const call = connect(port, codec);
    return new streams.WritableStream({
      write: (chunk) => call('write', chunk),
      close: () => call('close').finally(() => port.close()),
      abort: (reason) => call('abort', reason).finally(() => port.close()),
    });
  },
};

const transform = {
  /** @type {(stream: TransformStream, job: Job) => Port[]} */
  send: (stream, job) => [readable.send(stream.readable, job), writable.send(stream.writable, job)],

  /** @type {(ports: Port[], codec: Codec) => object} */
  receive: ([output, input], codec) =>
    Object.create(streams.TransformStream.prototype, {
      readable: { value: readable.receive(output, codec) },
      writable: { value: writable.receive(input, codec) },
    }),
};

module.exports = { ReadableStream: readable, TransformStream: transform, WritableStream: writable };
