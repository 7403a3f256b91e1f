'use strict';
// A clock that moves only when a test says so.

const { invalidArgValue, invalidState } = require('../internal/errors');
const validate = require('../internal/validate');
const timers = require('../timers');
const promises = require('../timers/promises');
const waiting = require('../timers/waiting');

/** @typedef {{ id: number, dueAt: number, period?: number, isImmediate: boolean, run(): void }} Entry */
/** @typedef {waiting.Options} Options */

const APIS = ['setTimeout', 'setInterval', 'setImmediate', 'Date', 'scheduler.wait'];

/** @type {(a: Entry, b: Entry) => number} */
const inOrder = (a, b) =>
  Number(b.isImmediate) - Number(a.isImmediate) || a.dueAt - b.dueAt || a.id - b.id;

class MockTimers {
  #now = 0;
  #lastId = 0;
  /** @type {Map<number, Entry>} */ #pending = new Map();
  /** @type {(() => void)[] | undefined} Set while enabled. */ #restorers;

  /** @param {{ apis?: string[], now?: number | Date }} [options] */
  enable({ apis = APIS, now = 0 } = {}) {
    if (this.#restorers) throw invalidState('MockTimers is already enabled!');
    validate.checkArray(apis, 'options.apis');
    const odd = apis.find((api) => !APIS.includes(api) && !/^clear/.test(api));
    if (odd) throw invalidArgValue('options.apis', odd, `option ${odd} is not supported`);
    validate.checkNumber(Number(now), 'now', 0);
    this.#now = Number(now);
    this.#restorers = [];
    for (const api of apis) {
      if (api === 'Date') this.#replace(globalThis, api, this.#date(Date));
      else if (api.startsWith('set')) this.#replaceTimer(api);
    }
    /** @type {(delay: number, options?: Options) => unknown} */
    const wait = (delay, options) => this.#wait('setTimeout', delay, undefined, options);
    if (apis.includes('scheduler.wait')) this.#replace(promises.scheduler, 'wait', wait);
  }

  /** @type {(owner: object, name: string, value: unknown) => void} */
  #replace(owner, name, value) {
    const original = Reflect.get(owner, name);
    Reflect.set(owner, name, value);
    this.#restorers?.push(() => Reflect.set(owner, name, original));
  }

  /** @param {string} api */
  #replaceTimer(api) {
    /** @type {(callback: Function, ...args: any[]) => object} */
    const set = (callback, ...args) => {
      const delay = api === 'setImmediate' ? 0 : args.shift();
      return this.#schedule(api, delay, () => callback(...args));
    };
    const clear = (/** @type {unknown} */ handle) => void this.#pending.delete(Number(handle));
    for (const owner of [globalThis, timers]) {
      this.#replace(owner, api, set);
      this.#replace(owner, api.replace('set', 'clear'), clear);
    }
    const promised = {
      setImmediate: this.#wait.bind(this, api, 0),
      setTimeout: this.#wait.bind(this, api),
      setInterval: this.#repeat.bind(this),
    }[api];
    this.#replace(promises, api, promised);
    Object.assign(set, { [Symbol.for('nodejs.util.promisify.custom')]: promised });
  }

  /** @type {(api: string, delay: unknown, run: () => void) => waiting.Handle} */
  #schedule(api, delay, run) {
    const id = ++this.#lastId;
    const span = Math.max(Number(delay) || 0, 0);
    const period = api === 'setInterval' ? Math.max(span, 1) : undefined;
    const isImmediate = api === 'setImmediate';
    const arm = () =>
      this.#pending.set(id, { id, dueAt: this.#now + span, period, isImmediate, run });
    const close = () => void this.#pending.delete(id);
    const handle = {
      hasRef: () => true,
      ref: () => handle,
      unref: () => handle,
      refresh: () => (arm(), handle),
      close,
      [Symbol.dispose]: close,
      [Symbol.toPrimitive]: () => id,
    };
    arm();
    return handle;
  }

  /** @type {(api: string, delay: number, value: unknown, options?: Options) => Promise<unknown>} */
  #wait(api, delay, value, options = {}) {
    return waiting.wait((resolve) => this.#schedule(api, delay, () => resolve(value)), options);
  }

  /** @type {(delay: number, value: unknown, options?: Options) => AsyncGenerator<unknown>} */
  #repeat(delay, value, options = {}) {
    return waiting.repeat((beat) => this.#schedule('setInterval', delay, beat), value, options);
  }

  /** @param {DateConstructor} Real */
  #date(Real) {
    const now = () => this.#now;
    return new Proxy(Real, {
      apply: () => new Real(now()).toString(),
      construct: (_, args, target) =>
        Reflect.construct(Real, args.length > 0 ? args : [now()], target),
      get: (_, key) => (key === 'now' ? now : key === 'isMock' || Reflect.get(Real, key)),
    });
  }

  #checkEnabled() {
    if (!this.#restorers) throw invalidState('Call enable() on the mock timers first');
  }

  #earliest() {
    let first;
    for (const entry of this.#pending.values())
      if (!first || inOrder(entry, first) < 0) first = entry;
    return first;
  }

  tick(milliseconds = 1) {
    this.#checkEnabled();
    validate.checkNumber(milliseconds, 'time', 0);
    this.#now += milliseconds;
    for (let entry; (entry = this.#earliest()) && entry.dueAt <= this.#now;) {
      if (entry.period) entry.dueAt += entry.period;
      else this.#pending.delete(entry.id);
      entry.run();
    }
  }

  runAll() {
    const last = this.#pending
      .values()
      .reduce((time, { dueAt }) => Math.max(time, dueAt), this.#now);
    this.tick(last - this.#now);
  }

  setTime(time = 0) {
    this.#checkEnabled();
    validate.checkNumber(time, 'time', 0);
    this.#now = time;
  }

  reset() {
    for (const restore of this.#restorers?.reverse() ?? []) restore();
    this.#restorers = undefined;
    this.#pending.clear();
  }

  [Symbol.dispose]() {
    this.reset();
  }
}

module.exports = { MockTimers };
