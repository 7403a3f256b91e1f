'use strict';
// Exploring a test suite. test/tools/probe/runners.test.js has what differs between the runners.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { root, gyre, node, needsNode26, run, scratch } = require('../../support/programs');
const { explore } = require('../../support/tools');

const sample = path.join(root, 'test/cases/suites');
const { title, message } = require('../../cases/suites/suite.json');
const env = {
  PATH: `${path.dirname(node)}:${process.env.PATH}`,
  npm_config_update_notifier: 'false',
};
const HEAD = `const { test } = require('node:test'), fs = require('fs'), assert = require('assert');
  const { setTimeout: sleep } = require('timers/promises');
  const stat = (n) => fs.promises.stat('.').then(() => n);`;

function checkout(t, ...layers) {
  const cwd = scratch(t);
  const filter = (file) => path.basename(file) !== 'node_modules';
  for (const layer of layers) fs.cpSync(path.join(sample, layer), cwd, { recursive: true, filter });
  fs.symlinkSync(path.join(sample, 'project/node_modules'), path.join(cwd, 'node_modules'));
  return cwd;
}

test(
  'Vitest: a race is told in the source, and its schedule is a regression test',
  needsNode26,
  async (t) => {
    const command = ['--', 'node_modules/.bin/vitest', 'run', '--globals', 'storage', 'backup'];
    const cwd = checkout(t, 'project');
    const { stdout, outcomes } = await explore(cwd, ['--first', ...command], { env });
    assert.ok(stdout.includes(`FAILED  ${title}  (test/storage.test.ts:39)`), stdout);
    assert.match(stdout, /the rename at save \(src\/drafts.ts:21\)\n/);
    const replay = [gyre, 'replay', path.join(cwd, outcomes[0].schedule), ...command];
    const moved = await run(replay, { cwd: checkout(t, 'project', 'added'), env });
    assert.deepEqual([moved.code, moved.stderr.includes(message)], [1, true]);
    const drafts = path.join(cwd, 'src/drafts.ts'),
      tests = path.join(cwd, 'test/storage.test.ts');
    for (const file of [drafts, tests])
      fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/\bsave\(/g, 'keep('));
    assert.equal((await run(replay, { cwd, env })).code, 1);
    const fixed = await run(replay, { cwd: checkout(t, 'project', 'fixed'), env });
    assert.match(fixed.stderr, /the order can no longer happen/);
    assert.equal(fixed.code, 0);
  },
);

test('through npm test, a title stays text in the report and in JUnit', needsNode26, async (t) => {
  const cwd = scratch(t, {
    'package.json': JSON.stringify({
      scripts: { test: `node ${path.join(root, 'node_modules/mocha/bin/mocha.js')} spec.js` },
    }),
    'spec.js': `${HEAD}
      it('adds', () => {});
      it('<a> & "b" \\x1b[2J', async () => assert.equal(await Promise.race([1, 2].map(stat)), 1));`,
  });
  const words = ['--first', '--junit', 'out.xml', '--', 'npm', 'test'];
  const { stdout } = await explore(cwd, words, { env });
  assert.ok(stdout.includes('FAILED  <a> & "b" \\x1b[2J  (spec.js:5)'), stdout);
  assert.match(stdout, /1 of 2 tests that had I\/O or timers/);
  const xml = fs.readFileSync(path.join(cwd, 'out.xml'), 'utf8');
  assert.match(
    xml,
    /tests="2" failures="1"[^]*name="&#60;a&#62; &#38; &#34;b&#34; \\x1b\[2J">\s*<failure/,
  );
});

test("what the search itself causes is no test's failure", needsNode26, async (t) => {
  const cwd = scratch(t, {
    'app.js': `${HEAD}
      let isSet = false;
      test('sets up', () => void (isSet = true));
      test('needs the one before', async () => assert.ok((await stat(1)) && isSet));
      test('has a short timeout', { timeout: 100 }, () => Promise.all([stat(1), sleep(90)]));
      test('runs a failing test', () => {
        const script = 'require("node:test")("inner", () => { throw 1; })';
        assert.equal(require('child_process').spawnSync(process.execPath, ['-e', script]).status, 1);
      });`,
  });
  const { code, stdout } = await explore(cwd, ['--runs', '6', '--', node, 'app.js']);
  assert.match(stdout, /of 4 tests, no failure/);
  assert.equal(code, 0);
});

test(
  'a test that always fails does not hide the others, nor does its namesake',
  needsNode26,
  async (t) => {
    const cwd = scratch(t, {
      'app.js': `${HEAD}
      test('broken', () => assert.fail('always'));
      test('twin', () => stat(1));
      test('twin', async () => assert.equal(await Promise.race([1, 2].map(stat)), 1));`,
    });
    const { outcomes } = await explore(cwd, ['--runs', '3', '--', node, 'app.js']);
    assert.deepEqual(
      outcomes
        .filter((each) => each.test)
        .map((each) => [each.test.title, Boolean(each.failsUnscheduled)]),
      [
        ['broken', true],
        ['twin (2)', false],
      ],
    );
  },
);

test('under --faults a test fails only if it crashes', needsNode26, async (t) => {
  const cwd = scratch(t, {
    'app.js': `${HEAD}
      test('rejects', () => fs.promises.readFile(__filename));
      test('crashes', (t, done) => void fs.createReadStream(__filename).on('close', () => setImmediate(done)).resume());`,
  });
  const { outcomes } = await explore(cwd, ['--faults', '--runs', '2', '--', node, 'app.js']);
  assert.deepEqual(
    outcomes.filter((each) => each.test).map((each) => [each.test.title, each.verdict]),
    [['crashes', 'crashed']],
  );
});

test(
  'a timeout far beyond the delay is reported, and not the test that it breaks',
  needsNode26,
  async (t) => {
    const cwd = scratch(t, {
      'app.js': `${HEAD}
      let isHeld = false;
      test('retries', { timeout: 2000 }, async () => {
        isHeld = true;
        await sleep((await Promise.race([stat(1500), sleep(20, 9000)])));
        isHeld = false;
      });
      test('is innocent', () => sleep(1).then(() => assert.ok(!isHeld)));`,
    });
    const { outcomes } = await explore(cwd, ['--runs', '4', '--', node, 'app.js']);
    const blamed = outcomes.filter((each) => each.test && !each.follows);
    assert.deepEqual(
      blamed.map((each) => each.test.title),
      ['retries'],
    );
  },
);

test('tests that overlap are searched on after some have failed', needsNode26, async (t) => {
  const cwd = scratch(t, {
    'app.js': `${HEAD}
      require('node:test').describe('together', { concurrency: true }, () => {
        test('broken', () => stat(1).then(() => assert.fail('always')));
        test('races', async () => assert.equal(await Promise.race([1, 2].map(stat)), 1));
      });`,
  });
  const { stdout } = await explore(cwd, ['--runs', '8', '--', node, 'app.js']);
  assert.match(stdout, /^8 runs of 2 tests, 2 failures/);
});

test('a coverage threshold is not taken for the failure of a test', needsNode26, async (t) => {
  const suite = (both) => `${HEAD}
    test('first wins', async () => assert.equal(await ${both}, 1));
    test('covers', () => fs.writeFileSync('covered', ''));`;
  const cwd = scratch(t, { 'a.test.js': suite('Promise.race([stat(1), stat(2)])') });
  // Fails if a test was skipped, as a threshold does.
  const command = ['--', 'sh', '-c', 'rm -f covered; "$0" a.test.js && test -e covered', node];
  const { outcomes } = await explore(cwd, ['--first', ...command]);
  assert.equal(outcomes[0].test.title, 'first wins');
  const replay = (both) => {
    fs.writeFileSync(path.join(cwd, 'a.test.js'), suite(both));
    return run([gyre, 'replay', outcomes[0].schedule, ...command], { cwd });
  };
  const fixed = await replay('Promise.all([stat(1), stat(2)]).then(([first]) => first)');
  assert.match(fixed.stderr, /"first wins" passed.*Status 1 is the command's own.*were skipped/);
  assert.equal(fixed.code, 1);
  assert.equal((await explore(cwd, ['--runs', '3', ...command])).code, 0);
});
