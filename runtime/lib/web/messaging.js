'use strict';
// Messages between ports of the one thread.
// Globals: MessageChannel, MessagePort, BroadcastChannel

const { Wakeup } = require('../../bind/wakeup');
const { webInterface } = require('../internal/define');
const { illegalConstructor, invalidArgType, missingArgs } = require('../internal/errors');
const { structuredClone } = require('./clone');
const events = require('./event');
const { EventTarget, defineEventHandler, stateOf } = require('./event-target');

/** @typedef {{ data: unknown, ports?: unknown[] }} Message */

/** A target's queue of messages, delivered from the poll phase with a checkpoint after each. */
class Inbox {
  /** Null asks for the inbox to close. @type {(Message | null)[]} */
  messages = [];
  started = false;
  closed = false;
  wakeup = new Wakeup(() => this.deliver());

  /** @param {{ dispatchEvent(event: InstanceType<typeof events.Event>): boolean }} target */
  constructor(target) {
    this.target = target;
  }

  /** @param {Message | null} message */
  add(message) {
    if (this.closed) return;
    this.messages.push(message);
    this.wakeup.send();
  }

  deliver() {
    const message = this.messages[0];
    if (message === undefined || (!this.started && message !== null)) return;
    if (message === null) return this.close();
    this.messages.shift();
    if (this.messages.length > 0) this.wakeup.send();
    this.target.dispatchEvent(new events.MessageEvent('message', message));
  }

  close() {
    if (this.closed) return;
    this.closed = true;
    this.wakeup.close(() => this.target.dispatchEvent(new events.Event('close')));
  }
}

const PERMIT = Symbol('permit');

/** @type {(port: MessagePort) => { message: unknown } | undefined} */
let receiveMessageOnPort;

class MessagePort extends EventTarget {
  #inbox;
  /** @type {MessagePort} */
  #peer = this;
  /** The listeners of Node's style, which receive the data alone, and their wrappers. @type {WeakMap<Function, Function>} */
  #wrappers = new WeakMap();

  /**
   * @param {symbol} [permit]
   * @param {MessagePort} [peer]
   */
  constructor(permit = undefined, peer = undefined) {
    if (permit !== PERMIT) throw illegalConstructor();
    super();
    this.#inbox = new Inbox(this);
    if (peer) [this.#peer, peer.#peer] = [peer, this];
    this.unref();
    stateOf(this).onListenersChanged = (type, count) => {
      if (type !== 'message' || count > 1) return;
      if (count === 0) return void this.unref();
      this.ref();
      this.start();
    };
  }

  static {
    receiveMessageOnPort = (port) => {
      if (!(port instanceof MessagePort)) throw invalidArgType('port', 'MessagePort', port);
      const { messages } = port.#inbox;
      return messages[0] ? { message: messages.shift()?.data } : undefined;
    };
  }

  /** @type {(value: unknown, options?: any) => void} */
  postMessage(value, options = undefined) {
    if (arguments.length === 0) throw missingArgs('value');
    const transfer = [...(options?.[Symbol.iterator] ? options : (options?.transfer ?? []))];
    const data = structuredClone(value, { transfer });
    if (!this.#inbox.closed)
      this.#peer.#inbox.add({
        data,
        ports: transfer.filter((item) => item instanceof MessagePort),
      });
  }

  start() {
    this.#inbox.started = true;
    this.#inbox.wakeup.send();
  }

  /** @param {() => void} [callback] */
  close(callback = undefined) {
    if (typeof callback === 'function') this.once('close', callback);
    this.#inbox.close();
    this.#peer.#inbox.add(null);
  }

  ref() {
    this.#inbox.wakeup.ref();
  }
  unref() {
    this.#inbox.wakeup.unref();
  }
  hasRef() {
    return this.#inbox.wakeup.hasRef();
  }

  /** @param {Function} listener */
  #wrap(listener) {
    const wrapper =
      this.#wrappers.get(listener) ??
      ((/** @type {any} */ event) => listener.call(this, event.data));
    this.#wrappers.set(listener, wrapper);
    return wrapper;
  }

  /** @type {(type: string, listener: Function) => this} */
  on(type, listener) {
    this.addEventListener(type, this.#wrap(listener));
    return this;
  }
  /** @type {(type: string, listener: Function) => this} */
  once(type, listener) {
    this.addEventListener(type, this.#wrap(listener), { once: true });
    return this;
  }
  /** @type {(type: string, listener: Function) => this} */
  off(type, listener) {
    this.removeEventListener(type, this.#wrap(listener));
    return this;
  }
}
Object.assign(MessagePort.prototype, {
  addListener: MessagePort.prototype.on,
  removeListener: MessagePort.prototype.off,
});

class MessageChannel {
  port1 = new MessagePort(PERMIT);
  port2 = new MessagePort(PERMIT, this.port1);
}

/** @type {Set<BroadcastChannel>} */
const openChannels = new Set();

class BroadcastChannel extends EventTarget {
  #name;
  #inbox;

  /** @param {string} name */
  constructor(name) {
    if (arguments.length === 0) throw missingArgs('name');
    super();
    this.#name = `${name}`;
    this.#inbox = new Inbox(this);
    this.#inbox.started = true;
    openChannels.add(this);
  }

  get name() {
    return this.#name;
  }

  /** @param {unknown} value */
  postMessage(value) {
    if (arguments.length === 0) throw missingArgs('message');
    if (this.#inbox.closed)
      throw new (require('./dom-exception').DOMException)(
        'BroadcastChannel is closed.',
        'InvalidStateError',
      );
    for (const other of openChannels) {
      if (other !== this && other.#name === this.#name)
        other.#inbox.add({ data: structuredClone(value) });
    }
  }

  close() {
    openChannels.delete(this);
    this.#inbox.close();
  }
  ref() {
    this.#inbox.wakeup.ref();
    return this;
  }
  unref() {
    this.#inbox.wakeup.unref();
    return this;
  }
}

for (const Class of [MessagePort, BroadcastChannel]) {
  webInterface(Class);
  defineEventHandler(Class, 'message');
  defineEventHandler(Class, 'messageerror');
}

module.exports = { BroadcastChannel, MessageChannel, MessagePort, receiveMessageOnPort };
