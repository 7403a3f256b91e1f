'use strict';

// --require and --import.

const { cwd } = require('../../bind/process');
const Module = require('../module/commonjs');
const { options } = require('./settings');

/** @param {string[]} [requests] */
function requireAll(requests) {
  const parent = Module.forFile(`${cwd()}/[preload]`);
  // Yarn's .pnp.cjs installs its hooks only if its parent has this name.
  parent.id = 'internal/preload';
  for (const request of requests ?? []) parent.require(request);
}

/** @param {() => void} next */
function importAll(next) {
  const { importModule, runAsEntry } = require('../module/esm');
  const referrer = `${cwd()}/[preload]`;
  runAsEntry(referrer, async () => {
    for (const specifier of options.get('--import') ?? []) await importModule(specifier, referrer);
    process.nextTick(next);
  });
}

module.exports = { importAll, requireAll };
