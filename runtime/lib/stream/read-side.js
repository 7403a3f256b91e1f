'use strict';
// The reading half of a stream, which is its `_readableState`: chunks come in by push(), wait in
// a queue, and leave by read(). The fields that have no comment are named as packages expect.

const { Buffer } = require('../buffer/class');
const { nodeError, outOfRange, unknownEncoding } = require('../internal/errors');
const { getDefaultHighWaterMark, highWaterMarkOption } = require('./base');
const { Side } = require('./lifecycle');

const MAX_READ_BYTES = 2 ** 30;
/** Consumed slots are removed once there are this many and they make up half of the queue. */
const COMPACT_SLOTS = 1024;

class ReadSide extends Side {
  /** @type {import('node:stream').Duplex} */
  #stream;
  objectMode = false;
  /** @type {import('./state').Chunk[]} The queue, which starts at `bufferIndex`. */
  buffer = [];
  bufferIndex = 0;
  length = 0;
  /** @type {boolean | null} Null until a consumer has chosen a way to read. */
  flowing = null;
  /** `_read` has been called and has not pushed yet. */
  reading = false;
  /** Inside `_read`, or before the first: a push must not reach the consumer at once. */
  sync = true;
  ended = false;
  endEmitted = false;
  dataEmitted = false;
  /** The consumer found the queue empty, so the next data must emit 'readable'. */
  needReadable = false;
  /** A 'readable' event is scheduled. */
  emittedReadable = false;
  /** The end came with no consumer to tell, and nothing has been read since. */
  endUnnoticed = false;
  readableListening = false;
  dataListening = false;
  /** A read ahead is scheduled. */
  readingMore = false;
  resumeScheduled = false;
  /** @type {boolean | null} Which of pause() and resume() was called last. */
  paused = null;
  /** @type {import('node:string_decoder').StringDecoder | null} */
  decoder = null;
  /** @type {BufferEncoding | null} */
  encoding = null;
  /** @type {BufferEncoding} */
  defaultEncoding = 'utf8';
  /** @type {NodeJS.WritableStream[]} */
  pipes = [];
  /** It had several destinations when one was last added, or was full. */
  hasForked = false;
  /** @type {Set<NodeJS.WritableStream> | null} The destinations that are full. */
  awaitDrainWriters = null;
  /** @type {boolean | undefined} False when the side has been switched off. */
  readable;

  /**
   * @param {import('node:stream').Readable} stream
   * @param {import('./lifecycle').Lifecycle} life
   * @param {import('node:stream').DuplexOptions | undefined} options
   * @param {boolean} isDuplex
   */
  constructor(stream, life, options, isDuplex) {
    super(life);
    this.#stream = /** @type {import('node:stream').Duplex} */ (stream);
    if (!options) {
      this.highWaterMark = getDefaultHighWaterMark(false);
      return;
    }
    if (options.objectMode || (isDuplex && options.readableObjectMode)) this.objectMode = true;
    const markName = isDuplex ? 'readableHighWaterMark' : 'highWaterMark';
    this.highWaterMark = highWaterMarkOption(options, markName, this.objectMode);
    const { defaultEncoding, encoding, read } = options;
    if (defaultEncoding) {
      if (!Buffer.isEncoding(defaultEncoding)) throw unknownEncoding(defaultEncoding);
      this.defaultEncoding = defaultEncoding;
    }
    if (encoding) {
      this.decodeAs(encoding);
      this.encoding = encoding;
    }
    if (typeof read === 'function') stream._read = read;
  }

  get pipesCount() {
    return this.pipes.length;
  }

  afterConstruct() {
    if (this.needReadable) this.readAheadSoon();
  }

  undestroy() {
    this.reading = false;
    this.ended = this.endEmitted = this.readable === false;
  }

  /**
   * Turns what is queued, and all that follows, into text.
   * @param {BufferEncoding} encoding
   */
  decodeAs(encoding) {
    const { StringDecoder } = require('../string_decoder');
    const decoder = new StringDecoder(encoding);
    this.decoder = decoder;
    this.encoding = Reflect.get(decoder, 'encoding');
    const queued = this.buffer.slice(this.bufferIndex);
    const text = queued.map((chunk) => decoder.write(chunk)).join('');
    this.buffer = text === '' ? [] : [text];
    this.bufferIndex = 0;
    this.length = text.length;
  }

  hasRoom() {
    return !this.ended && (this.length < this.highWaterMark || this.length === 0);
  }

  /**
   * Takes a chunk from the producer.
   * @param {import('./state').Chunk} chunk
   * @param {boolean} undecoded Whether it has yet to pass through the decoder.
   * @returns {boolean} Whether more is welcome.
   */
  append(chunk, undecoded) {
    const life = this.life;
    if (this.ended) {
      life.fail(nodeError(Error, 'ERR_STREAM_PUSH_AFTER_EOF', 'stream.push() after EOF'));
      return false;
    }
    if (life.destroyed || life.errored) return false;
    if (undecoded && this.decoder) {
      chunk = this.decoder.write(chunk);
      if (chunk === '' && !this.objectMode) return this.appendNothing();
    }
    this.reading = false;
    this.addChunk(chunk, false);
    return this.hasRoom();
  }

  /** An empty push still answers `_read`. */
  appendNothing() {
    this.reading = false;
    this.readAheadSoon();
    return this.hasRoom();
  }

  /**
   * Takes a chunk back from the consumer.
   * @param {import('./state').Chunk} chunk
   */
  prepend(chunk) {
    const life = this.life;
    if (this.endEmitted) {
      const message = 'stream.unshift() after end event';
      life.fail(nodeError(Error, 'ERR_STREAM_UNSHIFT_AFTER_END_EVENT', message));
    } else if (life.destroyed || life.errored) {
      return false;
    } else {
      this.addChunk(chunk, true);
    }
    return this.hasRoom();
  }

  /**
   * @param {import('./state').Chunk} chunk
   * @param {boolean} atHead
   */
  addChunk(chunk, atHead) {
    if (this.flowing && this.length === 0 && !this.sync && this.dataListening) {
      this.awaitDrainWriters = null;
      this.dataEmitted = true;
      this.#stream.emit('data', chunk);
    } else {
      this.length += this.objectMode ? 1 : chunk.length;
      if (!atHead) this.buffer.push(chunk);
      else if (this.bufferIndex > 0) this.buffer[--this.bufferIndex] = chunk;
      else this.buffer.unshift(chunk);
      if (this.needReadable) this.announceSoon();
    }
    this.readAheadSoon();
  }

  /** The producer has no more. */
  pushEnd() {
    if (this.ended) return;
    const rest = this.decoder?.end();
    if (rest) {
      this.buffer.push(rest);
      this.length += this.objectMode ? 1 : rest.length;
    }
    this.ended = true;
    if (this.sync) {
      // With no consumer yet, the first read will find the end.
      const isHeard = this.readableListening && this.#stream.listenerCount('readable') > 0;
      if (this.flowing || isHeard || this.needReadable) this.announceSoon();
      else this.endUnnoticed = true;
      return;
    }
    this.needReadable = false;
    this.emittedReadable = true;
    this.announce();
  }

  announceSoon() {
    this.needReadable = false;
    if (this.emittedReadable) return;
    this.emittedReadable = true;
    process.nextTick(() => this.announce());
  }

  announce() {
    if ((this.length > 0 || this.ended) && !this.life.destroyed && !this.life.errored) {
      this.#stream.emit('readable');
      this.emittedReadable = false;
    }
    if (this.flowing) this.drainQueue();
    else if (!this.ended && this.length <= this.highWaterMark) this.needReadable = true;
  }

  drainQueue() {
    while (this.flowing && this.#stream.read() !== null);
  }

  readAheadSoon() {
    if (this.readingMore || this.reading || !this.life.constructed) return;
    this.readingMore = true;
    process.nextTick(() => this.readAhead());
  }

  /** Reads ahead for as long as the producer answers at once and there is room. */
  readAhead() {
    for (let before = -1; before !== this.length && !this.ended && !this.reading;) {
      before = this.length;
      if (before >= this.highWaterMark && !(this.flowing && before === 0)) break;
      this.#stream.read(0);
    }
    this.readingMore = false;
  }

  resume() {
    this.paused = false;
    if (this.flowing) return;
    // A 'readable' listener keeps control of the pace.
    this.flowing = !this.readableListening;
    if (this.resumeScheduled) return;
    this.resumeScheduled = true;
    process.nextTick(() => {
      const stream = this.#stream;
      if (!this.reading) stream.read(0);
      this.resumeScheduled = false;
      stream.emit('resume');
      this.drainQueue();
      if (this.flowing && !this.reading) stream.read(0);
    });
  }

  /**
   * @param {number} wanted NaN for whatever is at hand; 0 only prompts the producer.
   */
  read(wanted) {
    if (wanted > this.highWaterMark) this.raiseHighWaterMark(wanted);
    if (wanted !== 0) {
      this.emittedReadable = this.endUnnoticed = false;
    } else if (this.needReadable && !this.hasRoom()) {
      if (this.ended && this.length === 0) this.endSoon();
      else this.announceSoon();
      return null;
    }

    let size = this.available(wanted);
    if (this.ended) {
      if (size === 0) {
        if (this.length === 0) this.endSoon();
        return null;
      }
    } else if (!this.reading && this.prompt(size)) {
      size = this.available(wanted);
    }
    return this.deliver(size, wanted);
  }

  /**
   * @param {number} size
   * @param {number} wanted
   */
  deliver(size, wanted) {
    let chunk = null;
    if (size > 0) {
      chunk = this.dequeue(size);
      this.length -= size;
      this.awaitDrainWriters = null;
    } else if (this.length <= this.highWaterMark) {
      this.needReadable = true;
    }
    if (this.length === 0) {
      if (!this.ended) this.needReadable = true;
      else if (size !== wanted) this.endSoon();
    }
    if (chunk !== null && !this.life.errorEmitted && !this.life.closeEmitted) {
      this.dataEmitted = true;
      this.#stream.emit('data', chunk);
    }
    return chunk;
  }

  /**
   * A read larger than the mark could never be satisfied, so the mark grows to a power of two.
   * @param {number} size
   */
  raiseHighWaterMark(size) {
    if (size > MAX_READ_BYTES) throw outOfRange('size', '<= 1GiB', size);
    this.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
  }

  /**
   * How much a read of `wanted` may take now.
   * @param {number} wanted
   */
  available(wanted) {
    const length = this.length;
    if (length === 0 || wanted <= 0) return 0;
    if (this.objectMode) return 1;
    if (wanted <= length) return wanted;
    if (wanted > length) return this.ended ? length : 0;
    return this.decoder && !this.flowing ? length : this.buffer[this.bufferIndex].length;
  }

  /**
   * Calls `_read` if the queue will be low once `leaving` has gone.
   * @param {number} leaving
   * @returns {boolean} Whether the producer answered at once.
   */
  prompt(leaving) {
    const { life, length } = this;
    if (life.destroyed || life.errored || !life.constructed) return false;
    if (length === 0) this.needReadable = true;
    else if (!this.needReadable && length - leaving >= this.highWaterMark) return false;
    this.reading = this.sync = true;
    try {
      this.#stream._read(this.highWaterMark);
    } catch (error) {
      life.fail(/** @type {Error} */ (error));
    }
    this.sync = false;
    return !this.reading;
  }

  /** @param {number} size No more than is queued. */
  dequeue(size) {
    if (this.objectMode || this.buffer[this.bufferIndex].length === size) return this.shift();
    const parts = [];
    for (let missing = size; missing > 0;) {
      const head = this.buffer[this.bufferIndex];
      if (head.length > missing) {
        parts.push(head.slice(0, missing));
        this.buffer[this.bufferIndex] = head.slice(missing);
      } else {
        parts.push(this.shift());
      }
      missing -= head.length;
    }
    if (parts.length === 1) return parts[0];
    return this.decoder ? parts.join('') : Buffer.concat(/** @type {Uint8Array[]} */ (parts), size);
  }

  shift() {
    const queue = this.buffer;
    const chunk = queue[this.bufferIndex];
    queue[this.bufferIndex++] = /** @type {never} */ (null);
    if (this.bufferIndex === queue.length) {
      queue.length = this.bufferIndex = 0;
    } else if (this.bufferIndex > COMPACT_SLOTS && this.bufferIndex * 2 > queue.length) {
      queue.splice(0, this.bufferIndex);
      this.bufferIndex = 0;
    }
    return chunk;
  }

  endSoon() {
    if (!this.endEmitted) process.nextTick(() => this.end());
  }

  end() {
    const life = this.life;
    // An unshift() since endSoon() has put off the end.
    if (this.endEmitted || this.length > 0 || life.errored || life.closeEmitted) return;
    const stream = this.#stream;
    this.endEmitted = true;
    stream.emit('end');
    if (stream.allowHalfOpen === false && stream.writable) {
      process.nextTick(() => {
        if (stream.writable && !stream.writableEnded && !stream.destroyed) stream.end();
      });
    } else if (life.autoDestroy) {
      const writing = stream._writableState;
      if (!writing || writing.finished || writing.writable === false) stream.destroy();
    }
  }
}

module.exports = { ReadSide };
