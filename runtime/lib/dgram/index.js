'use strict';

const udp = require('../../bind/udp');
const EventEmitter = require('../events');
const { callableClass } = require('../internal/define');
const {
  addressError,
  invalidArgValue,
  missingArgs,
  nodeError,
  systemError,
} = require('../internal/errors');
const validate = require('../internal/validate');
const { blockedError, isIP, optionalBlockList } = require('../net/endpoint');
const { toPort } = require('../net/port');
const { settings } = require('../net/settings');
const { bindDatagrams } = require('./bind');
const { alreadyConnected, parseSendArguments } = require('./message');

/** @typedef {import('node:dgram').SocketOptions} Options */
/** @typedef {import('../net/block-list').BlockList} BlockList */
/** @typedef {import('../cluster/worker').Place} Place */
/** @typedef {'no' | 'pending' | 'yes'} Progress */

const ANY_ADDRESS = { udp4: '0.0.0.0', udp6: '::' };
const LOOPBACK = { udp4: '127.0.0.1', udp6: '::1' };

class Socket extends EventEmitter {
  /** @type {'udp4' | 'udp6'} */ type = 'udp4';
  /** @type {udp.UdpHandle | null} */ _handle = null;
  /** @type {Omit<Options, 'type'>} */ _options = {};
  /** @type {Progress} */ _bound = 'no';
  /** @type {Progress} */ _connected = 'no';
  /** @type {(() => void)[]} What waits for the socket to be bound. */ _deferred = [];
  /** @type {BlockList | undefined} */ _sendBlockList;
  /** @type {BlockList | undefined} */ _receiveBlockList;

  /** @param {unknown[]} args `(port?, address?)`, `(options)` or a handle, then a callback. */
  bind(...args) {
    unboundHandle(this);
    const callback = args.at(-1);
    const [first, second] = args.filter((arg) => typeof arg !== 'function');
    const given =
      typeof first === 'object' && first
        ? first
        : { __proto__: null, port: first, address: second };
    const { port, address, fd, exclusive } = /** @type {import('node:dgram').BindOptions} */ (
      given
    );
    const place = {
      __proto__: null,
      udp: this.type,
      port: toPort(port ?? 0),
      flags: bindFlags(this._options),
    };
    this._bound = 'pending';
    if (typeof callback === 'function')
      this.once('listening', /** @type {() => void} */ (callback));
    if (first instanceof udp.UdpHandle) {
      finishBinding(this, first, place);
    } else if (Number.isInteger(fd) && Number(fd) > 0) {
      obtainHandle(this, { ...place, fd }, exclusive);
    } else {
      findAddress(this, address || ANY_ADDRESS[this.type], (error, found) => {
        if (error) failBinding(this, error);
        else obtainHandle(this, Object.assign(place, { address: found }), exclusive);
      });
    }
    return this;
  }

  /** @param {{ port?: number, address?: string }} [options] */
  bindSync(options = Object.create(null)) {
    const handle = unboundHandle(this);
    validate.checkObject(options, 'options');
    const port = toPort(options.port ?? 0, 'options.port');
    const address = numericAddress(options.address, 'options.address', ANY_ADDRESS[this.type]);
    const status = handle.bind(address, port, bindFlags(this._options));
    if (status < 0) throw addressError(status, 'bind', address, port);
    startReceiving(this, handle);
    process.nextTick(() => this._handle && this.emit('listening'));
    return this.address();
  }

  /**
   * @param {number} port
   * @param {string} [address]
   */
  connectSync(port, address) {
    const handle = handleOf(this);
    const target = toPort(port, 'Port', 1);
    if (this._connected !== 'no') throw alreadyConnected();
    const peer = numericAddress(address, 'address', LOOPBACK[this.type]);
    if (this._bound !== 'yes') this.bindSync();
    if (isBlocked(this, peer)) throw blockedError(peer);
    const status = handle.connect(peer, target);
    if (status < 0) throw addressError(status, 'connect', peer, target);
    this._connected = 'yes';
    process.nextTick(() => this._handle && this.emit('connect'));
  }

  /**
   * @param {number} port
   * @param {unknown[]} rest An address and a callback, each optional.
   */
  connect(port, ...rest) {
    const target = toPort(port, 'Port', 1);
    const callback = /** @type {((error?: Error) => void) | undefined} */ (
      rest.find((arg) => typeof arg === 'function')
    );
    const address = (typeof rest[0] === 'function' ? undefined : rest[0]) ?? '';
    validate.checkString(address, 'address');
    if (this._connected !== 'no') throw alreadyConnected();
    this._connected = 'pending';
    if (callback) this.once('connect', callback);
    whenBound(this, () =>
      findPeer(this, address, (lookupError, found) => {
        const status = lookupError ? 0 : handleOf(this).connect(found, target);
        const error = status < 0 ? addressError(status, 'connect', address, target) : lookupError;
        this._connected = error ? 'no' : 'yes';
        if (error && callback) this.off('connect', callback);
        process.nextTick(() => (error ? report(this, error, callback) : this.emit('connect')));
      }),
    );
  }

  disconnect() {
    check(connectedHandle(this).disconnect(), 'connect');
    this._connected = 'no';
  }

  /**
   * @param {unknown} data
   * @param {unknown[]} args
   */
  send(data, ...args) {
    const isConnected = this._connected === 'yes';
    const { bytes, port, address, sent } = parseSendArguments(data, args, isConnected);
    /** @param {string} [peer] */
    const transmit = (peer) => {
      /** @param {number} status */
      const done = (status) =>
        status < 0
          ? sent?.(addressError(status, 'send', address || peer, port))
          : sent?.(null, bytes.length);
      const status = handleOf(this).send(bytes, peer, port, done);
      if (status <= 0 && sent) process.nextTick(done, status);
    };
    whenBound(this, () => {
      if (isConnected) return transmit();
      findPeer(this, address, (error, found) =>
        error ? process.nextTick(report, this, error, sent) : transmit(found),
      );
    });
  }

  /** @type {(data: unknown, offset: number, length: number, port: number, address: string, sent?: Function) => void} */
  sendto(data, offset, length, port, address, sent) {
    validate.checkNumber(offset, 'offset');
    validate.checkNumber(length, 'length');
    validate.checkNumber(port, 'port');
    validate.checkString(address, 'address');
    this.send(data, offset, length, port, address, sent);
  }

  /** @param {() => void} [callback] */
  close(callback) {
    const handle = handleOf(this);
    if (typeof callback === 'function') this.on('close', callback);
    if (this._deferred.length > 0) {
      this._deferred.push(() => this.close());
      return this;
    }
    handle.close();
    this._handle = null;
    process.nextTick(() => this.emit('close'));
    return this;
  }

  async [Symbol.asyncDispose]() {
    if (this._handle) await new Promise((resolve) => this.close(() => resolve(undefined)));
  }

  address() {
    return check(handleOf(this).getsockname(), 'getsockname');
  }

  remoteAddress() {
    return check(connectedHandle(this).getpeername(), 'getpeername');
  }

  /** @param {boolean} enable */
  setBroadcast(enable) {
    check(handleOf(this).setBroadcast(enable ? 1 : 0), 'setBroadcast');
  }

  /** @param {number} ttl */
  setTTL(ttl) {
    validate.checkNumber(ttl, 'ttl');
    check(handleOf(this).setTTL(ttl), 'setTTL');
    return ttl;
  }

  /** @param {number} ttl */
  setMulticastTTL(ttl) {
    validate.checkNumber(ttl, 'ttl');
    check(handleOf(this).setMulticastTTL(ttl), 'setMulticastTTL');
    return ttl;
  }

  /** @param {boolean} enable */
  setMulticastLoopback(enable) {
    check(handleOf(this).setMulticastLoopback(enable ? 1 : 0), 'setMulticastLoopback');
    return enable;
  }

  /** @param {string} address */
  setMulticastInterface(address) {
    validate.checkString(address, 'interfaceAddress');
    check(handleOf(this).setMulticastInterface(address), 'setMulticastInterface');
  }

  /** @type {(group: string, local?: string) => void} */
  addMembership(group, local) {
    setMembership(this, 'addMembership', group, local);
  }

  /** @type {(group: string, local?: string) => void} */
  dropMembership(group, local) {
    setMembership(this, 'dropMembership', group, local);
  }

  /** @type {(source: string, group: string, local?: string) => void} */
  addSourceSpecificMembership(source, group, local) {
    validate.checkString(source, 'sourceAddress');
    validate.checkString(group, 'groupAddress');
    setMembership(this, 'addSourceSpecificMembership', group, local, source);
  }

  /** @type {(source: string, group: string, local?: string) => void} */
  dropSourceSpecificMembership(source, group, local) {
    validate.checkString(source, 'sourceAddress');
    validate.checkString(group, 'groupAddress');
    setMembership(this, 'dropSourceSpecificMembership', group, local, source);
  }

  /** @param {number} size */
  setRecvBufferSize(size) {
    bufferSize(this, true, size);
  }

  /** @param {number} size */
  setSendBufferSize(size) {
    bufferSize(this, false, size);
  }

  getRecvBufferSize() {
    return bufferSize(this, true, 0);
  }

  getSendBufferSize() {
    return bufferSize(this, false, 0);
  }

  getSendQueueSize() {
    return handleOf(this).sendQueue()[0];
  }

  getSendQueueCount() {
    return handleOf(this).sendQueue()[1];
  }

  ref() {
    this._handle?.ref();
    return this;
  }

  unref() {
    this._handle?.unref();
    return this;
  }
}

/** @param {Socket} socket */
function handleOf(socket) {
  if (!socket._handle) throw nodeError(Error, 'ERR_SOCKET_DGRAM_NOT_RUNNING', 'Not running');
  return socket._handle;
}

/** @param {Socket} socket */
function unboundHandle(socket) {
  const handle = handleOf(socket);
  if (socket._bound === 'no') return handle;
  throw nodeError(Error, 'ERR_SOCKET_ALREADY_BOUND', 'Socket is already bound');
}

/** @type {(address: unknown, name: string, usual: string) => string} */
function numericAddress(address, name, usual) {
  if (address == null || address === '') return usual;
  validate.checkString(address, name);
  if (isIP(address)) return address;
  throw invalidArgValue(name, address, 'must be a numeric IP address');
}

/** @type {(socket: Socket, address: string) => boolean | undefined} */
const isBlocked = (socket, address) => socket._sendBlockList?.check(address, `ipv${isIP(address)}`);

/** @param {Socket} socket */
function connectedHandle(socket) {
  if (socket._connected !== 'yes')
    throw nodeError(Error, 'ERR_SOCKET_DGRAM_NOT_CONNECTED', 'Not connected');
  return handleOf(socket);
}

/** @type {<T>(result: T, syscall: string) => T} */
function check(result, syscall) {
  if (typeof result === 'number' && result < 0) throw systemError(result, syscall);
  return result;
}

/** @type {(socket: Socket, error: Error, callback?: (error: Error) => void) => void} */
function report(socket, error, callback) {
  if (callback) callback(error);
  else socket.emit('error', error);
}

/** @type {(socket: Socket, method: string, group: string, local?: string, source?: string) => void} */
function setMembership(socket, method, group, local, source) {
  const handle = handleOf(socket);
  if (!group) throw missingArgs('multicastAddress');
  check(handle.setMembership(method.startsWith('add'), group, local ?? undefined, source), method);
}

/** @type {(socket: Socket, forReceiving: boolean, size: number) => number} */
function bufferSize(socket, forReceiving, size) {
  if (size >>> 0 !== size) {
    throw nodeError(
      TypeError,
      'ERR_SOCKET_BAD_BUFFER_SIZE',
      'Buffer size must be a positive integer',
    );
  }
  const result = handleOf(socket).bufferSize(forReceiving, size);
  if (result >= 0) return result;
  const { message } = systemError(
    result,
    forReceiving ? 'uv_recv_buffer_size' : 'uv_send_buffer_size',
  );
  throw nodeError(Error, 'ERR_SOCKET_BUFFER_SIZE', `Could not get or set buffer size: ${message}`);
}

/** @param {Socket['_options']} options */
function bindFlags({ reuseAddr, reusePort, ipv6Only }) {
  return (
    (reuseAddr ? udp.UV_UDP_REUSEADDR : 0) |
    (reusePort ? udp.UV_UDP_REUSEPORT : 0) |
    (ipv6Only ? udp.UV_UDP_IPV6ONLY : 0)
  );
}

/** @type {(socket: Socket, host: string, done: (error: Error | null, address: string) => void) => void} */
function findAddress(socket, host, done) {
  const { lookup } = socket._options;
  /** @type {typeof done} */
  const found = (error, address) => {
    if (socket._handle) done(error, address);
  };
  const family = socket.type === 'udp4' ? 4 : 6;
  if (!lookup && isIP(host) === family) process.nextTick(found, null, host);
  else Reflect.apply(lookup ?? require('../dns').lookup, undefined, [host, family, found]);
}

/** @type {typeof findAddress} */
function findPeer(socket, host, done) {
  findAddress(socket, host || LOOPBACK[socket.type], (error, address) => {
    done(!error && isBlocked(socket, address) ? blockedError(address) : error, address);
  });
}

/** @type {(socket: Socket, action: () => void) => void} */
function whenBound(socket, action) {
  handleOf(socket);
  if (socket._bound === 'no') socket.bind({ __proto__: null, port: 0, exclusive: true });
  if (socket._bound === 'yes') action();
  else socket._deferred.push(action);
}

/** @type {(socket: Socket, place: Place, exclusive?: boolean) => void} */
function obtainHandle(socket, place, exclusive) {
  if (exclusive || socket._options.reusePort || !settings.cluster) {
    finishBinding(socket, bindDatagrams(place, handleOf(socket)), place);
  } else {
    settings.cluster.borrowHandle(socket, place, (lent) => finishBinding(socket, lent, place));
  }
}

/** @type {(socket: Socket, error: Error) => void} */
function failBinding(socket, error) {
  socket._bound = 'no';
  socket._deferred = [];
  socket.emit('error', error);
}

/** @type {(socket: Socket, handle: udp.UdpHandle | number, place: Place) => void} */
function finishBinding(socket, handle, { address, port }) {
  if (typeof handle === 'number')
    return failBinding(socket, addressError(handle, 'bind', address, port));
  if (!socket._handle) return handle.close();
  if (handle !== socket._handle) {
    if (!socket._handle.hasRef()) handle.unref();
    socket._handle.close();
    socket._handle = handle;
  }
  startReceiving(socket, handle);
  const deferred = socket._deferred.splice(0);
  socket.emit('listening');
  for (const action of deferred) if (socket._handle) action();
}

/** @type {(socket: Socket, handle: udp.UdpHandle) => void} */
function startReceiving(socket, handle) {
  handle.receive((message, sender) => {
    if (typeof message === 'number') socket.emit('error', systemError(message, 'recvmsg'));
    else if (!socket._receiveBlockList?.check(sender.address, sender.family)) {
      socket.emit('message', message, Object.assign(sender, { size: message.length }));
    }
  });
  socket._bound = 'yes';
  const { recvBufferSize, sendBufferSize } = socket._options;
  if (recvBufferSize) socket.setRecvBufferSize(recvBufferSize);
  if (sendBufferSize) socket.setSendBufferSize(sendBufferSize);
}

/**
 * @this {Socket}
 * @param {Options | Options['type']} given
 * @param {(message: Buffer, sender: object) => void} [onMessage]
 */
function setUpSocket(given, onMessage) {
  /** @type {Options} */
  const options =
    typeof given === 'object' && given
      ? given
      : Object.assign(Object.create(null), { type: given });
  const { type, signal, lookup } = options;
  if (type !== 'udp4' && type !== 'udp6') {
    throw nodeError(
      TypeError,
      'ERR_SOCKET_BAD_TYPE',
      'Bad socket type specified. Valid types are: udp4, udp6',
    );
  }
  if (lookup !== undefined) validate.checkFunction(lookup, 'lookup');
  if (options.recvBufferSize)
    validate.checkUint32(options.recvBufferSize, 'options.recvBufferSize');
  if (options.sendBufferSize)
    validate.checkUint32(options.sendBufferSize, 'options.sendBufferSize');
  validate.checkSignal(signal, 'options.signal');
  Reflect.apply(EventEmitter, this, []);
  this.type = type;
  this._options = options;
  this._sendBlockList = optionalBlockList(options.sendBlockList, 'options.sendBlockList');
  this._receiveBlockList = optionalBlockList(options.receiveBlockList, 'options.receiveBlockList');
  this._bound = this._connected = 'no';
  this._deferred = [];
  this._handle = new udp.UdpHandle();
  if (typeof onMessage === 'function') this.on('message', onMessage);
  if (!signal) return;
  const close = () => this._handle && this.close();
  if (signal.aborted) close();
  signal.addEventListener('abort', close, { once: true });
  this.once('close', () => signal.removeEventListener('abort', close));
}

const Exported = callableClass(Socket, setUpSocket);

/** @param {Parameters<typeof setUpSocket>} args */
const createSocket = (...args) => new Exported(...args);

module.exports = { createSocket, Socket: Exported };
