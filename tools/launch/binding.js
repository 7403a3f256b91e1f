'use strict';
// The native functions of tools/launch/tool_binding.c and tools/launch/program_binding.c.
const fs = require('node:fs');

/**
 * @typedef {{ close(): void }} ReadWatcher
 * @typedef {object} Binding
 * @property {number} signalFd The pipe that tools/launch/signals.c writes to.
 * @property {(signal: number) => void} raise Unlike process.kill, it does not wait for output to be read.
 * @property {() => [readFd: number, writeFd: number]} openPipe
 * @property {(fd: number) => ArrayBuffer} mapFile The whole file, shared with other processes.
 * @property {(name: string) => number} bindDatagrams A socket in the abstract namespace, or -1.
 * @property {ArrayBuffer} argv As the tool was given it: strings that end with a NUL.
 * @property {ArrayBuffer} environ Likewise.
 * @property {ArrayBuffer} inheritedFds Those above 2, as 32-bit integers.
 * @property {(signal: number) => boolean} wasIgnored When the tool started, as under nohup.
 * @property {(argv: ArrayBuffer, environ: ArrayBuffer, detached: boolean, ...stdio: number[]) => number} startProgram Gives its pid.
 * @property {(pid: number) => number | undefined} waitStatus As waitpid gives it, if the child has ended or stopped.
 * @property {(signal: number) => void} stop Stops the tool, and returns when it is continued.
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
