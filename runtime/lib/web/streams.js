'use strict';
// Globals: ReadableStream, ReadableStreamDefaultReader, ReadableStreamBYOBReader
// Globals: ReadableStreamBYOBRequest, ReadableByteStreamController, ReadableStreamDefaultController
// Globals: WritableStream, WritableStreamDefaultWriter, WritableStreamDefaultController
// Globals: TransformStream, TransformStreamDefaultController
// Globals: ByteLengthQueuingStrategy, CountQueuingStrategy

const { controllerOf, stateOf } = require('../stream/web-state');
const { showFields } = require('./describe');

/** @type {any} */
const library = require('web-streams-polyfill');

// The library's build minifies their names.
for (const name of Object.keys(library))
  Object.defineProperty(library[name], 'name', { value: name });
showFields(library.ReadableStream, ['locked'], (stream) => ({
  state: stateOf(stream),
  supportsBYOB: controllerOf(stream) instanceof library.ReadableByteStreamController,
}));
showFields(library.WritableStream, ['locked'], (stream) => ({ state: stateOf(stream) }));
showFields(library.TransformStream, ['readable', 'writable']);

module.exports = /** @type {typeof import('node:stream/web')} */ ({ ...library });
