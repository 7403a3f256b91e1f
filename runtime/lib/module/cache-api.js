'use strict';

// Node's compile cache is off until a program asks for it, and these answer as if ours were too.

const { isTurnedOff, openFolder } = require('../../bind/cache');
const { cwd, env } = require('../../bind/process');
const { nodeError } = require('../internal/errors');
const { resolvePath } = require('./paths');

const compileCacheStatus = Object.freeze(
  Object.assign(Object.create(null), { FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 }),
);
const constants = Object.freeze(Object.assign(Object.create(null), { compileCacheStatus }));

/** @type {string | undefined} */
let enabledFolder;

/** @param {string} [directory] Without one, the cache stays in the user's own folder. */
function enable(directory) {
  if (isTurnedOff()) {
    const variable =
      'NODE_DISABLE_COMPILE_CACHE' in env ? 'NODE_DISABLE_COMPILE_CACHE' : 'GYRE_CACHE';
    return { status: compileCacheStatus.DISABLED, message: `Disabled by ${variable}` };
  }
  const base = directory === undefined ? undefined : resolvePath(cwd(), directory);
  const folder = openFolder(base && resolvePath(base, 'gyre'));
  if (typeof folder === 'number') {
    const reason = require('../util').getSystemErrorMessage(folder);
    return {
      status: compileCacheStatus.FAILED,
      message: `Cannot create cache directory: ${reason}`,
    };
  }
  enabledFolder = folder;
  return { status: compileCacheStatus.ENABLED, directory: base ?? folder };
}

/** @param {string | { directory?: string }} [options] */
function enableCompileCache(options) {
  const directory = typeof options === 'object' && options !== null ? options.directory : options;
  if (directory !== undefined && typeof directory !== 'string') {
    throw nodeError(TypeError, 'ERR_INVALID_ARG_TYPE', 'cacheDir should be a string');
  }
  if (enabledFolder === undefined) return enable(directory);
  return { status: compileCacheStatus.ALREADY_ENABLED, directory: enabledFolder };
}

function getCompileCacheDir() {
  return enabledFolder;
}

// Each entry is written as soon as it is made.
function flushCompileCache() {}

if (env.NODE_COMPILE_CACHE) enable();

module.exports = { constants, enableCompileCache, flushCompileCache, getCompileCacheDir };
