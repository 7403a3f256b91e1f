'use strict';
// The tools say what they could not see, and which Nodes they can.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const {
  gyre,
  node18,
  node14,
  needsNode18,
  needsNode14,
  run,
  scratch,
  succeed,
} = require('../../support/programs');
const { TOOLS, explore, toolFolder } = require('../../support/tools');

// Appends to the list as the preloaded library does for a libuv that it must leave alone.
const LIST = `folder=\${GYRE_RECORD#* * * }; for i in 1 2; do
  printf '/opt/server\\tit hides its libuv\\n/opt/\\033[2J\\tit is static\\n' >>"\${folder:-$GYRE_PLAN}/unseen"; done`;
const LISTED = [
  'Could not see into /opt/server: it hides its libuv.',
  'Could not see into /opt/\\x1b[2J: it is static.',
];
const told = ({ stdout, stderr }) => `${stdout}${stderr}`.match(/Could not see into.*/g);

for (const [tool, words] of Object.entries(TOOLS)) {
  test(`${tool} names each unseen program once`, async (t) => {
    const script = `${LIST}; exec "$0" -e 'setTimeout(() => {}, 1)'`;
    const result = await run([gyre, ...words, '--', 'sh', '-c', script, gyre], toolFolder(t));
    assert.deepEqual(told(result), LISTED);
    assert.doesNotMatch(result.stderr, /Healthy/);
    assert.equal(result.code, 0);
  });

  test(`${tool} names them when it saw no loop at all`, async (t) => {
    const result = await run([gyre, ...words, '--', 'sh', '-c', LIST], toolFolder(t));
    assert.deepEqual(told(result), LISTED);
    assert.doesNotMatch(result.stderr, /Does it use libuv/);
    assert.equal(result.code, 2);
  });

  test(`${tool} runs a program on Node 14, and says that it is too old`, needsNode14, async (t) => {
    const source = 'setTimeout(() => console.log("it ran"), 1)';
    const result = await run([gyre, ...words, '--', node14, '-e', source], toolFolder(t));
    assert.equal(told(result).length, 1);
    assert.match(told(result)[0], /bin\/node: Node 14\S+ is too old.*need Node 18 or later/);
    assert.match(result.stdout, /it ran/);
    assert.doesNotMatch(result.stderr, /Healthy|Error/);
    assert.equal(result.code, 0);
  });
}

test('a kept record, its JSON and its page keep what was unseen', async (t) => {
  const cwd = scratch(t);
  const save = (folder, script) =>
    run([gyre, 'trace', '--save', folder, '--', 'sh', '-c', script, gyre], { cwd });
  await save('some', `${LIST}; exec "$0" -e 0`);
  await save('none', LIST);
  const outputs = ['--json', 'report.json', '--html', 'page.html'];
  const some = await run([gyre, 'trace', '--from', 'some', ...outputs], { cwd });
  assert.deepEqual(told(some), LISTED);
  assert.match(some.stderr, /^Partly seen/);
  const read = (name) => fs.readFileSync(path.join(cwd, name), 'utf8');
  assert.deepEqual(JSON.parse(read('report.json')).unseen[0], {
    program: '/opt/server',
    reason: 'it hides its libuv',
  });
  assert.ok(read('page.html').includes(LISTED[0]));
  assert.deepEqual(told(await run([gyre, 'trace', '--from', 'none'], { cwd })), LISTED);
});

test('a search with an unseen program is not complete', async (t) => {
  const script = `${LIST}; exec "$0" -e 0`;
  const { complete, unseen } = await explore(scratch(t), ['--', 'sh', '-c', script, gyre]);
  assert.deepEqual([complete, unseen.length], [false, 2]);
});

test('explore does not blame the program for a failure on Node 14', needsNode14, async (t) => {
  const command = [gyre, 'explore', '--', node14, '-e', 'process.exit(1)'];
  const { stdout, stderr, code } = await run(command, { cwd: scratch(t) });
  assert.match(stderr, /Node 14\S+ is too old/);
  assert.deepEqual([stdout, code], ['', 2]);
});

test('trace names the function behind a stall on Node 18', needsNode18, async (t) => {
  const cwd = scratch(t, {
    'app.js': `function addUp() { for (const end = Date.now() + 300; Date.now() < end; ); }
      require('fs').stat('.', () => addUp());`,
    // As the official builds do, which give the version of the libuv that they were built with.
    'version.js': `Object.defineProperty(process.versions, 'uv', { value: '1.44.2' });`,
  });
  const script = 'NODE_OPTIONS="--require ./version.js $NODE_OPTIONS" exec "$0" app.js';
  const { stderr } = await run([gyre, 'trace', '--', 'sh', '-c', script, node18], { cwd });
  assert.match(stderr, /one poll-phase callback.*\n +in addUp \(app.js:1\)/);
});

test('explain labels queues and their lines on Node 18', needsNode18, async (t) => {
  const cwd = scratch(t, {
    'app.js': `setTimeout(() => console.log('later'), 1);
      process.nextTick(() => console.log('soon'));`,
  });
  assert.match(
    await succeed([gyre, 'explain', '--', node18, 'app.js'], { cwd }),
    /nextTick +app.js:2 +soon\n.*timers +app.js:1 +later\n/,
  );
});
