'use strict';

// `process.binding`, for the few of Node's internals that old packages read and that mean the same
// here.

const { BUILTIN_NAMES, loadBuiltin } = require('../module/builtins');

/** @type {Record<string, () => object>} */
const BINDINGS = {
  // yarn 1 lists the built-in modules with it. They are bytecode, and have no source.
  natives: () => Object.fromEntries(BUILTIN_NAMES.map((name) => [name.replace('node:', ''), ''])),
  constants: () =>
    Object.fromEntries(
      ['os', 'fs', 'crypto', 'zlib'].map((name) => [name, loadBuiltin(name).constants]),
    ),
  util: () => ({ ...loadBuiltin('util/types') }),
};

/** @param {string} name */
function binding(name) {
  if (Object.hasOwn(BINDINGS, name)) return BINDINGS[name]();
  throw require('../internal/errors').unsupported(`process.binding('${name}')`);
}

module.exports = { binding };
