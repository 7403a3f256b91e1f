'use strict';

const EventEmitter = require('../events');
const { callableClass } = require('../internal/define');
const validate = require('../internal/validate');
const { getDefaultHighWaterMark } = require('../stream/base');
const { optionalBlockList } = require('./endpoint');
const { Socket } = require('./socket');

/** @typedef {import('./socket').Handle} Handle */
/** @typedef {import('node:net').ServerOpts} ServerOptions */
/** @typedef {(socket: import('./socket').SocketShape) => void} ConnectionListener */
/** @typedef {Server} ServerShape */
/** @typedef {{ peer: object, key: string, count(): Promise<number>, leaveOnceEmpty(): void }} Holder */
/**
 * The part of a handle that a server uses. A cluster worker has one that stands for the primary's.
 * @typedef {Pick<Handle, 'owner' | 'onconnection' | 'listen' | 'getsockname' | 'ref' | 'unref' | 'close'>} Listener
 */

const errors = () => require('../internal/errors');

const notRunning = () =>
  errors().nodeError(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.');

class Server extends EventEmitter {
  /** @type {boolean} */ allowHalfOpen = false;
  /** @type {boolean} */ pauseOnConnect = false;
  /** @type {boolean} */ noDelay = false;
  /** @type {boolean} */ keepAlive = false;
  /** @type {number} In seconds. */ keepAliveInitialDelay = 0;
  /** @type {number} */ highWaterMark = 0;
  /** @type {number | undefined} */ maxConnections;
  /** @type {boolean | undefined} */ dropMaxConnection;
  /** @type {import('./block-list').BlockList | undefined} */ blockList;
  /** @type {Listener | null} */ _handle = null;
  /** @type {number} */ _connections = 0;
  /** @type {Holder[]} The processes that were sent its connections. */ _workers = [];
  /** @type {boolean} */ _unref = false;
  /** @type {string | undefined} */ _pipeName;
  /** @type {string | undefined} */ _connectionKey;
  /** @type {object | null} Identifies the `listen()` that has yet to bind. */ _opening = null;

  /** @param {unknown[]} args */
  listen(...args) {
    require('./listen').listen(this, args);
    return this;
  }

  get listening() {
    return Boolean(this._handle);
  }

  address() {
    const address = this._handle?.getsockname();
    return typeof address === 'object' ? address : (this._pipeName ?? null);
  }

  /** @param {(error: null, count: number) => void} callback */
  getConnections(callback) {
    /** @param {number[]} counts */
    const report = (counts) =>
      process.nextTick(
        callback,
        null,
        counts.reduce((a, b) => a + b),
      );
    if (this._workers.length === 0) report([this._connections]);
    else
      Promise.all([this._connections, ...this._workers.map((held) => held.count())]).then(report);
    return this;
  }

  /** @param {(error?: Error) => void} [callback] */
  close(callback) {
    if (typeof callback === 'function') {
      this.once('close', this._handle ? callback : () => callback(notRunning()));
    }
    this._handle?.close();
    this._handle = this._opening = null;
    for (const holder of this._workers) holder.leaveOnceEmpty();
    this._emitCloseIfDrained();
    return this;
  }

  async [Symbol.asyncDispose]() {
    if (this._handle) await new Promise((resolve) => this.close(resolve));
  }

  _emitCloseIfDrained() {
    if (!this._handle && this._connections === 0 && this._workers.length === 0)
      process.nextTick(() => this.emit('close'));
  }

  ref() {
    this._unref = false;
    this._handle?.ref();
    return this;
  }

  unref() {
    this._unref = true;
    this._handle?.unref();
    return this;
  }

  /**
   * @param {Error} error
   * @param {string | symbol} event
   * @param {unknown[]} args
   */
  [Symbol.for('nodejs.rejection')](error, event, ...args) {
    if (event === 'connection' && args[0] instanceof Socket) args[0].destroy(error);
    else this.emit('error', error);
  }
}

/**
 * @this {Server}
 * @param {ServerOptions | ConnectionListener | null} [given]
 * @param {ConnectionListener} [onConnection]
 */
function setUpServer(given, onConnection) {
  const listener = typeof given === 'function' ? given : onConnection;
  const options = typeof given === 'function' ? {} : (given ?? {});
  if (typeof options !== 'object') throw errors().invalidArgType('options', 'object', options);
  const { keepAliveInitialDelay = 0, highWaterMark = -1 } = options;
  validate.checkNumber(keepAliveInitialDelay, 'options.keepAliveInitialDelay');
  validate.checkNumber(highWaterMark, 'options.highWaterMark');

  Reflect.apply(EventEmitter, this, []);
  this._connections = 0;
  this._workers = [];
  this._handle = this._opening = null;
  this._unref = false;
  this.allowHalfOpen = Boolean(options.allowHalfOpen);
  this.pauseOnConnect = Boolean(options.pauseOnConnect);
  this.noDelay = Boolean(options.noDelay);
  this.keepAlive = Boolean(options.keepAlive);
  this.keepAliveInitialDelay = Math.max(0, Math.trunc(keepAliveInitialDelay / 1000));
  this.highWaterMark = highWaterMark < 0 ? getDefaultHighWaterMark(false) : highWaterMark;
  if (options.blockList) this.blockList = optionalBlockList(options.blockList, 'options.blockList');
  if (typeof listener === 'function') this.on('connection', listener);
}

module.exports = { Server: callableClass(Server, setUpServer) };
