'use strict';

// What the command line asked for, and the state that built-ins share without requiring each other.
// Every run loads this file first, so it requires nothing.

/**
 * @typedef {object} WorkerFacts
 * @property {number} id
 * @property {string} name
 * @property {unknown} data
 * @property {object} parentPort
 * @property {object} resourceLimits
 * @property {(channel: 'stdout' | 'stderr', text: string) => void} print
 * @property {(error: unknown) => void} fail Tells the parent of an uncaught exception.
 * @property {(process: NodeJS.Process) => void} adapt
 */

module.exports = {
  /** @type {string[]} The runtime's own options, as given. */
  execArgv: [],
  /** @type {string[]} The script's path and its arguments. */
  scriptArgv: [],
  /** @type {Map<string, string[]>} Each option's values, by its long name. */
  options: new Map(),
  /** @type {Map<string, string>} Scripts that are no file, by name, for error reports. */
  sources: new Map(),
  /** @type {string | undefined} The entry module's URL, while its top level awaits. */
  awaitingEntry: undefined,
  /** @type {{ stdout?: NodeJS.WriteStream, stderr?: NodeJS.WriteStream }} Those made so far. */
  streams: {},
  /**
   * Set in an executable that `gyre compile` made. It has no `main` if it is to act as the runtime.
   * @type {{ main?: string, scripts: Map<string, string> } | undefined}
   */
  compiled: undefined,
  /** @type {object | undefined} The entry module, if it is CommonJS. */
  mainModule: undefined,
  /** @type {{ fs: Record<string, any>, original: unknown } | undefined} Once a program can patch it. */
  fileReader: undefined,
  /** @type {((name: string, source: string) => void) | undefined} Set while source maps are on. */
  noteSource: undefined,
  /** @type {Map<string, () => Error> | undefined} Why node:vm's scripts, by name, cannot import(). */
  importRefusals: undefined,
  /** @type {WorkerFacts | undefined} Unless this is the main thread. */
  worker: undefined,
  /** @type {import('../module/hooked-loader').Loader | undefined} While there are any. */
  hooks: undefined,
  /** `events.defaultMaxListeners`, which EventTarget obeys too. */
  defaultMaxListeners: 10,
  /**
   * How `require` loads an ES module. That loader uses the CommonJS one, so `main` sets this.
   * @type {typeof import('../module/esm').loadForRequire | undefined}
   */
  requireEsModule: undefined,
};
