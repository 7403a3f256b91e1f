'use strict';
// What a search varies, what it says that a failure needs, and what it claims to have covered.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const {
  root,
  gyre,
  node,
  run,
  scratch,
  workerEngines,
  needsNode26,
} = require('../../support/programs');
const { explore } = require('../../support/tools');

const caseFile = (name) => path.join(root, 'test/cases', `${name}.js`);

for (const [name, kind, target = [], needs = {}] of [
  ['schedules/two-timers-in-one-turn', 'lateness'],
  ['schedules/message-split-between-reads', 'splits'],
  // Older Nodes make several requests of a writeFile.
  ['schedules/reader-sees-truncated-file', 'syscalls', ['--', node], needsNode26],
  ['schedules/child-exits-before-stdin-is-written', 'pauses'],
]) {
  test(`${name} needs ${kind}, and passes without`, needs, async (t) => {
    const cwd = scratch(t);
    const { outcomes, stdout } = await explore(cwd, ['--first', ...target, caseFile(name)]);
    assert.deepEqual(outcomes[0].needs, [kind]);
    assert.equal(stdout.includes('These need bytes to be split'), kind === 'splits');
    const words = ['--runs', '8', '--without', kind, ...target, caseFile(name)];
    assert.equal((await explore(cwd, words)).code, 0);
  });
}

for (const [kind, condition] of [
  ['random', 'Math.random() < 0.05'],
  ['date', 'new Date().getMilliseconds() > 900'],
]) {
  test(`a failure that needs ${kind} says so, and its program is not called covered`, async (t) => {
    const cwd = scratch(t, { 'app.js': `process.exitCode = Number(${condition});` });
    const { outcomes, complete } = await explore(cwd, ['--seed', '1', 'app.js']);
    assert.deepEqual([outcomes[0].needs, complete], [[kind], false]);
    assert.equal((await run([gyre, 'replay', outcomes[0].schedule, 'app.js'], { cwd })).code, 1);
  });
}

for (const { title, target } of workerEngines) {
  test(`on ${title}, a worker with an env of its own is seeded, and sees only that env`, async (t) => {
    const schedule = {
      format: 'gyre-schedule',
      version: 2,
      seed: 1,
      maxDelayMs: 0,
      skipsWaits: true,
      departures: [],
    };
    const cwd = scratch(t, {
      'seed.json': JSON.stringify(schedule),
      'app.mjs': `import { Worker, isMainThread, workerData } from 'node:worker_threads';
        const self = new URL(import.meta.url);
        if (isMainThread) new Worker(self, { env: { A: 'b' }, workerData: 'outer' });
        else if (workerData) new Worker(self);
        else console.log(JSON.stringify(process.env), Math.random());`,
    });
    const replay = () => run([gyre, 'replay', 'seed.json', ...target, 'app.mjs'], { cwd });
    const [first, second] = await Promise.all([replay(), replay()]);
    assert.match(first.stdout, /^\{"A":"b"\} 0\.\d+\n$/);
    assert.equal(second.stdout, first.stdout);
  });
}

test('every order is claimed only once all have been tried', async (t) => {
  const cwd = scratch(t, {
    'app.js': "for (const n of [1, 2]) require('fs').stat('.', () => {});",
  });
  const whole = await explore(cwd, ['--runs', '5000', '--max-delay', '0ms', 'app.js']);
  assert.ok(whole.complete);
  assert.match(whole.stdout, /covers every order of the pool jobs and events,/);
  const part = await explore(cwd, ['--runs', '3', '--max-delay', '0ms', 'app.js']);
  assert.ok(!part.complete);
  assert.doesNotMatch(part.stdout, /covers every/);
});

test("a file's event is never late", async (t) => {
  const cwd = scratch(t, {
    'app.js': `const fs = require('fs');
      let seen = false;
      const watcher = fs.watch('.', () => (seen = true));
      fs.writeFileSync('file', '');
      setTimeout(() => setImmediate(() => (watcher.close(), process.exit(Number(!seen)))), 20);`,
  });
  assert.equal((await explore(cwd, ['--runs', '40', 'app.js'])).code, 0);
});

test('a fault is told with its call, is narrowed by kind, and does no harm', async (t) => {
  const cwd = scratch(t, {
    kept: 'whole',
    'app.js': `function save() { require('fs').appendFileSync('kept', ''); }\nsave();`,
  });
  const { stdout } = await explore(cwd, ['--first', '--faults=emfile', 'app.js']);
  assert.match(
    stdout,
    /CRASHED[^]*Uncaught Error: EMFILE[^]*at save \(app.js:1\) fails with EMFILE/,
  );
  assert.equal((await explore(cwd, ['--runs', '5', '--faults=reset,lookup', 'app.js'])).code, 0);
  assert.equal(fs.readFileSync(path.join(cwd, 'kept'), 'utf8'), 'whole');
  const refused = await run([gyre, 'explore', '--faults=fire', 'app.js'], { cwd });
  assert.match(refused.stderr, /--faults takes any of reset,/);
});

test('--before-each runs before every run, and its failure ends the search', async (t) => {
  const cwd = scratch(t, {
    'app.js': "require('fs').mkdirSync('state'); console.log(Math.random() < 2);",
  });
  const reset = ['--runs', '3', '--before-each'];
  assert.equal((await explore(cwd, [...reset, 'rm -rf state', 'app.js'])).code, 0);
  const failed = await run([gyre, 'explore', ...reset, 'echo no database; exit 7', 'app.js'], {
    cwd,
  });
  assert.match(failed.stderr, /--before-each exited with 7\nno database/);
  assert.equal(failed.code, 2);
});

test('--time ends a run, and does not call it hung', async (t) => {
  const cwd = scratch(t, { 'app.js': "require('net').createServer().listen(0, '127.0.0.1');" });
  const { stdout, code } = await run([gyre, 'explore', '--time', '300ms', 'app.js'], { cwd });
  assert.match(stdout, /^0 runs, no failure \(stopped by --time\)/);
  assert.equal(code, 2);
});
