'use strict';

// `cluster` as a worker sees it.

const EventEmitter = require('../events');
const { settings } = require('../net/settings');
const borrow = require('./borrow');
const { Line, Worker } = require('./worker');

class OwnWorker extends Worker {
  disconnect() {
    if (this.state === 'disconnecting' || this.state === 'destroying') return this;
    this.state = 'disconnecting';
    leave(() => line.notify({ act: 'leaving' }, undefined, hangUp));
    return this;
  }

  destroy() {
    if (this.state === 'destroying') return;
    this.state = 'destroying';
    this.exitedAfterDisconnect = true;
    if (!this.isConnected()) process.exit(0);
    process.once('disconnect', () => process.exit(0));
    line.notify({ act: 'leaving' }, undefined, hangUp);
  }
}

const worker = new OwnWorker({ id: Number(process.env.NODE_UNIQUE_ID), state: 'online', process });

const line = new Line(worker.process, (note, handle) => {
  if (note.act === 'connection')
    line.notify({ ack: note.seq, accepted: borrow.deliver(note, handle) });
  else if (note.act === 'disconnect') leave(hangUp);
});

function hangUp() {
  if (process.connected) process.disconnect?.();
}

/** @param {() => void} next */
function leave(next) {
  worker.exitedAfterDisconnect = true;
  borrow.closeAll(next);
}

process.once('disconnect', () => {
  worker.emit('disconnect');
  // The primary has died, and a worker must not outlive it.
  if (!worker.exitedAfterDisconnect) process.exit(0);
});

borrow.begin(line, worker);
settings.cluster = borrow;
line.notify({ act: 'online' });

const cluster = Object.assign(new EventEmitter(), {
  isWorker: true,
  isMaster: false,
  isPrimary: false,
  worker,
  Worker,
});

module.exports = { cluster };
