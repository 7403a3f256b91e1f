'use strict';
// How the user can start this Gyre again, for a command that is printed to be pasted.
const fs = require('node:fs');
const path = require('node:path');
const { shellWord } = require('../words');

/** Otherwise npx would ask the registry for one. */
function isProjectsOwn() {
  const [, project] = /^(.*?\/)(node_modules|\.yarn\/unplugged)\//.exec(process.execPath) ?? [];
  return project !== undefined && `${process.cwd()}/`.startsWith(project);
}

/** Whether the first `gyre` on the PATH is this binary, or the script of its npm package. */
function isOnPath() {
  const first = (process.env.PATH ?? '')
    .split(':')
    .map((folder) => path.join(folder, 'gyre'))
    .find((file) => fs.existsSync(file));
  const script = path.resolve(process.execPath, '../../../gyre.js');
  return first !== undefined && [process.execPath, script].includes(fs.realpathSync(first));
}

function gyreAsTyped() {
  const manager = process.env.npm_config_user_agent?.split('/')[0] ?? '';
  if (isProjectsOwn()) return `${['pnpm', 'yarn', 'bun'].includes(manager) ? manager : 'npx'} gyre`;
  // A package manager adds to the PATH only while it runs.
  const isBorrowed = manager !== '' && process.execPath.includes('/node_modules/');
  return isOnPath() && !isBorrowed ? 'gyre' : shellWord(process.execPath);
}

module.exports = { gyreAsTyped };
