'use strict';

// One end of the IPC pipe between a parent and a child. With JSON, either end may be Node.
// A message that carries a handle is acknowledged, and later messages wait for that.

const { invalidArgType, missingArgs, nodeError, systemError } = require('../internal/errors');
const validate = require('../internal/validate');
const { createFraming } = require('./framing');

/** @typedef {import('../../bind/stream').StreamHandle} Pipe */
/** @typedef {(error: Error | null) => void} Sent */
/** @typedef {{ message: unknown, transfer?: import('./handle-passing').Transfer, sent?: Sent }} Outgoing */
/**
 * @typedef {object} Messenger What a channel adds to a ChildProcess, or to `process`.
 * @property {boolean} connected
 * @property {{ ref(): void, unref(): void, refCounted(): void, unrefCounted(): void, readonly fd: number } | null} channel
 * @property {(message: unknown, ...rest: unknown[]) => boolean} send
 * @property {() => void} disconnect
 */

/** `send` asks the program to slow down once this much is queued. */
const QUEUE_MARK_BYTES = 128 * 1024;

class Channel {
  /** @type {Outgoing | null} Sent with a handle that has not been acknowledged. */ inFlight = null;
  /** @type {Outgoing[]} */ sendQueue = [];
  /** @type {Sent[]} For writes that wait in the pipe's queue. */ unflushed = [];
  /** @type {unknown[][]} Messages that came before any listener. */ undelivered = [];
  closed = false;

  /**
   * @param {import('node:events').EventEmitter} target
   * @param {Pipe} pipe
   * @param {string | undefined} serialization
   * @param {() => void} [onClosed]
   */
  constructor(target, pipe, serialization, onClosed) {
    this.pipe = pipe;
    this.framing = createFraming(serialization);
    this.onClosed = onClosed;
    let holds = 0;
    /** @type {Messenger} */
    const messenger = {
      connected: true,
      channel: {
        ref: () => pipe.ref(),
        unref: () => pipe.unref(),
        // execa calls these on both ends.
        refCounted: () => void (++holds === 1 && pipe.ref()),
        unrefCounted: () => void (--holds === 0 && pipe.unref()),
        get fd() {
          return pipe.fd;
        },
      },
      send: (message, ...rest) => this.send(message, rest),
      disconnect: () => this.disconnect(),
    };
    this.target = Object.assign(target, messenger);
    target.on('newListener', (name) => {
      if (name === 'message' && this.undelivered.length > 0) process.nextTick(() => this.replay());
    });
    pipe.onread = (chunk) => this.read(/** @type {Buffer} */ (chunk));
    pipe.onreadend = () => this.close();
    pipe.onflush = (status) => this.flushed(status);
    if (pipe.readStart() < 0) process.nextTick(() => this.close());
  }

  /** @param {Buffer} chunk */
  read(chunk) {
    try {
      this.framing.decode(chunk, (message) => this.receive(message));
    } catch (cause) {
      const error = nodeError(
        Error,
        'ERR_IPC_MALFORMED_MESSAGE',
        `Malformed IPC message: ${cause.message}`,
      );
      this.close();
      process.nextTick(() => this.target.emit('error', Object.assign(error, { cause })));
    }
  }

  /** @param {unknown} message */
  receive(message) {
    const { cmd, msg, ...label } = /** @type {{ cmd?: unknown, msg?: unknown, type: string }} */ (
      isInternal(message) ? message : { __proto__: null }
    );
    if (cmd === 'NODE_HANDLE_ACK' || cmd === 'NODE_HANDLE_NACK') {
      this.acknowledged();
    } else if (cmd === 'NODE_HANDLE') {
      const handle = this.pipe.takeHandle();
      this.write({
        message: { cmd: handle ? 'NODE_HANDLE_ACK' : 'NODE_HANDLE_NACK' },
        sent: () => {},
      });
      if (handle)
        require('./handle-passing').wrapReceived(this.target, label, handle, (sendHandle) =>
          this.announce(msg, sendHandle),
        );
    } else {
      this.announce(message);
    }
  }

  /**
   * @param {unknown} message
   * @param {object} [sendHandle]
   */
  announce(message, sendHandle) {
    process.nextTick(() => {
      if (isInternal(message)) this.target.emit('internalMessage', message, sendHandle);
      else if (this.undelivered.length > 0 || !this.target.emit('message', message, sendHandle)) {
        this.undelivered.push([message, sendHandle]);
      }
    });
  }

  replay() {
    if (this.target.listenerCount('message') === 0) return;
    for (const args of this.undelivered.splice(0)) this.target.emit('message', ...args);
  }

  /**
   * @param {unknown} message
   * @param {unknown[]} rest A handle, options and a callback, each of them optional.
   */
  send(message, rest) {
    const sent = /** @type {Sent | undefined} */ (rest.find((arg) => typeof arg === 'function'));
    const [sendHandle, options = {}] = sent ? rest.slice(0, rest.indexOf(sent)) : rest;
    validate.checkObject(options, 'options');
    if (!this.target.connected) {
      this.fail(sent, nodeError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed'));
      return false;
    }
    if (message === undefined) throw missingArgs('message');
    if (!['string', 'object', 'number', 'boolean'].includes(typeof message)) {
      throw invalidArgType('message', ['string', 'object', 'number', 'boolean'], message);
    }
    const keepOpen =
      Object.hasOwn(options, 'keepOpen') && Boolean(Reflect.get(options, 'keepOpen'));
    const transfer = sendHandle
      ? require('./handle-passing').prepareTransfer(this.target, sendHandle, keepOpen)
      : undefined;
    if (this.inFlight) return this.sendQueue.push({ message, transfer, sent }) === 1;
    return this.write({ message, transfer, sent }) && this.pipe.writeQueueSize < QUEUE_MARK_BYTES;
  }

  /** @param {Outgoing} outgoing */
  write(outgoing) {
    const { message, transfer, sent } = outgoing;
    const handle = transfer?.getHandle();
    const status = handle
      ? this.pipe.writeWithHandle(
          this.framing.encode({ cmd: 'NODE_HANDLE', ...transfer?.label, msg: message }),
          handle,
        )
      : this.pipe.write(this.framing.encode(message));
    if (status < 0) {
      transfer?.release?.();
      this.fail(sent, systemError(status, 'write'));
      return false;
    }
    if (handle) this.inFlight = outgoing;
    if (sent && status === 0) process.nextTick(sent, null);
    else if (sent) this.unflushed.push(sent);
    return true;
  }

  /**
   * @param {Sent | undefined} sent
   * @param {Error} error
   */
  fail(sent, error) {
    process.nextTick(() => (sent ? sent(error) : this.target.emit('error', error)));
  }

  /** @param {number} status */
  flushed(status) {
    for (const sent of this.unflushed.splice(0))
      sent(status < 0 ? systemError(status, 'write') : null);
    this.closeIfDone();
  }

  acknowledged() {
    this.inFlight?.transfer?.release?.();
    this.inFlight = null;
    let count = 0;
    while (count < this.sendQueue.length && !this.inFlight) this.write(this.sendQueue[count++]);
    this.sendQueue.splice(0, count);
    this.closeIfDone();
  }

  disconnect() {
    if (!this.target.connected) {
      this.target.emit(
        'error',
        nodeError(Error, 'ERR_IPC_DISCONNECTED', 'IPC channel is already disconnected'),
      );
      return;
    }
    this.target.connected = false;
    process.nextTick(() => this.closeIfDone());
  }

  /** Whatever was sent before `disconnect()` is still delivered. */
  closeIfDone() {
    if (!this.target.connected && !this.inFlight && this.pipe.writeQueueSize === 0) this.close();
  }

  close() {
    if (this.closed) return;
    this.closed = true;
    this.target.connected = false;
    this.target.channel = null;
    this.pipe.close();
    this.inFlight?.transfer?.release?.();
    this.inFlight = null;
    for (const { transfer, sent } of this.sendQueue.splice(0)) {
      transfer?.release?.();
      if (sent) this.fail(sent, nodeError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed'));
    }
    process.nextTick(() => {
      this.target.emit('disconnect');
      this.onClosed?.();
    });
  }
}

/** @param {unknown} message */
function isInternal(message) {
  const command =
    typeof message === 'object' &&
    message &&
    Object.hasOwn(message, 'cmd') &&
    Reflect.get(message, 'cmd');
  return typeof command === 'string' && /^NODE_./.test(command);
}

module.exports = { Channel };
