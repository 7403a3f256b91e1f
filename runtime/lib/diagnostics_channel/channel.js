'use strict';
// Named channels, on which instrumented code publishes messages.

const validate = require('../internal/validate');

/** @typedef {string | symbol} Name */
/** @typedef {(message: any, name: Name) => void} Subscriber */

/** @type {Map<Name, Channel>} */
const channels = new Map();

/** @param {unknown} error */
function throwLater(error) {
  process.nextTick(() => {
    throw error;
  });
}

class Channel {
  /** Replaced on each change, so that a publish in progress keeps its list. @type {Subscriber[]} */
  #subscribers = [];
  /** @type {Map<import('node:async_hooks').AsyncLocalStorage<unknown>, Function | undefined>} */
  #stores = new Map();
  /** A field, since instrumented code reads it several times for each request. */
  hasSubscribers = false;

  /** @param {Name} name */
  constructor(name) {
    this.name = name;
    channels.set(name, this);
  }

  #recount() {
    this.hasSubscribers = this.#subscribers.length > 0 || this.#stores.size > 0;
  }

  /** @param {Subscriber} subscriber */
  subscribe(subscriber) {
    validate.checkFunction(subscriber, 'subscription');
    this.#subscribers = [...this.#subscribers, subscriber];
    this.#recount();
  }

  /** @param {Subscriber} subscriber */
  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    this.#recount();
    return index >= 0;
  }

  /** @type {(store: any, transform?: Function) => void} */
  bindStore(store, transform) {
    this.#stores.set(store, transform);
    this.#recount();
  }

  /** @param {any} store */
  unbindStore(store) {
    const wasBound = this.#stores.delete(store);
    this.#recount();
    return wasBound;
  }

  /** @param {unknown} message */
  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        throwLater(error);
      }
    }
  }

  /** @type {(message: unknown, action: Function, receiver?: unknown, ...args: unknown[]) => any} */
  runStores(message, action, receiver, ...args) {
    let run = () => {
      this.publish(message);
      return Reflect.apply(action, receiver, args);
    };
    for (const [store, transform] of this.#stores) {
      const inner = run;
      try {
        const context = transform ? transform(message) : message;
        run = () => store.run(context, inner);
      } catch (error) {
        throwLater(error);
      }
    }
    return run();
  }
}

/** @type {(name: Name) => Channel} */
function channel(name) {
  if (typeof name !== 'string' && typeof name !== 'symbol') {
    throw require('../internal/errors').invalidArgType('channel', ['string', 'symbol'], name);
  }
  return channels.get(name) ?? new Channel(name);
}

/** @param {Name} name */
const hasSubscribers = (name) => channels.get(name)?.hasSubscribers ?? false;

module.exports = { Channel, channel, hasSubscribers };
