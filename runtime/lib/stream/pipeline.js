'use strict';
// pipeline(): joins streams, iterables and functions, and tears all down when one fails.

const { queueMicrotask } = require('../../bind/timers');
const errors = require('../internal/errors');
const validate = require('../internal/validate');
const { destroy } = require('./abort');
const { alreadyDestroyed, prematureClose } = require('./errors');
const { finished } = require('./finished');
const status = require('./status');

/** @import { Streamish } from './state' */
/** @typedef {(error: Error | undefined, value?: unknown) => void} Completion */

const SOURCE_KINDS = ['Readable', 'Iterable', 'AsyncIterable', 'ReadableStream', 'TransformStream'];

/**
 * Errors that are the result of another error, which replaces them if it is reported.
 * @param {NodeJS.ErrnoException} error
 */
const isSymptom = (error) =>
  error.code === 'ERR_STREAM_PREMATURE_CLOSE' || error.name === 'AbortError';

/**
 * @param {Streamish} source
 * @returns {Iterable<unknown> | AsyncIterable<unknown>}
 */
function iterableOf(source) {
  if (status.isWebPair(source)) return source.readable;
  if (status.isIterable(source)) return source;
  if (status.canRead(source))
    return require('./iterate').iterate(require('./readable').Readable, source);
  throw errors.invalidArgType('val', SOURCE_KINDS, source);
}

class Pipeline {
  /** How many stream ends and pumps have yet to report. */
  outstanding = 0;
  /** @type {Error | undefined} */
  error;
  /** @type {unknown} What a final function resolved to. */
  value;
  /** @type {((error: Error | undefined) => void)[]} */
  teardown = [];
  /** @type {(() => void)[]} Removes our listeners from a last stream that is still readable. */
  handover = [];
  /** @type {AbortController | undefined} Made only for stages that are functions. */
  controller;

  /**
   * @param {Completion} callback
   * @param {{ signal?: AbortSignal, end?: boolean }} options
   */
  constructor(callback, { signal, end }) {
    this.callback = callback;
    this.endsLast = end !== false;
    validate.checkSignal(signal, 'options.signal');
    if (!signal) return;
    const abort = () => this.stop(errors.abortError(signal));
    if (signal.aborted) queueMicrotask(abort);
    else signal.addEventListener('abort', abort);
    this.teardown.push(() => signal.removeEventListener('abort', abort));
  }

  /** Counts one more thing to wait for, and returns the function by which it reports. */
  expect() {
    this.outstanding++;
    /** @param {Error | null} [error] */
    return (error) => {
      const isLast = --this.outstanding === 0;
      if (error || isLast) this.stop(error);
      if (!isLast) return;
      if (!this.error) this.handover.forEach((release) => release());
      process.nextTick(this.callback, this.error, this.value);
    };
  }

  /** @param {Error | null | undefined} error */
  stop(error) {
    if (error && (!this.error || isSymptom(this.error))) this.error = error;
    while (this.teardown.length > 0) this.teardown.shift()?.(this.error);
    this.controller?.abort();
  }

  stageOptions() {
    this.controller ??= new (require('../web/abort').AbortController)();
    return { signal: this.controller.signal };
  }

  /**
   * @param {Streamish[]} stages
   * @returns {Streamish} The last stage, as a stream.
   */
  join(stages) {
    let upstream;
    for (const [index, stage] of stages.entries()) {
      const isLast = index === stages.length - 1;
      if (status.isNodeStream(stage)) this.supervise(stage, index === 0, isLast);
      if (index === 0) upstream = this.open(stage);
      else if (typeof stage === 'function') upstream = this.apply(upstream, stage, index, isLast);
      else upstream = this.connect(upstream, stage, isLast);
    }
    return upstream;
  }

  /**
   * @param {Streamish} stream
   * @param {boolean} isFirst
   * @param {boolean} isLast
   */
  supervise(stream, isFirst, isLast) {
    if (!isFirst && (stream.closed || stream.destroyed)) {
      const message = 'Cannot pipe to a closed or destroyed stream';
      throw errors.nodeError(Error, 'ERR_STREAM_UNABLE_TO_PIPE', message);
    }
    const livesOn = isLast && status.isReadable(stream);
    if (!isLast || this.endsLast) {
      let complete = false;
      stream.on('close', () => (complete = true));
      const sides = { readable: !isLast, writable: !isFirst };
      const unwatch = finished(stream, sides, (error) => (complete = !error));
      this.teardown.push((error) => complete || destroy(stream, error ?? alreadyDestroyed('pipe')));
      if (livesOn) this.handover.push(unwatch);
    }
    /** @param {Error} error */
    const onError = (error) => error && !isSymptom(error) && this.stop(error);
    stream.on('error', onError);
    if (livesOn) this.handover.push(() => stream.removeListener('error', onError));
  }

  /** @param {Streamish} source */
  open(source) {
    if (typeof source === 'function') {
      const made = source(this.stageOptions());
      if (status.isIterable(made)) return made;
      throw errors.invalidReturnValue('Iterable, AsyncIterable or Stream', 'source', made);
    }
    if (status.isIterable(source) || status.canRead(source) || status.isWebPair(source)) {
      return source;
    }
    return require('./duplex-from').duplexFrom(source, 'body');
  }

  /**
   * @param {Streamish} upstream
   * @param {Function} stage
   * @param {number} index
   * @param {boolean} isLast
   */
  apply(upstream, stage, index, isLast) {
    const made = stage(iterableOf(upstream), this.stageOptions());
    const isAsyncIterable = typeof made?.[Symbol.asyncIterator] === 'function';
    if (!isLast) {
      if (isAsyncIterable) return made;
      throw errors.invalidReturnValue('AsyncIterable', `transform[${index - 1}]`, made);
    }
    // The caller is promised a stream, so the function's result is passed through one.
    const output = new (require('./transform').PassThrough)({ objectMode: true });
    if (typeof made?.then === 'function') this.awaitResult(made, output);
    else if (isAsyncIterable) this.pump(made, output, this.endsLast);
    else throw errors.invalidReturnValue('AsyncIterable or Promise', 'destination', made);
    let complete = false;
    const sides = { readable: false, writable: true };
    this.handover.push(finished(output, sides, (error) => (complete = !error)));
    this.teardown.push((error) => complete || !error || output.destroy(error));
    return output;
  }

  /**
   * @param {PromiseLike<unknown>} result
   * @param {import('node:stream').Duplex} output
   */
  awaitResult(result, output) {
    const report = this.expect();
    result.then(
      (value) => {
        this.value = value;
        if (value !== undefined && value !== null) output.write(value);
        if (this.endsLast) output.end();
        report();
      },
      (error) => {
        output.destroy(error);
        report(error);
      },
    );
  }

  /**
   * @param {Streamish} upstream
   * @param {Streamish} sink
   * @param {boolean} isLast
   * @returns {Streamish}
   */
  connect(upstream, sink, isLast) {
    const ends = !isLast || this.endsLast;
    if (status.isWebPair(sink) || status.isWeb(sink, 'WritableStream')) {
      this.pumpToWeb(iterableOf(upstream), (sink.writable ?? sink).getWriter(), ends);
    } else if (!status.isNodeStream(sink)) {
      const duplex = require('./duplex-from').duplexFrom(sink, 'body');
      this.supervise(duplex, false, isLast);
      return this.connect(upstream, duplex, isLast);
    } else if (status.canRead(upstream)) {
      const unwatch = this.pipe(upstream, sink, ends);
      if (isLast && status.isReadable(sink)) this.handover.push(unwatch);
    } else {
      this.pump(iterableOf(upstream), sink, ends);
    }
    return sink;
  }

  /**
   * @param {Streamish} source
   * @param {Streamish} sink
   * @param {boolean} ends
   */
  pipe(source, sink, ends) {
    const sourceDone = this.expect();
    const sinkDone = ends
      ? this.expect()
      : (/** @type {Error | undefined} */ error) => error && this.stop(error);
    let delivered = false;
    sink.on('close', () => delivered || this.stop(prematureClose()));
    source.pipe(sink, { end: false });
    const onEnd = () => {
      delivered = true;
      if (ends) sink.end();
    };
    if (status.readToEnd(source)) process.nextTick(onEnd);
    else source.once('end', onEnd);

    finished(source, { readable: true, writable: false }, (error) => {
      const side = source._readableState;
      // Sources from npm's readable-stream 2 and 3 may close while they still have data to give.
      const stillDraining = side?.ended && !side.life && !side.errored && !side.errorEmitted;
      if (error?.code === 'ERR_STREAM_PREMATURE_CLOSE' && stillDraining) {
        source.once('end', sourceDone).once('error', sourceDone);
      } else {
        sourceDone(error);
      }
    });
    return finished(sink, { readable: false, writable: true }, sinkDone);
  }

  /**
   * @param {Iterable<unknown> | AsyncIterable<unknown>} source
   * @param {Streamish} sink
   * @param {boolean} ends
   */
  async pump(source, sink, ends) {
    const report = this.expect();
    const gate = new (require('./iterate').DrainGate)(sink);
    try {
      if (sink.writableNeedDrain) await gate.opened();
      for await (const chunk of source) {
        if (!sink.write(chunk)) await gate.opened();
      }
      if (ends) await gate.end();
      report();
    } catch (error) {
      report(gate.explain(error));
    } finally {
      gate.release();
    }
  }

  /**
   * @param {Iterable<unknown> | AsyncIterable<unknown>} source
   * @param {WritableStreamDefaultWriter} writer
   * @param {boolean} ends
   */
  async pumpToWeb(source, writer, ends) {
    const report = this.expect();
    try {
      for await (const chunk of source) {
        await writer.ready;
        // A failure shows in the next `ready`.
        writer.write(chunk).catch(() => {});
      }
      await writer.ready;
      if (ends) await writer.close();
      report();
    } catch (error) {
      await writer.abort(error).then(() => report(error), report);
    }
  }
}

/**
 * @param {Streamish[]} stages
 * @param {Completion} callback
 * @param {{ signal?: AbortSignal, end?: boolean }} options
 */
function runPipeline(stages, callback, options) {
  if (stages.length === 1 && Array.isArray(stages[0])) stages = stages[0];
  if (stages.length < 2) throw errors.missingArgs('streams');
  return new Pipeline(callback, options).join(stages);
}

/** @param {Streamish[]} stages The last is the callback. */
function pipeline(...stages) {
  const callback = stages.pop();
  validate.checkFunction(callback, 'streams[stream.length - 1]');
  return runPipeline(stages, /** @type {Completion} */ (callback), {});
}

module.exports = { pipeline, runPipeline };
