'use strict';
// Globals: Event, CustomEvent, MessageEvent, ErrorEvent, CloseEvent

const { webInterface } = require('../internal/define');
const validate = require('../internal/validate');
const { addConstants, showFields } = require('./describe');

/**
 * @typedef {object} Progress How an event's dispatch is going.
 * @property {object | null} target
 * @property {boolean} dispatching
 * @property {boolean} stopped No more listeners are to be called.
 * @property {boolean} passive The listener being called may not prevent the default.
 * @property {boolean} trusted
 */

/** @type {(event: unknown) => Progress | undefined} */
let progressOf;

class Event {
  #type;
  #bubbles;
  #cancelable;
  #composed;
  #prevented = false;
  #cancelBubble = false;
  #timeStamp = performance.now();
  /** @type {Progress} */
  #progress = { target: null, dispatching: false, stopped: false, passive: false, trusted: false };

  /**
   * @param {string} type
   * @param {{ bubbles?: boolean, cancelable?: boolean, composed?: boolean }} [options]
   */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw require('../internal/errors').missingArgs('type');
    if (options != null) validate.checkObject(options, 'options');
    this.#type = `${type}`;
    this.#bubbles = Boolean(options?.bubbles);
    this.#cancelable = Boolean(options?.cancelable);
    this.#composed = Boolean(options?.composed);
  }

  static {
    progressOf = (event) =>
      event instanceof Object && #progress in event ? event.#progress : undefined;
  }

  /** @param {string} type */
  initEvent(type, bubbles = false, cancelable = false) {
    if (this.#progress.dispatching) return;
    this.#type = `${type}`;
    this.#bubbles = Boolean(bubbles);
    this.#cancelable = Boolean(cancelable);
  }
  stopImmediatePropagation() {
    this.#progress.stopped = this.#cancelBubble = true;
  }
  stopPropagation() {
    this.#cancelBubble = true;
  }
  preventDefault() {
    if (this.#cancelable && !this.#progress.passive) this.#prevented = true;
  }
  composedPath() {
    return this.#progress.dispatching ? [this.#progress.target] : [];
  }
  get target() {
    return this.#progress.target;
  }
  get currentTarget() {
    return this.#progress.dispatching ? this.#progress.target : null;
  }
  get srcElement() {
    return this.#progress.target;
  }
  get type() {
    return this.#type;
  }
  get cancelable() {
    return this.#cancelable;
  }
  get defaultPrevented() {
    return this.#prevented;
  }
  get timeStamp() {
    return this.#timeStamp;
  }
  get returnValue() {
    return !this.#prevented;
  }
  get bubbles() {
    return this.#bubbles;
  }
  get composed() {
    return this.#composed;
  }
  get eventPhase() {
    return this.#progress.dispatching ? 2 : 0;
  }
  get cancelBubble() {
    return this.#cancelBubble;
  }
  set cancelBubble(value) {
    if (value) this.#cancelBubble = true;
  }
  get isTrusted() {
    return this.#progress.trusted;
  }
}
webInterface(Event);
addConstants(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });
showFields(Event, ['type', 'defaultPrevented', 'cancelable', 'timeStamp']);

/**
 * A kind of event that only adds read-only fields, which its options set.
 * @type {(name: string, defaults: Record<string, unknown>) => new (type: string, options?: object) => Event}
 */
function eventWithFields(name, defaults) {
  class Subclass extends Event {
    #values;

    /** @param {[type: string, options?: Record<string, any>]} args */
    constructor(...args) {
      super(...args);
      this.#values = Object.entries(defaults).map(([field, value]) => args[1]?.[field] ?? value);
    }

    static {
      Object.keys(defaults).forEach((field, index) => {
        Object.defineProperty(this.prototype, field, {
          configurable: true,
          /** @this {Subclass} */
          get() {
            return this.#values[index];
          },
        });
      });
    }
  }
  webInterface(Object.defineProperty(Subclass, 'name', { value: name }));
  return Subclass;
}

module.exports = require('../internal/define').defineLazy(
  { Event, progressOf },
  {
    CustomEvent: () => eventWithFields('CustomEvent', { detail: null }),
    MessageEvent: () =>
      eventWithFields('MessageEvent', {
        data: null,
        origin: '',
        lastEventId: '',
        source: null,
        ports: Object.freeze([]),
      }),
    ErrorEvent: () =>
      eventWithFields('ErrorEvent', {
        message: '',
        filename: '',
        lineno: 0,
        colno: 0,
        error: undefined,
      }),
    CloseEvent: () => eventWithFields('CloseEvent', { wasClean: false, code: 0, reason: '' }),
  },
);
