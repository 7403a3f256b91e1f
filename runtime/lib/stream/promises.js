'use strict';
// node:stream/promises

const validate = require('../internal/validate');
const status = require('./status');

/** @import { Streamish } from './state' */

/**
 * @param {Streamish} stream
 * @param {import('node:stream').FinishedOptions & { cleanup?: boolean }} [options]
 * @returns {Promise<void>}
 */
function finished(stream, options) {
  if (options?.cleanup) validate.checkBoolean(options.cleanup, 'cleanup');
  return new Promise((resolve, reject) => {
    const unwatch = require('./finished').finished(stream, options, (error) => {
      if (options?.cleanup) unwatch();
      if (error) reject(error);
      else resolve();
    });
  });
}

/** @param {Streamish} value */
function isOptions(value) {
  if (typeof value !== 'object' || value === null) return false;
  const kinds = [status.isNodeStream, status.isIterable, status.isWebStream, status.isWebPair];
  return !kinds.some((isKind) => isKind(value));
}

/** @param {Streamish[]} stages Options may follow them. */
function pipeline(...stages) {
  return new Promise((resolve, reject) => {
    const options = isOptions(stages.at(-1)) ? stages.pop() : {};
    /** @type {(error: unknown, value?: unknown) => void} */
    const settle = (error, value) => (error ? reject(error) : resolve(value));
    // The pipeline may make streams and hand them to the program's functions.
    require('./classes');
    require('./pipeline').runPipeline(stages, settle, options);
  });
}

module.exports = { finished, pipeline };
