'use strict';
// Five channels that together follow one call.

const { invalidArgType } = require('../internal/errors');
const validate = require('../internal/validate');
const { Channel, channel } = require('./channel');

/** @typedef {{ result?: unknown, error?: unknown }} Context */

const EVENTS = /** @type {const} */ (['start', 'end', 'asyncStart', 'asyncEnd', 'error']);

class TracingChannel {
  /** @param {any} source A name, or the channels. */
  constructor(source) {
    if (typeof source !== 'string' && (typeof source !== 'object' || source === null)) {
      throw invalidArgType('nameOrChannels', ['string', 'object', 'TracingChannel'], source);
    }
    const [start, end, asyncStart, asyncEnd, error] = EVENTS.map((event) => {
      const found =
        typeof source === 'string' ? channel(`tracing:${source}:${event}`) : source[event];
      if (found instanceof Channel) return found;
      throw invalidArgType(`nameOrChannels.${event}`, 'Channel', found);
    });
    this.start = start;
    this.end = end;
    this.asyncStart = asyncStart;
    this.asyncEnd = asyncEnd;
    this.error = error;
  }

  get hasSubscribers() {
    const { start, end, asyncStart, asyncEnd, error } = this;
    return (
      start.hasSubscribers ||
      end.hasSubscribers ||
      asyncStart.hasSubscribers ||
      asyncEnd.hasSubscribers ||
      error.hasSubscribers
    );
  }

  /** @param {Record<string, () => void>} handlers */
  subscribe(handlers) {
    for (const event of EVENTS) if (handlers[event]) this[event].subscribe(handlers[event]);
  }

  /** @param {Record<string, () => void>} handlers */
  unsubscribe(handlers) {
    return EVENTS.map(
      (event) => !handlers[event] || this[event].unsubscribe(handlers[event]),
    ).every(Boolean);
  }

  /** @type {(context: Context, error: unknown) => void} */
  #fail(context, error) {
    context.error = error;
    this.error.publish(context);
  }

  /** @type {(context: Context, action: () => unknown) => any} */
  #trace(context, action) {
    return this.start.runStores(context, () => {
      try {
        return action();
      } catch (error) {
        this.#fail(context, error);
        throw error;
      } finally {
        this.end.publish(context);
      }
    });
  }

  /** @type {(action: Function, context?: Context, receiver?: unknown, ...args: unknown[]) => unknown} */
  traceSync(action, context = {}, receiver, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(action, receiver, args);
    return this.#trace(context, () => (context.result = Reflect.apply(action, receiver, args)));
  }

  /** @type {(action: Function, context?: Context, receiver?: unknown, ...args: unknown[]) => unknown} */
  tracePromise(action, context = {}, receiver, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(action, receiver, args);
    const settled = () => {
      this.asyncStart.publish(context);
      this.asyncEnd.publish(context);
    };
    return this.#trace(context, () =>
      Promise.resolve(Reflect.apply(action, receiver, args)).then(
        (result) => {
          context.result = result;
          settled();
          return result;
        },
        (error) => {
          this.#fail(context, error);
          settled();
          throw error;
        },
      ),
    );
  }

  /** @type {(action: Function, position?: number, context?: Context, receiver?: unknown, ...args: unknown[]) => unknown} */
  traceCallback(action, position = -1, context = {}, receiver, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(action, receiver, args);
    const callback = args.at(position);
    validate.checkFunction(callback, 'callback');
    const tracing = this;
    /** @type {(this: unknown, ...outcome: unknown[]) => unknown} */
    const traced = function (...outcome) {
      if (outcome[0]) tracing.#fail(context, outcome[0]);
      else context.result = outcome[1];
      return tracing.asyncStart.runStores(context, () => {
        try {
          return callback.apply(this, outcome);
        } finally {
          tracing.asyncEnd.publish(context);
        }
      });
    };
    return this.#trace(context, () => Reflect.apply(action, receiver, args.with(position, traced)));
  }
}

module.exports = { tracingChannel: (/** @type {unknown} */ source) => new TracingChannel(source) };
