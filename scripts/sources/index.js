'use strict';
// Usage: node scripts/sources FOLDER [ARCHITECTURE]
// Fills FOLDER/quickjs and FOLDER/llhttp, unless they are in order. docs/engine.md has the settings.
// For another processor it fills only the second, which alone may be compiled already.
const fs = require('node:fs');
const path = require('node:path');
const { Archive } = require('./archive');
const { TESTED_VERSIONS, findEngine } = require('./engine');
const { findLlhttp } = require('./llhttp');

const SOURCES = [
  {
    name: 'quickjs',
    option: 'QUICKJS',
    wanted: `the source of quickjs-ng ${TESTED_VERSIONS.join(' or ')}`,
    find: findEngine,
  },
  {
    name: 'llhttp',
    option: 'LLHTTP',
    wanted: 'a release of llhttp 9 (9.2.1 or later), with include/llhttp.h and src/llhttp.c',
    find: findLlhttp,
  },
];

const deps = path.resolve(process.argv[2]);
const architecture = process.argv[3];
const scratch = path.join(deps, 'unfinished');
const removeScratch = () => fs.rmSync(scratch, { recursive: true, force: true });

/**
 * Renaming leaves no half of a source behind. Copying first gives the files today's date, by which
 * the build sees that they have changed.
 * @param {string} from
 * @param {string} to
 */
function install(from, to) {
  const staged = path.join(scratch, path.basename(to));
  fs.cpSync(from, staged, { recursive: true });
  if (fs.existsSync(to)) fs.renameSync(to, `${staged}.old`);
  fs.renameSync(staged, to);
}

function main() {
  const archive = new Archive(path.join(scratch, 'apt'), {
    architecture,
    mirror: process.env.DEBIAN_MIRROR,
    keyring: process.env.DEBIAN_KEYRING || '/usr/share/keyrings/debian-archive-keyring.gpg',
  });
  for (const { name, option, wanted, find } of SOURCES) {
    if (architecture && name !== 'llhttp') continue;
    const given = process.env[option];
    const folder = path.resolve(given || path.join(deps, name));
    const found = find({
      archive,
      folder,
      mayFetch: !given,
      verdicts: path.join(deps, 'checked-engines'),
      scratch: path.join(scratch, 'check'),
    });
    if (found === null) {
      console.error(`setup: Gyre needs ${wanted}.`);
      for (const problem of archive.problems) console.error(`  ${problem}`);
      console.error(`Name a folder that holds it with: make ${option}=FOLDER`);
      if (!given) console.error('Or name another mirror of Debian with: make DEBIAN_MIRROR=URL');
      return 1;
    }
    if (found.folder === folder) continue;
    install(found.folder, folder);
    console.log(`Unpacked ${found.origin}`);
  }
  return 0;
}

fs.mkdirSync(deps, { recursive: true });
removeScratch();
try {
  process.exitCode = main();
} finally {
  removeScratch();
}
