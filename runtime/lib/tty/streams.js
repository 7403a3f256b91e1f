'use strict';

const { openTerminal } = require('../../bind/stream');
const { callableClass } = require('../internal/define');
const validate = require('../internal/validate');
const { Socket } = require('../net/socket');

const errors = () => require('../internal/errors');
const readline = () => require('../readline');

/** @param {number} fd */
function terminalHandle(fd) {
  if (fd >> 0 !== fd || fd < 0) {
    const message = `"fd" must be a positive integer: ${fd}`;
    throw errors().nodeError(RangeError, 'ERR_INVALID_FD', message);
  }
  const handle = openTerminal(fd);
  if (typeof handle !== 'number') return handle;
  const [code, description] = errors().describeErrno(handle);
  const message = `TTY initialization failed: uv_tty_init returned ${code} (${description})`;
  const error = errors().nodeError(Error, 'ERR_TTY_INIT_FAILED', message);
  throw Object.assign(error, { errno: handle, syscall: 'uv_tty_init' });
}

class ReadStream extends Socket {
  /** @type {boolean} */ isRaw = false;
  /** @type {boolean} */ isTTY = true;

  /** @param {unknown} mode */
  setRawMode(mode) {
    const status = this._handle?.setRawMode(Boolean(mode));
    if (status) this.emit('error', errors().systemError(status, 'setRawMode'));
    else this.isRaw = Boolean(mode);
    return this;
  }
}

/**
 * @this {ReadStream}
 * @param {number} fd
 * @param {import('../net/socket').SocketOptions} [options]
 */
function setUpReadStream(fd, options) {
  // With no read-ahead, a paused terminal leaves its input for the next program.
  const handle = terminalHandle(fd);
  Socket.call(this, { readableHighWaterMark: 0, handle, manualStart: true, ...options });
  this.isRaw = false;
  this.isTTY = true;
}

class WriteStream extends Socket {
  /** @type {boolean} */ isTTY = true;
  /** @type {number | undefined} */ columns;
  /** @type {number | undefined} */ rows;

  getColorDepth(env = process.env) {
    return require('./colors').colorDepth(env);
  }

  /**
   * @param {number | NodeJS.ProcessEnv} [count]
   * @param {NodeJS.ProcessEnv} [env]
   * @returns {boolean}
   */
  hasColors(count = 16, env = undefined) {
    if (typeof count === 'object' && count !== null)
      return WriteStream.prototype.hasColors(16, count);
    validate.checkInteger(count, 'count', 2);
    return count <= 2 ** require('./colors').colorDepth(env ?? process.env);
  }

  getWindowSize() {
    return [this.columns, this.rows];
  }

  _refreshSize() {
    const size = this._handle?.getWindowSize();
    if (typeof size === 'number') {
      this.emit('error', errors().systemError(size, 'getWindowSize'));
    } else if (size && (size[0] !== this.columns || size[1] !== this.rows)) {
      [this.columns, this.rows] = size;
      this.emit('resize');
    }
  }

  /** @type {(x: number, y?: number, callback?: () => void) => boolean} */
  cursorTo(x, y, callback) {
    return readline().cursorTo(this, x, y, callback);
  }

  /** @type {(dx: number, dy: number, callback?: () => void) => boolean} */
  moveCursor(dx, dy, callback) {
    return readline().moveCursor(this, dx, dy, callback);
  }

  /** @type {(direction: -1 | 0 | 1, callback?: () => void) => boolean} */
  clearLine(direction, callback) {
    return readline().clearLine(this, direction, callback);
  }

  /** @param {() => void} [callback] */
  clearScreenDown(callback) {
    return readline().clearScreenDown(this, callback);
  }
}

WriteStream.prototype.isTTY = true;

/**
 * @this {WriteStream}
 * @param {number} fd
 */
function setUpWriteStream(fd) {
  const handle = terminalHandle(fd);
  Socket.call(this, { readableHighWaterMark: 0, handle, manualStart: true });
  // Keeps standard output and standard error in order on the screen.
  handle.setBlocking(true);
  const size = handle.getWindowSize();
  if (typeof size !== 'number') [this.columns, this.rows] = size;
}

module.exports = {
  ReadStream: callableClass(ReadStream, setUpReadStream),
  WriteStream: callableClass(WriteStream, setUpWriteStream),
};
