'use strict';
// Passes through every phase of the event loop and every queue, and says so as it goes.
// `gyre explain examples/phases.js` labels the same lines from what really happened.
const fs = require('node:fs');
const net = require('node:net');

const say = (where, what) => console.log(where.padEnd(11), what);

say('main', 'the script runs first, to its end');
Promise.resolve().then(() => say('microtask', 'promises come after all ticks'));
process.nextTick(() => say('nextTick', 'ticks run as soon as the script or a callback returns'));

setTimeout(() => {
  say('timers', 'the loop has started, and a timer is due');
  process.nextTick(() => say('nextTick', 'both queues drain after every callback'));
  fs.stat(__filename, afterStat);
}, 1);

function afterStat() {
  say('poll', 'the thread pool has finished with a file');
  setTimeout(() => {
    say('timers', 'so this timer, set first, comes second');
    connect();
  }, 0);
  setImmediate(() => say('check', 'immediates follow the poll phase at once'));
}

function connect() {
  // A local socket's failure is known at once, but is reported on the next turn.
  const socket = net.connect(`${__filename}.absent`);
  socket.on('error', (error) => say('pending', `a deferred error arrives: ${error.code}`));
  socket.on('close', () => say('close', "the socket's handle has closed"));
}

process.on('beforeExit', () => say('beforeExit', 'nothing is left to wait for'));
process.on('exit', (code) => say('exit', `with code ${code}`));
