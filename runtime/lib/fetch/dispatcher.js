'use strict';

// The dispatcher that sends requests unless a program names another. It has undici's interface.

const { fromOlder, withOlderMethods } = require('./handlers');

/** @import { Handler } from './handlers' */
/**
 * @typedef {object} Options
 * @property {string | URL} origin
 * @property {string} path
 * @property {string} method
 * @property {any} [headers] An object, pairs, or names and values in turn.
 * @property {any} [body]
 * @property {Record<string, any>} [query]
 * @property {string | null} [upgrade]
 * @property {number} [maxRedirections]
 * @property {number} [headersTimeout]
 * @property {number} [bodyTimeout]
 */
/** @typedef {(options: Options, handler: Handler) => unknown} Dispatch */
/** @typedef {{ dispatch: Dispatch, isMockActive?: boolean }} Dispatcher */

/** Where undici keeps its global dispatcher: since version 8, and before. */
const GLOBAL_KEYS = [2, 1].map((version) => Symbol.for(`undici.globalDispatcher.${version}`));

class Agent {
  /** @type {Dispatch} */
  dispatch(options, handler) {
    require('./network').send(options, 'onRequestStart' in handler ? handler : fromOlder(handler));
    return true;
  }

  /** @param {(((next: Dispatch) => Dispatch) | ((next: Dispatch) => Dispatch)[])[]} interceptors */
  compose(...interceptors) {
    const dispatch = interceptors
      .flat()
      .reduce((next, intercept) => intercept?.(next) ?? next, this.dispatch.bind(this));
    return Object.assign(new Agent(), { dispatch });
  }

  /**
   * Closes the idle connections. Requests under way finish.
   * @param {(error: null) => void} [callback]
   */
  async close(callback) {
    require('./pool').closeIdle();
    if (callback) process.nextTick(callback, null);
  }
}

const standard = new Agent();

// The undici package installs its own unless it finds one here.
if (GLOBAL_KEYS.every((key) => Reflect.get(globalThis, key) === undefined)) {
  for (const key of GLOBAL_KEYS)
    Reflect.defineProperty(globalThis, key, { value: standard, writable: true });
}

/** @returns {Dispatcher} */
const globalDispatcher = () =>
  GLOBAL_KEYS.map((key) => Reflect.get(globalThis, key)).find(
    (found) => found && found !== standard,
  ) ?? standard;

/** @type {(dispatcher: Dispatcher, options: Options, handler: Handler) => void} */
function dispatch(dispatcher, options, handler) {
  const result = dispatcher.dispatch(
    options,
    dispatcher === standard ? handler : withOlderMethods(handler),
  );
  if (result instanceof Promise) result.catch((error) => Reflect.get(handler, 'onError')(error));
}

module.exports = { dispatch, globalDispatcher, standard };
