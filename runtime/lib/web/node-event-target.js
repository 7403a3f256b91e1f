'use strict';
// An EventTarget that also has an EventEmitter's methods, whose listeners get a value, not an event.

const validate = require('../internal/validate');
const { EventTarget, NODE_STYLE, emitValue, stateOf } = require('./event-target');

class NodeEventTarget extends EventTarget {
  /** @param {number} limit */
  setMaxListeners(limit) {
    require('../events').setMaxListeners(limit, this);
  }

  getMaxListeners() {
    return require('../events').getMaxListeners(this);
  }

  eventNames() {
    return [...stateOf(this).listeners.keys()];
  }

  /** @param {string} type */
  listenerCount(type) {
    return stateOf(this).listeners.get(`${type}`)?.size ?? 0;
  }

  /** @type {(type: string, listener: Function) => this} */
  on(type, listener) {
    this.addEventListener(type, listener, { [NODE_STYLE]: true });
    return this;
  }

  /** @type {(type: string, listener: Function) => this} */
  once(type, listener) {
    this.addEventListener(type, listener, { [NODE_STYLE]: true, once: true });
    return this;
  }

  /** @type {(type: string, listener: Function, options?: object) => this} */
  off(type, listener, options = undefined) {
    this.removeEventListener(type, listener, options);
    return this;
  }

  /** @type {(type: string, value?: unknown) => boolean} */
  emit(type, value) {
    validate.checkString(type, 'type');
    const isHeard = this.listenerCount(type) > 0;
    emitValue(this, type, value, () =>
      type === 'message' || type === 'messageerror'
        ? new (require('./event').MessageEvent)(type, { data: value })
        : new (require('./event').CustomEvent)(type, { detail: value }),
    );
    return isHeard;
  }

  /** @param {string} [type] */
  removeAllListeners(type = undefined) {
    for (const name of type === undefined ? this.eventNames() : [`${type}`]) {
      for (const { callback, key } of [...(stateOf(this).listeners.get(name)?.values() ?? [])])
        this.removeEventListener(name, callback, { capture: key !== callback });
    }
    return this;
  }
}
for (const [alias, name] of Object.entries({ addListener: 'on', removeListener: 'off' })) {
  const method = Object.getOwnPropertyDescriptor(NodeEventTarget.prototype, name);
  Object.defineProperty(NodeEventTarget.prototype, alias, Object(method));
}

module.exports = { NodeEventTarget };
