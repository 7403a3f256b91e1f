'use strict';
// The stream classes of node:zlib.

const { Buffer } = require('../buffer/class');
const { callableClass } = require('../internal/define');
const { finished } = require('../stream/finished');
const { Transform } = require('../stream/classes');
const { Engine, MODES, ranged } = require('./engine');

/** @typedef {(error?: any) => void} Callback */

const STATE = Symbol('state');

/** Writing one of these asks for the flush of its index, in order with the data. */
const FLUSH_REQUESTS = Array.from({ length: 6 }, () => Buffer.alloc(0));

/** Feeds one chunk at a time through the engine, and stops while the reader is behind. */
class Pump {
  /** What is left of the buffer that output goes into. */
  room = Buffer.alloc(0);
  /** @type {(() => void) | undefined} */
  resume;
  isBusy = false;

  /**
   * @param {import('node:stream').Transform} stream
   * @param {Engine} engine
   */
  constructor(stream, engine) {
    this.stream = stream;
    this.engine = engine;
  }

  /** @type {(input: Uint8Array, flush: number, callback: Callback) => void} */
  run(input, flush, callback) {
    const { stream, engine } = this;
    if (stream.destroyed) return process.nextTick(callback);
    if (this.room.length === 0) this.room = Buffer.allocUnsafe(engine.chunkSize);
    /** @type {Parameters<Engine['codec']['step']>[0]} */
    const proceed = (error, progress) => {
      this.isBusy = false;
      if (error) return void stream.destroy(Engine.explain(error));
      const [read, written] = progress;
      const output = this.room.subarray(0, written);
      const rest = input.subarray(read);
      this.room = this.room.subarray(written);
      engine.bytesRead += read;
      const wantsMore = written === 0 || stream.destroyed || stream.push(output);
      if (stream.destroyed) return callback();
      if (this.room.length === 0) {
        const next = () => this.run(rest, flush, callback);
        if (wantsMore) next();
        else this.resume = next;
        return undefined;
      }
      // The codec leaves input only when its data has ended.
      const garbage = rest.length > 0 && engine.garbageError();
      if (rest.length > 0 && !garbage) stream.push(null);
      return callback(garbage || undefined);
    };
    this.isBusy = true;
    return void engine.codec.step(proceed, flush, input, this.room);
  }

  reset() {
    if (this.isBusy) throw new Error('Cannot reset zlib stream while a write is in progress');
    this.engine.reset();
  }
}

/** @type {(stream: any) => Pump} */
const pumpOf = (stream) => stream[STATE];

/**
 * Node's native handle, which minizlib and pngjs reach for.
 * @type {(stream: any, engine: Engine) => object}
 */
const handleFor = (stream, engine) => ({
  close: () => engine.codec.close(),
  reset: () => pumpOf(stream).reset(),
  /** @type {(flush: number, input: Uint8Array, inputAt: number, inputSize: number, output: Uint8Array, outputAt: number, room: number) => void} */
  writeSync(flush, input, inputAt, inputSize, output, outputAt, room) {
    const [read, written] = engine.codec.step(
      undefined,
      flush,
      input.subarray(inputAt, inputAt + inputSize),
      output.subarray(outputAt, outputAt + room),
    );
    stream._writeState = [room - written, inputSize - read];
  },
});

class ZlibBase extends Transform {
  get bytesWritten() {
    return pumpOf(this).engine.bytesRead;
  }

  /** With `_outOffset`, where a caller of the handle's writeSync has the output put. */
  get _outBuffer() {
    return Buffer.allocUnsafe(pumpOf(this).engine.chunkSize);
  }

  get _level() {
    return pumpOf(this).engine.level;
  }

  get _strategy() {
    return pumpOf(this).engine.strategy;
  }

  get _closed() {
    return !Reflect.get(this, '_handle');
  }

  /** @type {(chunk: globalThis.Buffer, encoding: string, callback: Callback) => void} */
  _transform(chunk, _encoding, callback) {
    const pump = pumpOf(this);
    const isLast = this.writableEnded && this.writableLength === chunk.length;
    const requested =
      chunk.length === 0 ? FLUSH_REQUESTS.indexOf(/** @type {never} */ (chunk)) : -1;
    pump.run(
      chunk,
      isLast ? pump.engine.finishFlush : requested < 0 ? pump.engine.flush : requested,
      callback,
    );
  }

  /** @param {Callback} callback */
  _flush(callback) {
    this._transform(Buffer.alloc(0), '', callback);
  }

  /** So that 'finish' does not wait for the reader. @param {Callback} callback */
  _final(callback) {
    callback();
  }

  /** @param {number} size */
  _read(size) {
    const { resume } = pumpOf(this);
    pumpOf(this).resume = undefined;
    if (resume) resume();
    else super._read(size);
  }

  /** @type {(error: Error | null, callback: Callback) => void} */
  _destroy(error, callback) {
    Object(this)._handle?.close();
    Reflect.set(this, '_handle', null);
    callback(error);
  }

  /** @type {(chunk: Uint8Array, flush: number, callback?: Callback) => globalThis.Buffer | void} */
  _processChunk(chunk, flush, callback) {
    return callback
      ? pumpOf(this).run(chunk, flush, callback)
      : pumpOf(this).engine.convert(undefined, chunk, flush);
  }

  /** @type {(kind?: number | Callback, callback?: Callback) => void} */
  flush(kind, callback) {
    if (typeof kind === 'function') [kind, callback] = [undefined, kind];
    const { lastFlush, fullFlush } = pumpOf(this).engine;
    const request = FLUSH_REQUESTS[ranged(kind, 'kind', 0, lastFlush, fullFlush)];
    if (!this.writableEnded) this.write(request, callback);
    else if (callback && this.writableFinished) process.nextTick(callback);
    else if (callback) this.once('end', callback);
    return undefined;
  }

  /** @type {(level: number, strategy: number, callback?: Callback) => void} */
  params(level, strategy, callback) {
    const { engine } = pumpOf(this);
    const settings = /** @type {const} */ ([
      ranged(level, 'level', -1, 9, -1),
      ranged(strategy, 'strategy', 0, 4, 0),
    ]);
    this.flush(engine.isZlib ? 2 : 1, () => {
      if (engine.isZlib && !this.destroyed) engine.setParams(...settings);
      callback?.();
    });
  }

  reset() {
    pumpOf(this).reset();
  }

  /** @param {Callback} [callback] */
  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  }
}

/** @type {Record<string, any>} */
const classes = {};
for (const [name, mode] of Object.entries(MODES)) {
  const Class = Object.defineProperty(class extends ZlibBase {}, 'name', { value: name });
  classes[name] = callableClass(Class, function (/** @type {any} */ options) {
    const engine = new Engine(mode, options);
    Reflect.apply(Transform, this, [
      {
        ...options,
        encoding: null,
        objectMode: false,
        writableObjectMode: false,
        flush: undefined,
      },
    ]);
    Object.assign(this, {
      [STATE]: new Pump(this, engine),
      _handle: handleFor(this, engine),
      _outOffset: 0,
      _chunkSize: engine.chunkSize,
      _finishFlushFlag: engine.finishFlush,
    });
  });
}

module.exports = { classes, pumpOf };
