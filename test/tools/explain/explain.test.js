'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { root, gyre, engines, run, scratch, succeed } = require('../../support/programs');
const { explore } = require('../../support/tools');

for (const { title, target } of engines) {
  test(`explain labels every queue and phase, on ${title}`, async () => {
    const output = await succeed([gyre, 'explain', ...target, 'phases.js'], {
      cwd: path.join(root, 'examples'),
    });
    const rows = output
      .trimEnd()
      .split('\n')
      .slice(1)
      .map((line) => line.trim().split(/ {2,}/));
    assert.deepEqual(
      rows.map((row) => row[1]),
      [
        'main',
        'nextTick',
        'microtask',
        'timers',
        'timers > nextTick',
        'poll',
        'check',
        'timers',
        'pending > nextTick',
        'close',
        'exit',
        'exit',
      ],
    );
    const source = fs.readFileSync(path.join(root, 'examples/phases.js'), 'utf8').split('\n');
    const calls = rows
      .slice(1, 8)
      .map(
        (row) =>
          /nextTick|then|setTimeout|stat|setImmediate/.exec(source[row[2].split(':')[1] - 1])[0],
      );
    assert.deepEqual(calls, [
      'nextTick',
      'then',
      'setTimeout',
      'nextTick',
      'stat',
      'setImmediate',
      'setTimeout',
    ]);
    assert.equal(rows[5][0], rows[6][0]);
  });

  test(`no output is lost when a program opens /dev/stdout, on ${title}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': `console.log(1);
        require('fs').writeFileSync('/dev/stdout', '2\\n');
        require('child_process').execSync('echo 3 >/dev/stdout; echo 4 | tee /dev/fd/3 3>&1 >/dev/null', { stdio: 'inherit' });
        console.log(5);`,
    });
    const words = [...target, 'app.js'];
    const explained = await succeed([gyre, 'explain', ...words], { cwd });
    assert.equal(explained.match(/(?<=main +)\d$/gm).join(), '1,2,3,4,5');
    const expected = '1\n2\n3\n4\n5\n';
    assert.equal(
      await succeed([gyre, 'trace', '--html', 'page.html', ...words], { cwd }),
      expected,
    );
    assert.equal((await explore(cwd, ['--runs', '1', ...words])).outcomes[0].stdout, expected);
  });
}

test("an uncaught error is not put down to another timer's line", async (t) => {
  const cwd = scratch(t, { 'app.js': 'setTimeout(() => {}, 1);\nsetTimeout(() => null.x, 5);' });
  const { stdout, code } = await run([gyre, 'explain', 'app.js'], { cwd });
  assert.match(stdout, /timers +TypeError/);
  assert.equal(code, 1);
});

const RACING = `console.log('first');
  setTimeout(() => console.log('timeout'));
  setImmediate(() => console.log('immediate'));`;

for (const { title, target } of engines.slice(0, 2)) {
  test(`lines whose order is not guaranteed are marked, on ${title}`, async (t) => {
    const cwd = scratch(t, { 'app.js': RACING });
    // As on first use, when the runtime would write to its cache.
    const env = { GYRE_CACHE: `${cwd}/cache` };
    const { stdout, stderr } = await run([gyre, 'explain', ...target, 'app.js'], { cwd, env });
    assert.deepEqual(stdout.match(/(?<=^~.* )\w+$/gm).sort(), ['immediate', 'timeout']);
    assert.match(stderr, /~ "timeout" may come (before|after) "immediate"/);
  });

  test(`a program that changes a file is not run again unasked, on ${title}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': `${RACING} process.on('exit', () => require('fs').appendFileSync('runs', '.'));`,
    });
    const { stdout } = await run([gyre, 'explain', ...target, 'app.js'], { cwd });
    assert.doesNotMatch(stdout, /~/);
    assert.equal(fs.readFileSync(path.join(cwd, 'runs'), 'utf8'), '.');
    if (target.length === 0)
      assert.match(
        (await run([gyre, 'explain', '--explore', 'app.js'], { cwd })).stdout,
        /^~.* timeout$/m,
      );
  });
}
