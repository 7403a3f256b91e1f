'use strict';
// Each kind of finding beside its innocent twin, on every engine.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { root, engines, nodes, scratch, succeed } = require('../../support/programs');
const { SPIN, trace } = require('../../support/tools');

// Serves `routes`, which are async functions by path, and asks for `paths` in turn.
const service = (routes, paths) => `${routes}
  ${SPIN}
  const http = require('http'), pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const server = http.createServer(async (request, response) => {
    await routes[request.url.split('?')[0]](response);
    response.end();
  }).listen(0, '127.0.0.1', async () => {
    for (const path of ${JSON.stringify(paths)}) await new Promise((done) =>
      http.get({ port: server.address().port, host: '127.0.0.1', path, agent: false }, (reply) => reply.resume().on('end', done)));
    server.close();
  });`;

for (const { title, target } of engines) {
  const traceApp = (t, text, words = [], files = {}) =>
    trace(t, ['--threshold', '200ms', ...words, ...target, 'app.js'], {
      cwd: scratch(t, { 'app.js': text, ...files }),
    });
  const kindsOf = ({ report }) => report.findings.map(({ kind }) => kind);

  test(`a stall after an await has its route and hot line, without the query, on ${title}`, async (t) => {
    const routes = `const routes = { '/quick': async () => {}, async '/report'() {
      await pause(5);
      const end = Date.now() + 400;
      while (Date.now() < end) for (let i = 0; i < 1e4; i++);
    } };`;
    const { report, stderr } = await traceApp(t, service(routes, ['/quick', '/report?key=secret']));
    const stall = report.findings.find(({ route }) => route === 'GET /report');
    assert.deepEqual([stall.kind, stall.culprit[0].line], ['stall', 4]);
    assert.doesNotMatch(stderr, /secret|quick/);
  });

  test(`a slow request is split by await, and streams and long polls are none, on ${title}`, async (t) => {
    const routes = `const routes = { async '/orders'() {
        for (let id = 0; id < 60; id++) await pause(10);
      },
      async '/stream'(response) { for (let i = 0; i < 7; i++) { response.write('.'); await pause(100); } },
      async '/news'() { await new Promise((wake) => { const limit = setTimeout(wake, 30000); waiter = () => wake(clearTimeout(limit)); }); } };
      let waiter;
      setInterval(() => waiter && setTimeout(waiter, 700, waiter = undefined), 20).unref();`;
    const { report, tells } = await traceApp(t, service(routes, ['/orders', '/stream', '/news']));
    tells(/^GET \/orders took .*\n.* in 60 waits, one after another, at .*app.js:2/);
    assert.deepEqual(
      report.findings.filter(({ kind }) => kind === 'request').map(({ route }) => route),
      ['GET /orders'],
    );
  });

  test(`a long poll that another request wakes is no finding, on ${title}`, async (t) => {
    const routes = `let wake;
      const routes = { '/send': async () => wake(), async '/updates'() {
        require('timers').setTimeout(() => http.get({ host: '127.0.0.1', port: server.address().port, path: '/send', agent: false }, (reply) => reply.resume()), 700);
        await new Promise((resolve) => (wake = resolve));
      } };`;
    assert.ok(!kindsOf(await traceApp(t, service(routes, ['/updates']))).includes('request'));
  });

  test(`evaluated code that has a name is the program's own, on ${title}`, async (t) => {
    const code = JSON.stringify(`${SPIN} spin(400)`);
    const app = `setTimeout(() => require('vm').runInThisContext(${code}, { filename: 'Rule 7' }), 1);`;
    (await traceApp(t, app)).tells(/in spin \(Rule 7:1\)/);
  });

  test(`a stuck request is placed at its await, also in a kept record, on ${title}`, async (t) => {
    const routes = `const acquire = () => new Promise(() => {});
      const routes = { async '/pay'() { await acquire(); } };`;
    const cwd = scratch(t, { 'app.js': service(routes, ['/pay']) });
    const stuck =
      /^GET \/pay is still unanswered.*\n.*app.js:2.*\nfor a promise made at acquire \(app.js:1\)/;
    (await trace(t, ['--for', '3s', '--save', 'kept', ...target, 'app.js'], { cwd })).tells(stuck);
    (await trace(t, ['--from', 'kept'], { cwd })).tells(stuck);
  });

  test(`an await left pending is told, unless it lost a race or the program exited, on ${title}`, async (t) => {
    const start = `const never = () => new Promise(() => {});
      async function loser() { await 1; await never(); }
      async function main() { never().then(() => {}); await 0; await Promise.race([loser(), 1]);`;
    const left = await traceApp(t, `${start}\nawait never(); } main();`);
    left.tells(
      /ran dry while main \(app.js:4\).*\nits promise was made at never \(app.js:1\)[^\n]*$/,
    );
    for (const ending of ['', 'setTimeout(process.exit, 5); await never();'])
      assert.ok(!kindsOf(await traceApp(t, `${start} ${ending} } main();`)).includes('await'));
  });

  test(`timers and files that pile up are told, and a batch is not, on ${title}`, async (t) => {
    const { report } = await traceApp(
      t,
      `const fs = require('fs');
      const leak = () => { setInterval(() => {}, 1e5);
        fs.openSync('/dev/null'); };
      const tidy = () => { clearInterval(setInterval(() => {}, 1e5)); fs.closeSync(fs.openSync('/dev/null')); };
      for (let i = 0; i < 250; i++) setInterval(() => {}, 1e5);
      let rounds = 0;
      setInterval(() => { for (let i = 0; i < 25; i++) { leak(); tidy(); } if (++rounds === 12) process.exit(); }, 70);`,
    );
    const piles = report.findings.filter(({ kind }) => kind === 'pile-up');
    assert.deepEqual(piles.map(({ culprit }) => culprit[0].line).sort(), [2, 3]);
  });

  test(`a blocked job is told, and so is one that is still queued, on ${title}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': `const fs = require('fs');
      for (let i = 0; i < 4; i++) fs.open('fifo', () => {});
      fs.stat('.', () => {});`,
    });
    await succeed(['mkfifo', 'fifo'], { cwd });
    const { tells } = await trace(t, ['--for', '2s', ...target, 'app.js'], { cwd });
    tells(/^open fifo has blocked a pool thread.*\nasked for at app.js:2/);
    tells(/^stat \. has waited .* still queued\nasked for at app.js:3\nbehind 4 x open fifo/);
  });

  test(`a child's crash is told, with its script and where it was started, on ${title}`, async (t) => {
    const files = { 'job.js': "setTimeout(() => require('fs').readFileSync('absent'), 1);" };
    const { report, tells, code } = await traceApp(
      t,
      "require('child_process').fork('job.js');",
      [],
      files,
    );
    tells(/crashed of an uncaught Error ENOENT\nthis child was started at app.js:1/);
    assert.deepEqual([report.findings[0].process.split(' ')[1], code], ['job.js', 0]);
  });

  test(`a stall deep in a package has the program's frame, after many file names, on ${title}`, async (t) => {
    const files = {
      'node_modules/deep/index.js': `${SPIN} module.exports = function dive(n) { if (n) dive(n - 1); else spin(400); };`,
    };
    const { tells } = await traceApp(
      t,
      `const { stat } = require('fs').promises, name = 'x'.repeat(100);
      function caller() { require('deep')(300); }
      (async () => { for (let i = 0; i < 450; i++) await Promise.allSettled(Array.from({ length: 100 }, (_, j) => stat(i + name + j)));
        setTimeout(caller, 1); })();`,
      [],
      files,
    );
    tells(/in caller \(app.js:2\).*inside deep's dive/);
  });

  for (const [kind, flag] of [
    ['beside it', '--sourcemap'],
    ['inline', '--sourcemap=inline'],
  ]) {
    test(`a minified bundle's map is followed ${kind}, on ${title}`, async (t) => {
      const cwd = scratch(t, {
        'my café/rank.ts': `type Rows = number[];
        function rankRows(rows: Rows) {
          const end = Date.now() + 400;
          while (Date.now() < end) for (let i = 0; i < 1e4; i++) rows[0] ^= i;
        }
        setTimeout(rankRows, 1, [0]);`,
      });
      const esbuild = path.join(root, 'node_modules/.bin/esbuild');
      await succeed(
        [esbuild, 'my café/rank.ts', '--bundle', '--minify', flag, '--outfile=app.js'],
        { cwd },
      );
      fs.writeFileSync(
        path.join(cwd, 'app.js'),
        fs.readFileSync(path.join(cwd, 'app.js'), 'utf8').replaceAll('\n', '\r\n'),
      );
      (await trace(t, [...target, 'app.js'], { cwd })).tells(/in rankRows \(my café\/rank.ts:4\)/);
    });
  }

  test(`garbage collection is named, with what allocates, on ${title}`, async (t) => {
    const flags = target.length > 0 ? ['--no-incremental-marking', '--single-threaded-gc'] : [];
    const cwd = scratch(t, {
      // One large cycle is dropped, which the runtime frees in a single step.
      'app.js': `let kept = [], turns = 0;
      (function grow() { for (let i = 0; i < 500; i++) kept.push({ cart: [{}, {}], pages: [i], kept });
        if (++turns === 300) kept = []; if (kept.length < 3e5) setImmediate(grow); })();`,
    });
    const { tells } = await trace(t, ['--threshold', '10ms', ...target, ...flags, 'app.js'], {
      cwd,
    });
    tells(/^Garbage collection held the loop.* MB in use\n.*grow \(app.js:[23]\)/);
  });

  test(`a worker that waits is idle, and one that lingers is named, on ${title}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': "new (require('worker_threads').Worker)('./saver.js');",
      'saver.js': `const { parentPort } = require('worker_threads');
        setTimeout(() => { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 900); parentPort.on('message', () => {}); }, 1);`,
    });
    const { report } = await trace(
      t,
      ['--for', '3s', '--threshold', '700ms', ...target, 'app.js'],
      { cwd },
    );
    assert.deepEqual(report.findings, []);
    assert.match(report.alive[0].what, /^worker saver.js - .* at app.js:1/);
  });
}

for (const { title, path: node } of nodes) {
  test(`code that is transformed as it loads has its source's lines, on ${title}`, async (t) => {
    const cwd = scratch(t, {
      'app.js': `const { transformSync } = require(${JSON.stringify(path.join(root, 'node_modules/esbuild'))});
        require.extensions['.tsx'] = (module, file) => module._compile(transformSync(require('fs').readFileSync(file, 'utf8'),
          { loader: 'ts', minifyWhitespace: true, sourcemap: 'inline', sourcefile: file }).code, file);
        require('./poll.tsx');`,
      'poll.tsx': 'type Ms = number;\n\nsetInterval(() => {}, 5000 as Ms);',
    });
    const { report } = await trace(t, ['--for', '3s', '--', node, 'app.js'], { cwd });
    assert.match(report.alive[0].what, /^timer, 5 s - made at poll.tsx:3/);
  });

  const LEAK = 'setInterval(() => {}, 1000)';
  const mocha = path.join(root, 'node_modules/mocha/bin/mocha.js');
  for (const [runner, words, declare] of [
    ['node --test', ['--test'], "require('node:test')"],
    ['node:test alone', [], "require('node:test')"],
    ['Mocha', [mocha], 'it'],
  ]) {
    const skip = runner === 'Mocha' && title === "the system's Node" && 'Mocha needs a newer Node';
    test(
      `--fail-on-leak tells a leak from a slow test under ${runner}, on ${title}`,
      { skip },
      async (t) => {
        const run = (body) =>
          trace(t, ['--fail-on-leak', '--', node, ...words, 'a.test.js'], {
            cwd: scratch(t, { 'a.test.js': `${declare}('a', function () { ${body} });` }),
          });
        const slow = 'this.timeout?.(9000); return new Promise((done) => setTimeout(done, 2600))';
        const [leaky, patient] = await Promise.all([run(LEAK), run(slow)]);
        assert.match(leaky.stderr, /alive after its tests:\n *timer, 1 s - made at a.test.js:1/);
        assert.deepEqual([leaky.code, patient.code], [1, 0]);
      },
    );
  }
}
