'use strict';
// Node's options, standard streams and error reports.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { gyre, run, scratch } = require('../support/programs');

test('code comes from -e, -p or standard input', async () => {
  const runs = [
    [['-p', 'process.argv.slice(1) + process.execArgv[0]', 'a', '-b'], undefined, 'a,-b-p\n'],
    [['-pe', 'path.basename(__filename)'], undefined, '[eval]\n'],
    [['-e', 'import os from "os"; console.log(await typeof os.EOL)'], undefined, 'string\n'],
    [['-', 'x'], 'console.log(process.argv.slice(1))', "[ '-', 'x' ]\n"],
    [['--input-type=module'], 'console.log(typeof require, this)', 'undefined undefined\n'],
    [['-e', 'process.stdin.pipe(process.stdout)'], 'through', 'through'],
  ];
  for (const [args, input, expected] of runs) {
    assert.equal((await run([gyre, ...args], { input })).stdout, expected);
  }
});

test('preloads and environment files come before the script', async (t) => {
  const cwd = scratch(t, {
    'first.js': 'console.log("required")',
    'second.mjs': 'await 0; console.log("imported")',
    'my app.js': 'console.log(process.env.GREETING, require.main === module)',
    '.env': '\ufeffGREETING="xin chào"\r\n',
  });
  const env = { NODE_OPTIONS: '-r "./first.js"' };
  const args = ['--import', './second.mjs', '--env-file=.env', 'my app'];
  const { stdout } = await run([gyre, ...args], { cwd, env });
  assert.equal(stdout, 'required\nimported\nxin chào true\n');
});

test('a bad option is named, with status 9', async () => {
  for (const option of ['--absent', '-e', '--input-type=x', '--max-old-space-size=lots']) {
    const { code, stderr } = await run([gyre, option]);
    assert.equal(code, 9);
    assert.ok(stderr.includes(option.split('=')[0]), stderr);
  }
});

test('a variable that cannot be obeyed is named, with status 9', async (t) => {
  const TZDIR = scratch(t);
  for (const env of [{ NODE_V8_COVERAGE: TZDIR }, { TZ: 'Asia/Tokyo', TZDIR }]) {
    const { code, stderr } = await run([gyre, '-e', '1'], { env });
    assert.equal(code, 9);
    assert.ok(stderr.includes(Object.keys(env)[0]), stderr);
  }
  const env = { TZ: 'Etc/UTC', TZDIR };
  const { stderr } = await run([gyre, '-e', 'process.env.TZ = "Europe/Rome"'], { env });
  assert.match(stderr, /RangeError: TZ is Europe\/Rome.*tzdata/);
});

test("a copy of a time zone's file has that zone's name", async (t) => {
  const folder = scratch(t, { localtime: fs.readFileSync('/usr/share/zoneinfo/Asia/Tokyo') });
  const code = 'Intl.DateTimeFormat().resolvedOptions().timeZone';
  const { stdout } = await run([gyre, '-p', code], { env: { TZ: `${folder}/localtime` } });
  assert.equal(stdout, 'Asia/Tokyo\n');
});

// yarn reads it before each mkdir.
test('reading the umask leaves alone the folders that the pool is making', async (t) => {
  const cwd = scratch(t);
  const code = `process.umask(0o027);
    for (let name = 0; name < 200; name++) {
      fs.mkdir(String(name), () => {});
      for (let i = 0; i < 200; i++) assert.equal(process.umask(), 0o027);
    }`;
  assert.equal((await run([gyre, '-e', code], { cwd })).code, 0);
  for (const name of fs.readdirSync(cwd))
    assert.equal(fs.statSync(`${cwd}/${name}`).mode & 0o777, 0o750);
});

test('an error report gives the file, the line and what happened', async (t) => {
  const cwd = scratch(t, {
    'syntax.js': '\nlet x = ;',
    'syntax.mjs': 'import "node:os";\nlet x = ;',
    'later.js': 'setTimeout(() => {\n  null.x;\n});',
    'first (line).js': 'throw new Error("early")',
    'rejects.mjs': '\nPromise.reject(new RangeError("no"));',
    'name.mjs': 'import { absent } from "node:os";',
    'value.js': 'throw 42',
  });
  const reports = {
    'syntax.js': /syntax\.js:2\nlet x = ;\n {8}\^\n\nSyntaxError/,
    'syntax.mjs': /syntax\.mjs:2\nlet x = ;\n {8}\^\n\nSyntaxError/,
    'later.js': /later\.js:2\n {2}null\.x;\n.*\n\nTypeError: Cannot read properties of null/,
    'first (line).js': /\(line\)\.js:1\nthrow .*\n {6,16}\^\n\nError: early/,
    'rejects.mjs': /rejects\.mjs:2\n[^]*RangeError: no/,
    'name.mjs': /'node:os' does not provide an export named 'absent'\n +at .*name\.mjs:1:10/,
    'value.js': /Uncaught 42/,
    'absent.js': /Cannot find module '.*absent\.js'/,
  };
  for (const [file, report] of Object.entries(reports)) {
    const { code, stderr } = await run([gyre, file], { cwd });
    assert.match(stderr, report);
    assert.equal(code, 1);
  }
  assert.equal((await run([gyre, '--check', 'syntax.mjs'], { cwd })).code, 1);
  assert.equal((await run([gyre, '--check', 'later.js'], { cwd })).code, 0);
});

test('output written before exit is never lost', async (t) => {
  const cwd = scratch(t);
  const code =
    'console.log("a".repeat(1e6)); process.stdout.write("b".repeat(1e6)); process.exit()';
  const script = '"$0" -e "$1" | (sleep 0.1; wc -c); "$0" -e "$1" >file';
  const { stdout } = await run(['sh', '-c', script, gyre, code], { cwd });
  assert.equal(Number(stdout), 2_000_001);
  assert.equal(fs.statSync(`${cwd}/file`).size, 2_000_001);
});

test('closed standard streams do no harm', async () => {
  const logs = 'process.stdout; for (let i = 0; i < 2e4; i++) console.log("line", i)';
  const script = '("$0" -e "$1"; echo $? >&2) | true; "$0" -p 1 >&- <&-; echo $? >&2';
  assert.equal((await run(['sh', '-c', script, gyre, logs])).stderr, '0\n0\n');
});

test('a paused standard input lets the process end', async () => {
  const code = 'process.stdin.once("data", () => process.stdin.pause())';
  const script = '(echo x; exec sleep 30) | ("$0" -e "$1" && echo ended; kill 0)';
  assert.equal(
    (await run(['sh', '-c', script, gyre, code], { timeoutMs: 10_000 })).stdout,
    'ended\n',
  );
});

test('what is unsupported says so', async () => {
  const uses = {
    'node:wasi': 'require("node:wasi")',
    Temporal: 'typeof Temporal === "undefined" && Temporal.Now',
    'shared WebAssembly': 'new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true })',
    addon: 'require.extensions[".node"](module, "a.node")',
  };
  for (const [name, use] of Object.entries(uses)) {
    const { stdout } = await run([gyre, '-p', `try { ${use} } catch (error) { error.message }`]);
    assert.ok(stdout.includes(name) && stdout.includes('gyre exec -- node'), stdout);
  }
});

test('no timer fires before its delay has passed', async () => {
  const code = `let early = 0, left = 200;
    (function next() {
      const delay = 1 + (left % 3), start = performance.now();
      setTimeout(() => { early += performance.now() - start < delay; if (--left) next(); }, delay);
    })();
    (function spin() { left ? setImmediate(spin) : console.log(early); })();`;
  assert.equal((await run([gyre, '-e', code])).stdout, '0\n');
});
