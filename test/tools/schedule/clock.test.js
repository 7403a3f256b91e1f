'use strict';
// The virtual clock of `gyre explore`.
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { build, node, engines, scratch, workerEngines } = require('../../support/programs');
const { explore } = require('../../support/tools');

for (const { title, target } of engines) {
  test(`idle waits are skipped, and every clock agrees, on ${title}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': `const read = () => [Date.now(), +new Date(), performance.now(), Number(process.hrtime.bigint()) / 1e6, process.uptime() * 1000, require('os').uptime() * 1000];
        const before = read();
        setTimeout(() => {
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
          for (const end = Date.now() + 100; Date.now() < end; );
          console.log(read().map((now, i) => now - before[i] >= 3600199 && now - before[i] < 3605000).join());
        }, 3600000);`,
    });
    const { outcomes } = await explore(cwd, ['--runs', '3', ...target, 'app.js']);
    assert.equal(outcomes.length, 1);
    assert.match(outcomes[0].stdout, /^(true,){5}true\n$/);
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

for (const { title, target } of workerEngines) {
  test(`children and workers show their parent's time, on ${title}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': `const { execSync } = require('child_process'), { Worker } = require('worker_threads');
      const check = (before, theirs) => require('assert').ok(before <= theirs && theirs <= Date.now());
      require('crypto').pbkdf2Sync('a', 'b', 1e5, 8, 'sha1');
      setTimeout(() => {
        check(Date.now(), Number(execSync('date +%s%3N')));
        check(Date.now(), Number(execSync(process.execPath + ' -p "Date.now()"')));
        const before = Date.now();
        new Worker('require("worker_threads").parentPort.postMessage(Date.now())', { eval: true })
          .on('message', (theirs) => check(before, theirs));
      }, 3600000);`,
    });
    const { code, stderr } = await explore(cwd, ['--runs', '3', ...target, 'app.js']);
    assert.deepEqual([code, stderr], [0, '']);
  });
}

test("a program that depends on another's clock is explored in real time", async (t) => {
  const cwd = scratch(t, {
    'app.js': `setTimeout(() => {
        const before = Date.now(), theirs = Number(require('child_process').execSync('env -i date +%s%3N'));
        require('assert').ok(before <= theirs && theirs <= Date.now());
      }, 400);`,
  });
  const { code, stdout, stderr } = await explore(cwd, ['--runs', '2', 'app.js']);
  assert.equal(code, 0, stdout);
  assert.match(stderr, /starts again with --real-time/);
});

test('a job takes effect while the callback that queued it sleeps', async (t) => {
  const cwd = scratch(t, {
    'app.js': `const fs = require('fs');
      fs.mkdir('made', () => {});
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
      console.log(fs.existsSync('made'));`,
  });
  const { outcomes } = await explore(cwd, ['--runs', '1', 'app.js']);
  assert.equal(outcomes[0].stdout, 'true\n');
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
