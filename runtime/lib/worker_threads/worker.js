'use strict';
// The Worker class: a thread, as its parent sees it.

const { newChannel } = require('../../bind/message');
const { Thread } = require('../../bind/worker');
const EventEmitter = require('../events');
const validate = require('../internal/validate');
const settings = require('../main/settings');
const { pack, unpack } = require('../web/clone');
const { portOver, receiveMessageOnPort, transferListOf } = require('../web/messaging');
const { openMailbox, serveMailbox } = require('./direct');
const { entryOf, environmentData, limitsOf, optionsOf, variablesOf } = require('./inheritance');
const { Inlet, Outlet } = require('./pipes');

/** @import { Message, Port } from '../../bind/message' */

/** @type {(code: string, message: string) => Error} */
const failure = (code, message) => require('../internal/errors').nodeError(Error, code, message);

/** @param {string} reason */
const initFailure = (reason) =>
  failure('ERR_WORKER_INIT_FAILED', `Worker initialization failure: ${reason}`);

const notRunning = () => failure('ERR_WORKER_NOT_RUNNING', 'Worker instance not running');

let hasMailbox = settings.worker !== undefined;

class Worker extends EventEmitter {
  /** Undefined once it has ended. @type {Thread | undefined} */
  #thread;
  #name;
  #limits;
  /** For the program's messages. */
  #port;
  /** For the runtime's. @type {Port} */
  #control;
  #isOnline = false;
  #pipes;
  /** @type {import('node:stream').Writable | null} */
  #stdin = null;
  /** The figures that have been asked for. @type {PromiseWithResolvers<number[]> | undefined} */
  #measurement;

  /**
   * @param {string | URL} filename
   * @param {Record<string, any>} [options]
   */
  constructor(filename, options = {}) {
    super();
    const runtimeOptions = optionsOf(options);
    if (options.argv) validate.checkArray(options.argv, 'options.argv');
    const argv = options.argv ? options.argv.map(String) : [];
    const entry = entryOf(filename, options.eval);
    const variables = variablesOf(options.env);
    if (options.name) validate.checkString(options.name, 'options.name');
    this.#name = options.name ? options.name.trim() : 'WorkerThread';
    this.#limits = limitsOf(options.resourceLimits);

    const thread = new Thread();
    const [control, farControl] = newChannel();
    const [port, farPort] = newChannel();
    const mailbox = openMailbox(thread.id);
    /** @type {import('./inside').Start} */
    const start = {
      ...runtimeOptions,
      id: thread.id,
      name: this.#name,
      entry,
      argv,
      data: options.workerData,
      environmentData,
      limits: this.#limits,
      hasStdin: Boolean(options.stdin),
      tracksDescriptors: Boolean(options.trackUnmanagedFds ?? true),
      ports: [farControl, farPort, mailbox],
    };
    try {
      const first = pack(start, transferListOf(options.transferList));
      if (!hasMailbox) serveMailbox(openMailbox(0));
      hasMailbox = true;
      const reason = thread.start(first, variables, this.#limits.stackSizeMb, (...outcome) =>
        this.#onExit(...outcome),
      );
      if (reason) throw initFailure(reason);
    } catch (error) {
      for (const each of [control, port, ...start.ports]) each.close();
      throw error;
    }
    this.#thread = thread;
    this.#control = control;
    control.listen(
      (message) => this.#onControl(message),
      () => {},
    );
    control.setStarted(true);
    this.#port = this.#connect(port);
    this.#pipes = this.#makePipes(options);
    if (options.stdin) this.#stdin = this.#pipes.stdin.makeStream();
    this.performance = { eventLoopUtilization: this.#utilization.bind(this) };

    process.nextTick(() => process.emit('worker', Object(this)));
    const channel = require('../diagnostics_channel').channel('worker_threads');
    if (channel.hasSubscribers) channel.publish({ worker: this });
  }

  /** As with any port, a listener for messages keeps the parent alive. @param {Port} handle */
  #connect(handle) {
    const port = portOver(handle);
    for (const type of ['message', 'messageerror']) {
      port.on(type, (/** @type {unknown} */ value) => {
        if (!this.#isOnline) this.#drainControl();
        this.emit(type, value);
      });
    }
    port.unref();
    /** @param {unknown} type */
    const isOnlyListener = (type) => type === 'message' && this.listenerCount('message') === 0;
    this.on('newListener', (type) => isOnlyListener(type) && port.ref());
    this.on('removeListener', (type) => isOnlyListener(type) && port.unref());
    return port;
  }

  /** @param {Record<string, any>} options */
  #makePipes(options) {
    /** @type {import('./pipes').Tell} */
    const tell = (...words) => void this.#control.post(pack(words));
    // The thread's own handle decides whether the parent waits.
    const hold = () => {};
    const [stdout, stderr] = /** @type {const} */ (['stdout', 'stderr']).map((name) => {
      const inlet = new Inlet(name, tell, hold);
      if (!options[name]) inlet.forward = (chunk) => process[name].write(chunk);
      return inlet;
    });
    return { stdin: new Outlet('stdin', tell, hold), stdout, stderr };
  }

  /** @param {Message} message */
  #onControl(message) {
    const [type, subject, detail] = unpack(message)[0];
    if (type === 'chunk') {
      this.#pipes[subject === 'stdout' ? 'stdout' : 'stderr'].onChunk(detail);
    } else if (type === 'taken') {
      this.#pipes.stdin.onTaken(detail);
    } else if (type === 'online') {
      this.#isOnline = true;
      this.emit('online');
    } else {
      this.#drainMessages();
      this.emit('error', require('./failure').reviveFailure(subject));
    }
  }

  #drainControl() {
    for (let message; (message = this.#control.receive());) this.#onControl(message);
  }

  #drainMessages() {
    for (let next; (next = receiveMessageOnPort(this.#port));)
      this.#port.emit('message', next.message);
  }

  /** @type {(code: number, isOutOfMemory: boolean, reason?: string) => void} */
  #onExit(code, isOutOfMemory, reason) {
    try {
      this.#drainControl();
      this.#drainMessages();
    } catch (error) {
      // A listener has thrown. If the process survives that, the rest is still due.
      setImmediate(() => this.#onExit(code, isOutOfMemory, reason));
      throw error;
    }
    this.#thread = undefined;
    this.#measurement?.reject(notRunning());
    this.#control.close();
    this.#port.close();
    this.#pipes.stdout.onChunk(null);
    this.#pipes.stderr.onChunk(null);
    this.removeAllListeners('message').removeAllListeners('messageerror');
    if (reason) this.emit('error', initFailure(reason));
    if (isOutOfMemory) {
      const message = 'Worker terminated due to reaching memory limit: JS heap out of memory';
      this.emit('error', failure('ERR_WORKER_OUT_OF_MEMORY', message));
    }
    this.emit('exit', code);
    this.removeAllListeners();
  }

  /** @type {(later?: any, earlier?: any) => object} */
  #utilization(later, earlier) {
    const times = this.#isOnline ? this.#thread?.loopTimes() : undefined;
    if (!times) return { idle: 0, active: 0, utilization: 0 };
    const now = { idle: times[0], active: times[1] - times[0] };
    return require('../perf_hooks/performance').utilizationBetween(now, later, earlier);
  }

  #measure() {
    if (!this.#thread) return Promise.reject(notRunning());
    const { promise, resolve } = (this.#measurement ??= Promise.withResolvers());
    this.#thread.measure((...figures) => {
      this.#measurement = undefined;
      resolve(figures);
    });
    return promise;
  }

  /** @param {{ user: number, system: number }} [since] */
  cpuUsage(since) {
    if (since) {
      validate.checkObject(since, 'prev');
      validate.checkNumber(since.user, 'prev.user', 0, Number.MAX_SAFE_INTEGER);
      validate.checkNumber(since.system, 'prev.system', 0, Number.MAX_SAFE_INTEGER);
    }
    return this.#measure().then(([user, system]) => ({
      user: user - (since?.user ?? 0),
      system: system - (since?.system ?? 0),
    }));
  }

  async getHeapStatistics() {
    const [, , heapUsed, heapLimit, buffers] = await this.#measure();
    return require('../v8/heap').heapStatistics({ heapUsed, heapLimit, buffers });
  }

  /** @param {[value: unknown, transfer?: unknown]} args */
  postMessage(...args) {
    if (this.#thread) this.#port.postMessage(...args);
  }

  /** @returns {Promise<number | undefined>} */
  terminate() {
    if (!this.#thread) return Promise.resolve(undefined);
    this.ref();
    this.#thread.halt();
    return new Promise((resolve) => this.once('exit', resolve));
  }

  async [Symbol.asyncDispose]() {
    await this.terminate();
  }

  ref() {
    this.#thread?.ref();
    this.#port.ref();
  }

  unref() {
    this.#thread?.unref();
    this.#port.unref();
  }

  get threadId() {
    return this.#thread?.id ?? -1;
  }
  get threadName() {
    return this.#thread ? this.#name : null;
  }
  get stdin() {
    return this.#stdin;
  }
  get stdout() {
    return this.#pipes.stdout.stream;
  }
  get stderr() {
    return this.#pipes.stderr.stream;
  }
  get resourceLimits() {
    return this.#thread ? { ...this.#limits } : {};
  }
}

module.exports = { Worker };
