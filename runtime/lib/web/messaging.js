'use strict';
// Messages between ports, in one thread or in several.
// Globals: MessageChannel, MessagePort, BroadcastChannel

const { joinGroup, newChannel } = require('../../bind/message');
const { webInterface } = require('../internal/define');
const { isIterable, pack, unpack } = require('./clone');
const { cloneError, hosts } = require('./clone-hosts');
const { showFields } = require('./describe');
const { EventTarget, defineEventHandler, emitValue, stateOf } = require('./event-target');
const { NodeEventTarget } = require('./node-event-target');

/** @import { Message, Port } from '../../bind/message' */

const errors = () => require('../internal/errors');
const events = () => require('./event');

/** @param {string} message */
const wrongType = (message) => errors().nodeError(TypeError, 'ERR_INVALID_ARG_TYPE', message);

/** The handle of each MessagePort and BroadcastChannel. @type {(target: unknown) => Port | undefined} */
let handleOfPort, /** @type {typeof handleOfPort} */ handleOfChannel;

/** @type {(target: InstanceType<typeof EventTarget>, message: Message) => void} */
function deliver(target, message) {
  let type = 'message';
  /** @type {any[]} */
  let parts;
  try {
    parts = unpack(message);
  } catch (error) {
    [type, parts] = ['messageerror', [error]];
  }
  emitValue(target, type, parts[0], () => {
    const ports = parts.slice(1).filter(handleOfPort);
    return new (events().MessageEvent)(type, { data: parts[0], ports });
  });
}

/** @type {(options: any) => unknown[]} */
function transferListOf(options) {
  if (options == null) return [];
  if (Object(options) !== options)
    throw wrongType('Optional transferList argument must be an iterable');
  if (isIterable(options)) return [...options];
  const { transfer = [] } = options;
  if (isIterable(transfer)) return [...transfer];
  throw wrongType('Optional options.transfer argument must be an iterable');
}

const PERMIT = Symbol('permit');

class MessagePort extends NodeEventTarget {
  #handle;

  /**
   * @param {symbol} [permit]
   * @param {Port} [given]
   */
  constructor(permit = undefined, given = undefined) {
    if (permit !== PERMIT || !given) {
      const message = 'Constructor cannot be called';
      throw errors().nodeError(TypeError, 'ERR_CONSTRUCT_CALL_INVALID', message);
    }
    super();
    const handle = (this.#handle = given);
    handle.listen(
      (message) => deliver(this, message),
      () => this.listenerCount('close') > 0 && this.dispatchEvent(new (events().Event)('close')),
    );
    stateOf(this).onListenersChanged = (type, count, isAdded) => {
      if (type !== 'message' || count !== (isAdded ? 1 : 0)) return;
      handle.setStarted(isAdded);
      handle[isAdded ? 'ref' : 'unref']();
    };
  }

  static {
    handleOfPort = (port) =>
      Object(port) === port && #handle in Object(port) ? Object(port).#handle : undefined;
  }

  /** @type {(value: unknown, options?: any) => true | undefined} */
  postMessage(value, options = undefined) {
    if (arguments.length === 0) {
      const message = 'Not enough arguments to MessagePort.postMessage';
      throw errors().nodeError(TypeError, 'ERR_MISSING_ARGS', message);
    }
    const transfer = transferListOf(options);
    if (transfer.includes(this)) throw cloneError('Transfer list contains source port');
    const isSent = this.#handle.post(pack(value, transfer));
    if (isSent === false) {
      process.emitWarning(
        'The target port was posted to itself, and the communication channel was lost',
      );
    }
    return isSent === undefined ? undefined : true;
  }

  start() {
    this.#handle.setStarted(true);
  }

  /** @param {() => void} [callback] */
  close(callback = undefined) {
    if (typeof callback === 'function') this.once('close', callback);
    this.#handle.close();
  }

  ref() {
    this.#handle.ref();
  }
  unref() {
    this.#handle.unref();
  }
  hasRef() {
    return this.#handle.hasRef();
  }
}
showFields(MessagePort, [], (port) => ({
  active: Boolean(handleOfPort(port)?.isOpen()),
  refed: port.hasRef(),
}));

/** @param {Port} handle */
const portOver = (handle) => new MessagePort(PERMIT, handle);

hosts.MessagePort = {
  moves: true,
  is: (value) => handleOfPort(value) !== undefined,
  describe(port) {
    const handle = handleOfPort(port);
    if (!handle?.isOpen()) throw cloneError('MessagePort in transfer list is already detached');
    return handle;
  },
  create: portOver,
};

class MessageChannel {
  constructor() {
    const [first, second] = newChannel();
    this.port1 = portOver(first);
    this.port2 = portOver(second);
  }
}

class BroadcastChannel extends EventTarget {
  #name;
  #handle;

  /** @param {string} name */
  constructor(name) {
    if (arguments.length === 0) throw errors().missingArgs('name');
    super();
    this.#name = `${name}`;
    this.#handle = joinGroup(`channel ${this.#name}`);
    this.#handle.listen(
      (message) => this.#handle.isOpen() && deliver(this, message),
      () => {},
    );
    this.#handle.setStarted(true);
    this.#handle.ref();
  }

  static {
    handleOfChannel = (channel) =>
      Object(channel) === channel && #handle in Object(channel)
        ? Object(channel).#handle
        : undefined;
  }

  /** @param {unknown} channel */
  static #checked(channel) {
    const handle = handleOfChannel(channel);
    if (!handle) throw errors().invalidThis('BroadcastChannel');
    return handle;
  }

  get name() {
    BroadcastChannel.#checked(this);
    return this.#name;
  }

  /** @param {unknown} value */
  postMessage(value) {
    const handle = BroadcastChannel.#checked(this);
    if (arguments.length === 0) throw errors().missingArgs('message');
    if (!handle.isOpen()) {
      const { DOMException } = require('./dom-exception');
      throw new DOMException('BroadcastChannel is closed.', 'InvalidStateError');
    }
    handle.post(pack(value));
  }

  close() {
    BroadcastChannel.#checked(this).close();
  }
  ref() {
    BroadcastChannel.#checked(this).ref();
    return this;
  }
  unref() {
    BroadcastChannel.#checked(this).unref();
    return this;
  }
}
showFields(BroadcastChannel, ['name'], (channel) => ({
  active: Boolean(handleOfChannel(channel)?.isOpen()),
}));

for (const Class of [MessagePort, BroadcastChannel]) {
  webInterface(Class);
  defineEventHandler(Class, 'message');
  defineEventHandler(Class, 'messageerror');
}

/** @type {(port: unknown) => { message: unknown } | undefined} */
function receiveMessageOnPort(port) {
  const handle = handleOfPort(port) ?? handleOfChannel(port);
  if (!handle) throw wrongType('The "port" argument must be a MessagePort instance');
  const message = handle.receive();
  return message && { message: unpack(message)[0] };
}

module.exports = {
  BroadcastChannel,
  MessageChannel,
  MessagePort,
  portOver,
  receiveMessageOnPort,
  transferListOf,
};
