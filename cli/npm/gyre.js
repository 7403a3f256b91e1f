#!/usr/bin/env node
'use strict';
// The npm package's command. Node is all that every system has, so it starts here; then the process
// becomes the binary for this processor, and signals and the exit status need no passing on.
const fs = require('fs');
const path = require('path');

/** @typedef {{ glibc: string, exec(...words: string[]): string }} Addon See exec.c. */

/** The oldest glibc for the binaries of each processor. @type {Record<string, string>} */
const OLDEST_GLIBC = JSON.parse(fs.readFileSync(path.join(__dirname, 'package.json'), 'utf8')).gyre
  .glibc;
/** @type {Record<string, string>} */
const SYSTEMS = { darwin: 'macOS', win32: 'Windows' };
const CANNOT_RUN = 126;

/** @param {string} message @returns {never} */
function fail(message) {
  fs.writeSync(2, `gyre: ${message}\n`);
  process.exit(CANNOT_RUN);
}

/** @param {string} need @param {string} found */
function refuse(need, found) {
  const container = 'docker run --rm -it -v .:/app -w /app node:24 npx gyre ...';
  return fail(`Gyre needs ${need}, not ${found}. Use a Linux container: ${container}`);
}

/** @param {string} folder @returns {Addon} */
function loadAddon(folder) {
  try {
    return require(path.join(folder, 'lib/gyre/exec.node'));
  } catch (error) {
    // A report is slow to make, so this is asked only now.
    if (!Object(process.report.getReport()).header.glibcVersionRuntime)
      refuse('glibc', "Alpine's musl");
    return fail(error.message.split('\n')[0]);
  }
}

/** Yarn 1 drops the first `--` and any options before it, but it tells what was typed. */
function typedArguments() {
  const given = process.argv.slice(2);
  const { npm_config_user_agent: manager = '', npm_config_argv: told } = process.env;
  if (!manager.startsWith('yarn/1.') || !told) return given;
  /** @type {string[]} */
  const line = JSON.parse(told).original;
  const typed = line.slice(line.indexOf('gyre') + 1);
  const program = typed.slice(typed.indexOf('--') + 1);
  // A command further down inherits the variable too.
  const isThisCommand =
    given[0] === typed[0] && given.slice(-program.length).join('\0') === program.join('\0');
  return typed.includes('--') && isThisCommand ? typed : given;
}

const { platform, arch } = process;
if (platform !== 'linux') refuse('Linux', SYSTEMS[platform] || platform);
if (!OLDEST_GLIBC[arch]) refuse(Object.keys(OLDEST_GLIBC).join(' or '), arch);

const { glibc, exec } = loadAddon(path.join(__dirname, arch));
if (parseInt(glibc.slice(2)) < parseInt(OLDEST_GLIBC[arch].slice(2)))
  refuse(`glibc ${OLDEST_GLIBC[arch]} or later`, glibc);
const binary = path.join(__dirname, arch, 'bin/gyre');
fail(`cannot run ${binary}: ${exec(binary, ...typedArguments())}`);
