'use strict';

// How this run was asked for. The command line fills it in, and the rest of the runtime reads it.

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
};
