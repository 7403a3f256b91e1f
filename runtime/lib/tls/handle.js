'use strict';

// What a TLSSocket has in place of a stream handle: a TLS session over some other stream.

const { StreamHandle, UV_EOF } = require('../../bind/stream');
const { systemError } = require('../internal/errors');

/** @typedef {import('../net/socket').SocketShape} Transport Any Duplex will do. */
/**
 * @typedef {object} Hooks
 * @property {() => void} starting
 * @property {() => void} choose For this and the next two, the handshake waits for `resume()`.
 * @property {() => void} lookUp
 * @property {(id: Buffer) => void} store
 * @property {(lines: string) => void} keys
 * @property {() => void} verify May close the handle, before any data has passed.
 * @property {() => void} established
 * @property {(session: Buffer) => void} offered
 * @property {(error?: Error) => void} failed
 */

/** Long writes are encrypted in slices, so that OpenSSL's buffer stays small. */
const SLICE_BYTES = 256 * 1024;
const UV_EPIPE = -32;
const UV_ENOTCONN = -107;
const QUEUED = 1;

class SecureHandle {
  /** @type {object | undefined} */ owner;
  /** @type {(chunk: Buffer | number) => void} */ onread = () => {};
  /** @type {(status: number) => void} */ onreadend = () => {};
  /** @type {(status: number) => void} */ onflush = () => {};
  /** @type {'handshaking' | 'paused' | 'open' | 'closed'} */ state = 'handshaking';
  /** @type {(() => void)[]} Writes, and the shutdown, that wait for the handshake. */ held = [];
  /** @type {StreamHandle | SecureHandle | null} The transport's, once its bytes come here. */ source =
    null;
  /** @type {Uint8Array | null} */ sink = null;
  isServer = false;
  transportEnded = false;
  inputEnded = false;
  bytesRead = 0;
  bytesWritten = 0;
  kind = 'tls';

  /**
   * @param {import('../../bind/tls').Session} session
   * @param {Transport} transport
   * @param {Hooks} hooks
   */
  constructor(session, transport, hooks) {
    this.session = session;
    this.transport = transport;
    this.hooks = hooks;
    transport.on('error', hooks.failed).on('close', () => this.inputEnded || hooks.failed());
  }

  /** Takes over the transport's input, and starts the handshake. */
  start() {
    if (this.state === 'closed') return;
    this.hooks.starting();
    const { transport } = this;
    const handle = /** @type {unknown} */ (transport._handle);
    /** @param {unknown} chunk */
    const receive = (chunk) => {
      this.session.receive(/** @type {Buffer} */ (chunk));
      this.pump();
    };
    if (handle instanceof StreamHandle || handle instanceof SecureHandle) {
      // Listeners left on a socket that was upgraded must not hear the ciphertext.
      transport.removeAllListeners('data');
      while (transport.readableLength > 0) this.session.receive(transport.read());
      this.source = handle;
      this.transportEnded = transport._readableState.ended;
      handle.onread = receive;
      handle.onreadend = (status) => this.endOfTransport(status);
    } else {
      transport.on('data', receive).on('end', () => this.endOfTransport(UV_EOF));
    }
    this.readStart();
    this.pump();
  }

  /** @param {number} status */
  endOfTransport(status) {
    this.transportEnded = true;
    if (status === UV_EOF) this.pump();
    else this.hooks.failed(systemError(status, 'read'));
  }

  /**
   * A failure of OpenSSL's ends the connection, after its alert has been sent.
   * @template T
   * @param {() => T} action
   */
  attempt(action) {
    let result;
    try {
      result = action();
    } catch (error) {
      this.flush();
      this.hooks.failed(error);
    }
    return result;
  }

  flush() {
    const bytes = this.session.takeOutput();
    if (bytes && this.transport.writable) this.transport.write(bytes);
  }

  pump() {
    if (this.state === 'handshaking') this.shakeHands();
    while (this.state === 'open' && !this.inputEnded) {
      const chunk = this.attempt(() => this.session.read());
      const offered = this.session.takeNewSession();
      if (offered) this.hooks.offered(offered);
      if (this.state !== 'open') return;
      if (chunk) this.deliver(chunk);
      else if (chunk === null || this.transportEnded) this.endInput();
      else break;
    }
    if (this.state !== 'paused') this.flush();
  }

  shakeHands() {
    const progress = this.attempt(() => this.session.handshake());
    const keys = this.session.takeKeyLog();
    if (keys) this.hooks.keys(keys);
    // The client must not learn of a session before the store has it.
    const id = this.isServer && this.session.newSessionId();
    if (id) return this.pauseFor(() => this.hooks.store(id));
    this.flush();
    if (progress === 'done') {
      this.hooks.verify();
      if (this.state === 'closed') return;
      this.state = 'open';
      for (const action of this.held.splice(0)) action();
      this.hooks.established();
    } else if (progress === 'choosing') {
      this.pauseFor(this.hooks.choose);
    } else if (progress === 'looking up') {
      this.pauseFor(this.hooks.lookUp);
    } else if (progress && this.transportEnded) {
      this.hooks.failed();
    }
  }

  /** @param {() => void} hook */
  pauseFor(hook) {
    this.state = 'paused';
    this.readStop();
    hook();
  }

  resume() {
    if (this.state !== 'paused') return;
    this.state = 'handshaking';
    this.readStart();
    this.pump();
  }

  /** @param {Buffer} chunk */
  deliver(chunk) {
    this.bytesRead += chunk.length;
    if (!this.sink) return this.onread(chunk);
    for (let offset = 0; offset < chunk.length && this.state === 'open';) {
      const count = chunk.copy(this.sink, 0, offset);
      offset += count;
      this.onread(count);
    }
  }

  endInput() {
    this.inputEnded = true;
    this.readStop();
    this.onreadend(UV_EOF);
  }

  /** @param {Uint8Array} buffer */
  readInto(buffer) {
    if (buffer.length > 0) this.sink = buffer;
  }

  get diverted() {
    return this.sink !== null;
  }

  readStart() {
    if (this.inputEnded || this.state === 'paused') return 0;
    if (this.source) this.source.readStart();
    else if (this.transport.listenerCount('data') > 0) this.transport.resume();
    return 0;
  }

  readStop() {
    if (this.state === 'handshaking') return 0;
    if (this.source) this.source.readStop();
    else this.transport.pause();
    return 0;
  }

  /** @param {() => void} action */
  whenOpen(action) {
    if (this.state === 'open') action();
    else this.held.push(action);
  }

  /** @param {string | Uint8Array} data */
  write(data) {
    const bytes = typeof data === 'string' ? Buffer.from(data) : data;
    this.bytesWritten += bytes.length;
    this.whenOpen(() => this.encrypt(bytes, 0));
    return QUEUED;
  }

  /** @param {(string | Uint8Array)[]} parts */
  writev(parts) {
    return this.write(
      Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part) : part))),
    );
  }

  /**
   * @param {Uint8Array} bytes
   * @param {number} offset
   */
  encrypt(bytes, offset) {
    const end = offset + SLICE_BYTES;
    this.attempt(() => this.session.write(bytes.subarray(offset, end)));
    if (this.state === 'closed' || !this.transport.writable) {
      process.nextTick(() => this.onflush(UV_EPIPE));
      return;
    }
    this.transport.write(this.session.takeOutput() ?? Buffer.alloc(0), (error) => {
      if (error) this.onflush(/** @type {NodeJS.ErrnoException} */ (error).errno ?? UV_EPIPE);
      else if (end < bytes.length) this.encrypt(bytes, end);
      else this.onflush(0);
    });
  }

  /** @param {(status: number) => void} done */
  shutdown(done) {
    this.whenOpen(() => {
      this.session.shutdown();
      this.flush();
      this.transport.end(() => done(0));
    });
    return 0;
  }

  /** @param {() => void} [done] */
  close(done = () => {}) {
    const { transport } = this;
    const hadWrites = this.held.splice(0).length > 0;
    this.state = 'closed';
    this.session.close();
    if (hadWrites) process.nextTick(() => this.onflush(UV_EPIPE));
    if (transport.destroyed || !this.source) require('../../bind/timers').setImmediate(done);
    else transport.once('close', done);
    transport.destroy();
  }

  get fd() {
    return this.transport._handle?.fd ?? -1;
  }

  idleMs() {
    return Number(this.transport._handle?.idleMs?.() ?? Infinity);
  }

  getsockname() {
    return this.transport._handle?.getsockname?.() ?? UV_ENOTCONN;
  }

  getpeername() {
    return this.transport._handle?.getpeername?.() ?? UV_ENOTCONN;
  }

  /** @param {boolean} enable */
  setNoDelay(enable) {
    this.transport.setNoDelay?.(enable);
  }

  /** @type {(enable: boolean, ...probing: import('../net/socket').Probing) => void} */
  setKeepAlive(enable, delaySeconds, intervalSeconds, count) {
    this.transport.setKeepAlive?.(
      enable,
      delaySeconds * 1000,
      intervalSeconds && intervalSeconds * 1000,
      count,
    );
  }

  /** @param {number} value */
  setTypeOfService(value) {
    this.transport.setTypeOfService?.(value);
  }

  getTypeOfService() {
    return this.transport.getTypeOfService?.() ?? 0;
  }

  ref() {
    this.transport.ref?.();
  }

  unref() {
    this.transport.unref?.();
  }
}

module.exports = { SecureHandle };
