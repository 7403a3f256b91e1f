'use strict';
// Closes the descriptor of a FileHandle that is collected while open, with a warning.
//
// The engine collects far sooner than V8, which would break `const { fd } = await open()`. So a
// descriptor whose number the program has read stays open until many such have gathered, or until
// the program calls `gc()`.

const { setImmediate } = require('../../bind/timers');
const { afterCollection } = require('../internal/collect');
const { lentDescriptors, onDescriptors } = require('./operations');

/** @typedef {{ fd: number, isSeen: boolean }} Leftover Its `fd` is -1 once it is closed. */

const MAX_SPARED = 128;

/** Oldest first. @type {Leftover[]} */
let spared = [];

/**
 * If the program closed it by number, the number may now be another file's.
 * @param {Leftover} leftover
 */
const isOpen = (leftover) =>
  leftover.fd >= 0 && (!leftover.isSeen || lentDescriptors.get(leftover.fd) === leftover);

/** @param {Leftover} leftover */
function close(leftover) {
  if (!isOpen(leftover)) return;
  const { fd } = leftover;
  onDescriptors.close(() => {}, fd);
  process.emitWarning(`Closing file descriptor ${fd} on garbage collection: close each FileHandle`);
}

/** @type {FinalizationRegistry<Leftover>} */
const registry = new FinalizationRegistry((leftover) => {
  if (!leftover.isSeen || !isOpen(leftover)) return close(leftover);
  spared = [...spared.filter(isOpen), leftover];
  return spared.splice(0, spared.length - MAX_SPARED).forEach(close);
});

// The registry reports between the collection and the immediate.
afterCollection.push(() => setImmediate(() => spared.splice(0).forEach(close)).unref());

/** @type {(handle: object, fd: number) => Leftover} */
function closeIfCollected(handle, fd) {
  const leftover = { fd, isSeen: false };
  lentDescriptors.delete(fd);
  registry.register(handle, leftover);
  return leftover;
}

/** @param {Leftover} leftover */
function noteSeen(leftover) {
  if (leftover.isSeen || leftover.fd < 0) return;
  leftover.isSeen = true;
  lentDescriptors.set(leftover.fd, leftover);
}

module.exports = { closeIfCollected, noteSeen };
