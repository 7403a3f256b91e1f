'use strict';
// The state of web streams that node:stream needs and their interface hides. This file alone
// reads the private fields of web-streams-polyfill.

/** @import { Streamish } from './state' */

/** @type {(stream: Streamish) => 'readable' | 'writable' | 'erroring' | 'errored' | 'closed'} */
const stateOf = (stream) => stream._state;

/** @type {(stream: Streamish) => boolean} */
const isDisturbed = (stream) => stream._disturbed;

/** @type {(stream: Streamish) => { error(reason: unknown): void }} */
const controllerOf = (stream) =>
  stream._readableStreamController ?? stream._writableStreamController;

/** @type {(stream: Streamish, error: unknown) => void} */
const fail = (stream, error) => controllerOf(stream).error(error);

/** @type {WeakMap<object, Promise<void>>} */
const closings = new WeakMap();

/**
 * Settles as the stream does, without locking it as a reader or writer would.
 * @param {Streamish} stream
 */
function whenClosed(stream) {
  const closing =
    closings.get(stream) ??
    new Promise((resolve, reject) => {
      let state = stream._state;
      const check = () => {
        if (state === 'closed') resolve(undefined);
        // The error is stored just after the state changes.
        else if (state === 'errored')
          require('../../bind/timers').queueMicrotask(() => reject(stream._storedError));
      };
      Object.defineProperty(stream, '_state', {
        get: () => state,
        set(value) {
          state = value;
          check();
        },
      });
      check();
    });
  closings.set(stream, closing);
  return closing;
}

module.exports = { controllerOf, fail, isDisturbed, stateOf, whenClosed };
