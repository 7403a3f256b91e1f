'use strict';
// Tells the program's own files from those of its packages and its package manager, by their paths.
// schedule/ownership.h has the same rules.

/** The scripts that only start the program that is meant. */
const LAUNCHERS = `npm npm-cli.js npx npx-cli.js npm-prefix.js corepack corepack.js
yarn yarn.js yarn.cjs yarnpkg yarnpkg.js pnpm pnpm.js pnpm.cjs pnpm.mjs pnpx pnpx.cjs`.split(/\s/);

/** Plug'n'Play's hooks, which lie between a program and Node's own loaders and file functions. @param {string} file */
const isYarnHook = (file) => /(?:^|\/)\.pnp\./.test(file);

/** The package that a file is in, unless it is the program's own. @param {string} file */
function packageAt(file) {
  if (file.includes('node_modules/')) return /.*node_modules\/((?:@[^/]+\/)?[^/]*)/.exec(file)?.[1];
  // A virtual path without node_modules is a workspace that has peer dependencies.
  const isYarns = /(?:^|\/)\.yarn\/(?!__virtual__\/)|\/usr\/share\/yarn\/|\/opt\/yarn-/.test(file);
  return isYarns || isYarnHook(file)
    ? 'yarn'
    : /\/node\/corepack\/(?:v\d+\/)?([^/]+)/.exec(file)?.[1];
}

/** @param {string} script */
const isLauncher = (script) =>
  LAUNCHERS.includes(script.slice(script.lastIndexOf('/') + 1)) ||
  script.includes('.yarn/releases/');

module.exports = { LAUNCHERS, isLauncher, isYarnHook, packageAt };
