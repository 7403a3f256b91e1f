'use strict';
// The program under a tool starts with what the tool was started with.
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { gyre, run } = require('../../support/programs');
const { TOOLS, toolFolder } = require('../../support/tools');

const LOOP = 'setTimeout(() => {}, 1)';
const read = ({ cwd }, name) => fs.readFileSync(path.join(cwd, name), 'latin1');

for (const [title, words] of Object.entries(TOOLS)) {
  // `outer` starts the tool as "$@", and `inner` is the program.
  async function underShell(t, outer, inner) {
    const options = toolFolder(t, { 'loop.js': LOOP });
    const tool = [gyre, ...words, '--', 'sh', '-c', `${inner}; "$0" loop.js`, gyre];
    const { code, stderr } = await run(['bash', '-c', outer, 'bash', ...tool], options);
    assert.equal(code, 0, stderr);
    return options;
  }

  test(`${title} passes on descriptors, and none of its own`, async (t) => {
    const inner = 'echo logged >&3; cat "$1" >>got; ls /proc/self/fd >fds';
    const options = await underShell(t, '"$@" <(echo hello) 3>log', inner);
    assert.match(read(options, 'log'), /^logged\n/);
    assert.equal(read(options, 'got'), 'hello\n');
    await run(['bash', '-c', 'ls /proc/self/fd <(:) 3>log | grep -xE "[0-9]+" >plain'], options);
    assert.equal(read(options, 'fds'), read(options, 'plain'));
  });

  test(`${title} passes on bytes that are not UTF-8`, async (t) => {
    const outer = String.raw`WORD=$'\xff\xfe' "$@" $'caf\xe9' ''`;
    const options = await underShell(t, outer, 'printf %s "$1 $# $WORD" >got');
    assert.equal(read(options, 'got'), 'caf\xe9 2 \xff\xfe');
  });

  test(`${title} passes on blocked and ignored signals`, async (t) => {
    const options = toolFolder(t, {});
    const prefix = ['env', '--block-signal=USR2,CHLD', '--ignore-signal=PIPE,TSTP'];
    const program = ['cp', '/proc/self/status'];
    await run([...prefix, ...program, 'plain'], options);
    await run([...prefix, gyre, ...words, '--', ...program, 'under'], options);
    const masks = (name) => read(options, name).match(/^Sig(Blk|Ign).*/gm);
    assert.match(masks('plain')[0], /10800$/);
    assert.deepEqual(masks('under'), masks('plain'));
  });

  test(`${title} leaves a parent's channel to the program`, { timeout: 60_000 }, async (t) => {
    const { cwd, env } = toolFolder(t, { 'app.js': `process.send('hello'); ${LOOP}` });
    const stdio = ['ignore', 'ignore', 'ignore', 'ipc'];
    const tool = spawn(gyre, [...words, 'app.js'], { cwd, env: { ...process.env, ...env }, stdio });
    const messages = [];
    tool.on('message', (message) => messages.push(message));
    assert.deepEqual(await once(tool, 'close'), [0, null]);
    assert.equal(messages[0], 'hello');
  });

  if (title === 'explore') continue;

  test(`${title} leaves a closed standard input closed`, async (t) => {
    const options = await underShell(t, '"$@" <&-', 'test -e /proc/$$/fd/0; echo $? >got');
    assert.equal(read(options, 'got'), '1\n');
  });

  test(`${title} does not hold a pipe open that the program has closed`, async (t) => {
    const inner =
      'exec 3>&-; for _ in $(seq 300); do test -e closed && break; sleep 0.1; done; ls closed >got';
    const options = await underShell(t, 'mkfifo p; (cat p; touch closed) & exec "$@" 3>p', inner);
    assert.equal(read(options, 'got'), 'closed\n');
  });
}

test('trace can still write to a descriptor that it inherited', async (t) => {
  const options = toolFolder(t, { 'loop.js': LOOP });
  await run(['sh', '-c', '"$0" trace --json /dev/fd/5 loop.js 5>got', gyre], options);
  assert.equal(JSON.parse(read(options, 'got')).processes, 1);
});
