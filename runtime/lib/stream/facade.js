'use strict';
// A Duplex that stands in front of other streams: writes go to one and reads come from another.

const { abortError } = require('../internal/errors');
const { destroy } = require('./abort');
const { Duplex } = require('./duplex');
const { finished } = require('./finished');
const status = require('./status');

/** @import { Callback, Streamish } from './state' */

/**
 * @param {import('node:stream').Duplex} facade
 * @param {Streamish} input
 * @param {Streamish} lastWriter The stream whose end completes the facade's writing.
 */
function forwardWrites(facade, input, lastWriter) {
  /** @type {Callback | null} */
  let waiting = null;
  const proceed = () => {
    const callback = waiting;
    waiting = null;
    callback?.();
  };
  let complete = false;
  input.on('drain', () => input.writableEnded || proceed());
  finished(lastWriter, { readable: false }, (error) => {
    if (error) return;
    complete = true;
    proceed();
  });
  facade._write = (chunk, encoding, callback) => {
    if (input.write(chunk, encoding)) callback();
    else waiting = callback;
  };
  facade._final = (callback) => {
    waiting = callback;
    input.end();
    if (complete) proceed();
  };
}

/**
 * @param {import('node:stream').Duplex} facade
 * @param {Streamish} output
 */
function forwardReads(facade, output) {
  output.pause();
  output.on('data', (/** @type {unknown} */ chunk) => facade.push(chunk) || output.pause());
  output.on('end', () => facade.push(null));
  facade._read = () => output.resume();
}

/**
 * The caller destroys the facade when what is behind it fails.
 * @param {Streamish} input Written to, if it is writable.
 * @param {Streamish} output Read from, if it is readable.
 * @param {Streamish} [lastWriter]
 */
function createFacade(input, output, lastWriter = input) {
  const writable = Boolean(status.isWritable(input));
  const readable = Boolean(status.isReadable(output));
  const sides = { readable, writable };
  const facade = new Duplex({
    ...sides,
    writableObjectMode: Boolean(input?.writableObjectMode),
    readableObjectMode: Boolean(output?.readableObjectMode),
    destroy(error, callback) {
      const complete = (!readable || this.readableEnded) && (!writable || this.writableFinished);
      if (error || !complete) {
        error ??= abortError();
        destroy(input, error);
        destroy(output, error);
      }
      callback(error);
    },
  });
  if (writable) forwardWrites(facade, input, lastWriter);
  if (readable) forwardReads(facade, output);
  return facade;
}

module.exports = { createFacade };
