'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const {
  root,
  build,
  gyre,
  node,
  node14,
  needsNode14,
  nodes,
  run,
  start,
  scratch,
  succeed,
} = require('../support/programs');

const exec = [gyre, 'exec', '--'];
const VERSION = '1.52.1-gyre\n';
const fixture = (name) => path.join(__dirname, 'fixtures', name);

test('a C program that links the archive of libuv is taken over', async () => {
  const program = path.join(build, 'test/static-libuv');
  assert.notEqual(await succeed([program]), VERSION);
  assert.equal(await succeed([...exec, program]), VERSION);
});

test('a libuv that cannot be reached is never used in silence', async (t) => {
  assert.match(
    (await run([...exec, path.join(build, 'test/hidden-libuv')])).stderr,
    /running on its own libuv/,
  );
  const cwd = scratch(t, { script: '#!./a.out\n' });
  await succeed(['cc', '-static', path.join(root, 'test/programs/version.c'), '-l:libuv_a.a'], {
    cwd,
  });
  fs.chmodSync(path.join(cwd, 'script'), 0o755);
  for (const program of ['./a.out', './script']) {
    const { code, stdout, stderr } = await run([...exec, program], { cwd });
    assert.deepEqual([code, stdout], [126, '']);
    assert.match(stderr, /cannot replace the libuv in .*fully static/);
  }
});

test('a libuv with a function that we lack is refused whole', async (t) => {
  const cwd = scratch(t, { 'newer.c': 'int uv_from_the_future(void) { return 0; }' });
  await succeed(
    [
      'cc',
      '-rdynamic',
      path.join(root, 'test/programs/version.c'),
      'newer.c',
      '-Wl,--whole-archive',
      '-l:libuv_a.a',
      '-Wl,--no-whole-archive',
    ],
    { cwd },
  );
  const { code, stderr } = await run([...exec, './a.out'], { cwd });
  assert.equal(code, 126);
  assert.match(stderr, /uv_from_the_future is not a function of libuv 1.52/);
});

for (const program of nodes) {
  test(`workers, vm timeouts, reports and children work on ${program.title}`, async () => {
    const script = `
      const { Worker } = require('worker_threads');
      try { require('vm').runInNewContext('for (;;);', {}, { timeout: 20 }); } catch (error) { console.log(error.code); }
      const timer = setTimeout(() => {}, 60000);
      const due = process.report.getReport().libuv.find(({ type }) => type === 'timer').firesInMsFromNow;
      console.log(due > 30000 && due <= 60000);
      clearTimeout(timer);
      console.log(String(require('child_process').execFileSync(process.execPath, ['-p', 'process.versions.uv'])).trim());
      new Worker('require("fs").stat(".", () => console.log(process.versions.uv))', { eval: true });`;
    assert.equal(
      await succeed([...exec, program.path, '-e', script]),
      `ERR_SCRIPT_EXECUTION_TIMEOUT\ntrue\n${VERSION}${VERSION}`,
    );
  });
}

for (const program of nodes.slice(1)) {
  test(`${program.title} keeps the order of every case that it keeps alone`, async () => {
    const failures = async (runtime) => {
      const { stdout } = await run(
        [path.join(root, 'scripts/cases'), '--jobs', '1', '--runtime', runtime, 'basics', 'order'],
        { cwd: path.join(root, 'test/cases'), timeoutMs: 240_000 },
      );
      assert.match(stdout, /^[1-9]\d+ passed/m);
      return stdout.match(/^FAIL \S+/gm) ?? [];
    };
    const alone = await failures(program.path);
    assert.deepEqual(
      (await failures([...exec, program.path].join(' '))).filter((name) => !alone.includes(name)),
      [],
    );
  });
}

test('npm installs a package and runs its test', async (t) => {
  const cwd = scratch(t, {
    'package.json': JSON.stringify({ scripts: { test: `node -p "require('local')"` } }),
    'local/package.json': '{ "name": "local", "version": "1.0.0" }',
    'local/index.js': 'module.exports = process.versions.uv;',
  });
  const env = {
    PATH: `${path.dirname(node)}:${process.env.PATH}`,
    npm_config_cache: path.join(cwd, 'cache'),
  };
  const npm = [...exec, 'npm', '--offline', '--silent', '--no-update-notifier'];
  await succeed([...npm, 'install', '--install-links', '--no-audit', './local'], { cwd, env });
  assert.equal(await succeed([...npm, 'test'], { cwd, env }), VERSION);
});

test('arguments, input, signals and the exit status pass through', async () => {
  const script = 'printf "[%s]" "$@"; cat; grep SigIgn /proc/$$/status; exit 7';
  const command = ['sh', '-c', script, '-', 'a b', '', '--'];
  const result = await run([...exec, ...command], { input: 'in' });
  assert.match(result.stdout, /^\[a b\]\[\]\[--\]inSigIgn/);
  assert.deepEqual(result, await run(command, { input: 'in' }));
  const child = start([...exec, 'sh', '-c', 'echo $$; exec sleep 30']);
  assert.equal(Number((await once(child.stdout, 'data'))[0]), child.pid);
  child.kill('SIGUSR1');
  assert.equal((await child.result).signal, 'SIGUSR1');
});

test('a sanitized program with an event loop of its own is unaffected', async (t) => {
  const cwd = scratch(t, {
    'own.c':
      '#include <sys/epoll.h>\nconst char name[] = "own";\nint main(void) { return epoll_create1(0) < 0; }',
  });
  await succeed(['cc', '-fsanitize=address', 'own.c'], { cwd });
  await succeed([...exec, './a.out'], { cwd });
});

test('an existing LD_PRELOAD is kept, and ours is added once', async () => {
  const value = await succeed([...exec, ...exec, 'printenv', 'LD_PRELOAD'], {
    env: { LD_PRELOAD: 'libm.so.6' },
  });
  assert.match(value, /^libm\.so\.6:[^:]*libgyre-preload\.so\n$/);
});

test('mistakes get a message', async () => {
  const outcomes = [
    [[gyre, 'exec'], 2, /needs a program/],
    [[gyre, 'exec', '--fast', 'true'], 2, /no option --fast/],
    [[...exec, 'no-such-program'], 127, /cannot run no-such-program/],
    [[...exec, '/'], 126, /cannot run \//],
    [['env', 'GYRE_POLLER=kqueue', ...exec, 'true'], 2, /must be epoll or uring/],
    [[gyre, 'help'], 2, /Did you mean 'gyre --help'/],
    [[gyre, 'trcae'], 2, /Did you mean 'gyre trace'/],
    [[gyre, 'exlpore', 'app.js'], 2, /Did you mean 'gyre explore'/],
  ];
  for (const [command, expected, message] of outcomes) {
    const { code, stderr } = await run(command);
    assert.match(stderr, message);
    assert.equal(code, expected);
  }
  for (const command of ['compile', 'exec', 'explain', 'trace', 'explore', 'replay']) {
    assert.match(await succeed([gyre, command, '--help']), new RegExp(`^Usage: gyre ${command} `));
  }
});

test('a Lua script uses luv', async () => {
  assert.equal(
    await succeed([...exec, 'lua5.1', fixture('luv.lua')]),
    `${VERSION}work 42\nchild hi\necho ping\n`,
  );
});

test('Neovim edits a file, and runs a job and a terminal, under tmux', async (t) => {
  const cwd = scratch(t);
  const env = { HOME: cwd, SHELL: '/bin/sh', TMUX: undefined };
  const tmux = (...words) => run(['tmux', '-S', path.join(cwd, 'tmux'), ...words], { cwd, env });
  async function type(keys, expected) {
    if (keys) await tmux('send-keys', ...keys, 'Enter');
    let screen = '';
    for (let tries = 0; tries < 400 && !expected.test(screen); tries++) {
      await sleep(50);
      screen = (await tmux('capture-pane', '-p')).stdout;
    }
    assert.match(screen, expected);
  }
  await tmux(
    'new-session',
    '-d',
    'timeout',
    '--foreground',
    '60',
    ...exec,
    'nvim',
    '--clean',
    '-n',
    'note.txt',
  );
  try {
    await type(undefined, /note\.txt/);
    await type([':lua print(vim.loop.version_string())'], /1\.52\.1-gyre/);
    await type(['ihello', 'C-o', ':w'], /written/);
    await type(['C-o', ':stopinsert'], /^(?![^]*INSERT)/);
    await type(
      [
        ":call jobstart('expr 6 \\* 7', {'stdout_buffered': 1, 'on_stdout': {j, d, e -> append(1, 'job ' . d[0])}})",
      ],
      /job 42/,
    );
    await type([':split | terminal echo terminal $((6 * 8))'], /terminal 48/);
    assert.equal(fs.readFileSync(path.join(cwd, 'note.txt'), 'utf8'), 'hello\n');
  } finally {
    await tmux('kill-server');
  }
});

test('CMake and CTest build and test a project', async (t) => {
  const cwd = scratch(t, {
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.22)
      project(demo C)
      execute_process(COMMAND sh -c "grep -c libgyre-preload /proc/$PPID/maps" COMMAND_ERROR_IS_FATAL ANY)
      add_executable(version "${path.join(root, 'test/programs/version.c')}")
      target_link_libraries(version uv)
      enable_testing()
      foreach(name a b c)
        add_test(\${name} version)
        set_tests_properties(\${name} PROPERTIES PASS_REGULAR_EXPRESSION 1.52.1-gyre)
      endforeach()`,
  });
  await succeed([...exec, 'cmake', '-G', 'Ninja', '-B', 'out'], { cwd });
  await succeed([...exec, 'cmake', '--build', 'out'], { cwd });
  assert.match(
    await succeed([...exec, 'ctest', '--test-dir', 'out', '-j2'], { cwd }),
    /100% tests passed, 0 tests failed out of 3/,
  );
});

test(
  'a Node whose libuv is older than 1.46 reaches its abstract sockets',
  needsNode14,
  async () => {
    const script = `
    const net = require('net');
    const server = net.createServer((socket) => socket.end(process.versions.uv + '\\n'));
    server.listen('\\0name', () => {
      net.connect('\\0name').on('close', () => server.close()).pipe(process.stdout);
    });`;
    // All such names are one address there, so the test has a network to itself.
    assert.equal(await succeed(['unshare', '-rn', ...exec, node14, '-e', script]), VERSION);
  },
);
