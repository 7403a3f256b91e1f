'use strict';

// The child's side of `fork()`.

const { StreamHandle } = require('../../bind/stream');
const { Channel } = require('./channel');

const HOLDING_EVENTS = ['message', 'disconnect'];

/**
 * The channel keeps the process alive only while it has listeners, or after `channel.ref()`.
 * @param {StreamHandle} pipe
 */
function holdWhileHeard(pipe) {
  let automatic = true;
  let holds = 0;
  /** @param {number} change */
  const count = (change) => {
    holds += change;
    if (automatic && holds === 0) pipe.unref();
    else if (automatic && holds === 1 && change > 0) pipe.ref();
  };
  count(0);
  Object.assign(/** @type {object} */ (process.channel), {
    ref: () => ((automatic = false), pipe.ref()),
    unref: () => ((automatic = false), pipe.unref()),
    refCounted: () => count(1),
    unrefCounted: () => count(-1),
  });
  /** @type {import('node:events').EventEmitter} */ (process)
    .on('newListener', (name) => HOLDING_EVENTS.includes(name) && count(1))
    .on('removeListener', (name) => HOLDING_EVENTS.includes(name) && count(-1));
}

/** Runs before the main script of a process whose environment names a channel. */
function connectToParent() {
  const {
    NODE_CHANNEL_FD: fd,
    NODE_CHANNEL_SERIALIZATION_MODE: serialization,
    NODE_UNIQUE_ID: id,
  } = process.env;
  delete process.env.NODE_CHANNEL_FD;
  delete process.env.NODE_CHANNEL_SERIALIZATION_MODE;
  const pipe = new StreamHandle('ipc');
  const status = pipe.open(Number(fd));
  if (status < 0)
    throw require('../internal/errors').systemError(status, 'open', 'NODE_CHANNEL_FD');
  new Channel(process, pipe, serialization);
  holdWhileHeard(pipe);
  if (id === undefined) return;
  require('../cluster');
  delete process.env.NODE_UNIQUE_ID;
}

module.exports = { connectToParent };
