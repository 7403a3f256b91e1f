'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { root, gyre, engines, run, start, scratch, succeed } = require('../../support/programs');
const { explore } = require('../../support/tools');

const flaky = path.join(root, 'test/cases/diagnose/flaky-order.js');
const RACE = `const fs = require('fs'), order = [];
  const race = (done) => { for (const n of [1, 2]) fs.stat('.', () => order.push(n) === 2 && done(order[0] === 1 ? undefined : new Error('swapped'))); };`;

for (const { title, target } of engines) {
  test(`a flaky order shrinks to one reordering, told in words, on ${title}`, async (t) => {
    const cwd = scratch(t);
    const { stdout, outcomes } = await explore(cwd, ['--first', ...target, flaky]);
    assert.equal(outcomes[0].reorderings, 1);
    assert.match(
      stdout,
      /readFile at loadSettings .*:13\)\n *comes after [^]*:16\n *Why this is legal: /,
    );
    const schedule = ['--schedule', outcomes[0].schedule, ...target, flaky];
    assert.match(
      (await run([gyre, 'explain', ...schedule], { cwd })).stdout,
      /poll .*:13 +FAIL: port is 80/,
    );
    assert.equal((await run([gyre, 'trace', ...schedule], { cwd })).code, 1);
  });
}

const SAFE = {
  "a lone child's exit comes after its output": `let output = '';
    const child = spawn('printf', ['a']);
    child.stdout.on('data', (chunk) => (output += chunk));
    child.on('exit', () => assert.equal(output, 'a'));`,
  'one pool thread finishes its jobs in order': `const order = [];
    for (const n of [1, 2, 3]) fs.stat('.', () => order.push(n) === 3 && assert.equal(order.join(), '1,2,3'));`,
  'a child does not outrun its parent': `const child = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)']);
    setTimeout(() => child.kill(), 150);
    child.on('exit', (code, signal) => assert.equal(signal, 'SIGTERM'));`,
  "a child's time passes for its parent too": `const began = performance.now();
    spawn('sleep', ['0.05']).on('exit', () => assert.ok(performance.now() - began >= 50));
    for (let i = 0; i < 1e6; i++);`,
  'a connection is accepted in the turn in which it is made': `const net = require('net');
    let accepted = 0;
    const server = net.createServer((peer) => peer.destroy(void accepted++)).listen(0, '127.0.0.1', () => {
      const client = net.connect(server.address().port, '127.0.0.1', () => setImmediate(() => {
        assert.equal(accepted, 1);
        client.destroy();
        server.close();
      }));
    });`,
};
for (const [title, source] of Object.entries(SAFE)) {
  test(title, async (t) => {
    const cwd = scratch(t, {
      'app.js': `const fs = require('fs'), assert = require('assert'), { spawn } = require('child_process'); ${source}`,
    });
    const runs = source.includes('printf') ? '12' : source.includes('spawn') ? '3' : '40';
    const env = { UV_THREADPOOL_SIZE: '1' };
    const { code, stdout } = await explore(cwd, ['--runs', runs, 'app.js'], { env });
    assert.equal(code, 0, stdout);
  });
}

test('a delay is told with the timer that it brings forward', async (t) => {
  const cwd = scratch(t, {
    'app.js': `const limit = setTimeout(function giveUp() { process.exit(1); }, 50);
      require('fs').stat('.', () => clearTimeout(limit));`,
  });
  const { stdout } = await explore(cwd, ['--first', '--without', 'order', 'app.js']);
  assert.match(stdout, /50 ms pass .*, and so\n *the timer giveUp set at app.js:1 fires/);
});

test('an event that is still held when the program ends is told and replayed', async (t) => {
  const cwd = scratch(t, {
    'app.js': `const fs = require('fs');
      let isDone = false;
      fs.stat('.', () => (isDone = true));
      fs.stat('.', () => process.exit(isDone ? 0 : 1));`,
  });
  const { stdout, outcomes } = await explore(cwd, ['--first', 'app.js']);
  assert.match(stdout, /app.js:3\n *is still to come when the program ends[^]*failed 3 of 3/);
  assert.equal((await run([gyre, 'replay', outcomes[0].schedule, 'app.js'], { cwd })).code, 1);
});

test('exploring the order cases raises no false alarm', async (t) => {
  const folder = path.join(root, 'test/cases/order');
  const out = scratch(t);
  const allowed = JSON.parse(
    fs.readFileSync(path.join(__dirname, 'fixtures/other-legal-orders.json'), 'utf8'),
  );
  const alarms = [];
  for (const name of fs
    .readdirSync(folder)
    .filter((each) => /\.m?js$/.test(each) && !(each in allowed))) {
    const expected = path.join(folder, name.replace(/m?js$/, 'out'));
    if (!fs.existsSync(expected)) continue;
    const { outcomes } = await explore(out, ['--runs', '6', path.join(folder, name)]);
    if (
      outcomes.some(
        ({ stdout, exit }) => `${stdout}exit ${exit}\n` !== fs.readFileSync(expected, 'utf8'),
      )
    )
      alarms.push(name);
  }
  assert.deepEqual(alarms, []);
});

test('it works on a plain C program', async (t) => {
  const cwd = scratch(t);
  await succeed(['cc', path.join(root, 'test/programs/version.c'), '-luv'], { cwd });
  const { stdout } = await explore(cwd, ['--runs', '10', '--', './a.out']);
  assert.match(stdout, /no failure[^]*Not varied: .*not a proof/);
});

test('shards share a search, and jobs find the same', async (t) => {
  const cwd = scratch(t, { 'app.js': `${RACE} race(() => console.log(order.join()));` });
  const seen = async (...words) => {
    const { outcomes, runs } = await explore(cwd, [
      '--runs',
      '5000',
      '--max-delay',
      '0ms',
      ...words,
      'app.js',
    ]);
    return { runs, outputs: outcomes.map(({ stdout }) => stdout).sort() };
  };
  const whole = await seen();
  assert.deepEqual(whole.outputs, ['1,2\n', '2,1\n']);
  assert.deepEqual(await seen('--jobs', '2'), whole);
  assert.equal(
    (await seen('--shard', '1/2')).runs + (await seen('--shard', '2/2')).runs,
    whole.runs + 1,
  );
});

test('a hang is a failure, and no process is left behind', async (t) => {
  const cwd = scratch(t, {
    'app.js': `require('fs').appendFileSync('pids', require('child_process').spawn('sleep', ['30'], { detached: true }).pid + ' ');`,
  });
  const { outcomes, stdout } = await explore(cwd, ['--runs', '1', '--timeout', '500ms', 'app.js']);
  assert.ok(outcomes[0].hung);
  assert.match(stdout, /HUNG/);
  await sleep(200);
  assert.deepEqual(
    fs
      .readFileSync(path.join(cwd, 'pids'), 'utf8')
      .match(/\d+/g)
      .filter((pid) => fs.existsSync(`/proc/${pid}/exe`)),
    [],
  );
});

test('a run does not outlive a search that is killed', async (t) => {
  const cwd = scratch(t, {
    'app.js': `require('fs').mkdirSync('pid-' + process.pid);
      process.kill(process.ppid, 'SIGKILL');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20000);`,
  });
  await run([gyre, 'explore', 'app.js'], { cwd, env: { TMPDIR: cwd } });
  const isAlive = () => fs.existsSync(`/proc/${/pid-(\d+)/.exec(fs.readdirSync(cwd))[1]}/exe`);
  for (let tries = 0; tries < 100 && isAlive(); tries++) await sleep(20);
  assert.ok(!isAlive());
});

test('a search without a budget stops after three hangs', async (t) => {
  const cwd = scratch(t, { 'app.js': `${RACE} race(() => setInterval(() => {}, 1000));` });
  assert.match(
    (await explore(cwd, ['--timeout', '300ms', 'app.js'])).stdout,
    /^3 runs.*stopped by 3 hangs/,
  );
});

test('outcomes are shown by where they differ, and a crash by its signal', async (t) => {
  const cwd = scratch(t, {
    'app.js': `${RACE} race(() => console.log(['same', ...order, 'end'].join('\\n')));`,
    'crash.js': 'process.kill(process.pid, "SIGKILL")',
    'exit.js': 'process.exit(200)',
  });
  const env = { TMPDIR: '.' };
  const { stdout } = await explore(cwd, ['--runs', '10', 'app.js'], { env });
  assert.ok(
    stdout.includes('ok: "... 1 / 2 / end"') && stdout.includes('ok: "... 2 / 1 / end"'),
    stdout,
  );
  assert.match((await explore(cwd, ['crash.js'])).stdout, /CRASHED, SIGKILL/);
  assert.match((await explore(cwd, ['exit.js'])).stdout, /FAILED, exit 200/);
});

test('Ctrl-C reports what was found', async (t) => {
  const cwd = scratch(t, {
    'app.js': `require('fs').appendFileSync('runs', '.'); require(${JSON.stringify(flaky)});`,
  });
  const child = start([gyre, 'explore', '--time', '50s', 'app.js'], { cwd });
  const hasRunEnough = () =>
    fs.statSync(path.join(cwd, 'runs'), { throwIfNoEntry: false })?.size >= 5;
  for (let tries = 0; tries < 2000 && !hasRunEnough(); tries++) await sleep(5);
  child.kill('SIGINT');
  const { stdout, code } = await child.result;
  assert.match(stdout, /failed \(stopped by a signal\)[^]*gyre replay /);
  assert.equal(code, 1);
});

test('assertions that fail in the same words at two lines are two failures', async (t) => {
  const cwd = scratch(t, {
    'app.js': `const stat = (n) => require('fs').promises.stat('.').then(() => n);
      const first = () => Promise.race([1, 2].map(stat));
      (async () => {
        if ((await first()) !== 1) throw new Error('out of order');
        if ((await first()) !== 1) throw new Error('out of order');
      })();`,
  });
  const { stdout } = await explore(cwd, ['--runs', '30', 'app.js']);
  assert.deepEqual(stdout.match(/(?<=^ {4}at .*)app.js:\d/gm).sort(), ['app.js:4', 'app.js:5']);
});
