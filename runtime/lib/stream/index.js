'use strict';
// node:stream

const { defineLazy } = require('../internal/define');
const { Stream, getDefaultHighWaterMark, setDefaultHighWaterMark } = require('./base');

/**
 * @template {Function} F
 * @param {F} callbackForm
 * @param {'finished' | 'pipeline'} name
 */
function withPromiseForm(callbackForm, name) {
  return Object.defineProperty(callbackForm, Symbol.for('nodejs.util.promisify.custom'), {
    enumerable: true,
    get: () => require('./promises')[name],
  });
}

defineLazy(Stream, {
  isDestroyed: () => require('./status').isDestroyed,
  isDisturbed: () => require('./status').isDisturbed,
  isErrored: () => require('./status').isErrored,
  isReadable: () => require('./status').isReadable,
  isWritable: () => require('./status').isWritable,
  Readable: () => require('./readable').Readable,
  Writable: () => require('./writable').Writable,
  Duplex: () => require('./duplex').Duplex,
  Transform: () => require('./transform').Transform,
  PassThrough: () => require('./transform').PassThrough,
  duplexPair: () => require('./duplex-pair').duplexPair,
  pipeline: () => withPromiseForm(require('./pipeline').pipeline, 'pipeline'),
  addAbortSignal: () => require('./abort').addAbortSignal,
  finished: () => withPromiseForm(require('./finished').finished, 'finished'),
  destroy: () => require('./abort').destroy,
  compose: () => require('./compose').compose,
  promises: () => require('./promises'),
});

Object.assign(Stream, { setDefaultHighWaterMark, getDefaultHighWaterMark, Stream });

module.exports = Stream;
