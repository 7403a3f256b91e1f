'use strict';
// node:stream

const { defineLazy } = require('../internal/define');
const { Stream, getDefaultHighWaterMark, setDefaultHighWaterMark } = require('./base');
const classes = require('./classes');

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
  Readable: () => classes.Readable,
  Writable: () => require('./writable').Writable,
  Duplex: () => classes.Duplex,
  Transform: () => classes.Transform,
  PassThrough: () => classes.PassThrough,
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
