'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const {
  build,
  gyre,
  node,
  nodes,
  needsNode26,
  engines,
  run,
  start,
  scratch,
  succeed,
  eventually,
  workerEngines,
} = require('../../support/programs');

const { SPIN, cases, trace } = require('../../support/tools');

for (const { title, target } of engines) {
  test(`late timers, on ${title}`, async (t) => {
    const { tells, blamed } = await trace(t, ['--threshold', '30ms', ...target, 'late-timers.js']);
    tells(
      /by one poll-phase callback[^]*auditBody \(late-timers.js:5\)[^]*timer heartbeat \d+ ms late - set at late-timers.js:11/,
    );
    tells(/by \d+ poll-phase callbacks of one turn[^]*onQuote \(late-timers.js:6\)/);
    assert.ok(!blamed.includes('housekeeping'));
  });

  test(`a starved pool, on ${title}`, async (t) => {
    const { tells } = await trace(t, ['--threshold', '20ms', ...target, 'pool-starved.js']);
    tells(
      /config.json queued[^]*loadConfig[^]*4 x open events.fifo.*blocked.*tailPipe \(pool-starved.js:19\)/,
    );
    const victim = target.length > 0 ? 'config.json' : 'pbkdf2';
    tells(
      new RegExp(`${victim} queued[^]*x pbkdf2.*computing.*hashPassword \\(pool-starved.js:18\\)`),
    );
  });

  test(`starvation by ticks and microtasks, on ${title}`, async (t) => {
    const { tells, blamed } = await trace(t, [...target, 'tick-starvation.js']);
    tells(/nextTick queue kept refilling[^]*waitForReady/);
    tells(/microtask queue kept refilling[^]*drainQueue/);
    assert.ok(!blamed.includes('probe'));
  });

  test(`what keeps a process alive at Ctrl-C, on ${title}`, async () => {
    const child = start([gyre, 'trace', ...target, 'wont-exit.js'], { cwd: cases });
    await once(child.stdout, 'data');
    await sleep(1000);
    process.kill(-child.pid, 'SIGINT');
    const { stderr, signal } = await child.result;
    assert.equal(signal, 'SIGINT');
    assert.match(
      stderr,
      /3 things keep the program alive:\n.*timer, 10 s.*startMetrics.*:9\)\n.*tcp to .*makePool.*last ref\(\) at checkout.*\n.*open control.fifo, unfinished.*watchControl/,
    );
    assert.doesNotMatch(stderr, /startCacheSweep/);
  });

  test(`endless starvation from the main script is told live, on ${title}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': `function again() { if (Date.now() < end) process.nextTick(again); }
        const end = Date.now() + 60_000;
        again();`,
    });
    const child = start([gyre, 'trace', ...target, 'app.js'], { cwd });
    let told = '';
    child.stderr.on('data', (text) => (told += text));
    await eventually(() =>
      /nextTick queue kept refilling.*still doing so.\n.*again \(app.js:1\)/.test(told),
    );
    process.kill(-child.pid, 'SIGINT');
    await child.result;
  });

  test(`jobs from streams and promisified calls are named, on ${title}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': `const crypto = require('crypto'), noise = crypto.randomBytes(6e6), scrypt = require('util').promisify(crypto.scrypt);
        require('zlib').createGzip({ chunkSize: 8e6 }).end(noise).resume();
        scrypt('a', 'b', 8, { N: 2 });`,
    });
    const options = { cwd, env: { UV_THREADPOOL_SIZE: '1' } };
    const { tells } = await trace(t, ['--threshold', '2ms', ...target, 'app.js'], options);
    tells(/^scrypt queued.*\n.*app.js:3\nbehind 1 x .*computing - from app.js:2/);
  });

  test(`a stall within one native call is told by its caller, on ${title}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': `function askChild() { require('child_process').execSync('sleep 0.2'); }
        require('fs').stat('.', () => { askChild(); require('fs').statSync('.'); });`,
    });
    const { tells } = await trace(t, [...target, 'app.js'], { cwd });
    tells(/one poll-phase callback.*blocked.*\nin askChild \(app.js:1\)/);
  });

  test(`a main script that makes a timer late is told, but is no stall, on ${title}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': `${SPIN}
        require('timers/promises').setTimeout(1);
        spin(300);`,
    });
    const { tells, code } = await trace(t, ['--fail-on-stall', '200ms', ...target, 'app.js'], {
      cwd,
    });
    tells(/main script ran on for .*\nin spin .*\nmade a timer \d+ ms late - set at app.js:2/);
    assert.equal(code, 0);
  });

  test(`a listener and a sleep are told by where they were made, on ${title}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': `require('net').createServer().listen(0, '127.0.0.1');
        require('net').createServer().listen(0, 'localhost');
        require('timers/promises').setTimeout(100000);
        setTimeout(() => process.kill(process.ppid, 'SIGTERM'), 400).unref();`,
    });
    const { report } = await trace(t, [...target, 'app.js'], { cwd });
    assert.deepEqual(report.alive.map(({ what }) => what.replace(/ on \S+/, '')).sort(), [
      'tcp - made at app.js:1',
      'tcp - made at app.js:2',
      'timer, 100 s - made at app.js:3',
    ]);
  });

  test(`a program with no finding gets one line, and keeps its output and status, on ${title}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': 'setTimeout(() => { console.log("hi"); process.exitCode = 3; }, 5);',
    });
    const { stdout, stderr, code } = await run(
      [gyre, 'trace', '--threshold', '5s', ...target, 'app.js'],
      { cwd },
    );
    assert.deepEqual([stdout, code], ['hi\n', 3]);
    assert.match(stderr, /^Failed with status 3: [^\n\x1b]*\n$/);
  });
}

test('a stall in a C program is told by symbol', async (t) => {
  const cwd = scratch(t);
  fs.copyFileSync(path.join(build, 'test/stall'), path.join(cwd, 'a.out'));
  const { tells, code } = await trace(t, ['--fail-on-stall', '100ms', '--', './a.out'], { cwd });
  tells(
    /one timers-phase callback.*blocked in a system call[^]*rebuild_index[^]*timer heartbeat \d+ ms late/,
  );
  assert.equal(code, 1);
  assert.match(
    await succeed([gyre, 'explain', '--', './a.out'], { cwd }),
    /timers +rebuild_index +rebuilding\n/,
  );
});

for (const { title, target } of workerEngines) {
  test(`children and worker threads are covered, on ${title}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': `require('child_process').fork('child.js'); new (require('worker_threads').Worker)('./worker.js');`,
      'child.js': `${SPIN} setTimeout(function inChild() { spin(300); }, 1);`,
      'worker.js': `${SPIN} setTimeout(function inWorker() { spin(300); }, 1);`,
    });
    const { tells, report } = await trace(t, ['--threshold', '30ms', ...target, 'app.js'], { cwd });
    assert.equal(report.processes, 2);
    tells(/inChild/);
    tells(/inWorker \(worker\.js:\d[^]*this worker was made at app\.js:1/);
  });
}

for (const program of nodes) {
  test(`it works through node --test, on ${program.title}`, async (t) => {
    const cwd = scratch(t, {
      'slow.test.js': `${SPIN} require('node:test')('slow', (t, done) => setTimeout(function late() { spin(300); done(); }, 1));`,
    });
    const { tells, code } = await trace(t, ['--', program.path, '--test'], { cwd });
    tells(/late/);
    assert.equal(code, 0);
  });
}

test('the sampler adds nothing to what Node prints', async (t) => {
  const cwd = scratch(t);
  for (const words of [
    ['--cpu-prof', '-e', '0'],
    ['-e', 'process.kill(process.pid)'],
  ]) {
    const { stderr } = await trace(t, ['--threshold', '5s', '--', node, ...words], { cwd });
    assert.match(stderr, /^(Healthy|Killed).*\n$/);
  }
});

test('a Node that forbids what the agent needs still runs', needsNode26, async (t) => {
  const cwd = scratch(t, { 'app.js': 'setTimeout(console.log, 1, "ran")' });
  for (const options of [['--frozen-intrinsics'], ['--permission', '--allow-fs-read=*']])
    assert.equal((await trace(t, ['--', node, ...options, 'app.js'], { cwd })).stdout, 'ran\n');
});

test('a program may start more processes than there are descriptors', async () => {
  const script =
    'ulimit -n 40; "$0" trace -- sh -c \'for i in $(seq 50); do "$0" -e 0; done\' "$0"';
  assert.match((await run(['sh', '-c', script, gyre])).stderr, /, 50 processes\)/);
});

test('--for sends the program one SIGTERM', async (t) => {
  const cwd = scratch(t, {
    'app.js': `process.on('SIGTERM', () => console.log('asked')); setInterval(() => {}, 1000);`,
  });
  assert.equal((await trace(t, ['--for', '600ms', 'app.js'], { cwd })).stdout, 'asked\n');
});

test('--for ends the program and all that it started', async (t) => {
  const cwd = scratch(t, {
    'app.js': `console.log(require('child_process').spawn('sleep', ['30'], { detached: true }).pid);`,
  });
  const { stdout, code, report } = await trace(t, ['--for', '1500ms', 'app.js'], { cwd });
  assert.equal(code, 0);
  assert.match(
    report.alive.map(({ what }) => what).join(),
    /child process \d+ \(sleep\) - made at app.js:1/,
  );
  await eventually(() => !fs.existsSync(`/proc/${Number(stdout)}/exe`));
});

test('a main script that never ends is not called healthy', async (t) => {
  const cwd = scratch(t, { 'app.js': 'function stuck() { for (;;); }\nstuck();' });
  const { tells } = await trace(t, ['--for', '700ms', 'app.js'], { cwd });
  tells(/main script has run for .* still going.*\nin stuck \(app.js:1\)/);
});

test('a kill leaves a private record that holds no payload or environment', async (t) => {
  const cwd = scratch(t, {
    'app.js': `${SPIN} setTimeout(function last() { console.log(process.env.SECRET); spin(300); setTimeout(() => process.kill(process.pid, 'SIGKILL'), 20); }, 1);`,
  });
  assert.equal(
    (await run([gyre, 'trace', '--save', 'kept', 'app.js'], { cwd, env: { SECRET: 'swordfish' } }))
      .code,
    137,
  );
  const file = path.join(cwd, 'kept', fs.readdirSync(path.join(cwd, 'kept'))[0]);
  assert.equal(fs.statSync(file).mode & 0o77, 0);
  assert.ok(!fs.readFileSync(file).includes('swordfish'));
  const { tells } = await trace(t, ['--from', 'kept', '--perfetto', 'events.json'], { cwd });
  tells(/one timers-phase callback[^]*last/);
  const { traceEvents } = JSON.parse(fs.readFileSync(path.join(cwd, 'events.json'), 'utf8'));
  assert.ok(
    traceEvents.some(
      ({ ph, name, dur }) => ph === 'X' && name === 'last (timer)' && dur >= 299_000,
    ),
  );
});

test('a full record drops old events, counts them, and keeps the findings', async (t) => {
  const cwd = scratch(t, {
    'app.js': `${SPIN} let left = 700000; const next = () => --left && setImmediate(next);
      setTimeout(function early() { spin(300); next(); }, 1);`,
  });
  const { tells, report, stderr } = await trace(t, ['app.js'], { cwd });
  assert.ok(report.droppedEvents > 0);
  assert.doesNotMatch(stderr, /findings dropped/);
  tells(/early/);
});

test('running out of descriptors is told', async (t) => {
  const cwd = scratch(t, {
    'app.js': `const server = require('net').createServer().listen(0, '127.0.0.1', () => {
        require('net').connect(server.address().port, '127.0.0.1', () => setTimeout(process.exit, 100));
        process.nextTick(() => process.nextTick(() => { try { for (;;) require('fs').openSync('/dev/null'); } catch {} }));
      });`,
  });
  const { stderr } = await run(
    ['sh', '-c', 'ulimit -n 100; exec "$@"', '-', gyre, 'trace', 'app.js'],
    { cwd },
  );
  assert.match(stderr, /could not accept \(EMFILE\)/);
});

test('no loop, no script and bad options are errors', async () => {
  for (const [words, message] of [
    [['trace', '--', 'true'], /never reached an event loop/],
    [['explain', '--', 'true'], /never reached an event loop/],
    [['explore', '--', 'true'], /never reached an event loop/],
    [['trace', 'node', 'app.js'], /no script node. For a program, write: -- node/],
    [['trace', '--for', '2', 'x.js'], /--for takes a duration such as/],
    [['trace', '--fro', 'x.js'], /no option --fro/],
    [['trace', '--json', '.', 'x.js'], /\. is a folder/],
    [['explore', '--out', `${__filename}/out`, 'x.js'], /ENOTDIR|is not a folder/],
    [['trace', '--', 'no-such-program'], /cannot run no-such-program.*\n.*could not be run/],
    [['explain', '--html', 'absent/page.html', 'x.js'], /ENOENT.*absent/],
    [['explore', '--first=no', 'x.js'], /--first takes no value/],
    [['trace', '--from', 'kept', 'x.js'], /must be nothing to run/],
    [['trace', '--from', 'kept', '--threshold', '1ms'], /--threshold is for making a record/],
    [['trace'], /nothing to run/],
  ]) {
    const { code, stderr } = await run([gyre, ...words]);
    assert.match(stderr, message);
    assert.equal(code, 2);
  }
});

for (const [signal, whom] of [
  ['SIGINT', 'group'],
  ['SIGTERM', 'group'],
  ['SIGTERM', 'tool'],
]) {
  test(`the program gets one ${signal} when it is sent to the ${whom}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': `const work = setInterval(() => {}, 1000);
        process.once('${signal}', () => setTimeout(() => clearInterval(work), 800));
        setTimeout(console.log, 200, 'ready');`,
    });
    const child = start([gyre, 'trace', 'app.js'], { cwd });
    await once(child.stdout, 'data');
    process.kill(whom === 'group' ? -child.pid : child.pid, signal);
    assert.equal((await child.result).code, 0);
  });
}
