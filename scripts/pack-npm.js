'use strict';
// Usage: node scripts/pack-npm.js FOLDER BUILD...
// Writes gyre-VERSION.tgz into FOLDER, with the binaries of one build for each processor.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/** By the machine's number in an ELF header. @type {Record<number, string>} */
const PROCESSORS = { 62: 'x64', 183: 'arm64' };

/** @param {string[]} command */
const run = ([program, ...words]) => execFileSync(program, words, { encoding: 'utf8' });

/** @param {string} build @param {string} name */
function settingOf(build, name) {
  const cache = fs.readFileSync(path.join(build, 'CMakeCache.txt'), 'utf8');
  return new RegExp(`^${name}:\\w+=(.*)`, 'm').exec(cache)?.[1];
}

/** The newest version that any of its binaries asks for. @param {string} prefix */
function glibcNeededBy(prefix) {
  const libraries = fs.readdirSync(`${prefix}/lib/gyre`).filter((name) => name.includes('.'));
  const files = [`${prefix}/bin/gyre`, ...libraries.map((name) => `${prefix}/lib/gyre/${name}`)];
  const versions = run(['readelf', '--version-info', ...files]).matchAll(/GLIBC_2\.(\d+)/g);
  return `2.${Math.max(...[...versions].map(([, minor]) => Number(minor)))}`;
}

/**
 * Takes what the command needs, and the manual. C programs get libgyre from the other packages.
 * @param {string} build @param {string} staging
 * @returns {[processor: string, glibc: string]}
 */
function addBuild(build, staging) {
  const prefix = fs.mkdtempSync(`${staging}/installed-`);
  for (const component of [[], ['--component', 'npm']])
    run(['cmake', '--install', build, '--strip', '--prefix', prefix, ...component]);
  const processor = PROCESSORS[fs.readFileSync(`${prefix}/bin/gyre`).readUInt16LE(18)];
  if (processor === undefined) throw new Error(`${build} is for neither x64 nor arm64`);
  const places = {
    bin: `${processor}/bin`,
    'lib/gyre': `${processor}/lib/gyre`,
    'share/gyre': `${processor}/share/gyre`,
    'share/doc/gyre': '.',
    'share/man/man1/gyre.1': 'gyre.1',
    'share/bash-completion/completions/gyre': 'completion.bash',
  };
  for (const [from, to] of Object.entries(places))
    fs.cpSync(`${prefix}/${from}`, `${staging}/package/${to}`, { recursive: true });
  return [processor, glibcNeededBy(prefix)];
}

const [folder, ...builds] = process.argv.slice(2);
const staging = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-npm-'));
try {
  // It names no `os`, `cpu`, `libc` or `engines`, so that it installs for a whole team.
  const manifest = {
    name: 'gyre',
    version: settingOf(builds[0], 'CMAKE_PROJECT_VERSION'),
    description: 'Finds stalls, hangs and races in Node programs, and runs them on a faster loop',
    keywords: ['event-loop', 'flaky-tests', 'libuv', 'profiler', 'race-condition'],
    license: 'MIT',
    type: 'commonjs',
    bin: { gyre: 'gyre.js' },
    man: 'gyre.1',
    // Yarn would otherwise leave the binaries in a zip file.
    preferUnplugged: true,
    gyre: { glibc: Object.fromEntries(builds.map((build) => addBuild(build, staging))) },
  };
  fs.writeFileSync(`${staging}/package/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
  fs.copyFileSync(path.join(__dirname, '../cli/npm/gyre.js'), `${staging}/package/gyre.js`);
  fs.mkdirSync(folder, { recursive: true });
  const name = run(['npm', 'pack', '--silent', '--pack-destination', folder, `${staging}/package`]);
  console.log(path.join(folder, name.trim()));
} finally {
  fs.rmSync(staging, { recursive: true });
}
