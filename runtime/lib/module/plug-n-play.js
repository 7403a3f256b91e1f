'use strict';

// Asks Yarn's Plug'n'Play where a package is. Its `.pnp.cjs` adds `findPnpApi` to node:module.

const Module = require('./commonjs');
const { dirname } = require('./paths');

/**
 * @typedef {{ resolveToUnqualified(request: string, issuer: string): string }} Api
 */

/** @param {string} file @returns {Api | undefined} Undefined unless Yarn manages that file. */
const pnpApiFor = (file) => Reflect.get(Module, 'findPnpApi')?.(file) ?? undefined;

/**
 * Throws Yarn's own explanation if the importer may not use that package.
 * @param {Api} api
 * @param {string} name
 * @param {string} importer
 */
const pnpFolderOf = (api, name, importer) =>
  dirname(api.resolveToUnqualified(`${name}/package.json`, importer));

module.exports = { pnpApiFor, pnpFolderOf };
