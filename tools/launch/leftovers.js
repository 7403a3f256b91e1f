'use strict';
// What a tool must not leave behind: programs that still run, and its own files.
const fs = require('node:fs');
const { endFamilies } = require('./processes');

/** @typedef {{ started: import('./processes').Family } | { ended: string } | { path: string }} Change */

class Leftovers {
  /** @type {Map<string, import('./processes').Family>} By mark. */
  #running = new Map();
  /** @type {string[]} */
  #paths = [];

  /** @param {Change} change */
  note(change) {
    if ('started' in change) this.#running.set(change.started.mark, change.started);
    else if ('ended' in change) this.#running.delete(change.ended);
    else this.#paths.push(change.path);
  }

  clear() {
    endFamilies([...this.#running.values()]);
    // A process that outlives the program may still be adding files.
    for (const path of this.#paths)
      fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }
}

module.exports = { Leftovers };
