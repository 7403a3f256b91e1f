'use strict';

const timers = require('../../bind/timers');

const LONGEST_DELAY_MS = 2 ** 31 - 1;

/** Tells a socket each time that it has been idle for its timeout. */
class IdleTimer {
  /**
   * @param {import('./socket').SocketShape} socket
   * @param {number} limitMs
   */
  constructor(socket, limitMs) {
    this.socket = socket;
    this.limitMs = Math.min(limitMs, LONGEST_DELAY_MS);
    this.timer = timers.setTimeout(expire, this.limitMs, this).unref();
  }

  restart() {
    this.timer.refresh();
  }

  cancel() {
    timers.clearTimeout(this.timer);
  }
}

/**
 * Bytes moved by C code, and the progress of a long write, do not restart the timer; the handle
 * knows of them.
 * @param {IdleTimer} idle
 */
function expire(idle) {
  const remainingMs = idle.limitMs - (idle.socket._handle?.idleMs?.() ?? Infinity);
  if (remainingMs < 1) idle.socket._onTimeout();
  else idle.timer = timers.setTimeout(expire, Math.ceil(remainingMs), idle).unref();
}

module.exports = { IdleTimer };
