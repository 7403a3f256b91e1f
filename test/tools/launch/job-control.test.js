'use strict';
// A tool stops and continues with its program, and passes on the signals that end nothing.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { gyre, node, start, eventually } = require('../../support/programs');
const { TOOLS, toolFolder } = require('../../support/tools');

const APP = `const fs = require('fs');
  for (const name of process.argv.slice(2)) process.on(name, () => fs.appendFileSync('got', name + ' '));
  setInterval(function look() {
    if (fs.existsSync('finish')) process.exit(0);
    if (!fs.existsSync('suspend')) return;
    fs.rmSync('suspend');
    process.kill(process.pid, 'SIGTSTP');
  }, 20);
  setTimeout(() => process.exit(9), 40000);
  fs.writeFileSync('draft', process.pid + ',' + process.ppid);
  fs.renameSync('draft', 'pids');`;

const isStopped = (pid) => /\) T /.test(fs.readFileSync(`/proc/${pid}/stat`, 'latin1'));

// As a shell's job, since the kernel discards SIGTSTP in a process group that has no such parent.
async function startJob(t, words) {
  const options = toolFolder(t, { 'app.js': APP });
  const file = (name) => path.join(options.cwd, name);
  const read = (name) => (fs.existsSync(file(name)) ? fs.readFileSync(file(name), 'utf8') : '');
  const script = 'set -m; "$@" & set +m; wait $!';
  const shell = start(['bash', '-c', script, 'bash', gyre, ...words], options);
  await eventually(() => read('pids'));
  const [program, tool] = read('pids').split(',').map(Number);
  const touch = (name) => fs.writeFileSync(file(name), '');
  async function finish() {
    touch('finish');
    const result = await shell.result;
    assert.equal(result.code, 0, result.stderr);
    return result;
  }
  const areStopped = (wanted) =>
    eventually(() => isStopped(tool) === wanted && isStopped(program) === wanted);
  return { tool, program, read, touch, finish, areStopped };
}

for (const [title, words] of Object.entries(TOOLS)) {
  test(`${title} stops and continues with its program`, async (t) => {
    const { tool, finish, areStopped } = await startJob(t, [...words, 'app.js']);
    for (const whom of [tool, -tool]) {
      process.kill(whom, 'SIGTSTP');
      await areStopped(true);
      process.kill(whom, 'SIGCONT');
      await areStopped(false);
    }
    await finish();
  });

  test(`${title} passes on the signals that would not end it`, async (t) => {
    const names = ['SIGWINCH', 'SIGCONT', ...(title === 'explore' ? [] : ['SIGPIPE', 'SIGTSTP'])];
    const { tool, read, finish } = await startJob(t, [...words, 'app.js', ...names]);
    for (const name of names) {
      process.kill(tool, name);
      await eventually(() => read('got').includes(name));
    }
    await finish();
    assert.equal(read('got'), `${names.join(' ')} `);
  });

  if (title === 'explore') continue;

  test(`${title} continues when its program alone is continued`, async (t) => {
    const { program, finish, areStopped } = await startJob(t, [...words, 'app.js']);
    process.kill(program, 'SIGSTOP');
    await areStopped(true);
    process.kill(program, 'SIGCONT');
    await areStopped(false);
    await finish();
  });
}

test('a Node that suspends itself, as its REPL does, has not stalled', async (t) => {
  const words = ['trace', '--threshold', '2s', '--', node, 'app.js'];
  const { tool, touch, finish, areStopped } = await startJob(t, words);
  touch('suspend');
  await areStopped(true);
  await new Promise((resolve) => setTimeout(resolve, 2500));
  process.kill(-tool, 'SIGCONT');
  await areStopped(false);
  assert.match((await finish()).stderr, /^Healthy/);
});
