'use strict';
// Globals: AbortController, AbortSignal

const { webInterface } = require('../internal/define');
const validate = require('../internal/validate');
const { showFields } = require('./describe');
const { EventTarget, defineEventHandler, stateOf } = require('./event-target');

const errors = () => require('../internal/errors');

/** @type {(message: string, name: string) => object} */
const exception = (message, name) => new (require('./dom-exception').DOMException)(message, name);
const defaultReason = () => exception('This operation was aborted', 'AbortError');

const PERMIT = Symbol('permit');

/** @type {(signal: AbortSignal, reason: unknown) => void} */
let abort;

/** Clears the timers of timeout signals that were dropped. @type {FinalizationRegistry<NodeJS.Timeout> | undefined} */
let droppedTimeouts;

class AbortSignal extends EventTarget {
  #aborted = false;
  /** @type {unknown} */
  #reason;
  /** For a signal from any(): those that it follows, none of which is itself from any(). @type {Set<AbortSignal> | undefined} */
  #sources;
  /**
   * The signals that follow this one. Each is held only while it has listeners, so that a
   * long-lived source does not keep one for every request.
   * @type {Map<WeakRef<AbortSignal>, AbortSignal | undefined> | undefined}
   */
  #followers;
  #sweepAt = 16;
  /**
   * For a signal from timeout(), whose timer holds this map and is otherwise weak: an entry for the
   * signal itself and for each follower, while that has listeners. The value is always this signal.
   * @type {Map<WeakRef<AbortSignal>, AbortSignal> | undefined}
   */
  #awaitedBy;
  /** The key for a signal from any() in its sources' maps. @type {WeakRef<AbortSignal> | undefined} */
  #key;

  /** @param {symbol} [permit] */
  constructor(permit = undefined) {
    if (permit !== PERMIT) throw errors().illegalConstructor();
    super();
    stateOf(this).maxListeners = 0;
  }

  get aborted() {
    return this.#aborted;
  }
  get reason() {
    return this.#reason;
  }
  throwIfAborted() {
    if (this.#aborted) throw this.#reason;
  }

  /** @param {unknown} [reason] */
  static abort(reason = defaultReason()) {
    const signal = new AbortSignal(PERMIT);
    abort(signal, reason);
    return signal;
  }

  /** @param {number} delay */
  static timeout(delay) {
    validate.checkUint32(delay, 'delay');
    const signal = new AbortSignal(PERMIT);
    const key = new WeakRef(signal);
    const timers = require('../../bind/timers');
    const awaitedBy = (signal.#awaitedBy = new Map());
    const timer = timers.setTimeout(AbortSignal.#expire, delay, { key, awaitedBy }).unref();
    droppedTimeouts ??= new FinalizationRegistry(timers.clearTimeout);
    droppedTimeouts.register(signal, timer, key);
    stateOf(signal).onListenersChanged = (type, count) => {
      if (type === 'abort') signal.#setAwaited(key, count > 0);
    };
    return signal;
  }

  /** @param {{ key: WeakRef<AbortSignal>, awaitedBy: object }} held What the timer holds. */
  static #expire({ key }) {
    droppedTimeouts?.unregister(key);
    const signal = key.deref();
    if (signal)
      abort(signal, exception('The operation was aborted due to timeout', 'TimeoutError'));
  }

  /** @type {(key: WeakRef<AbortSignal>, isAwaited: boolean) => void} */
  #setAwaited(key, isAwaited) {
    if (isAwaited) this.#awaitedBy?.set(key, this);
    else this.#awaitedBy?.delete(key);
  }

  /** @param {Iterable<AbortSignal>} signals */
  static any(signals) {
    if (typeof signals?.[Symbol.iterator] !== 'function') {
      throw errors().nodeError(
        TypeError,
        'ERR_INVALID_ARG_TYPE',
        'signals can not be converted to sequence.',
      );
    }
    const given = [...signals];
    given.forEach((source, index) => {
      if (!(source instanceof AbortSignal))
        throw errors().invalidArgType(`signals[${index}]`, 'AbortSignal', source);
    });
    const early = given.find((source) => source.#aborted);
    if (early) return AbortSignal.abort(early.#reason);

    const signal = new AbortSignal(PERMIT);
    const key = (signal.#key = new WeakRef(signal));
    const sources = (signal.#sources = new Set(
      given.flatMap((source) => [...(source.#sources ?? [source])]),
    ));
    for (const source of sources) source.#addFollower(key);
    stateOf(signal).onListenersChanged = AbortSignal.#holder(key, sources);
    return signal;
  }

  /** @type {(key: WeakRef<AbortSignal>, sources: Set<AbortSignal>) => (type: string, count: number) => void} */
  static #holder(key, sources) {
    return (type, count) => {
      if (type !== 'abort') return;
      for (const source of sources) {
        source.#followers?.set(key, count > 0 ? key.deref() : undefined);
        source.#setAwaited(key, count > 0);
      }
    };
  }

  /** @param {WeakRef<AbortSignal>} key */
  #addFollower(key) {
    const followers = (this.#followers ??= new Map()).set(key, undefined);
    if (followers.size < this.#sweepAt) return;
    for (const other of followers.keys())
      if (other.deref()?.aborted !== false) followers.delete(other);
    this.#sweepAt = followers.size * 2 + 16;
  }

  static {
    abort = (signal, reason) => {
      if (signal.#aborted) return;
      const followers = [...(signal.#followers?.keys() ?? [])].flatMap((key) => key.deref() ?? []);
      const all = [signal, ...followers.filter((follower) => !follower.#aborted)];
      signal.#followers = undefined;
      for (const each of all) [each.#aborted, each.#reason] = [true, reason];
      for (const each of all) {
        const key = each.#key;
        if (key) for (const source of each.#sources ?? []) source.#setAwaited(key, false);
        each.#sources?.clear();
        if (!stateOf(each).listeners.has('abort')) continue;
        const { Event, progressOf } = require('./event');
        const event = new Event('abort');
        Object.assign(progressOf(event) ?? {}, { trusted: true });
        each.dispatchEvent(event);
      }
    };
  }
}
webInterface(AbortSignal);
defineEventHandler(AbortSignal, 'abort');
showFields(AbortSignal, ['aborted']);

class AbortController {
  /** @type {AbortSignal | undefined} */
  #signal;

  /** @returns {globalThis.AbortSignal} */
  get signal() {
    return /** @type {never} */ (this.#signal ??= new AbortSignal(PERMIT));
  }

  /** @param {unknown} [reason] */
  abort(reason = undefined) {
    const signal = (this.#signal ??= new AbortSignal(PERMIT));
    if (!signal.aborted) abort(signal, reason === undefined ? defaultReason() : reason);
  }
}
webInterface(AbortController);
showFields(AbortController, ['signal']);

module.exports = {
  AbortController,
  AbortSignal: /** @type {typeof globalThis.AbortSignal} */ (/** @type {unknown} */ (AbortSignal)),
};
