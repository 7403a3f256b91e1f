'use strict';
// Signals reach the program under a tool, and a tool ends its own processes and no others.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { signals } = require('node:os').constants;
const path = require('node:path');
const { test } = require('node:test');
const { gyre, run, start, eventually, isRunning } = require('../../support/programs');
const { TOOLS, toolFolder } = require('../../support/tools');

const SIGRTMIN = 34;
const FATAL =
  'HUP INT QUIT ILL TRAP ABRT BUS FPE USR1 SEGV USR2 ALRM TERM STKFLT XCPU VTALRM PROF IO PWR SYS'
    .split(' ')
    .map((name) => `SIG${name}`);

// Ends when the file `finish` appears, and in any case by itself.
const WAIT = `const fs = require('fs');
  const ready = (...pids) => { fs.writeFileSync('draft', pids.join()); fs.renameSync('draft', 'pids'); };
  setInterval(() => fs.existsSync('finish') && process.exit(0), 20);
  setTimeout(() => process.exit(9), 40000);`;
// Notes each signal that it is given the name of.
const LISTENER = `${WAIT}
  for (const name of process.argv.slice(2)) process.on(name, () => fs.appendFileSync('got', name + ' '));
  ready(process.pid);`;
// One child has left the session, and the other has no environment and ignores SIGTERM.
const PARENT = `${WAIT}
  const { spawn, execSync } = require('child_process');
  const daemon = Number(execSync('setsid sleep 40 >/dev/null 2>&1 & echo $!'));
  const bare = spawn('/bin/sh', ['-c', 'trap "" TERM; exec sleep 40'], { env: {}, stdio: 'ignore' });
  ready(process.pid, daemon, bare.pid);`;

async function startTool(t, words, source, { args = [], prefix = [] } = {}) {
  const options = toolFolder(t, { 'app.js': source });
  const file = (name) => path.join(options.cwd, name);
  const read = (name) => (fs.existsSync(file(name)) ? fs.readFileSync(file(name), 'utf8') : '');
  const tool = start([...prefix, gyre, ...words, 'app.js', ...args], options);
  await eventually(() => read('pids'));
  const pids = read('pids').split(',').map(Number);
  const isClear = () => !pids.some(isRunning) && fs.readdirSync(file('tmp')).length === 0;
  const finish = () => fs.writeFileSync(file('finish'), '');
  return { tool, pids, file, read, isClear, finish };
}

for (const [title, words] of Object.entries(TOOLS)) {
  const isSearch = title === 'explore';

  for (const whom of ['tool', 'group']) {
    test(`${title} passes on each signal once, when it is sent to the ${whom}`, async (t) => {
      const args = FATAL;
      const { tool, read, isClear, finish } = await startTool(t, words, LISTENER, { args });
      const got = () => read('got').split(' ').filter(Boolean).sort();
      const [last, ...others] = FATAL;
      for (const name of others) process.kill(whom === 'group' ? -tool.pid : tool.pid, name);
      await eventually(() => got().length >= others.length);
      // Signals are passed on in order, so any second copy comes before this one.
      if (!isSearch) {
        process.kill(tool.pid, last);
        await eventually(() => got().includes(last));
        finish();
      }
      const { code, stdout } = await tool.result;
      assert.deepEqual(got(), [...(isSearch ? others : FATAL)].sort());
      if (isSearch) assert.match(stdout, /stopped by a signal/);
      else assert.equal(code, 0);
      assert.ok(isClear());
    });
  }

  for (const signal of [signals.SIGUSR2, SIGRTMIN + 3]) {
    test(`${title} outlives a program that dies of signal ${signal}`, async (t) => {
      const { tool, isClear } = await startTool(t, words, LISTENER);
      process.kill(tool.pid, signal);
      assert.equal((await tool.result).code, isSearch ? 2 : 128 + signal);
      assert.ok(isClear());
    });
  }

  test(`${title} leaves a signal ignored that it was told to ignore`, async (t) => {
    const prefix = ['nohup'];
    const { tool, pids, finish } = await startTool(t, words, LISTENER, { prefix });
    const [, mask] = /SigIgn:\s(\w+)/.exec(fs.readFileSync(`/proc/${pids[0]}/status`, 'utf8'));
    assert.equal(BigInt(`0x${mask}`) & 1n, 1n);
    process.kill(-tool.pid, 'SIGHUP');
    finish();
    const { code, stdout } = await tool.result;
    assert.equal(code, 0);
    assert.doesNotMatch(stdout, /stopped/);
  });

  test(`${title} leaves nothing behind when it is killed outright`, async (t) => {
    const { tool, isClear } = await startTool(t, words, PARENT);
    process.kill(tool.pid, 'SIGKILL');
    await eventually(isClear);
    await tool.result;
  });

  test(`${title} leaves nothing behind when its group is killed`, async (t) => {
    const { tool, isClear } = await startTool(t, words, PARENT.replace('env: {}, ', ''));
    process.kill(-tool.pid, 'SIGKILL');
    await eventually(isClear);
    await tool.result;
  });
}

for (const title of ['trace', 'explain']) {
  test(`${title} ends the program if it fails itself`, async (t) => {
    const source = `${PARENT} setInterval(console.log, 20, 'more');`;
    const { tool, file, isClear } = await startTool(t, TOOLS[title], source);
    const [folder] = fs.readdirSync(file('tmp'));
    fs.writeFileSync(file(`tmp/${folder}/1-0.record`), 'damaged');
    const { code, stderr } = await tool.result;
    assert.match(stderr, new RegExp(`^gyre ${title}: .*is not a Gyre record$`, 'm'));
    assert.equal(code, 2);
    assert.ok(isClear());
  });
}

for (const title of ['trace --html', 'explain']) {
  test(`${title} can be ended while it waits for a reader, once the program has`, async (t) => {
    const source = `${WAIT} ready(process.pid); console.log('x'.repeat(5e6)); process.exit();`;
    // The tool itself holds the pipe's other end, and never reads it.
    const prefix = ['sh', '-c', 'mkfifo unread; exec "$@" 1<>unread', 'sh'];
    const { tool, pids, isClear } = await startTool(t, TOOLS[title], source, { prefix });
    await eventually(() => !isRunning(pids[0]));
    await eventually(() => !tool.kill('SIGTERM'));
    assert.equal((await tool.result).signal, 'SIGTERM');
    assert.ok(isClear());
  });
}

test('trace --for ends the processes that have hidden', async (t) => {
  const { tool, isClear } = await startTool(t, ['trace', '--for', '3s'], PARENT);
  assert.equal((await tool.result).code, 0);
  assert.ok(isClear());
});

test('explore ends what a run leaves, however quietly that was started', async (t) => {
  const source = `${PARENT.replace('env: {}, ', '')} process.exit(0);`;
  const { tool, isClear } = await startTool(t, TOOLS.explore, source);
  assert.equal((await tool.result).code, 0);
  assert.ok(isClear());
});

test('trace --for ends no other trace, whatever its folder', async (t) => {
  const first = await startTool(t, ['trace', '--save', 'kept/run10'], LISTENER);
  const options = toolFolder(t, { 'idle.js': 'setTimeout(() => {}, 40000)' });
  const traceTo = (folder) =>
    run([gyre, 'trace', '--save', first.file(folder), '--for', '1s', 'idle.js'], options);
  for (const { code, stderr } of await Promise.all(['kept/run1', 'kept/run10/in'].map(traceTo)))
    assert.equal(code, 0, stderr);
  first.finish();
  assert.equal((await first.tool.result).code, 0);
});

test('a folder is taken from the start, before it holds a record', async (t) => {
  const options = toolFolder(t, { 'app.js': '' });
  // With that variable, the second would step aside.
  const script =
    'env -u GYRE_RECORD "$0" trace --save kept app.js; echo "second: $?"; exec "$0" app.js';
  const command = [gyre, 'trace', '--save', 'kept', '--', 'sh', '-c', script, gyre];
  const { stdout, stderr } = await run(command, options);
  assert.equal(stdout, 'second: 2\n');
  assert.match(stderr, /kept is not empty/);
  assert.ok(
    fs
      .readdirSync(path.join(options.cwd, 'kept'))
      .every((name) => /\.record$|^outcome$/.test(name)),
  );
});
