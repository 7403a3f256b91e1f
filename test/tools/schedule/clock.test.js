'use strict';
// The virtual clock of `gyre explore`.
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { build, node, engines, scratch } = require('../../support/programs');
const { explore } = require('../../support/tools');

for (const { title, target } of engines) {
  test(`idle waits are skipped, and every clock agrees, on ${title}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': `const read = () => [Date.now(), +new Date(), performance.now(), Number(process.hrtime.bigint()) / 1e6, process.uptime() * 1000, require('os').uptime() * 1000];
        const before = read();
        setTimeout(() => {
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
          for (const end = Date.now() + 100; Date.now() < end; );
          console.log(read().map((now, i) => now - before[i] >= 3600199 && now - before[i] < 3605000).join(), Math.random());
        }, 3600000);`,
    });
    const { outcomes } = await explore(cwd, ['--runs', '3', ...target, 'app.js']);
    assert.equal(outcomes.length, 1);
    assert.match(outcomes[0].stdout, /^(true,){5}true 0\.\d+\n$/);
  });

  test(`file times agree with it, on ${title}`, async (t) => {
    const file = path.join(__dirname, 'fixtures/file-times.js');
    const { code, stdout } = await explore(scratch(t), ['--runs', '6', ...target, file]);
    assert.equal(code, 0, stdout);
  });
}

test("a C program's timed waits and clocks agree with it", async (t) => {
  const { outcomes } = await explore(scratch(t), [
    '--runs',
    '1',
    '--',
    path.join(build, 'test/waits'),
  ]);
  assert.deepEqual(
    [outcomes[0].stdout, outcomes[0].exit],
    ['5 timeouts, other calls 1, 5 5 5 5\n', 0],
  );
});

test("no wait is skipped while Node's own threads work", async (t) => {
  const cwd = scratch(t, {
    'app.js': `setTimeout(() => process.exit(1), 60000);
      const server = require('http').createServer((request, response) => response.end());
      server.listen(0, '127.0.0.1', async () => {
        await WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]));
        await fetch('http://127.0.0.1:' + server.address().port);
        process.exit(0);
      });`,
  });
  const { code, stdout } = await explore(cwd, ['--runs', '5', '--', node, 'app.js']);
  assert.equal(code, 0, stdout);
});

test("a child's date is never in the future", async (t) => {
  const cwd = scratch(t, {
    'app.js': `const { exec, execSync } = require('child_process');
      const check = (date) => require('assert').ok(Number(date) <= Date.now());
      for (let i = 0; i < 1e6; i++);
      check(execSync('date +%s%3N'));
      for (let i = 0; i < 1e6; i++);
      exec('date +%s%3N', (error, date) => check(date));`,
  });
  const { code, stderr } = await explore(cwd, ['--runs', '3', 'app.js']);
  assert.deepEqual([code, stderr], [0, '']);
});

test("a program that depends on another's clock is explored in real time", async (t) => {
  const cwd = scratch(t, {
    'app.js': `setTimeout(() => {
        const before = Date.now(), theirs = Number(require('child_process').execSync('date +%s%3N'));
        require('assert').ok(before <= theirs && theirs <= Date.now());
      }, 400);`,
  });
  const { code, stdout, stderr } = await explore(cwd, ['--runs', '2', 'app.js']);
  assert.equal(code, 0, stdout);
  assert.match(stderr, /starts again with --real-time/);
});

test('with --real-time, file times agree with the clock', async (t) => {
  const cwd = scratch(t, {
    'app.js': `const fs = require('fs');
      setTimeout(() => {
        for (let i = 0; i < 1e6; i++);
        fs.writeFileSync('file', '');
        console.log(fs.statSync('file').mtimeMs < Date.now() + 1);
      }, 20);`,
  });
  const { outcomes } = await explore(cwd, ['--real-time', '--runs', '3', 'app.js']);
  assert.deepEqual(
    outcomes.map(({ stdout }) => stdout),
    ['true\n'],
  );
});
