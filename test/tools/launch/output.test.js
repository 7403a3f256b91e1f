'use strict';
// The program's output under a tool: closed pipes, full disks, limits and great lengths.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { gyre, node, run, eventually } = require('../../support/programs');
const { TOOLS, toolFolder } = require('../../support/tools');

const ENGINES = { 'the runtime': [], Node: ['--', node] };
const LINES = 6000;
// 6 MB, more than a pipe holds. It notes a failed write, which console.log would hide.
const PRINTER = `process.stdout.on('error', () => process.exit(7));
  for (let i = 0; i < ${LINES}; i++) process.stdout.write('x'.repeat(999) + '\\n');
  setTimeout(() => process.stdout.write('the end\\n'), 1);`;
const STALL = `setTimeout(function addUp() { for (const end = Date.now() + 200; Date.now() < end; ); }, 1);`;

const shell = (script, words, options) =>
  run(['bash', '-c', script, 'bash', gyre, ...words], options);
const withLimit = (kib) => `ulimit -c 0 -f ${kib}; exec "$@"`;
const withTmpdir = (size) =>
  `exec unshare -rm sh -c 'mount -t tmpfs -o size=${size} tmpfs "$TMPDIR" && exec "$@"' sh "$@"`;
const canMount =
  spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'tmpfs', '/mnt']).status === 0;
const mounting = { skip: !canMount && 'this system allows no private mounts' };

function assertWhole(title, { stdout, stderr }) {
  if (title === 'explore') assert.match(stdout, /^1 run.*no failure/, stderr);
  else
    assert.deepEqual([stdout.match(/x{999}\n/g)?.length, stdout.slice(-8)], [LINES, 'the end\n']);
}

for (const [title, words] of Object.entries(TOOLS)) {
  const isSearch = title === 'explore';

  for (const [engine, target] of Object.entries(ENGINES)) {
    test(`${title} passes on more output than a file may hold, on ${engine}`, async (t) => {
      const options = toolFolder(t, { 'app.js': PRINTER });
      const result = await shell(withLimit(5000), [...words, ...target, 'app.js'], options);
      assertWhole(title, result);
      assert.equal(result.code, 0, result.stderr);
    });

    if (isSearch) continue;
    test(`under ${title} the program meets a closed pipe, on ${engine}`, async (t) => {
      const options = toolFolder(t, {
        'app.js': `process.stdout.on('error', ({ code }) => process.exit(code === 'EPIPE' ? 5 : 6));
          setInterval(() => process.stdout.write('line\\n'), 5);
          setTimeout(() => process.exit(9), 40000);`,
      });
      const script = '"$@" 2>&1 | head -n 1; exit ${PIPESTATUS[0]}';
      assert.equal((await shell(script, [...words, ...target, 'app.js'], options)).code, 5);
      assert.deepEqual(fs.readdirSync(options.env.TMPDIR), []);
    });
  }

  test(`${title} passes on more output than TMPDIR holds`, mounting, async (t) => {
    const options = toolFolder(t, { 'app.js': PRINTER });
    const result = await shell(withTmpdir('1m'), [...words, 'app.js'], options);
    assertWhole(title, result);
    assert.equal(result.code, 0, result.stderr);
  });

  if (isSearch) continue;
  test(`under ${title} a program that does not expect a closed pipe dies of it`, async (t) => {
    const program = ['--', 'sh', '-c', '"$0" -e 0; exec timeout 40 yes', gyre];
    const script = '"$@" | head -n 1; exit ${PIPESTATUS[0]}';
    assert.equal((await shell(script, [...words, ...program], toolFolder(t))).code, 141);
  });

  test(`under ${title} a process that outlives the program can still write`, async (t) => {
    const options = toolFolder(t);
    const program = `"$0" -e 0; timeout 40 sh -c 'until [ -e go ]; do sleep 0.02; done; echo late' &`;
    const script = '{ "$@"; touch go; } | cat';
    const { stdout } = await shell(script, [...words, '--', 'sh', '-c', program, gyre], options);
    assert.equal(stdout, 'late\n');
  });
}

test('explore gives its verdict although nobody reads its report', async (t) => {
  const options = toolFolder(t, { 'app.js': 'process.exit(3)' });
  const words = [...TOOLS.explore, '--json', 'report.json', 'app.js'];
  const script = 'exec 3> >(:); wait $!; exec "$@" >&3 2>&3';
  assert.equal((await shell(script, words, options)).code, 1);
  assert.ok(fs.existsSync(path.join(options.cwd, 'report.json')));
  await eventually(() => fs.readdirSync(options.env.TMPDIR).length === 0);
});

for (const title of ['trace --html', 'explain', 'explore']) {
  test(`${title} says so if its output cannot be written`, async (t) => {
    const options = toolFolder(t, { 'app.js': 'console.log("lost")' });
    const { code, stderr } = await shell('"$@" >/dev/full', [...TOOLS[title], 'app.js'], options);
    assert.match(stderr, /some output was lost: no space left/);
    assert.equal(code, 2);
  });
}

for (const [engine, target] of Object.entries(ENGINES)) {
  test(`one great write just before the exit arrives whole, on ${engine}`, async (t) => {
    const options = toolFolder(t, { 'app.js': `console.log('x'.repeat(2e7)); process.exit();` });
    const { stdout } = await run([gyre, ...TOOLS['trace --html'], ...target, 'app.js'], options);
    assert.equal(stdout.length, 2e7 + 1);
  });

  test(`labels are right during and after 34 MB from one callback, on ${engine}`, async (t) => {
    const options = toolFolder(t, {
      'app.js': `process.stdout.write(('x'.repeat(999999) + '\\n').repeat(34).slice(1));
        setTimeout(() => console.log('afterwards'), 1);`,
    });
    const { stdout } = await run([gyre, 'explain', ...target, 'app.js'], options);
    assert.match(
      stdout.slice(-1e6 - 200),
      /^ +0 +main +x+\n +\d+ +timers +app.js:2 +afterwards\n$/m,
    );
  });

  test(`a small record still names a stall, on ${engine}`, async (t) => {
    const options = toolFolder(t, {
      'app.js': `let left = 20000;
        (function next() { if (--left) setImmediate(next); else ${STALL} })();`,
    });
    const { stderr } = await shell(
      withLimit(5000),
      ['trace', '--json', 'report.json', ...target, 'app.js'],
      options,
    );
    assert.match(stderr, /in addUp/);
    assert.ok(require(`${options.cwd}/report.json`).droppedEvents > 0);
  });
}

test('labels are right after 4 GiB', async (t) => {
  const options = toolFolder(t, {
    'app.js': `const block = Buffer.alloc(1 << 20, 'x').fill('\\n', (1 << 20) - 1);
      let left = 4097;
      (function next() {
        process.stdout.write(block);
        if (--left) setImmediate(next);
        else setTimeout(() => console.log('afterwards'), 1);
      })();`,
  });
  const { stdout } = await shell('"$@" | tail -c 200', ['explain', 'app.js'], {
    ...options,
    timeoutMs: 240_000,
  });
  assert.match(stdout, /x\n *\d+ +timers +app.js:6 +afterwards\n$/);
});

for (const title of ['trace', 'trace --html', 'explain']) {
  for (const [cause, script, reason, conditions] of [
    ['the limit on file sizes', withLimit(100), /see into gyre: .*ulimit -f/],
    ['TMPDIR', withTmpdir('100k'), /see into gyre: .*no space/, mounting],
  ]) {
    test(`${title} runs the program when ${cause} allows no record`, conditions, async (t) => {
      const options = toolFolder(t, { 'app.js': PRINTER });
      const result = await shell(script, [...TOOLS[title], 'app.js'], options);
      assertWhole(title, result);
      assert.match(result.stderr, reason);
      assert.equal(result.code, 2);
    });
  }
}

test('explore does not blame the program for a log that is cut short', async (t) => {
  const options = toolFolder(t, {
    'app.js': `const fs = require('fs');
        (function next(left) { left ? fs.stat('.', () => next(left - 1)) : fs.mkdirSync('ran'); })(200);`,
  });
  const { code, stderr } = await shell(withLimit(1), [...TOOLS.explore, 'app.js'], options);
  assert.match(stderr, /cannot log the run's steps.*ulimit -f/);
  assert.equal(code, 2);
  assert.ok(fs.existsSync(path.join(options.cwd, 'ran')));
});
