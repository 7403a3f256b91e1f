'use strict';
// The native functions of cli/tool_binding.c.
const fs = require('node:fs');

/**
 * @typedef {{ close(): void }} ReadWatcher
 * @typedef {object} Binding
 * @property {number} signalFd The pipe that cli/signals.c writes to.
 * @property {(signal: number) => void} raise Unlike process.kill, it does not wait for output to be read.
 * @property {() => [readFd: number, writeFd: number]} openPipe
 * @property {(fd: number) => ArrayBuffer} mapFile The whole file, shared with other processes.
 * @property {new (fd: number, onReadable: () => void) => ReadWatcher} ReadWatcher It also makes `fd` non-blocking.
 */

/** @type {Binding} */
const binding = Reflect.get(globalThis, 'toolBinding');

/** Gives 0 at the end, and undefined if nothing is there yet. @param {number} fd @param {Buffer} buffer */
function readIfReady(fd, buffer) {
  try {
    return fs.readSync(fd, buffer);
  } catch (error) {
    if (error.code !== 'EAGAIN') throw error;
    return undefined;
  }
}

module.exports = { binding, readIfReady };
