'use strict';

// Makes a socket's connection: finds the addresses, then tries them in turn (RFC 8305).

const { StreamHandle } = require('../../bind/stream');
const { channel } = require('../diagnostics_channel');
const validate = require('../internal/validate');
const { blockedError, invalidAddressError, isIP } = require('./endpoint');
const { toPort } = require('./port');
const { settings } = require('./settings');
const { attachHandle, writeAfterPeerEnded } = require('./transfer');

/** @typedef {import('./socket').SocketShape} Socket */
/** @typedef {import('./endpoint').Endpoint} Endpoint */
/** @typedef {import('node:dns').LookupAddress} Target A path has family 0. */

const UV_ETIMEDOUT = -110;
const dialled = channel('net.client.socket');

const errors = () => require('../internal/errors');

/** @param {unknown} value */
const isAddress = (value) => typeof value === 'string' && isIP(value) !== 0;

/**
 * Drops repeats and alternates the families, starting with that of the first address.
 * @param {Target[]} targets
 */
function alternateFamilies(targets) {
  const unique = [...new Map(targets.map((target) => [target.address, target])).values()];
  const preferred = unique.filter(({ family }) => family === unique[0].family);
  const others = unique.filter(({ family }) => family !== unique[0].family);
  return unique.flatMap((_, i) => [preferred[i], others[i]]).filter(Boolean);
}

class Dial {
  /** @type {Target[]} Not yet tried. */ targets = [];
  /** @type {Error[]} */ failures = [];
  /** @type {NodeJS.Timeout | undefined} */ attemptTimer;
  /** Whether there is a choice of addresses. */
  selecting = false;
  port = 0;

  /**
   * @param {Socket} socket
   * @param {Endpoint} options
   */
  constructor(socket, options) {
    this.socket = socket;
    this.options = options;
  }

  get wanted() {
    return this.socket._dial === this;
  }

  /** Its handle came with an address, which another handle would not have. */
  get isBound() {
    return this.socket._bound?.handle === this.socket._handle;
  }

  abandon() {
    if (this.attemptTimer) require('../../bind/timers').clearTimeout(this.attemptTimer);
    this.socket._dial = null;
  }

  /** @param {string} host */
  lookUp(host) {
    const { family, hints, localAddress, lookup, autoSelectFamily } = this.options;
    const dns = require('../dns');
    const anyFamily = !/^(IPv)?[46]$/.test(`${family}`);
    /** @type {import('node:dns').LookupOptions} */
    const query = { family, hints: hints || (anyFamily ? dns.ADDRCONFIG : 0) };
    if (
      anyFamily &&
      !localAddress &&
      !this.isBound &&
      (autoSelectFamily ?? settings.autoSelectFamily)
    ) {
      query.all = true;
    }
    this.socket._host = host;
    /** @type {import('node:net').LookupFunction} */ (lookup ?? dns.lookup)(
      host,
      query,
      (error, found, foundFamily) => {
        if (error) {
          this.socket.emit('lookup', error, undefined, undefined, host);
          this.failSoon(error);
        } else if (query.all && Array.isArray(found)) {
          this.chooseTargets(host, found);
        } else {
          this.chooseTargets(host, [
            { address: /** @type {string} */ (found), family: Number(foundFamily) },
          ]);
        }
      },
    );
  }

  /**
   * @param {string} host
   * @param {Target[]} found
   */
  chooseTargets(host, found) {
    for (const { address, family } of found) {
      if (this.wanted) this.socket.emit('lookup', null, address, family, host);
    }
    if (!this.wanted) return;
    this.targets = alternateFamilies(
      found.filter(({ address, family }) => isAddress(address) && (family === 4 || family === 6)),
    );
    if (this.targets.length === 0) {
      this.failSoon(this.unusableAnswer(host, found[0]));
      return;
    }
    this.selecting = this.targets.length > 1;
    if (this.selecting) this.socket.autoSelectFamilyAttemptedAddresses = [];
    this.socket._unrefTimer();
    this.tryNext();
  }

  /**
   * @param {string} host
   * @param {Target | undefined} answer
   */
  unusableAnswer(host, answer) {
    if (!answer || !isAddress(answer.address)) return invalidAddressError(answer?.address);
    const { port } = this;
    const message = `Invalid address family: ${answer.family} ${host}:${port}`;
    const error = errors().nodeError(RangeError, 'ERR_INVALID_ADDRESS_FAMILY', message);
    return Object.assign(error, { host, port });
  }

  /**
   * A lookup function may answer at once, before the program could listen for 'error'.
   * @param {Error} error
   */
  failSoon(error) {
    process.nextTick(() => this.wanted && this.socket.destroy(error));
  }

  tryNext() {
    const { socket, port, failures } = this;
    if (!this.wanted) return;
    const target = this.targets.shift();
    if (!target) {
      const { code } = /** @type {NodeJS.ErrnoException} */ (failures[0]);
      socket.destroy(
        this.selecting ? Object.assign(new AggregateError(failures), { code }) : failures[0],
      );
      return;
    }
    if (failures.length > 0) this.replaceHandle();
    const error = target.family ? this.prepare(target) : undefined;
    if (error) {
      failures.push(error);
      this.tryNext();
      return;
    }
    if (target.family) socket.emit('connectionAttempt', target.address, port, target.family);
    if (this.selecting)
      socket.autoSelectFamilyAttemptedAddresses?.push(`${target.address}:${port}`);
    if (this.wanted) this.attempt(target);
  }

  /** A socket whose connection has failed cannot be used for another. */
  replaceHandle() {
    this.socket._handle?.close();
    this.socket._sockname = null;
    attachHandle(this.socket, new StreamHandle('tcp'));
  }

  /**
   * Binds the local end, if asked to, and consults the block list.
   * @param {Target} target
   * @returns {Error | undefined}
   */
  prepare({ address, family }) {
    const { localAddress, localPort = 0 } = this.options;
    if (localAddress || localPort) {
      const from = localAddress || (family === 4 ? '0.0.0.0' : '::');
      const handle = /** @type {StreamHandle} */ (this.socket._handle);
      // libuv holds back EADDRINUSE from bind(), and gives it to the next call.
      const result = handle.bind(from, localPort) || handle.getsockname();
      if (typeof result === 'number') return errors().addressError(result, 'bind', from, localPort);
    }
    return this.socket.blockList?.check(address, `ipv${family}`)
      ? blockedError(address)
      : undefined;
  }

  /** @param {Target} target */
  attempt(target) {
    const { socket, port } = this;
    const handle = /** @type {StreamHandle} */ (socket._handle);
    const status = handle.connect(target.address, port, (result) => {
      if (!this.wanted || socket._handle !== handle) return;
      if (result === 0) this.succeed(handle);
      else this.attemptFailed(target, result);
    });
    if (status < 0) {
      this.attemptFailed(target, status);
    } else if (this.targets.length > 0) {
      const limitMs = this.options.autoSelectFamilyAttemptTimeout ?? settings.attemptTimeoutMs;
      this.attemptTimer = require('../../bind/timers').setTimeout(
        () => {
          socket.emit('connectionAttemptTimeout', target.address, port, target.family);
          this.failures.push(errors().addressError(UV_ETIMEDOUT, 'connect', target.address, port));
          this.tryNext();
        },
        Math.max(limitMs, settings.shortestAttemptMs),
      );
    }
  }

  /**
   * @param {Target} target
   * @param {number} status
   */
  attemptFailed({ address, family }, status) {
    const error = errors().addressError(status, 'connect', address, this.port);
    if (this.attemptTimer) require('../../bind/timers').clearTimeout(this.attemptTimer);
    this.failures.push(error);
    if (family) this.socket.emit('connectionAttemptFailed', address, this.port, family, error);
    this.tryNext();
  }

  /** @param {StreamHandle} handle */
  succeed(handle) {
    const { socket } = this;
    this.abandon();
    socket.connecting = false;
    socket._sockname = null;
    if (socket._noDelay) handle.setNoDelay(true);
    if (socket._keepAlive) handle.setKeepAlive(true, ...socket._keepAlive);
    if (socket._typeOfService !== undefined) handle.setTypeOfService(socket._typeOfService);
    socket._unrefTimer();
    socket.emit('connect');
    socket.emit('ready');
    if (!socket.isPaused()) socket.read(0);
  }
}

/** @param {Endpoint} options */
function checkTcpOptions(options) {
  const { host, port, localAddress, localPort, lookup } = options;
  const { autoSelectFamily: select, autoSelectFamilyAttemptTimeout: attemptMs } = options;
  if (host) validate.checkString(host, 'options.host');
  if (host && host.includes('\0'))
    throw errors().invalidArgValue('options.host', host, 'must be a string without null bytes');
  if (localAddress && !isIP(localAddress)) throw invalidAddressError(localAddress);
  if (localPort) validate.checkNumber(localPort, 'options.localPort');
  if (port !== undefined && typeof port !== 'number' && typeof port !== 'string') {
    throw errors().invalidArgType('options.port', ['number', 'string'], port);
  }
  if (select !== undefined && select !== null) {
    validate.checkBoolean(select, 'options.autoSelectFamily');
  }
  if (attemptMs !== undefined && attemptMs !== null) {
    validate.checkInt32(attemptMs, 'options.autoSelectFamilyAttemptTimeout', 1);
  }
  if (lookup) validate.checkFunction(lookup, 'options.lookup');
}

/**
 * Lets a socket that has been closed connect again.
 * @param {Socket} socket
 */
function prepareToReconnect(socket) {
  if (socket.write === writeAfterPeerEnded) Reflect.deleteProperty(socket, 'write');
  socket._peername = null;
  Reflect.get(socket, '_undestroy').call(socket);
}

/**
 * @param {Socket} socket
 * @param {Endpoint} options
 * @param {(() => void) | null} onConnect
 */
function dial(socket, options, onConnect) {
  const { path } = options;
  const host = options.host || 'localhost';
  if (options.port === undefined && (path === undefined || path === null)) {
    throw errors().missingArgs(['options', 'port', 'path']);
  }
  const call = new Dial(socket, options);
  if (call.isBound && (options.localAddress ?? options.localPort) !== undefined)
    throw errors().invalidArgValue(
      'options',
      options,
      'cannot name a local address for a bound socket',
    );
  dialled.publish({ socket: socket._outer ?? socket });
  if (path) {
    validate.checkString(path, 'options.path');
  } else {
    checkTcpOptions(options);
    call.port = toPort(options.port === undefined ? 0 : options.port);
  }
  if (onConnect) socket.once('connect', onConnect);
  if (socket.destroyed || (!socket._handle && socket.writableEnded)) prepareToReconnect(socket);
  if (!socket._handle) attachHandle(socket, new StreamHandle(path ? 'pipe' : 'tcp'));
  socket._dial?.abandon();
  socket._dial = call;
  socket.connecting = true;
  socket._unrefTimer();

  const family = path ? 0 : isIP(host);
  if (path) {
    call.attempt({ address: path, family });
  } else if (family) {
    call.targets = [{ address: host, family }];
    if (call.isBound) call.tryNext();
    else process.nextTick(() => call.tryNext());
  } else {
    call.lookUp(host);
  }
}

module.exports = { Dial, dial };
