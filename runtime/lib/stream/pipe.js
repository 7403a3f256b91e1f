'use strict';
// pipe() and unpipe().

/** @import { Streamish } from './state' */
/** @typedef {import('node:stream').Readable} Readable */

/** The listeners that one pipe() call puts on its two ends. */
class Pipe {
  connected = true;
  watchingDrain = false;

  /**
   * @param {Readable} source
   * @param {Streamish} sink
   * @param {boolean} endsSink
   */
  constructor(source, sink, endsSink) {
    this.source = source;
    this.sink = sink;
    this.onEnd = endsSink ? () => sink.end() : () => source.unpipe(sink);

    if (source._readableState.endEmitted) process.nextTick(this.onEnd);
    else source.once('end', this.onEnd);
    sink.on('unpipe', this.onUnpipe);
    source.on('data', this.onData);
    // First, so that the pipe is gone by the time the program's own listeners run.
    sink[sink.prependListener ? 'prependListener' : 'on']('error', this.onError);
    sink.once('close', this.onSinkGone);
    sink.once('finish', this.onSinkGone);
  }

  /** @param {unknown} chunk */
  onData = (chunk) => {
    try {
      if (this.sink.write(chunk) === false) this.awaitDrain();
    } catch (error) {
      this.sink.destroy(error);
    }
  };

  awaitDrain() {
    const { source, sink } = this;
    // The write that filled the sink may also have unpiped it, and then no drain will resume us.
    if (this.connected) {
      const side = source._readableState;
      side.hasForked = side.pipes.length > 1;
      if (side.pipes.includes(sink)) (side.awaitDrainWriters ??= new Set()).add(sink);
      source.pause();
    }
    if (!this.watchingDrain) sink.on('drain', this.onDrain);
    this.watchingDrain = true;
  }

  onDrain = () => {
    const side = this.source._readableState;
    side.awaitDrainWriters?.delete(this.sink);
    if (side.awaitDrainWriters?.size) return;
    side.awaitDrainWriters = null;
    if (side.dataListening) this.source.resume();
  };

  /** @param {Error} error */
  onError = (error) => {
    const sink = this.sink;
    this.source.unpipe(sink);
    sink.removeListener('error', this.onError);
    if (sink.listeners('error').length > 0) return;
    // Our listener must not make an error look handled.
    const life = (sink._writableState ?? sink._readableState)?.life;
    if (life && !life.errorEmitted) life.fail(error);
    else sink.emit('error', error);
  };

  onSinkGone = () => {
    this.source.unpipe(this.sink);
  };

  /**
   * @param {Readable} source
   * @param {{ hasUnpiped: boolean }} [claim] One unpipe() undoes only one of several equal pipes.
   */
  onUnpipe = (source, claim) => {
    if (source !== this.source || claim?.hasUnpiped !== false) return;
    claim.hasUnpiped = true;
    this.connected = false;
    const sink = this.sink;
    sink.removeListener('close', this.onSinkGone);
    sink.removeListener('finish', this.onSinkGone);
    sink.removeListener('drain', this.onDrain);
    sink.removeListener('error', this.onError);
    sink.removeListener('unpipe', this.onUnpipe);
    source.removeListener('end', this.onEnd);
    source.removeListener('data', this.onData);
    const side = source._readableState;
    const sinkIsFull = this.watchingDrain && (sink._writableState?.needDrain ?? true);
    if (side.hasForked ? this.watchingDrain : sinkIsFull && side.awaitDrainWriters) this.onDrain();
  };
}

/**
 * @param {Readable} source
 * @param {Streamish} sink
 * @param {{ end?: boolean }} [options]
 */
function pipe(source, sink, options) {
  const side = source._readableState;
  if (side.pipes.push(sink) > 1) side.hasForked = true;
  const link = new Pipe(source, sink, options?.end !== false && !sink._isStdio);
  sink.emit('pipe', source);
  if (sink.writableNeedDrain === true) link.awaitDrain();
  else if (!side.flowing) source.resume();
  return sink;
}

/**
 * @param {Readable} source
 * @param {NodeJS.WritableStream} [sink] All of them if absent.
 */
function unpipe(source, sink) {
  const { pipes } = source._readableState;
  const index = sink ? pipes.indexOf(sink) : 0;
  if (index < 0) return;
  const removed = pipes.splice(index, sink ? 1 : pipes.length);
  if (pipes.length === 0) source.pause();
  for (const each of removed) each.emit('unpipe', source, { hasUnpiped: false });
}

/**
 * The pipe() of a bare Stream, which has events but no queue. `send` and `combined-stream` use it.
 * @param {Streamish} source
 * @param {Streamish} sink
 * @param {{ end?: boolean }} [options]
 */
function pipeEmitter(source, sink, options) {
  let endsSink = options?.end !== false && !sink._isStdio;
  /** @param {'end' | 'destroy'} method */
  const closeSink = (method) => {
    if (endsSink) sink[method]?.();
    endsSink = false;
    disconnect();
  };
  /**
   * @this {NodeJS.EventEmitter}
   * @param {Error} error
   */
  function onError(error) {
    disconnect();
    if (this.listeners('error').length === 0) this.emit('error', error);
  }
  /** @param {unknown} chunk */
  const onData = (chunk) => sink.writable && sink.write(chunk) === false && source.pause?.();
  const listeners = [
    [source, 'data', onData],
    [sink, 'drain', () => source.readable && source.resume?.()],
    [source, 'end', () => closeSink('end')],
    [source, 'close', () => closeSink('destroy')],
    [sink, 'close', disconnect],
    [source, 'error', onError],
    [sink, 'error', onError],
  ];
  function disconnect() {
    for (const [emitter, name, listener] of listeners) emitter.removeListener(name, listener);
  }
  for (const [emitter, name, listener] of listeners) {
    emitter[name === 'error' && emitter.prependListener ? 'prependListener' : 'on'](name, listener);
  }
  sink.emit('pipe', source);
  return sink;
}

module.exports = { pipe, pipeEmitter, unpipe };
