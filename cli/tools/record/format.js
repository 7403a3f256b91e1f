'use strict';
// The constants of docs/record-format.md.

const EVENT = {
  wait: 1,
  call: 2,
  run: 3,
  job: 4,
  stall: 5,
  lateTimer: 6,
  refill: 7,
  sample: 8,
  scheduled: 9,
  output: 10,
  acceptError: 11,
  liveHandle: 12,
  liveTimer: 13,
};
const EVENT_FLAG = { slept: 1, inEngine: 2, mainThread: 4 };
const CHUNK_FLAG = { open: 1, kept: 2, snapshot: 4 };
const THREAD_FLAG = {
  hasLoop: 1,
  hasPolled: 2,
  inPool: 4,
  hasEngine: 8,
  isTools: 16,
  hasEnded: 32,
};

const PHASES = ['outside', 'timers', 'pending', 'idle', 'prepare', 'poll', 'check', 'close'];
const QUEUES = ['main', 'nextTick', 'microtask', 'timer', 'immediate', 'callback'];
// prettier-ignore
const CALLS = [
  'timer', 'idle', 'prepare', 'check', 'wake-up', 'poll', 'close', 'alloc', 'read', 'connection',
  'datagram', 'signal', 'child exit', 'file event', 'file poll', 'connect', 'write', 'shutdown',
  'send', 'file result', 'work result', 'lookup result', 'lookup result', 'random bytes',
];
// prettier-ignore
const HANDLES = [
  '', 'async handle', 'check handle', 'file watcher', 'file poller', 'handle', 'idle handle', 'pipe',
  'poll handle', 'prepare handle', 'child process', 'stream', 'tcp', 'timer', 'terminal', 'udp',
  'signal handler',
];

module.exports = { EVENT, EVENT_FLAG, CHUNK_FLAG, THREAD_FLAG, PHASES, QUEUES, CALLS, HANDLES };
