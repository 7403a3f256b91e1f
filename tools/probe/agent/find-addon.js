'use strict';
// Finds the preloaded library, which is the agent's addon too.
const fs = require('node:fs');

/**
 * Loading the addon into a Node that is not on libgyre would take over a running loop.
 * `process.versions.uv` cannot tell: the official builds of Node 18 give their own libuv's version
 * even on libgyre.
 * @param {(mapped: string) => boolean} isTakenOver Is given the list of the process's mappings.
 * @returns {string | undefined}
 */
function findAddon(isTakenOver) {
  try {
    const mapped = fs.readFileSync('/proc/self/maps', 'utf8');
    return isTakenOver(mapped) ? / (\/.*\/libgyre-preload\.so)$/m.exec(mapped)?.[1] : undefined;
  } catch {
    return undefined;
  }
}

module.exports = { findAddon };
//# sourceURL=node:gyre/find-addon
