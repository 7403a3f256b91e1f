'use strict';

// stdout or stderr, when it is no terminal. Every chunk goes to the binding at once, since only what
// is there outlives `process.exit()`. So it is the binding's backlog that pushes back on writers.

const {
  bytesPrinted,
  endOutput,
  onOutputDrained,
  setOutputBlocking,
  writeAll,
} = require('../../bind/process');
const { descriptorKind } = require('../../bind/stream');
const { Writable } = require('../stream/writable');

/** @typedef {(error?: Error | null) => void} Done */

/** @param {number} status */
const failure = (status) =>
  status < 0 ? require('../internal/errors').systemError(status, 'write') : null;

/** @type {Done[]} By descriptor. */
const drainListeners = [];
onOutputDrained((fd, status) => drainListeners[fd]?.(failure(status)));

/**
 * What a Socket's methods need of a handle. Nothing is read here, and a backlog is always waited
 * for. yargs and npm call `setBlocking` before they exit.
 * @param {number} fd
 */
function outputHandle(fd) {
  const succeed = () => 0;
  return {
    fd,
    get bytesWritten() {
      return bytesPrinted(fd);
    },
    /** @param {unknown} blocks */
    setBlocking: (blocks) => (setOutputBlocking(fd, Boolean(blocks)), 0),
    getsockname: succeed,
    getpeername: succeed,
    setNoDelay: succeed,
    setKeepAlive: succeed,
    readStart: succeed,
    readStop: succeed,
    ref: succeed,
    unref: succeed,
  };
}

/**
 * The state is in this closure because programs borrow `write` for other objects.
 * @param {number} fd
 */
function createOutputStream(fd) {
  const isSocket = ['pipe', 'tcp'].includes(descriptorKind(fd));
  /** @type {typeof Writable} */
  const Base = isSocket ? Object(require('../net/socket').Socket) : Writable;
  let backlog = 0;
  let owesDrain = false;
  /** @type {Done[]} */
  const waiting = [];

  /** @type {(done: Done) => Done} */
  const onceWritten = (done) => (error) => {
    if (error || backlog === 0) done(error);
    else
      waiting.push(
        /** @type {Done} */ (require('../async_hooks/storage').AsyncResource.bind(done)),
      );
  };

  class OutputStream extends Base {
    /** @type {(chunk: any, encoding?: any, done?: any) => boolean} */
    write(chunk, encoding, done) {
      if (typeof encoding === 'function') [encoding, done] = [undefined, encoding];
      const later = typeof done === 'function' ? onceWritten(done) : undefined;
      const hasRoom = super.write(chunk, encoding, later);
      if (backlog === 0 || backlog < this.writableHighWaterMark) return hasRoom;
      owesDrain = true;
      return false;
    }

    /** @type {(chunk: string | Buffer, encoding: BufferEncoding, done: Done) => void} */
    _write(chunk, encoding, done) {
      const needsEncoding = typeof chunk === 'string' && encoding !== 'utf8';
      const status = writeAll(fd, needsEncoding ? Buffer.from(chunk, encoding) : chunk);
      backlog = Math.max(status, 0);
      done(failure(status));
    }

    /** @param {Done} done */
    _final(done) {
      onceWritten((error) => {
        if (isSocket && !error) endOutput(fd);
        done(error);
      })();
    }
  }
  // A Socket's own would go through its handle.
  Object.assign(OutputStream.prototype, { _writev: null });
  const options = isSocket ? { readable: false, writable: true } : { decodeStrings: false };
  const stream = new OutputStream(options);
  if (isSocket) Object.assign(stream, { _handle: outputHandle(fd), _type: 'pipe' });
  /** @param {string} name */
  const inherited = (name) => Reflect.get(Writable.prototype, name, stream);
  Object.defineProperties(OutputStream.prototype, {
    writableLength: { get: () => backlog + inherited('writableLength') },
    writableNeedDrain: { get: () => owesDrain || inherited('writableNeedDrain') },
  });

  drainListeners[fd] = (error) => {
    const [callbacks, hadBacklog, owedDrain] = [waiting.splice(0), backlog > 0, owesDrain];
    backlog = 0;
    owesDrain = false;
    if (owedDrain && !error) stream.emit('drain');
    for (const done of callbacks) done(error);
    if (error && hadBacklog) stream.destroy(error);
  };
  return stream;
}

module.exports = { createOutputStream };
