'use strict';
// A tool beneath another, as when a package's test script runs `gyre trace`.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { build, gyre, node, run, scratch, succeed } = require('../../support/programs');
const { SPIN, TOOLS, explore, trace, toolFolder } = require('../../support/tools');

const RACE = `const fs = require('fs').promises;
  Promise.race([0, 1].map((n) => fs.stat('.').then(() => n))).then(process.exit);`;
const ASIDE = /another Gyre tool is watching, so this one only runs its program/;

test('explore finds a race beneath a trace, and says which check was not made', async (t) => {
  const cwd = scratch(t, { 'app.js': RACE });
  const inner = [gyre, 'trace', '--fail-on-leak', '--json=inner.json', 'app.js'];
  const { code, stderr, unseen } = await explore(cwd, ['--first', '--', ...inner]);
  assert.deepEqual([code, unseen], [1, []]);
  assert.equal(
    stderr,
    'gyre: an inner `gyre trace` stepped aside, so its --fail-on-leak, --json had no effect\n',
  );
});

for (const tool of ['trace', 'explain']) {
  test(`trace finds a stall beneath ${tool}`, async (t) => {
    const inner = [gyre, tool, '--', node, '-e', `${SPIN} setTimeout(() => spin(120))`];
    const { code, stderr } = await trace(t, ['--fail-on-stall', '50ms', '--', ...inner]);
    assert.match(stderr, ASIDE);
    assert.match(stderr, /in spin/);
    assert.equal(code, 1);
  });

  test(`each option of an inner ${tool} has a rule`, async (t) => {
    const help = await succeed([gyre, tool, '--help']);
    const options = [...help.matchAll(/^ {2}(--[\w-]+)( \S)?/gm)].filter(
      ([, name]) => !['--for', '--schedule', '--pid', '--from'].includes(name),
    );
    const words = options.flatMap(([, name, value]) => (value ? [name, 'value'] : [name]));
    const { code, stderr } = await trace(t, ['--', gyre, tool, ...words, '--', gyre, '-e', '0']);
    assert.ok(stderr.includes(`its ${options.map(([, name]) => name).join(', ')} had`), stderr);
    assert.equal(code, 0);
  });
}

for (const [outer, inner] of [
  [TOOLS.trace, TOOLS.explore],
  [TOOLS.explore, TOOLS.replay],
  [TOOLS.explain, ['trace', '--schedule', 'schedule.json']],
  [TOOLS.replay, ['trace', '--for', '1m']],
]) {
  test(`${outer[0]} lists the program of ${inner.slice(0, 2).join(' ')} as not seen`, async (t) => {
    const script = `"$0" app.js && "$0" ${inner.join(' ')} app.js >inner.log 2>&1`;
    const options = toolFolder(t, { 'app.js': 'setTimeout(() => {}, 1)' });
    const { code, stdout, stderr } = await run(
      [gyre, ...outer, '--', 'sh', '-c', script, gyre],
      options,
    );
    const told = stdout + stderr;
    assert.ok(told.includes(`Could not see into the program of an inner \`gyre ${inner[0]}\``));
    assert.doesNotMatch(told, /Healthy|no failure\./);
    assert.equal(code, 0);
  });
}

test('a tool is not nested in --before-each, with --from, or once the other has ended', async (t) => {
  const options = toolFolder(t, { 'app.js': '0' });
  const save = `"${gyre}" trace --save kept app.js`;
  await succeed([gyre, 'replay', '--before-each', save, 'schedule.json', 'app.js'], options);
  const reading = await run([gyre, 'trace', '--', gyre, 'trace', '--from', 'kept'], options);
  assert.doesNotMatch(reading.stderr, /Could not see|another Gyre tool/);
  assert.equal(reading.code, 0);
  for (const folder of ['kept', 'gone']) {
    const env = { GYRE_RECORD: `0 0 0 ${path.join(options.cwd, folder)}` };
    await run([gyre, 'trace', '--json', `${folder}.json`, 'app.js'], { ...options, env });
    assert.ok(fs.existsSync(path.join(options.cwd, `${folder}.json`)), folder);
  }
});

test('the two may be of different installations', async (t) => {
  const options = toolFolder(t);
  const other = path.join(options.cwd, 'bin/gyre');
  fs.cpSync(gyre, other);
  fs.cpSync(`${build}/lib/gyre`, `${options.cwd}/lib/gyre`, { recursive: true, dereference: true });
  fs.symlinkSync(`${build}/share`, `${options.cwd}/share`);
  const preloads = async (...inner) => {
    const program = ['--', 'sh', '-c', 'echo "$LD_PRELOAD"; "$0" -e 0', gyre];
    const { stdout } = await run([gyre, 'trace', '--', other, ...inner, ...program], options);
    return stdout.match(/[^:]*libgyre-preload/g).map((entry) => entry.includes(options.cwd));
  };
  assert.deepEqual(await preloads('exec'), [false]);
  assert.deepEqual(await preloads('trace'), [false]);
  assert.deepEqual(await preloads(...TOOLS.replay), [true]);
});
