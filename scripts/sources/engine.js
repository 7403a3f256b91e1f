'use strict';
// Chooses the engine's source: a tested release, or else the nearest that passes the self-check.
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { compile, selfCheck } = require('../../engine/check/self-check');
const { PATCHES, identify, readSource } = require('../../engine/patcher');
const tested = require('../../engine/tested.json');

/** @typedef {ReturnType<typeof identify> & { folder: string, origin: string }} Candidate */

const TESTED_VERSIONS = [...new Set(Object.values(tested))];

/** @param {string} version */
const ordinal = (version) => version.split('.').reduce((sum, part) => sum * 1000 + Number(part), 0);

/** @param {string} version */
const distance = (version) =>
  Math.min(...TESTED_VERSIONS.map((each) => Math.abs(ordinal(each) - ordinal(version))));

/**
 * @param {string} folder
 * @param {string} origin
 * @returns {Candidate | null} Null unless it holds the files that we compile.
 */
function examine(folder, origin) {
  try {
    const identity = identify(readSource(folder));
    return /^\d+\.\d+\.\d+$/.test(identity.version) ? { ...identity, folder, origin } : null;
  } catch (error) {
    if (/^(ENOENT|ENOTDIR)$/.test(Object(error).code)) return null;
    throw error;
  }
}

/**
 * Names a source together with all that a verdict on it depends on.
 * @param {Candidate} candidate
 */
function fingerprint({ sum }) {
  const hash = createHash('sha256').update(sum).update(JSON.stringify(tested));
  for (const name of fs.readdirSync(PATCHES).sort())
    hash.update(fs.readFileSync(path.join(PATCHES, name)));
  return hash.digest('hex');
}

/**
 * @param {import('./archive').Archive} archive
 * @returns {Generator<Candidate>}
 */
function* candidatesIn(archive) {
  for (const { suite, version, root } of archive.versionsOf('qjs-src')) {
    const origin = `qjs-src ${version} in ${suite}`;
    const candidate = examine(`${root}/usr/src/quickjs-ng`, origin);
    if (candidate) yield candidate;
    else archive.problems.push(`${origin} lacks the files that Gyre compiles`);
  }
}

/**
 * @param {Iterable<Candidate>} candidates Read no further than the first that is tested.
 * @param {(folder: string) => string[]} faultsOf
 * @param {string[]} problems Gains the reason for each one that is turned down.
 */
function choose(candidates, faultsOf, problems) {
  /** @type {Map<string, Candidate>} */
  const untested = new Map();
  for (const candidate of candidates) {
    if (candidate.isTested) return candidate;
    untested.set(candidate.sum, candidate);
  }
  const nearestFirst = [...untested.values()].sort(
    (a, b) => distance(a.version) - distance(b.version) || ordinal(b.version) - ordinal(a.version),
  );
  for (const candidate of nearestFirst) {
    const faults = faultsOf(candidate.folder);
    if (faults.length === 0) return candidate;
    const heading = `quickjs-ng ${candidate.version} (${candidate.origin}) does not fit:`;
    problems.push([heading, ...faults].join('\n    '));
  }
  return null;
}

/**
 * The runtime calls far more of the engine's interface than the shell does.
 * @param {string} include Holds the patched quickjs.h.
 */
function checkRuntime(include) {
  const root = path.resolve(__dirname, '../..');
  const files = fs
    .readdirSync(`${root}/runtime`, { recursive: true, encoding: 'utf8' })
    // The HTTP binding needs llhttp, which may not have been fetched yet.
    .filter((name) => name.endsWith('.c') && !name.startsWith('bind/http/'));
  return compile([
    ...['-fsyntax-only', '-DGYRE_VERSION=""', `-I${root}/runtime`, `-I${root}/include`],
    ...['-isystem', include, ...files.map((name) => `${root}/runtime/${name}`)],
  ]);
}

/**
 * Returns the source to build with, or null when `archive.problems` says why there is none.
 * @param {object} options
 * @param {import('./archive').Archive} options.archive
 * @param {string} options.folder The user's, or the one that an earlier run filled.
 * @param {boolean} options.mayFetch
 * @param {string} options.verdicts A file that lists the fingerprints that passed the self-check.
 * @param {string} options.scratch
 */
function findEngine({ archive, folder, mayFetch, verdicts, scratch }) {
  const present = examine(folder, folder);
  if (present?.isTested) return present;
  const passed = fs.existsSync(verdicts) ? fs.readFileSync(verdicts, 'utf8') : '';
  if (present && passed.includes(fingerprint(present))) return present;

  function* candidates() {
    if (mayFetch) {
      console.log("Fetching from Debian: the engine's source");
      yield* candidatesIn(archive);
    }
    if (present) yield present;
    else if (!mayFetch) archive.problems.push(`${folder} does not hold the source of quickjs-ng`);
  }
  /** @param {string} source */
  const faultsOf = (source) => {
    console.log('Checking an untested release of the engine');
    const faults = selfCheck(source, scratch);
    return faults.length > 0 ? faults : checkRuntime(`${scratch}/include`);
  };
  const chosen = choose(candidates(), faultsOf, archive.problems);
  if (chosen === null || chosen.isTested) return chosen;
  fs.appendFileSync(verdicts, `${fingerprint(chosen)}\n`);
  console.log(
    `Using quickjs-ng ${chosen.version} (${chosen.origin}), whose source Gyre was not tested with.\n` +
      'The required patches apply and the self-check passes; those only for speed are left out.',
  );
  return chosen;
}

module.exports = { TESTED_VERSIONS, choose, findEngine };
