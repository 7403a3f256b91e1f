'use strict';
// Usage: node engine/check/self-check.js SOURCE
// Tells whether a release of the engine will do: the patches apply, it compiles, the probes pass.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { Misfit, PATCHES, identify, patchEngine, readSource } = require('../patcher');

const ENGINE = path.resolve(__dirname, '..');
const PROBE_TIMEOUT_MS = 60_000;

/** @param {string[]} words @returns {string[]} The compiler's first errors. */
function compile(words) {
  // These are what a changed signature in the engine makes of our code.
  const errors = ['implicit-function-declaration', 'incompatible-pointer-types', 'int-conversion'];
  const flags = [
    '-std=c11',
    '-D_GNU_SOURCE',
    `-I${ENGINE}/include`,
    ...errors.map((name) => `-Werror=${name}`),
  ];
  const { status, stderr, error } = spawnSync('cc', [...flags, ...words], { encoding: 'utf8' });
  if (error) throw error;
  if (status === 0) return [];
  const lines = stderr.split('\n').filter((line) => /error:|undefined/.test(line));
  return ['Gyre does not compile with it', ...lines.slice(0, 5)];
}

/**
 * Unoptimised, which takes seconds, and with the engine's assertions.
 * @param {string} patched
 * @param {string} shell
 */
function compileShell(patched, shell) {
  const libraries = ['libregexp', 'libunicode', 'dtoa'].map(
    (name) => `${patched}/source/${name}.c`,
  );
  return compile([
    ...['-O0', '-funsigned-char', `-I${patched}/ours`, '-isystem', `${patched}/source`],
    ...[`${ENGINE}/engine.c`, `${ENGINE}/check/shell.c`, ...libraries, '-lm', '-o', shell],
  ]);
}

/**
 * @param {string} shell
 * @param {string} name
 * @returns {string[]}
 */
function probe(shell, name) {
  const file = ['js', 'mjs'].map((type) => `${PATCHES}/${name}.probe.${type}`).find(fs.existsSync);
  if (file === undefined) return [];
  const { status, signal, stderr } = spawnSync(shell, [`${ENGINE}/check/prelude.js`, file], {
    encoding: 'utf8',
    timeout: PROBE_TIMEOUT_MS,
  });
  return status === 0 ? [] : [`${name}: its probe fails: ${stderr?.split('\n')[0] || signal}`];
}

/**
 * @param {string} source
 * @param {string} scratch A folder to build in. The caller removes it.
 * @returns {string[]} What is wrong with it.
 */
function selfCheck(source, scratch) {
  let patches;
  try {
    patches = patchEngine(source, scratch);
  } catch (error) {
    if (!(error instanceof Misfit)) throw error;
    return error.message.split('\n');
  }
  const shell = path.join(scratch, 'engine-shell');
  const errors = compileShell(scratch, shell);
  return errors.length > 0 ? errors : patches.flatMap(({ name }) => probe(shell, name));
}

module.exports = { compile, selfCheck };

if (require.main === module) {
  const source = process.argv[2];
  const { sum, version } = identify(readSource(source));
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-engine-'));
  const faults = selfCheck(source, scratch);
  fs.rmSync(scratch, { recursive: true });
  console.log([`"${sum}": "${version}"`, ...faults].join('\n'));
  process.exitCode = faults.length > 0 ? 1 : 0;
}
