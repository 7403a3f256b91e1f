'use strict';

// Packages read `_events` directly, so it has Node's shape: a lone function, or an array of two or
// more. A short array is only ever appended to in place; any other change replaces it. `emit`
// therefore needs no copy of it, only the length that it saw at the start.

const { defineLazy } = require('../internal/define');
const validate = require('../internal/validate');
const settings = require('../main/settings');

/** @typedef {string | symbol} EventName */
/** @typedef {Function & { listener?: Function }} Listener `listener` is set on `once` wrappers. */
/** @typedef {Listener[] & { warned?: boolean }} ListenerList */
/** @typedef {Record<EventName, Listener | ListenerList | undefined>} ListenerTable */
/**
 * @typedef {import('node:events').EventEmitter & {
 *   _events?: ListenerTable, _eventsCount: number, _maxListeners?: number, [CAPTURES]?: boolean,
 * }} Emitter
 */

const CAPTURES = Symbol('kCapture');
const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');
const { apply } = Reflect;

/** A list that is longer than this may lose listeners in place. */
const SHORT_LIST = 32;

/**
 * @this {Emitter}
 * @param {{ captureRejections?: boolean }} [options]
 */
function EventEmitter(options) {
  EventEmitter.init.call(this, options);
}

/**
 * @this {Emitter}
 * @param {{ captureRejections?: boolean }} [options]
 */
EventEmitter.init = function init(options) {
  // After `Child.prototype = new EventEmitter()`, instances must not share the inherited table.
  if (this._events === undefined || !Object.hasOwn(this, '_events')) clearTable(this);
  this._maxListeners ||= undefined;
  const capture = options?.captureRejections;
  if (capture) validate.checkBoolean(capture, 'options.captureRejections');
  this[CAPTURES] = capture || methods[CAPTURES];
};

/** @param {Emitter} emitter */
function clearTable(emitter) {
  /** @type {ListenerTable} */
  const table = Object.create(null);
  emitter._events = table;
  emitter._eventsCount = 0;
  return table;
}

/**
 * @param {Emitter} emitter
 * @param {EventName} name
 * @returns {Listener[]} A copy.
 */
function listOf(emitter, name) {
  const entry = emitter._events?.[name];
  if (entry === undefined) return [];
  return typeof entry === 'function' ? [entry] : entry.slice();
}

/**
 * @this {Emitter}
 * @param {EventName} name
 * @param {Listener} listener
 */
function addListener(name, listener) {
  if (typeof listener !== 'function') validate.checkFunction(listener, 'listener');
  let table = this._events ?? clearTable(this);
  if (table.newListener !== undefined) table = announce(this, name, listener);
  const entry = table[name];
  if (entry === undefined) {
    table[name] = listener;
    this._eventsCount++;
    return this;
  }
  const list = typeof entry === 'function' ? (table[name] = [entry]) : entry;
  list.push(listener);
  checkForLeak(this, name, list);
  return this;
}

/**
 * @param {Emitter} emitter
 * @param {EventName} name
 * @param {Listener} listener
 * @returns {ListenerTable} The table afterwards; a listener may have replaced it.
 */
function announce(emitter, name, listener) {
  emitter.emit('newListener', name, listener.listener ?? listener);
  return emitter._events ?? clearTable(emitter);
}

/**
 * @param {Emitter} emitter
 * @param {EventName} name
 * @param {ListenerList} list
 */
function checkForLeak(emitter, name, list) {
  const limit = emitter._maxListeners ?? settings.defaultMaxListeners;
  if (list.length <= limit || limit === 0 || list.warned) return;
  list.warned = true;
  require('./errors').warnOfLeak(emitter, name, list.length, limit);
}

/**
 * @param {Emitter} emitter
 * @param {EventName} name
 * @param {Listener} listener
 * @returns {Listener}
 */
function singleUse(emitter, name, listener) {
  if (typeof listener !== 'function') validate.checkFunction(listener, 'listener');
  let spent = false;
  /** @param {unknown[]} args */
  const wrapper = (...args) => {
    if (spent) return undefined;
    spent = true;
    emitter.removeListener(name, wrapper);
    return apply(listener, emitter, args);
  };
  wrapper.listener = listener;
  return wrapper;
}

/**
 * @this {Emitter}
 * @param {EventName} name
 * @param {Listener} listener
 */
function removeListener(name, listener) {
  if (typeof listener !== 'function') validate.checkFunction(listener, 'listener');
  const table = this._events;
  const entry = table?.[name];
  if (table === undefined || entry === undefined) return this;
  if (typeof entry === 'function') {
    if (entry !== listener && entry.listener !== listener) return this;
    delete table[name];
    this._eventsCount--;
  } else if (entry.length > SHORT_LIST + 1) {
    const rest = require('./long-lists').without(entry, listener);
    if (rest === undefined) return this;
    table[name] = keepWarned(entry, rest);
  } else {
    let index = entry.length - 1;
    while (index >= 0 && entry[index] !== listener && entry[index].listener !== listener) index--;
    if (index < 0) return this;
    table[name] =
      entry.length === 2 ? entry[1 - index] : keepWarned(entry, entry.toSpliced(index, 1));
  }
  if (table.removeListener !== undefined) {
    this.emit('removeListener', name, listener.listener ?? listener);
  }
  return this;
}

/**
 * @param {ListenerList} previous
 * @param {ListenerList} next
 */
function keepWarned(previous, next) {
  if (previous.warned) next.warned = true;
  return next;
}

const methods = {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,
  [CAPTURES]: false,

  /**
   * @this {Emitter}
   * @param {number} limit
   */
  setMaxListeners(limit) {
    validate.checkNumber(limit, 'setMaxListeners', 0);
    this._maxListeners = limit;
    return this;
  },

  /** @this {Emitter} */
  getMaxListeners() {
    return this._maxListeners ?? settings.defaultMaxListeners;
  },

  /**
   * @this {Emitter}
   * @param {EventName} name
   * @param {unknown[]} args
   */
  emit(name, ...args) {
    const table = this._events;
    if (name === 'error') {
      if (table?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
      if (table?.error === undefined) throw require('./errors').unhandledError(args[0]);
    }
    const entry = table?.[name];
    if (entry === undefined) return false;
    if (this[CAPTURES] === true) {
      require('./errors').emitCapturing(this, name, listOf(this, name), args, CAPTURES);
    } else if (typeof entry === 'function') {
      apply(entry, this, args);
    } else {
      const list = entry.length > SHORT_LIST ? entry.slice() : entry;
      for (let i = 0, count = list.length; i < count; i++) apply(list[i], this, args);
    }
    return true;
  },

  addListener,
  on: addListener,

  /**
   * @this {Emitter}
   * @param {EventName} name
   * @param {Listener} listener
   */
  prependListener(name, listener) {
    validate.checkFunction(listener, 'listener');
    let table = this._events ?? clearTable(this);
    if (table.newListener !== undefined) table = announce(this, name, listener);
    const entry = table[name];
    if (entry === undefined) {
      table[name] = listener;
      this._eventsCount++;
      return this;
    }
    const rest = typeof entry === 'function' ? [entry] : entry;
    checkForLeak(this, name, (table[name] = keepWarned(rest, [listener, ...rest])));
    return this;
  },

  /**
   * @this {Emitter}
   * @param {EventName} name
   * @param {Listener} listener
   */
  once(name, listener) {
    this.on(name, /** @type {() => void} */ (singleUse(this, name, listener)));
    return this;
  },

  /**
   * @this {Emitter}
   * @param {EventName} name
   * @param {Listener} listener
   */
  prependOnceListener(name, listener) {
    this.prependListener(name, /** @type {() => void} */ (singleUse(this, name, listener)));
    return this;
  },

  removeListener,
  off: removeListener,

  /**
   * @this {Emitter}
   * @param {[name?: EventName]} args An explicit `undefined` is a name like any other.
   */
  removeAllListeners(...args) {
    const table = this._events;
    if (table === undefined) return this;
    const name = /** @type {EventName} */ (args[0]);
    if (args.length === 0) {
      if (table.removeListener !== undefined) {
        const others = Reflect.ownKeys(table).filter((key) => key !== 'removeListener');
        for (const key of [...others, 'removeListener']) this.removeAllListeners(key);
      }
      clearTable(this);
    } else if (table.removeListener !== undefined) {
      for (const listener of listOf(this, name).reverse()) {
        this.removeListener(name, /** @type {() => void} */ (listener));
      }
    } else if (table[name] !== undefined) {
      delete table[name];
      this._eventsCount--;
    }
    return this;
  },

  /**
   * @this {Emitter}
   * @param {EventName} name
   */
  listeners(name) {
    return listOf(this, name).map((listener) => listener.listener ?? listener);
  },

  /**
   * @this {Emitter}
   * @param {EventName} name
   */
  rawListeners(name) {
    return listOf(this, name);
  },

  /**
   * @this {Emitter}
   * @param {EventName} name
   * @param {Function} [listener]
   */
  listenerCount(name, listener) {
    const entry = this._events?.[name];
    if (entry === undefined) return 0;
    if (!listener) return typeof entry === 'function' ? 1 : entry.length;
    return listOf(this, name).filter((one) => one === listener || one.listener === listener).length;
  },

  /** @this {Emitter} */
  eventNames() {
    const table = this._events ?? {};
    return Reflect.ownKeys(table).filter((name) => table[name] !== undefined);
  },
};

Object.defineProperty(methods, CAPTURES, { enumerable: false });
Object.defineProperty(methods, 'constructor', {
  value: EventEmitter,
  writable: true,
  configurable: true,
});
EventEmitter.prototype = methods;

Object.assign(EventEmitter, {
  EventEmitter,
  usingDomains: false,
  captureRejectionSymbol,
  errorMonitor,
});

Object.defineProperties(EventEmitter, {
  captureRejections: {
    enumerable: true,
    get: () => methods[CAPTURES],
    set(value) {
      validate.checkBoolean(value, 'EventEmitter.captureRejections');
      methods[CAPTURES] = value;
    },
  },
  defaultMaxListeners: {
    enumerable: true,
    get: () => settings.defaultMaxListeners,
    set(value) {
      validate.checkNumber(value, 'defaultMaxListeners', 0);
      settings.defaultMaxListeners = value;
    },
  },
});

const Exported = /** @type {typeof import('node:events')} */ (
  /** @type {unknown} */ (EventEmitter)
);

defineLazy(EventEmitter, {
  addAbortListener: () => require('./sources').addAbortListener,
  getEventListeners: () => require('./sources').getEventListeners,
  getMaxListeners: () => require('./sources').getMaxListeners,
  setMaxListeners: () => require('./sources').setMaxListeners,
  listenerCount: () => require('./sources').listenerCount,
  once: () => require('./waiting').once,
  on: () => require('./waiting').on,
  EventEmitterAsyncResource: () => require('./async-resource').asyncResourceSubclass(Exported),
});

module.exports = Exported;
