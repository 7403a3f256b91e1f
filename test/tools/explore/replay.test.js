'use strict';
// Schedule files, and what `gyre replay` says of them.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { root, gyre, run, scratch } = require('../../support/programs');
const { explore } = require('../../support/tools');

const flaky = path.join(root, 'test/cases/diagnose/flaky-order.js');
const version1 = path.join(__dirname, 'fixtures/schedule-v1.json');

test('a schedule for another program says so, and never passes', async (t) => {
  const cwd = scratch(t, {
    'fixed.js': 'console.log("ok")',
    'other.js': 'require("fs").stat(".", () => {})',
  });
  const { outcomes } = await explore(cwd, ['--first', flaky]);
  for (const schedule of [outcomes[0].schedule, version1]) {
    for (const file of ['fixed.js', 'other.js']) {
      const { code, stderr } = await run([gyre, 'replay', schedule, file], { cwd });
      assert.match(stderr, /diverged at step \d/);
      assert.equal(code, 2);
    }
  }
});

test('a schedule outlasts edits elsewhere, and tells of a fix', async (t) => {
  const app = (head, start) => `const fs = require('fs'), order = []; ${head}
    const look = async (n) => order.push(await fs.promises.stat('.') && n);
    ${start}.then(() => process.exit(order[0] - 1));`;
  const cwd = scratch(t, { 'app.js': app('', 'Promise.all([look(1), look(2)])') });
  const { outcomes } = await explore(cwd, ['--first', 'app.js']);
  const replay = (source) => {
    fs.writeFileSync(path.join(cwd, 'app.js'), source);
    return run([gyre, 'replay', outcomes[0].schedule, 'app.js'], { cwd });
  };
  const edited = await replay(
    app("\n\nfs.stat('.', () => {});", 'Promise.all([look(1), look(2)])'),
  );
  assert.deepEqual([edited.code, edited.stderr], [1, '']);
  const fixed = await replay(app('', 'look(1).then(() => look(2))'));
  assert.match(fixed.stderr, /the order can no longer happen/);
  assert.equal(fixed.code, 0);
});

for (const version of [1, 2]) {
  test(`a schedule of version ${version} opens as people save it, and a damaged one gets a message`, async (t) => {
    const cwd = scratch(t);
    const file =
      version === 1 ? version1 : (await explore(cwd, ['--first', flaky])).outcomes[0].schedule;
    const text = fs.readFileSync(path.resolve(cwd, file), 'utf8');
    const replay = (contents) => {
      fs.writeFileSync(path.join(cwd, 'my café.json'), contents);
      return run([gyre, 'replay', 'my café.json', flaky], { cwd });
    };
    assert.match(
      (await replay(`\ufeff${text.replaceAll('\n', '\r\n')}`)).stdout,
      /FAIL: port is 80/,
    );
    assert.match((await replay(text.slice(0, 60))).stderr, /cut short/);
    assert.match((await replay('{"name":"app"}')).stderr, /not a Gyre schedule/);
    assert.match(
      (await replay(text.replace(/"version": \d/, '"version": 3'))).stderr,
      /version 3; this Gyre reads versions 1 to 2/,
    );
    let seed = version;
    const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
    const values = ['-1', '1e99', '"early"', 'null', '[]', '"a\\nskip"', '4294967295', '0'];
    const spots = [...text.matchAll(/(?<=": ?)("[^"]*"|\w+)/g)];
    for (let round = 0; round < 60; round++) {
      const { 0: old, index } = spots[below(spots.length)];
      const { code, stderr } = await replay(
        text.slice(0, index) + values[below(values.length)] + text.slice(index + old.length),
      );
      assert.ok(code <= 2 && !/\n +at /.test(stderr), `round ${round}: ${stderr}`);
    }
  });
}
