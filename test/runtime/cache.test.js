'use strict';
// The cache of compiled code: whatever state it is in, a program gives the same result.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { gyre, scratch, succeed } = require('../support/programs');

const main = path.join(__dirname, 'fixtures/cache/main.mjs');
const PADDING = `// ${'-'.repeat(1024)}\n`;
const unset = { GYRE_CACHE: undefined, XDG_CACHE_HOME: undefined, HOME: undefined };

const runWith = (env, command = [gyre, main]) => succeed(command, { env: { ...unset, ...env } });
const uncached = runWith({ GYRE_CACHE: 'off' });

const entriesIn = (folder) =>
  fs
    .readdirSync(folder)
    .filter((name) => name.endsWith('.gyre'))
    .map((name) => path.join(folder, name));
const inodesIn = (folder) => entriesIn(folder).map((file) => fs.statSync(file).ino);

test('a second run uses what the first has kept, privately', async (t) => {
  const HOME = scratch(t);
  const folder = path.join(HOME, '.cache/gyre');
  assert.equal(await runWith({ HOME }), await uncached);
  const inodes = inodesIn(folder);
  assert.equal(inodes.length, 4, 'a module, a script, its exports and a facade');
  assert.equal(await runWith({ HOME }), await uncached);
  assert.deepEqual(inodesIn(folder), inodes);
  for (const file of [folder, ...entriesIn(folder)]) assert.equal(fs.statSync(file).mode & 0o77, 0);
});

test('a damaged entry is replaced', async (t) => {
  const GYRE_CACHE = scratch(t);
  await runWith({ GYRE_CACHE });
  const files = entriesIn(GYRE_CACHE);
  const sound = files.map((file) => fs.readFileSync(file));
  const damages = {
    empty: (file) => fs.truncateSync(file),
    cut: (file, i) => fs.truncateSync(file, sound[i].length - 1),
    longer: (file) => fs.appendFileSync(file, '\0'),
    changed: (file, i) => fs.writeFileSync(file, Buffer.from(sound[i]).fill(7, 40, 41)),
    "another's": (file, i) => fs.writeFileSync(file, sound.at(i - 1)),
    'writable by others': (file) => fs.chmodSync(file, 0o666),
    'a link': (file) => (fs.rmSync(file), fs.symlinkSync('/dev/zero', file)),
  };
  for (const [title, damage] of Object.entries(damages)) {
    files.forEach(damage);
    assert.equal(await runWith({ GYRE_CACHE }), await uncached, title);
    for (const [i, file] of files.entries()) {
      assert.equal(fs.lstatSync(file).mode, 0o100600, title);
      assert.ok(fs.readFileSync(file).equals(sound[i]), title);
    }
  }
});

test('an entry goes by the text, not by the name or the time', async (t) => {
  const source = (word) => `${PADDING}console.log('${word}', new Error().stack.split('\\n')[1]);`;
  const cwd = scratch(t, { 'a.js': source('old'), 'b.js': source('old') });
  const XDG_CACHE_HOME = path.join(cwd, 'ż x/cache');
  const runFile = (name) => runWith({ XDG_CACHE_HOME }, [gyre, path.join(cwd, name)]);
  assert.match(await runFile('a.js'), /^old .*a\.js:2:20/);
  assert.match(await runFile('b.js'), /^old .*b\.js:2:20/);
  assert.equal(entriesIn(`${XDG_CACHE_HOME}/gyre`).length, 1);
  fs.writeFileSync(path.join(cwd, 'a.js'), source('new'));
  assert.match(await runFile('a.js'), /^new /);
});

test('nothing is written where it should not be', async (t) => {
  const folder = scratch(t);
  const settings = [
    {},
    { HOME: `${folder}/absent` },
    { HOME: folder, GYRE_CACHE: 'off' },
    { HOME: folder, NODE_DISABLE_COMPILE_CACHE: '1' },
    { GYRE_CACHE: `${main}/below` },
  ];
  for (const env of settings) assert.equal(await runWith(env), await uncached);
  const tiny = path.join(scratch(t, { 'tiny.js': '1' }), 'tiny.js');
  await runWith({ HOME: folder }, [gyre, tiny]);
  await runWith({ HOME: folder }, [gyre, '-e', PADDING]);
  const limited = ['sh', '-c', 'ulimit -f 0; exec "$@"', 'sh', gyre, main];
  assert.equal(await runWith({ GYRE_CACHE: folder }, limited), await uncached);
  fs.chmodSync(folder, 0o770);
  assert.equal(await runWith({ GYRE_CACHE: folder }), await uncached);
  if (process.getuid() === 0) {
    fs.chmodSync(folder, 0o755);
    fs.chownSync(folder, 12345, 12345);
    for (const env of [{ GYRE_CACHE: folder }, { HOME: folder }]) await runWith(env);
  }
  assert.deepEqual(fs.readdirSync(folder), []);
});

test('programs can fill it at once', async (t) => {
  const GYRE_CACHE = path.join(scratch(t), 'new');
  const outputs = await Promise.all(Array.from({ length: 6 }, () => runWith({ GYRE_CACHE })));
  assert.deepEqual(new Set(outputs), new Set([await uncached]));
  assert.equal(fs.readdirSync(GYRE_CACHE).length, 5, 'four entries and the ledger');
});

test('the least recently used entries go when it is full, and nothing else', async (t) => {
  const GYRE_CACHE = scratch(t);
  const add = (name, mebibytes, time) => {
    const file = path.join(GYRE_CACHE, name);
    fs.writeFileSync(file, '');
    fs.truncateSync(file, mebibytes << 20);
    fs.utimesSync(file, time, 1);
    return file;
  };
  const entry = (digit) => `${String(digit).repeat(32)}.gyre`;
  const kept = [add('0'.repeat(32), 300, 1), ...[3, 4, 5].map((n) => add(entry(n), 60, n))];
  const evicted = [add(entry(2), 60, 2), add(`${entry(1)}-draft1`, 1, 1)];
  add('gyre-ledger', 1, 1);
  assert.equal(await runWith({ GYRE_CACHE }), await uncached);
  assert.deepEqual([...kept, ...evicted].filter(fs.existsSync), kept);
});
