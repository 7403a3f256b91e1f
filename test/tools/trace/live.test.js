'use strict';
// What can be learned of a program while it runs: --ndjson, --metrics, --pid and `gyre top`.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const {
  gyre,
  engines,
  eventually,
  run,
  scratch,
  start,
  succeed,
} = require('../../support/programs');
const { SPIN } = require('../../support/tools');

// Stalls three times, and then holds its loop for a minute at most.
const APP = `${SPIN}
  let left = 3;
  const timer = setInterval(function audit() { spin(250); if (--left > 0) return;
    clearInterval(timer);
    setTimeout(function stuck() { console.log(process.pid); require('child_process').execSync('sleep 60'); }, 600);
  }, 400);`;

async function startTraced(t, words) {
  const cwd = scratch(t, { 'app.js': APP });
  const child = start([gyre, 'trace', '--threshold', '200ms', ...words, 'app.js'], { cwd });
  const seen = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (seen[name] += text));
  t.after(() => (process.kill(-child.pid, 'SIGKILL'), child.result));
  await eventually(() => seen.stdout.endsWith('\n'));
  return { cwd, seen, pid: seen.stdout.trim() };
}

for (const { title, target } of engines) {
  test(`findings, metrics and a report come while the loop is blocked, on ${title}`, async (t) => {
    const { cwd, seen, pid } = await startTraced(t, [
      '--ndjson',
      'out',
      '--metrics',
      '0',
      ...target,
    ]);
    const streamed = () =>
      fs
        .readFileSync(path.join(cwd, 'out'), 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line));
    await eventually(() => streamed().some(({ isOngoing }) => isOngoing));
    const audits = streamed().filter(({ culprit }) =>
      culprit.some((frame) => frame.function === 'audit'),
    );
    assert.deepEqual(
      audits.map(({ count }) => count),
      [1, 2, 3],
    );
    assert.ok(Math.abs(Date.parse(audits[0].time) - Date.now()) < 60_000);
    assert.equal(seen.stderr.match(/^ +in .*audit/gm).length, 1);

    const [url] = /http:\/\/127\.0\.0\.1:\d+\/metrics/.exec(seen.stderr);
    const metrics = await (await fetch(url)).text();
    const valueOf = (name) =>
      Number(
        metrics
          .split('\n')
          .find((line) => line.startsWith(`${name} `))
          .split(' ')
          .at(-1),
      );
    assert.ok(valueOf('gyre_loop_stalls_total') >= 3 && valueOf('gyre_loop_held_seconds') >= 1);
    assert.ok(valueOf('gyre_loop_phase_seconds_total{phase="timers"}') >= 0.7);
    assert.equal(
      valueOf('gyre_loop_delay_seconds_bucket{le="+Inf"}'),
      valueOf('gyre_loop_delay_seconds_count'),
    );
    await succeed(['promtool', 'check', 'metrics'], { input: metrics });

    const { stderr } = await run([gyre, 'trace', '--pid', pid], { cwd });
    assert.match(
      stderr,
      /still going[^]*worst of 3 like it.\n.*audit \(app.js:3\)|worst of 3 like it.\n.*audit \(app.js:3\)[^]*still going/,
    );
    assert.match(
      await succeed([gyre, 'top']),
      new RegExp(`^ *${pid} +100% .* held .* app.js$`, 'm'),
    );
  });
}

test('gyre top keeps a terminal up to date, and leaves at q', async (t) => {
  const { cwd, pid } = await startTraced(t, []);
  const tmux = (...words) => succeed(['tmux', '-S', path.join(cwd, 'tmux'), ...words]);
  const script = '"$0" top; echo "left with $?"; sleep 20';
  await tmux(
    'new-session',
    '-d',
    '-x',
    '140',
    '-y',
    '200',
    'timeout',
    '--foreground',
    '40',
    'sh',
    '-c',
    script,
    gyre,
  );
  async function screenWith(pattern, other) {
    for (let tries = 0; tries < 300; tries++) {
      const [found] = pattern.exec(await tmux('capture-pane', '-p')) ?? [];
      if (found && found !== other) return found;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    assert.fail(`the screen never showed ${pattern}`);
  }
  const row = new RegExp(`${pid} .* held .*`);
  await screenWith(row, await screenWith(row));
  await tmux('send-keys', 'q');
  await screenWith(/^left with 0\s*$/);
  await tmux('kill-server');
});

test('--pid says what to do for a process that is not traced', async () => {
  const child = start(['sleep', '20']);
  const { code, stderr } = await run([gyre, 'trace', '--pid', String(child.pid)]);
  child.kill();
  assert.match(stderr, /not started under gyre trace.*\nStart it again as: gyre trace --/);
  assert.equal(code, 2);
});

test('the records of children go when they have ended, and their findings stay', async (t) => {
  const cwd = scratch(t, {
    'app.js': `const fs = require('fs'), folder = process.env.GYRE_RECORD.split(' ').slice(3).join(' ');
      require('child_process').spawnSync(process.execPath, ['-e', 'throw new RangeError()']);
      const timer = setInterval(() => fs.readdirSync(folder).filter((name) => name.endsWith('.record')).length === 1 && clearInterval(timer), 50);`,
  });
  const { code, stderr } = await run([gyre, 'trace', 'app.js'], { cwd });
  assert.match(stderr, /2 processes[^]*\d\. .*uncaught RangeError/);
  assert.equal(code, 0);
});
