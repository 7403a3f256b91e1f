'use strict';
// Set-up finds an engine and llhttp however Debian has moved on, and says why when it cannot.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { identify, readSource } = require('../../engine/patcher');
const { TESTED_VERSIONS, choose } = require('../../scripts/sources/engine');
const { Mirror } = require('../support/mirror');
const { root, build, node, run, scratch } = require('../support/programs');

const cache = fs.readFileSync(`${build}/CMakeCache.txt`, 'utf8');
const source = readSource(/^QUICKJS_SOURCE:PATH=(.*)$/m.exec(cache)[1]);
const withTested = { skip: !identify(source).isTested && 'this build has an untested engine' };

// The engine's files under another minor version, which makes them untested.
function release(minor, editEngine = (text) => text) {
  const header = source.get('quickjs.h').replace(/(?<=QJS_VERSION_MINOR )\d+/, minor);
  const changed = { 'quickjs.h': header, 'quickjs.c': editEngine(source.get('quickjs.c')) };
  return { ...Object.fromEntries(source), ...changed };
}
const withoutAnchor = (text) => text.replaceAll('JS_InitAtoms', 'JS_PrepareAtoms');

function engine(version, files = Object.fromEntries(source)) {
  const placed = Object.entries(files).map(([name, text]) => [`usr/src/quickjs-ng/${name}`, text]);
  return { name: 'qjs-src', version, files: Object.fromEntries(placed) };
}

const llhttpHeader = (version) =>
  ['MAJOR', 'MINOR', 'PATCH']
    .map((part, index) => `#define LLHTTP_VERSION_${part} ${version.split('.')[index]}\n`)
    .join('');
const llhttp = (version = '9.4.3') => ({
  name: 'libllhttp-source',
  version,
  files: {
    'usr/src/llhttp/include/llhttp.h': llhttpHeader(version),
    'usr/src/llhttp/src/llhttp.c': '',
    'usr/share/doc/libllhttp-source/copyright': 'MIT',
  },
});

function fixture(t) {
  const mirror = new Mirror(t);
  const deps = path.join(scratch(t), 'my deps');
  const setUp = (env) =>
    run([node, path.join(root, 'scripts/sources'), deps], {
      env: { ...mirror.env, ...env },
      timeoutMs: 300_000,
    });
  return { mirror, deps, setUp };
}

function assertSucceeds({ code, stdout, stderr }, pattern) {
  assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
  assert.match(stdout, pattern);
}

function assertFails({ code, stderr }, pattern) {
  assert.match(stderr, pattern);
  assert.match(stderr, /make QUICKJS=FOLDER/);
  assert.equal(code, 1);
}

test('untested releases are tried nearest first, until one has no fault', () => {
  const minors = TESTED_VERSIONS.map((version) => Number(version.split('.')[1]));
  const [oldest, newest] = [Math.min(...minors), Math.max(...minors)];
  const versions = [newest + 9, oldest - 1, newest + 3, newest + 1].map((minor) => `0.${minor}.0`);
  const candidates = versions.map((version) => ({ version, sum: version, folder: version }));
  const tried = [];
  const problems = [];
  const chosen = choose(
    candidates,
    (folder) => (tried.push(folder) < 3 ? ['a fault'] : []),
    problems,
  );
  assert.deepEqual(tried, [versions[3], versions[1], versions[2]]);
  assert.equal(chosen, candidates[2]);
  assert.equal(problems.length, 2);
});

test('a tested release is preferred, and a second run needs no mirror', withTested, async (t) => {
  const { mirror, deps, setUp } = fixture(t);
  mirror.publish('trixie-backports', [engine('0.90.0', release(90))]);
  mirror.publish('sid', [engine('1'), llhttp()]);
  // What an interrupted run leaves.
  fs.mkdirSync(`${deps}/unfinished/apt/0/empty`, { recursive: true });
  const result = await setUp();
  assertSucceeds(result, /qjs-src 1 in sid\n.*\n.*libllhttp-source 9.4.3 in sid/);
  assert.doesNotMatch(result.stdout, /untested/);
  assert.deepEqual(readSource(`${deps}/quickjs`), source);
  assert.deepEqual(fs.readdirSync(deps), ['llhttp', 'quickjs']);

  fs.rmSync(mirror.root, { recursive: true });
  assertSucceeds(await setUp(), /^$/);
});

test('otherwise the nearest that passes the self-check is taken, with a notice', async (t) => {
  const { mirror, deps, setUp } = fixture(t);
  mirror.publish('forky', [engine('0.90.0', release(90, withoutAnchor))]);
  mirror.publish('testing', [engine('0.91.0', release(91)), llhttp()], { codename: 'unheard-of' });
  mirror.publish('sid', [engine('0.92.0', release(92))]);
  assertSucceeds(await setUp(), /quickjs-ng 0\.91\.\d+ .* not tested with/);
  assert.match(identify(readSource(`${deps}/quickjs`)).version, /^0\.91\./);

  fs.rmSync(mirror.root, { recursive: true });
  assertSucceeds(await setUp(), /^$/);
});

test('when nothing fits, the error says what was tried', async (t) => {
  const { mirror, deps, setUp } = fixture(t);
  mirror.publish('forky', [engine('0.90.0', release(90, withoutAnchor))]);
  mirror.publish('sid', [engine('2', { 'engine.rs': '' })]);
  const result = await setUp();
  assertFails(result, /0\.90\.0 in forky\) does not fit:\n.*JS_InitAtoms.* found 0 times/);
  assert.match(result.stderr, /qjs-src 2 in sid lacks the files/);
  assert.deepEqual(fs.readdirSync(deps), []);
});

test('a mirror that is out of reach or lacks the suites is explained', withTested, async (t) => {
  const { mirror, setUp } = fixture(t);
  assertFails(await setUp(), /forky: .*\n[^]*DEBIAN_MIRROR=URL/);
  fs.rmSync(`${mirror.sources}/debian.sources`);
  assertFails(await setUp(), /name no mirror of Debian/);
  mirror.publish('forky', [engine('1'), llhttp()]);
  assertSucceeds(await setUp({ DEBIAN_MIRROR: `file:${mirror.root}` }), /qjs-src 1 in forky/);
});

test('a newer key is trusted only when a trusted suite brings it', withTested, async (t) => {
  const { mirror, setUp } = fixture(t);
  const files = { 'usr/share/keyrings/debian-archive-keyring.gpg': mirror.newKey('second') };
  const keyring = { name: 'debian-archive-keyring', version: '2', files };
  mirror.publish('sid', [engine('1'), llhttp(), keyring], { key: 'second' });
  assertFails(await setUp(), /sid: .*(NO_PUBKEY|Missing key)/);
  mirror.publish('trixie', [keyring]);
  assertSucceeds(await setUp(), /qjs-src 1 in sid/);
});

test('an unsigned suite and a damaged package are refused', async (t) => {
  const { mirror, setUp } = fixture(t);
  fs.appendFileSync(mirror.env.APT_CONFIG, 'Acquire::AllowInsecureRepositories "true";\n');
  mirror.publish('forky', [engine('1')]);
  fs.rmSync(`${mirror.root}/dists/forky/InRelease`);
  mirror.publish('sid', [engine('2')]);
  fs.truncateSync(`${mirror.root}/qjs-src_2.deb`, 1000);
  assertFails(await setUp(), /forky: .*not signed[^]*qjs-src 2: .*mismatch/);
});

test("Debian 13's library stands in when no source of llhttp 9 is left", withTested, async (t) => {
  const { mirror, deps, setUp } = fixture(t);
  mirror.publish('sid', [engine('1'), llhttp('10.0.0')]);
  assert.match((await setUp()).stderr, /10\.0\.0 in sid is not such[^]*make LLHTTP=FOLDER/);
  const files = { 'usr/include/llhttp.h': llhttpHeader('9.2.1'), 'usr/lib/any/libllhttp.a': '' };
  mirror.publish('trixie', [{ name: 'libllhttp-dev', version: '9.2.1', files }]);
  assertSucceeds(await setUp(), /libllhttp-dev 9.2.1 in trixie/);
  assert.deepEqual(fs.readdirSync(`${deps}/llhttp`), ['include', 'libllhttp.a']);
});

test("the user's folders are used where they are", withTested, async (t) => {
  const { deps, setUp } = fixture(t);
  const QUICKJS = scratch(t, Object.fromEntries(source));
  const LLHTTP = path.join(scratch(t, llhttp().files), 'usr/src/llhttp');
  assertSucceeds(await setUp({ QUICKJS, LLHTTP }), /^$/);
  assert.deepEqual(fs.readdirSync(deps), []);
  assertFails(await setUp({ QUICKJS: LLHTTP }), /does not hold the source of quickjs-ng/);
});

test('a folder that takes the patches but fails their probes is refused', async (t) => {
  const QUICKJS = scratch(
    t,
    release(90, (text) => text.replace('_DEF("exec"', '_DEF("execute"')),
  );
  assertFails(await fixture(t).setUp({ QUICKJS }), /regexp-statics: its probe fails/);
});
