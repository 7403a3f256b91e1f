'use strict';

const { callableClass } = require('../internal/define');
const validate = require('../internal/validate');
const { Duplex } = require('../stream/classes');
const { ADOPT, optionalBlockList, parseEndpointArgs } = require('./endpoint');
const { attachHandle, refuseLateWrites, send, startReading, toWire } = require('./transfer');

/** @typedef {import('../../bind/stream').StreamHandle} Handle */
/** @typedef {import('../../bind/stream').Address} Address */
/** @typedef {import('./transfer').Done} Done */
/** @typedef {Socket} SocketShape */
/** @typedef {[delaySeconds: number, intervalSeconds?: number, count?: number]} Probing */
/**
 * @typedef {import('node:stream').DuplexOptions & Omit<import('node:net').SocketConstructorOpts, 'blockList' | 'handle'> & {
 *   handle?: Handle,
 *   blockList?: unknown,
 *   pauseOnCreate?: boolean,
 *   manualStart?: boolean,
 *   typeOfService?: number,
 * }} SocketOptions
 */

const errors = () => require('../internal/errors');

const OBJECT_MODES = /** @type {const} */ ([
  'objectMode',
  'readableObjectMode',
  'writableObjectMode',
]);

/** @param {number} ms */
const toSeconds = (ms) => Math.max(0, Math.trunc(ms / 1000) || 0);

class Socket extends Duplex {
  /** @type {boolean} */ connecting = false;
  /** @type {number | undefined} */ timeout;
  /** @type {string[] | undefined} */ autoSelectFamilyAttemptedAddresses;
  /** @type {import('./block-list').BlockList | undefined} */ blockList;
  /** @type {import('./server').ServerShape | null} */ server = null;
  /** @type {import('./server').ServerShape | null} The server that counts this. */ _server = null;
  /** @type {Handle | null} */ _handle = null;
  /** @type {string | null} */ _host = null;
  /** @type {import('./dial').Dial | null} The connection being made. */ _dial = null;
  /** @type {import('./idle-timer').IdleTimer | null} */ _idle = null;
  /** @type {import('node:net').OnReadOpts | null} */ _sink = null;
  /** @type {Done | null} The callback of the write in the handle's queue. */ _onFlushed = null;
  /** @type {Address | null} */ _peername = null;
  /** @type {Address | null} */ _sockname = null;
  /** @type {boolean} */ _holdsLoop = true;
  /** @type {boolean} */ _noDelay = false;
  /** @type {Probing | undefined} Undefined while keep-alive is off. */ _keepAlive;
  /** @type {{ handle: Handle, path?: string } | undefined} What a BoundSocket gave. */ _bound;
  /** @type {Socket | undefined} The TLS socket that programs know this one by. */ _outer;
  /** @type {number | undefined} */ _typeOfService;
  /** @type {number} Size of the write that waits for the connection. */ _earlyBytes = 0;
  /** @type {number} Kept from the handle when it closes. */ _finalBytesRead = 0;
  /** @type {number} */ _finalBytesWritten = 0;

  /** @param {unknown[]} args */
  connect(...args) {
    // Wrappers of this method pass on what `net._normalizeArgs` gave them.
    const [options, onConnect] = parseEndpointArgs(Array.isArray(args[0]) ? args[0] : args);
    require('./dial').dial(this, options, onConnect);
    return this;
  }

  get _connecting() {
    return this.connecting;
  }

  get pending() {
    return !this._handle || this.connecting;
  }

  get readyState() {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  }

  get bufferSize() {
    return this._handle ? this.writableLength : undefined;
  }

  get bytesRead() {
    return this._handle?.bytesRead ?? this._finalBytesRead;
  }

  get _bytesDispatched() {
    return this._handle?.bytesWritten ?? this._finalBytesWritten;
  }

  get bytesWritten() {
    /** @type {{ chunk: string | Uint8Array, encoding: BufferEncoding }[] | undefined} */
    const waiting = this._writableState?.getBuffer();
    return waiting?.reduce(
      (sum, { chunk, encoding }) => sum + Buffer.byteLength(chunk, encoding),
      this._bytesDispatched + this._earlyBytes,
    );
  }

  /** @returns {Partial<Address>} */
  _getpeername() {
    if (!this._peername && !this.connecting) {
      const address = this._handle?.getpeername();
      if (typeof address === 'object') this._peername = address;
    }
    return this._peername ?? {};
  }

  /** @returns {Partial<Address>} */
  _getsockname() {
    if (!this._handle) return {};
    if (!this._sockname) {
      const address = this._handle.getsockname();
      if (typeof address === 'object') this._sockname = address;
    }
    return this._sockname ?? {};
  }

  address() {
    return this._getsockname();
  }

  get remoteAddress() {
    return this._getpeername().address;
  }

  get remoteFamily() {
    return this._getpeername().family;
  }

  get remotePort() {
    return this._getpeername().port;
  }

  get localAddress() {
    return (
      this._getsockname().address ??
      (this._bound?.handle === this._handle ? this._bound.path : undefined)
    );
  }

  get localFamily() {
    return this._getsockname().family;
  }

  get localPort() {
    return this._getsockname().port;
  }

  /**
   * @param {number} msecs
   * @param {() => void} [callback]
   */
  setTimeout(msecs, callback) {
    if (this.destroyed) return this;
    validate.checkNumber(msecs, 'msecs');
    if (!(msecs >= 0 && msecs < Infinity)) {
      throw errors().outOfRange('msecs', 'a non-negative finite number', msecs);
    }
    this.timeout = msecs;
    this._idle?.cancel();
    this._idle = msecs === 0 ? null : new (require('./idle-timer').IdleTimer)(this, msecs);
    if (callback === undefined) return this;
    validate.checkFunction(callback, 'callback');
    return msecs === 0 ? this.removeListener('timeout', callback) : this.once('timeout', callback);
  }

  _unrefTimer() {
    this._idle?.restart();
  }

  _onTimeout() {
    this.emit('timeout');
  }

  /** @param {unknown} [enable] */
  setNoDelay(enable = true) {
    if (this._noDelay !== Boolean(enable)) this._handle?.setNoDelay?.(Boolean(enable));
    this._noDelay = Boolean(enable);
    return this;
  }

  /**
   * @param {boolean | { enable?: boolean, initialDelay?: number, interval?: number, count?: number }} [enable]
   * @param {number} [intervalMs]
   * @param {number} [count]
   * @returns {this}
   */
  setKeepAlive(enable = false, initialDelayMs = 0, intervalMs = undefined, count = undefined) {
    if (typeof enable === 'object' && enable !== null)
      return this.setKeepAlive(enable.enable, enable.initialDelay, enable.interval, enable.count);
    /** @type {Probing} */
    const probing = [
      toSeconds(initialDelayMs),
      intervalMs === undefined ? undefined : toSeconds(intervalMs),
      count,
    ];
    const before = this._keepAlive;
    this._keepAlive = enable ? probing : undefined;
    if (enable ? probing.some((value, i) => value !== before?.[i]) : before)
      this._handle?.setKeepAlive?.(Boolean(enable), ...probing);
    return this;
  }

  /** @param {number} tos */
  setTypeOfService(tos) {
    if (Number.isNaN(tos)) throw errors().invalidArgType('tos', 'number', tos);
    validate.checkInt32(tos, 'tos', 0, 255);
    this._typeOfService = tos;
    const status = this.pending ? 0 : this._handle?.setTypeOfService(tos);
    if (status) throw errors().systemError(status, 'setTypeOfService');
    return this;
  }

  getTypeOfService() {
    if (!this._handle || this.connecting) return this._typeOfService ?? 0;
    const result = this._handle.getTypeOfService();
    if (result < 0) throw errors().systemError(result, 'getTypeOfService');
    return result;
  }

  ref() {
    this._holdsLoop = true;
    this._handle?.ref();
    return this;
  }

  unref() {
    this._holdsLoop = false;
    this._handle?.unref();
    return this;
  }

  // Diverted bytes never fill the stream's buffer, so pausing has to stop the handle itself.
  pause() {
    if (this._handle?.diverted) this._handle.readStop();
    return super.pause();
  }

  resume() {
    if (this._handle?.diverted && !this.connecting) startReading(this);
    return super.resume();
  }

  _read() {
    if (this.pending) this.once('connect', () => startReading(this));
    else startReading(this);
  }

  /**
   * @param {string | Uint8Array} chunk
   * @param {BufferEncoding} encoding
   * @param {Done} done
   */
  _write(chunk, encoding, done) {
    send(this, toWire(chunk, encoding), done);
  }

  /**
   * @param {{ chunk: string | Uint8Array, encoding: BufferEncoding }[]} writes
   * @param {Done} done
   */
  _writev(writes, done) {
    const parts = writes.map(({ chunk, encoding }) => toWire(chunk, encoding));
    send(this, parts, done);
  }

  /** @param {Done} done */
  _final(done) {
    if (this.connecting) {
      this.once('connect', () => this._final(done));
      return;
    }
    const status = this._handle?.shutdown(() => done());
    if (status === 0) return;
    const error = status && errors().systemError(status, 'shutdown');
    done(error && error.code !== 'ENOTCONN' ? error : null);
  }

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', () => this.destroy());
  }

  resetAndDestroy() {
    if (!this._handle) {
      return this.destroy(errors().nodeError(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed'));
    }
    if (this._handle.kind !== 'tcp') {
      const message = 'This handle type cannot be sent';
      throw errors().nodeError(TypeError, 'ERR_INVALID_HANDLE_TYPE', message);
    }
    if (this.connecting) return this.once('connect', () => this.resetAndDestroy());
    const status = this._handle.resetOnClose();
    return this.destroy(status < 0 ? errors().systemError(status, 'reset') : undefined);
  }

  /**
   * @param {Error | null} error
   * @param {Done} done
   */
  _destroy(error, done) {
    const handle = this._handle;
    this.connecting = false;
    this._dial?.abandon();
    this._idle?.cancel();
    this._idle = null;
    if (handle) closeHandle(this, handle, Boolean(error));
    done(error);
    if (!handle) process.nextTick(() => this.emit('close'));
    leaveServer(this);
  }
}

/**
 * 'close' comes from the loop's close phase, once the descriptor is gone.
 * @param {Socket} socket
 * @param {Handle} handle
 * @param {boolean} hadError
 */
function closeHandle(socket, handle, hadError) {
  socket._finalBytesRead = handle.bytesRead;
  socket._finalBytesWritten = handle.bytesWritten;
  socket._handle = null;
  socket._sockname = null;
  handle.close(() => socket.emit('close', hadError));
}

/** @param {Socket} socket */
function leaveServer(socket) {
  const server = socket._server;
  if (!server) return;
  socket._server = null;
  server._connections--;
  server._emitCloseIfDrained?.();
}

/**
 * @param {Socket} socket
 * @param {SocketOptions} options
 */
function applyOptions(socket, options) {
  const { onread, keepAliveInitialDelay = 0, typeOfService } = options;
  validate.checkNumber(keepAliveInitialDelay, 'options.keepAliveInitialDelay');
  if (typeOfService !== undefined) {
    validate.checkInt32(typeOfService, 'options.typeOfService', 0, 255);
    socket._typeOfService = typeOfService;
  }
  if (options.blockList) {
    socket.blockList = optionalBlockList(options.blockList, 'options.blockList');
  }
  if (onread?.buffer && typeof onread.callback === 'function') socket._sink = onread;
  const adopt = options.handle && Reflect.get(options.handle, ADOPT);
  if (adopt) socket._bound = adopt.call(options.handle);
  const handle =
    socket._bound?.handle ??
    options.handle ??
    (options.fd === undefined ? null : require('./descriptor').openDescriptor(options.fd));
  if (handle) attachHandle(socket, handle);
  if (options.noDelay) socket.setNoDelay();
  if (options.keepAlive) socket.setKeepAlive(true, keepAliveInitialDelay);
}

/**
 * @this {Socket}
 * @param {SocketOptions | number} [given]
 */
function setUpSocket(given) {
  const options = typeof given === 'number' ? { fd: given } : (given ?? {});
  for (const mode of OBJECT_MODES) {
    if (options[mode]) throw errors().invalidArgValue(`options.${mode}`, true, 'is not supported');
  }
  Reflect.apply(Duplex, this, [
    {
      ...options,
      allowHalfOpen: Boolean(options.allowHalfOpen),
      emitClose: false,
      autoDestroy: true,
      decodeStrings: false,
    },
  ]);
  this.connecting = this._noDelay = false;
  this._holdsLoop = true;
  this.server = this._server = this._handle = this._host = this._dial = this._idle = null;
  this._sink = this._onFlushed = this._peername = this._sockname = null;
  this._earlyBytes = this._finalBytesRead = this._finalBytesWritten = 0;
  this.on('end', refuseLateWrites);
  applyOptions(this, options);
  if (!this._handle || this._bound || options.readable === false) return;
  if (options.pauseOnCreate) this.pause();
  else if (!options.manualStart) this.read(0);
}

module.exports = { Socket: callableClass(Socket, setUpSocket), leaveServer };
