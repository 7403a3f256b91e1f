'use strict';

const { ProcessHandle } = require('../../bind/child');
const { StreamHandle } = require('../../bind/stream');
const EventEmitter = require('../events');
const { callableClass } = require('../internal/define');
const { abortError, describeErrno, nodeError, systemError } = require('../internal/errors');
const validate = require('../internal/validate');
const {
  launchOf,
  ownOptions,
  parseCommand,
  parseStdio,
  signalName,
  signalNumber,
} = require('./options');

/** @typedef {import('../net/socket').SocketShape} Socket */
/** @typedef {import('./options').Command} Command */
/** @typedef {ChildProcess & Partial<import('./channel').Messenger>} Child */

/** The spawn failures that are emitted as 'error' events; the others are thrown. */
const RUN_TIME_FAULTS = ['EACCES', 'EAGAIN', 'EMFILE', 'ENFILE', 'ENOENT'];

class ChildProcess extends EventEmitter {
  /** @type {number | undefined} */ pid;
  /** @type {number | null} */ exitCode = null;
  /** @type {NodeJS.Signals | null} */ signalCode = null;
  /** @type {string | null} */ spawnfile = null;
  /** @type {string[]} */ spawnargs = [];
  /** @type {(Socket | null)[]} */ stdio = [];
  /** @type {Socket | null} */ stdin = null;
  /** @type {Socket | null} */ stdout = null;
  /** @type {Socket | null} */ stderr = null;
  /** @type {ProcessHandle | null} */ _handle = null;
  /** The exit, the output pipes and the channel that 'close' still waits for. */
  _unclosed = 1;
  connected = false;
  killed = false;

  /** @param {Command} options */
  spawn(options) {
    validate.checkObject(options, 'options');
    const command = ownOptions(options);
    const { serialization = 'json' } = command;
    validate.checkOneOf(command.serialization, 'options.serialization', [
      undefined,
      'json',
      'advanced',
    ]);
    const wanted = parseStdio(command.stdio ?? undefined);
    const channelFd = wanted.indexOf('ipc');
    if (channelFd !== wanted.lastIndexOf('ipc')) {
      throw nodeError(Error, 'ERR_IPC_ONE_PIPE', 'Child process can have only one IPC pipe');
    }
    if (command.envPairs !== undefined) validate.checkArray(command.envPairs, 'options.envPairs');
    validate.checkString(command.file, 'options.file');
    if (command.args !== undefined) validate.checkArray(command.args, 'options.args');
    const envPairs = [...(command.envPairs ?? [])];
    if (channelFd >= 0) {
      envPairs.push(
        `NODE_CHANNEL_FD=${channelFd}`,
        `NODE_CHANNEL_SERIALIZATION_MODE=${serialization}`,
      );
    }
    this.spawnfile = command.file;
    this.spawnargs = command.args ?? [];
    const ends = wanted.map((kind) => (typeof kind === 'string' ? new StreamHandle(kind) : kind));
    const status = start(
      this,
      launchOf(Object.assign(command, { args: this.spawnargs, envPairs }), ends),
    );
    stopReadingShared(command.stdio);
    this.stdio = ends.map((end, fd) => (wanted[fd] === 'pipe' ? openPipe(this, end, fd) : null));
    [this.stdin, this.stdout, this.stderr] = this.stdio;
    const channel = ends[channelFd];
    if (channel instanceof StreamHandle) {
      this._unclosed++;
      new (require('./channel').Channel)(this, channel, serialization, () => partClosed(this));
    }
    return status;
  }

  /** @param {NodeJS.Signals | number} [signal] */
  kill(signal = 'SIGTERM') {
    const number = signal === 0 ? 0 : signalNumber(signal);
    const status = this._handle?.kill(number);
    if (status === 0) return (this.killed = true);
    const error = status === undefined ? undefined : systemError(status, 'kill');
    if (error && error.code !== 'ESRCH') this.emit('error', error);
    return false;
  }

  ref() {
    this._handle?.ref();
  }

  unref() {
    this._handle?.unref();
  }

  [Symbol.dispose]() {
    if (!this.killed) this.kill();
  }
}

/**
 * @param {ChildProcess} child
 * @param {import('../../bind/child').Launch<StreamHandle>} launch
 */
function start(child, launch) {
  const handle = (child._handle = new ProcessHandle());
  const result = handle.spawn(launch, (code, signal) => exited(child, code, signal));
  if (result > 0) {
    child.pid = result;
    process.nextTick(() => child.emit('spawn'));
    return 0;
  }
  if (RUN_TIME_FAULTS.includes(describeErrno(result)[0])) {
    process.nextTick(exited, child, result, 0);
    return result;
  }
  for (const end of [...launch.stdio, handle]) if (typeof end === 'object') end?.close();
  child._handle = null;
  throw systemError(result, 'spawn');
}

/**
 * A socket given to the child as its input must not also be read here.
 * @param {unknown} stdio
 */
function stopReadingShared(stdio) {
  for (const entry of Array.isArray(stdio) ? stdio : []) {
    if (!(entry?._handle instanceof StreamHandle) || entry.fd !== undefined) continue;
    entry.pause();
    entry._handle.readStop();
    entry._readableState.reading = false;
  }
}

/**
 * @param {ChildProcess} child
 * @param {StreamHandle | number | null} end
 * @param {number} fd
 */
function openPipe(child, end, fd) {
  const { Socket } = require('../net/socket');
  const handle = /** @type {StreamHandle} */ (end);
  // The pipes of a child that never started may have no descriptor.
  const isOpen = handle.fd >= 0;
  if (!isOpen) handle.close();
  const socket = new Socket({ handle: isOpen ? handle : undefined, readable: fd > 0 });
  if (fd === 0) return socket;
  if (!isOpen) socket.push(null);
  child._unclosed++;
  return socket.on('close', () => partClosed(child));
}

/**
 * @param {ChildProcess} child
 * @param {number} code A libuv error if it never started.
 * @param {number} signal
 */
function exited(child, code, signal) {
  if (signal) child.signalCode = signalName(signal);
  else child.exitCode = code;
  child.stdin?.destroy();
  child._handle?.close();
  child._handle = null;
  if (code < 0) {
    const error = systemError(code, `spawn ${child.spawnfile}`);
    child.emit(
      'error',
      Object.assign(error, { path: child.spawnfile, spawnargs: child.spawnargs.slice(1) }),
    );
  } else {
    child.emit('exit', child.exitCode, child.signalCode);
  }
  // Output that nobody reads would hold back 'close' for ever.
  process.nextTick(() => {
    for (const pipe of child.stdio)
      if (pipe?.readable && pipe.readableFlowing === null) pipe.resume();
  });
  partClosed(child);
}

/** @param {ChildProcess} child */
function partClosed(child) {
  if (--child._unclosed === 0) child.emit('close', child.exitCode, child.signalCode);
}

/** @this {ChildProcess} */
function setUpChild() {
  Reflect.apply(EventEmitter, this, []);
  this._unclosed = 1;
  this.connected = this.killed = false;
  this.signalCode = this.exitCode = this.spawnfile = this._handle = null;
}

const Exported = callableClass(ChildProcess, setUpChild);

/**
 * @param {ChildProcess} child
 * @param {Command} command
 */
function enforceLimits(child, { timeout, signal, killSignal }) {
  const stop = () => child.kill(killSignal ?? undefined);
  const abort = () => stop() && child.emit('error', abortError(signal));
  const timers = require('../../bind/timers');
  const timer = timeout ? timers.setTimeout(stop, timeout) : undefined;
  if (signal?.aborted) process.nextTick(abort);
  else signal?.addEventListener('abort', abort, { once: true });
  child.once('exit', () => {
    timers.clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  });
}

/**
 * @param {string} file
 * @param {unknown} [args]
 * @param {unknown} [options]
 * @returns {Child}
 */
function spawn(file, args, options) {
  const command = parseCommand(file, args, options);
  validate.checkSignal(command.signal, 'options.signal');
  const child = new Exported();
  child.spawn(command);
  if (child.pid && (command.timeout || command.signal)) enforceLimits(child, command);
  return child;
}

module.exports = { ChildProcess: Exported, spawn };
