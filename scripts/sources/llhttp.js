'use strict';
// Chooses llhttp. Its interface holds within a major version, so any of 9.x from 9.2.1 will do.
const fs = require('node:fs');

const [OLDEST, TOO_NEW] = [9_002_001, 10_000_000];

/** Is it a release that we can use, as source or as a library? @param {string} folder */
function holdsLlhttp(folder) {
  const has = (/** @type {string} */ name) => fs.existsSync(`${folder}/${name}`);
  if (!has('include/llhttp.h') || !(has('src/llhttp.c') || has('libllhttp.a'))) return false;
  const header = fs.readFileSync(`${folder}/include/llhttp.h`, 'utf8');
  const version = ['MAJOR', 'MINOR', 'PATCH']
    .map((part) => Number(new RegExp(`LLHTTP_VERSION_${part} (\\d+)`).exec(header)?.[1]))
    .reduce((sum, part) => sum * 1000 + part);
  return version >= OLDEST && version < TOO_NEW;
}

/**
 * Each is a folder that holds Debian's copyright file too.
 * @param {import('./archive').Archive} archive
 */
function* candidatesIn(archive) {
  for (const { suite, version, root } of archive.versionsOf('libllhttp-source')) {
    const origin = `libllhttp-source ${version} in ${suite}`;
    const copyright = `${root}/usr/share/doc/libllhttp-source/copyright`;
    yield { folder: `${root}/usr/src/llhttp`, origin, extras: [copyright] };
  }
  // Debian 13 no longer moves, but it has llhttp only as a compiled library.
  for (const { version, root } of archive.versionsOf('libllhttp-dev', ['trixie'])) {
    const libraries = fs.readdirSync(`${root}/usr/lib`).map((each) => `${root}/usr/lib/${each}`);
    const extras = [
      `${root}/usr/share/doc/libllhttp-dev/copyright`,
      ...libraries.map((folder) => `${folder}/libllhttp.a`),
    ];
    const folder = `${root}/llhttp`;
    fs.cpSync(`${root}/usr/include`, `${folder}/include`, { recursive: true });
    yield { folder, origin: `libllhttp-dev ${version} in trixie`, extras };
  }
}

/**
 * Returns the llhttp to build with, or null when `archive.problems` says why there is none.
 * @param {{ archive: import('./archive').Archive, folder: string, mayFetch: boolean }} options
 */
function findLlhttp({ archive, folder, mayFetch }) {
  if (holdsLlhttp(folder)) return { folder, origin: folder };
  if (!mayFetch) {
    archive.problems.push(`${folder} does not hold such a release`);
    return null;
  }
  console.log('Fetching from Debian: llhttp');
  for (const candidate of candidatesIn(archive)) {
    for (const file of candidate.extras.filter(fs.existsSync))
      fs.cpSync(file, `${candidate.folder}/${file.split('/').at(-1)}`);
    if (holdsLlhttp(candidate.folder)) return candidate;
    archive.problems.push(`${candidate.origin} is not such a release`);
  }
  return null;
}

module.exports = { findLlhttp };
