'use strict';
// What `gyre exec` does with each kind of program: takes it over, leaves it alone, or refuses it.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { root, build, gyre, node, run, scratch, succeed } = require('../support/programs');

const exec = [gyre, 'exec', '--'];
const VERSION = '1.52.1-gyre\n';
const fixture = (name) => path.join(__dirname, 'fixtures', name);
const USER = path.join(root, 'test/programs/version.c');
const HOST = fixture('exec/host.c');
const LAUNCHER = ['-D_GNU_SOURCE', fixture('exec/launcher.c')];
const ARCHIVE = '-l:libuv_a.a';
const WHOLE_LIBUV = ['-Wl,--whole-archive', ARCHIVE, '-Wl,--no-whole-archive'];
const SHARED = ['-shared', '-fPIC', fixture('exec/local-data.c')];
const x64Only = { skip: process.arch !== 'x64' && 'this needs x86-64' };

// A scratch folder, and functions that work in it.
function workshop(t, files) {
  const cwd = fs.realpathSync(scratch(t, files));
  const compile = (output, ...words) => succeed(['cc', '-o', output, ...words], { cwd });
  // `sh -c` becomes its last command, which is a child for all that.
  const asChild = (command, env) =>
    run([...exec, 'sh', '-c', 'exec "$@"', '-', ...command], { cwd, env });

  // What a tool would be told. It checks too that the command does the same as without Gyre.
  async function unseenWhenUntouched(...command) {
    const alone = await run(command, { cwd });
    assert.deepEqual([alone.code, alone.stderr], [0, '']);
    assert.notEqual(alone.stdout, '');
    assert.deepEqual(await asChild(command), alone);
    const reports = [];
    for (const [name, prefix] of [
      ['GYRE_RECORD', '0 0 0 '],
      ['GYRE_PLAN', ''],
    ]) {
      const folder = scratch(t, { unseen: '' });
      assert.deepEqual(await asChild(command, { [name]: prefix + folder }), alone);
      reports.push(fs.readFileSync(path.join(folder, 'unseen'), 'utf8').replaceAll(cwd, '.'));
    }
    assert.equal(reports[0], reports[1]);
    return reports[0];
  }

  async function assertRefused(command, reason, env) {
    const { code, stdout, stderr } = await run([...exec, ...command], { cwd, env });
    assert.deepEqual([code, stdout], [126, ''], command.join(' '));
    assert.match(stderr, /^gyre: cannot replace the libuv in \S+: .*\n$/);
    assert.match(stderr, reason);
  }
  return { cwd, compile, asChild, unseenWhenUntouched, assertRefused };
}

// Builds a libuv that differs from the real one in the given C, with `words` for the linker.
async function compileVariant({ cwd, compile }, output, source, ...words) {
  fs.writeFileSync(path.join(cwd, 'variant.c'), source);
  const first = ['-O2', 'variant.c', '-Wl,--allow-multiple-definition'];
  await compile(output, ...first, ...words, ...WHOLE_LIBUV);
}

test('a 32-bit child runs in silence, whatever glibc calls the processor', x64Only, async (t) => {
  const { unseenWhenUntouched } = workshop(t);
  assert.equal(await unseenWhenUntouched('/lib32/libc.so.6'), '');
  const preloads = await succeed([...exec, 'printenv', 'LD_PRELOAD'], { env: { GYRE_PLAN: '' } });
  const as = (platform) => ({ LD_PRELOAD: preloads.trim().replaceAll('${PLATFORM}', platform) });
  for (const platform of ['i586', 'i686'])
    assert.equal((await run(['/lib32/libc.so.6'], { env: as(platform) })).stderr, '');
  // The empty name is what a makefile or a shell makes of the word.
  for (const platform of ['x86_64', 'haswell', 'xeon_phi', '']) {
    const { stdout, stderr } = await run([node, '-p', 'process.versions.uv'], {
      env: as(platform),
    });
    assert.equal(stdout + stderr, VERSION);
  }
});

test('the children of static programs, musl programs and make are taken over', async (t) => {
  const { cwd, compile, unseenWhenUntouched } = workshop(t, { Makefile: 'all:\n\t@./user\n' });
  await compile('user', USER, '-luv');
  await compile('static', '-static', ...LAUNCHER);
  await succeed(['musl-gcc', '-o', 'musl', ...LAUNCHER], { cwd });
  for (const launcher of ['./static', './musl']) {
    assert.equal(await unseenWhenUntouched(launcher, 'execvp', 'echo', 'hi'), '');
    assert.equal(await succeed([...exec, launcher, 'execv', './user'], { cwd }), VERSION);
  }
  const env = { MAKEFLAGS: undefined, MAKELEVEL: undefined };
  assert.equal(await succeed([...exec, 'make'], { cwd, env }), VERSION);
});

test('an installation whose path has a space leaves the same children alone', async (t) => {
  const { cwd, compile } = workshop(t);
  const copy = path.join(cwd, 'my tools/bin/gyre');
  fs.cpSync(gyre, copy);
  fs.cpSync(path.join(build, 'lib/gyre'), path.join(cwd, 'my tools/lib/gyre'), { recursive: true });
  await compile('user', USER, '-luv');
  await succeed(['musl-gcc', '-o', 'musl', ...LAUNCHER], { cwd });
  const narrow = x64Only.skip ? '' : '/lib32/libc.so.6 >/dev/null &&';
  const script = `${narrow} ./musl execv ./user`;
  const { stdout, stderr } = await run([copy, 'exec', 'sh', '-c', script], { cwd });
  assert.equal(stdout + stderr, VERSION);
});

test("a child that cannot reach Gyre's files runs in silence, with its other preloads", async (t) => {
  const { cwd, compile } = workshop(t);
  await compile('launcher', ...LAUNCHER);
  const install = (prefix) => {
    fs.cpSync(gyre, path.join(cwd, prefix, 'bin/gyre'));
    fs.cpSync(path.join(build, 'lib/gyre'), path.join(cwd, prefix, 'lib/gyre'), {
      recursive: true,
    });
    return [path.join(cwd, prefix, 'bin/gyre'), 'exec', '--'];
  };
  const show = ['/bin/sh', '-c', 'echo "${LD_PRELOAD-none}"'];
  // The files go out of reach once the launcher is running, as they do when it calls chroot().
  for (const how of ['execv', 'execvp', 'execvpe', 'execve', 'posix_spawn', 'posix_spawnp']) {
    const env = { LD_PRELOAD: 'libm.so.6', GYRE_PLAN: cwd, HIDE: `${how}/lib` };
    const command = [...install(how), './launcher', how, ...show];
    const { stdout, stderr } = await run(command, { cwd, env });
    assert.equal(stdout + stderr, 'libm.so.6\n', how);
  }
  const command = [...install('my tools'), 'env', 'LD_LIBRARY_PATH=/nowhere', ...show];
  const { stdout, stderr } = await run(command);
  assert.equal(stdout + stderr, 'none\n');
});

test('libraries that were preloaded earlier keep their place', async (t) => {
  const { cwd, compile } = workshop(t, {
    'wrap.c': '#include <unistd.h>\nint execvpe() { _exit(42); }',
  });
  await compile('wrap.so', ...SHARED, 'wrap.c');
  const command = [...exec, node, '-p', 'child_process.spawnSync("/bin/true").status'];
  assert.equal(await succeed(command, { env: { LD_PRELOAD: `${cwd}/wrap.so` } }), '42\n');
  assert.equal(await succeed(command, { env: { LD_PRELOAD: 'libc.so.6' } }), '0\n');
});

test('a musl program that has a libuv is reported as a child, and refused by name', async (t) => {
  const { cwd, unseenWhenUntouched, assertRefused } = workshop(t, {
    'uv.c': 'const char *uv_version_string(void) { return "for musl"; }',
    'user.c': `#include <stdio.h>
      const char *uv_version_string(void);
      int main(void) { puts(uv_version_string()); }`,
  });
  await succeed(['musl-gcc', ...SHARED, '-o', 'libuv.so.1', 'uv.c'], { cwd });
  await succeed(['musl-gcc', '-o', 'user', 'user.c', '-L.', '-l:libuv.so.1', `-Wl,-rpath,${cwd}`], {
    cwd,
  });
  assert.equal(await unseenWhenUntouched('./user'), './user\tit is linked to musl, not to glibc\n');
  await assertRefused(['./user'], /musl/);
});

test('a static libuv is reported however the child is started', async (t) => {
  const { cwd, compile, unseenWhenUntouched } = workshop(t, { script: '#!./static\n' });
  fs.chmodSync(path.join(cwd, 'script'), 0o755);
  await compile('static', '-static', USER, ARCHIVE);
  await compile('launcher', ...LAUNCHER);
  const spawn = 'child_process.spawnSync("./static", { stdio: "inherit" }).status';
  for (const command of [
    ['./script'],
    ...['execv', 'execvp', 'posix_spawn'].map((how) => ['./launcher', how, './static']),
    ['env', `PATH=/nowhere:${cwd}`, './launcher', 'posix_spawnp', 'static'],
    [node, '-p', spawn],
  ])
    assert.equal(await unseenWhenUntouched(...command), './static\tit is fully static\n');
});

test("a program with stubs under libuv's names, as Bun has, keeps them", async (t) => {
  const symbols = await succeed(['nm', '-D', '--defined-only', `${build}/lib/libgyre.so`]);
  const stubs = symbols
    .match(/\buv_\w+/g)
    .filter((name) => name !== 'uv_version_string')
    .map((name) => `void ${name}(void) { puts("${name}"); abort(); }`);
  const { cwd, compile, unseenWhenUntouched, assertRefused, asChild } = workshop(t, {
    'stubs.c': `#include <stdio.h>
      #include <stdlib.h>
      #include <sys/epoll.h>
      ${stubs.join('\n')}
      const char *uv_version_string(void) { return "a stub"; }
      int main(int argc, char **argv) {
        const char *(*volatile version)(void) = uv_version_string;
        if (argc > 1) return system(argv[1]);
        puts(version());
        return epoll_create1(0) < 0 || getenv("UV_THREADPOOL_SIZE");
      }`,
  });
  // Each of these stubs is long enough to be overwritten with a jump.
  await compile('stubs', '-rdynamic', 'stubs.c');
  await compile('user', USER, '-luv');
  assert.match(await unseenWhenUntouched('./stubs'), /^\.\/stubs\t[^\n]+\n$/);
  assert.equal((await asChild(['./stubs', './user'])).stdout, VERSION);
  await assertRefused(['./stubs'], /not libuv's code|only on x86-64/);

  // As a package manager it is neither refused nor listed. This one runs its first argument.
  fs.writeFileSync(
    path.join(cwd, 'package.json'),
    '{"files": ["scripts"], "scripts": {"a": "\\"}", "b": "app", "test": "node"}, "app": 1}',
  );
  for (const name of ['bun', 'bunx']) fs.linkSync(path.join(cwd, 'stubs'), path.join(cwd, name));
  for (const name of ['run', 'x', 'c8']) fs.linkSync(path.join(cwd, 'user'), path.join(cwd, name));
  const options = { cwd, env: { PATH: `${cwd}:${process.env.PATH}` } };
  for (const line of ['bun run test', 'bun run --silent test', 'bun x c8', 'bunx c8']) {
    const folder = scratch(t);
    const env = { ...options.env, GYRE_PLAN: folder };
    assert.equal(await succeed([...exec, ...line.split(' ')], { cwd, env }), VERSION);
    assert.deepEqual(fs.readdirSync(folder), []);
  }
  for (const line of ['bun run app', 'bun run app.ts', 'bun test', 'bun']) {
    const { code, stderr } = await run([...exec, ...line.split(' ')], options);
    assert.match(stderr, /write: -- sh -c 'bun \.\.\.'\n$/);
    assert.equal(code, 126);
  }
});

const variants = [
  ['a later version', 'unsigned uv_version(void) { return 0x016300; }', /version 1\.99/],
  ["Julia's version", 'unsigned uv_version(void) { return 0x020000; }', /version 2\.0/],
  ['a function more', 'int uv_invented(void) { return 0; }', /uv_invented is not a function/],
  ['another loop', 'unsigned long uv_loop_size(void) { return 2000; }', /is a fork/],
  ['other handles', 'unsigned long uv_handle_size(int type) { return 2000; }', /is a fork/],
  ['other requests', 'unsigned long uv_req_size(int type) { return 2000; }', /is a fork/],
];
for (const [title, source, reason] of variants) {
  test(`a libuv with ${title} is left whole, wherever it is linked`, async (t) => {
    const shop = workshop(t);
    const { cwd, compile, unseenWhenUntouched, assertRefused } = shop;
    await compileVariant(shop, 'static', source, '-rdynamic', USER);
    await compileVariant(shop, 'module.so', source, ...SHARED, USER);
    await compileVariant(shop, 'libuv.so.1', source, ...SHARED);
    await compile('dynamic', USER, '-L.', '-l:libuv.so.1', `-Wl,-rpath,${cwd}`);
    await compile('host', HOST);
    for (const command of [['./static'], ['./dynamic'], ['./host', './module.so']]) {
      const [program, clause, ...rest] = (await unseenWhenUntouched(...command)).split(/\t|\n/);
      assert.deepEqual([program, rest], [command[0], ['']]);
      assert.match(clause, reason);
    }
    await assertRefused(['./static'], reason);
    await assertRefused(['./dynamic'], reason);
    // A program that is under way is not ended.
    const late = await run([...exec, './host', './module.so'], { cwd });
    assert.equal(late.code, 0);
    assert.match(late.stderr, /^gyre: \.\/module\.so is running on its own libuv: .*\n$/);
  });
}

test('a hidden libuv is reported once, and nothing is printed', async (t) => {
  const { compile, unseenWhenUntouched } = workshop(t);
  await compile('hidden', USER, ARCHIVE);
  await compile('module.so', ...SHARED, USER, ARCHIVE, '-Wl,--exclude-libs,ALL');
  await compile('host', HOST);
  assert.equal(await unseenWhenUntouched('./hidden'), './hidden\tit hides its libuv\n');
  assert.equal(
    await unseenWhenUntouched('./host', './module.so', './module.so'),
    './host\tit hides its libuv (in ./module.so)\n',
  );
});

test('a report never ends a child that has a file-size limit', async (t) => {
  const { cwd, compile, asChild } = workshop(t);
  await compile('hidden', USER, ARCHIVE);
  const limited = ['sh', '-c', 'ulimit -f 0; exec ./hidden'];
  assert.deepEqual(await asChild(limited, { GYRE_PLAN: cwd }), await run(limited, { cwd }));
});

test('a shared libuv is taken over however its functions are reached', async (t) => {
  const { cwd, compile } = workshop(t, {
    'pointer.c': `#include <stdio.h>
      #include <uv.h>
      const char *(*volatile version)(void) = uv_version_string;
      int main(void) { puts(version()); }`,
    'early.c': `#include <stdio.h>
      #include <uv.h>
      __attribute__((constructor)) static void early(void) { puts(uv_version_string()); }
      int main(void) { return 0; }`,
    'foreign.c': `#include <dlfcn.h>
      #include <stdio.h>
      int main(void) {
        if (dlsym(RTLD_DEFAULT, "uv_run") != NULL) return 1;
        const char *(*version)(void) = dlsym(dlopen("libuv.so.1", RTLD_NOW), "uv_version_string");
        puts(version());
      }`,
  });
  await compile('host', HOST);
  for (const words of [
    [USER, '-Wl,-z,lazy'],
    [USER, '-Wl,-z,now', '-fno-plt'],
    [USER, '-Wl,--hash-style=sysv'],
    ['pointer.c'],
    ['early.c'],
  ]) {
    await compile('user', ...words, '-no-pie', '-fno-pie', '-luv');
    await compile('module.so', ...words, ...SHARED, '-luv');
    await compile('linked', '-x', 'c', '/dev/null', '-x', 'none', './module.so');
    for (const command of [['./user'], ['./linked'], ['./host', './module.so']])
      assert.equal(await succeed([...exec, ...command], { cwd }), VERSION, `${words} ${command}`);
  }
  await compile('foreign', '-D_GNU_SOURCE', 'foreign.c');
  assert.equal(await succeed([...exec, './foreign'], { cwd }), VERSION);
});

test('a libuv that is closed and opened again is taken over again', async (t) => {
  const { cwd, compile } = workshop(t);
  await compile('host', HOST);
  await compile('module.so', ...SHARED, USER, '-luv');
  const command = [...exec, './host', './module.so', 'close', './module.so'];
  assert.equal(await succeed(command, { cwd }), VERSION + VERSION);
});

test('of two libuvs in one process, the second keeps its own loop', async (t) => {
  const { cwd, compile, asChild } = workshop(t);
  await compile('host', HOST);
  await compile('shared.so', ...SHARED, USER, '-luv');
  await compile('static.so', ...SHARED, USER, ...WHOLE_LIBUV);
  for (const modules of [
    ['./shared.so', './static.so'],
    ['./static.so', './shared.so'],
  ]) {
    const theirs = await succeed(['./host', modules[1]], { cwd });
    const folder = scratch(t);
    const { stdout, stderr } = await asChild(['./host', ...modules], { GYRE_PLAN: folder });
    assert.equal(stdout + stderr, VERSION + theirs);
    assert.match(fs.readFileSync(path.join(folder, 'unseen'), 'utf8'), /^.*second libuv.*\n$/);
  }
});

test('where code may not be changed, only a shared libuv is taken over', async (t) => {
  const { compile, unseenWhenUntouched, asChild } = workshop(t);
  await compile('confine', fixture('exec/no-writable-code.c'));
  await compile('static', '-rdynamic', USER, ...WHOLE_LIBUV);
  await compile('dynamic', USER, '-luv');
  assert.match(await unseenWhenUntouched('./confine', './static'), /not let its code be changed/);
  assert.equal((await asChild(['./confine', './dynamic'])).stdout, VERSION);
});

test("Debian's uvloop is taken over", async () => {
  const script = `import asyncio, ctypes, uvloop
uvloop.new_event_loop().run_until_complete(asyncio.sleep(0.001))
print(ctypes.CDLL(uvloop.loop.__file__).uv_version())`;
  const { stdout, stderr } = await run([...exec, '/usr/bin/python3', '-c', script]);
  assert.equal(stdout + stderr, `${0x013401}\n`);
});

test('the named program is found through #! lines and env', async (t) => {
  const scripts = {
    direct: '#! bin/program\n',
    nested: '#!./direct\n',
    found: '#!/usr/bin/env program \n',
    split: '#!/usr/bin/env -S A=1  program --option\n',
  };
  const shop = workshop(t, { ...scripts, 'bin/.keep': '' });
  for (const name of Object.keys(scripts)) fs.chmodSync(path.join(shop.cwd, name), 0o755);
  const env = { PATH: `${shop.cwd}/bin:${process.env.PATH}` };
  const commands = [
    ...Object.keys(scripts).map((name) => [`./${name}`]),
    ['program'],
    ['env', '-u', 'A', 'B=2', './found'],
    ['env', '--chdir=bin', './program'],
  ];
  // `gyre exec` refuses the first kind itself, and the preloaded library refuses the second.
  for (const linking of ['-static', '-rdynamic']) {
    await compileVariant(shop, 'bin/program', 'void uv_invented(void) {}', linking, USER);
    for (const command of commands) await shop.assertRefused(command, /program: /, env);
    await shop.assertRefused(['env', 'PATH=bin', 'program'], /program: /);
  }
});
