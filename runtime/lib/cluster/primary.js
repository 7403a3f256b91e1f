'use strict';

// `cluster` as the primary sees it.

const EventEmitter = require('../events');
const { Line, SCHED_NONE, SCHED_RR, Worker } = require('./worker');

/** @import { LineShape, WorkerShape } from './worker' */

/** @type {Map<string, import('./port').Port>} */
const ports = new Map();
/** @type {WeakMap<WorkerShape, LineShape>} */
const lines = new WeakMap();
/** @type {(() => void)[]} Callbacks of `cluster.disconnect()`. */
const awaitingNoWorkers = [];
let lastId = 0;

class ForkedWorker extends Worker {
  disconnect() {
    this.exitedAfterDisconnect = true;
    lines.get(this)?.notify({ act: 'disconnect' });
    leavePorts(this);
    forget(this);
    return this;
  }
}

const cluster = Object.assign(new EventEmitter(), {
  isWorker: false,
  isMaster: true,
  isPrimary: true,
  Worker,
  /** @type {Record<number, ForkedWorker>} */
  workers: {},
  /** @type {import('node:cluster').ClusterSettings} */
  settings: {},
  SCHED_NONE,
  SCHED_RR,
  schedulingPolicy: process.env.NODE_CLUSTER_SCHED_POLICY === 'none' ? SCHED_NONE : SCHED_RR,
  setupPrimary,
  setupMaster: setupPrimary,
  fork,
  disconnect,
});

/** @param {import('node:cluster').ClusterSettings} [options] */
function setupPrimary(options) {
  const [, exec, ...args] = process.argv;
  const settings = {
    args,
    exec,
    execArgv: process.execArgv,
    silent: false,
    ...cluster.settings,
    ...options,
  };
  cluster.settings = settings;
  process.nextTick(() => cluster.emit('setup', settings));
}

/** @param {WorkerShape} worker */
function leavePorts(worker) {
  const line = /** @type {LineShape} */ (lines.get(worker));
  for (const [key, port] of ports) if (port.removeWorker(line)) ports.delete(key);
}

/** @param {WorkerShape} worker */
function forget(worker) {
  delete cluster.workers[worker.id];
  if (Object.keys(cluster.workers).length > 0) return;
  for (const callback of awaitingNoWorkers.splice(0)) callback();
}

/**
 * @param {WorkerShape} worker
 * @param {string} state
 * @param {string} event
 * @param {unknown[]} args
 */
function announce(worker, state, event, ...args) {
  worker.state = state;
  worker.emit(event, ...args);
  cluster.emit(event, worker, ...args);
}

/**
 * @param {WorkerShape} worker
 * @param {import('./worker').Note} note
 */
function serve(worker, { act, seq, key = '', place = {}, address }) {
  const line = /** @type {LineShape} */ (lines.get(worker));
  if (act === 'online') {
    announce(worker, 'online', 'online');
  } else if (act === 'listening') {
    announce(worker, 'listening', 'listening', { ...address, fd: Object(address).fd });
  } else if (act === 'borrow' && !worker.exitedAfterDisconnect) {
    const port =
      ports.get(key) ??
      new (require('./port').Port)(key, place, cluster.schedulingPolicy === SCHED_RR);
    if (typeof port.handle !== 'number') ports.set(key, port);
    port.addWorker(line, seq);
  } else if (act === 'return') {
    if (ports.get(key)?.removeWorker(line)) ports.delete(key);
  } else if (act === 'leaving') {
    worker.exitedAfterDisconnect = true;
    line.notify({ ack: seq });
  }
}

/** @param {NodeJS.ProcessEnv} [env] */
function fork(env) {
  setupPrimary();
  const id = ++lastId;
  const { exec = '', args, ...options } = cluster.settings;
  const child = require('../child_process').fork(exec, args, {
    ...options,
    env: { ...process.env, ...env, NODE_UNIQUE_ID: `${id}` },
  });
  const worker = new ForkedWorker({ id, process: child });
  lines.set(worker, new Line(worker.process, (note) => serve(worker, note)));
  worker.on('message', (...received) => cluster.emit('message', worker, ...received));
  const departed = () => {
    worker.exitedAfterDisconnect = Boolean(worker.exitedAfterDisconnect);
    if (!worker.isConnected()) leavePorts(worker);
    if (!worker.isConnected() && worker.isDead()) forget(worker);
  };
  child.once('exit', (code, signal) => {
    departed();
    announce(worker, 'dead', 'exit', code, signal);
  });
  child.once('disconnect', () => {
    departed();
    announce(worker, 'disconnected', 'disconnect');
  });
  process.nextTick(() => cluster.emit('fork', worker));
  return (cluster.workers[id] = worker);
}

/** @param {() => void} [callback] */
function disconnect(callback) {
  const workers = Object.values(cluster.workers);
  if (typeof callback === 'function') {
    if (workers.length === 0) process.nextTick(callback);
    else awaitingNoWorkers.push(() => process.nextTick(callback));
  }
  for (const worker of workers) if (worker.isConnected()) worker.disconnect();
}

module.exports = { cluster };
