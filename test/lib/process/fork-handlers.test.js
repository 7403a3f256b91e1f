'use strict';
// uv_spawn finds out about fork handlers however libgyre came into the process.
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { root, build, gyre, nodes, scratch, succeed } = require('../../support/programs');

const source = path.join(root, 'test/programs/fork-handlers.c');
const cc = ['cc', '-D_GNU_SOURCE', `-I${root}/include`];
const shared = [`-L${build}/lib`, `-Wl,-rpath,${build}/lib`, '-lgyre'];
const archive = [`${build}/lib/libgyre.a`, '-l:liburing.a'];

for (const [title, flags] of Object.entries({
  'linked to the shared library': shared,
  'linked to it after the C library': ['-Wl,--no-as-needed', '-lc', ...shared],
  'linked to the static library': archive,
  'fully static': ['-static', ...archive],
})) {
  test(`a fork handler runs in a program that is ${title}`, async (t) => {
    const cwd = scratch(t);
    await succeed([...cc, source, ...flags], { cwd });
    assert.equal(await succeed(['./a.out'], { cwd }), 'handler ran\n');
  });
}

const HOST = `
  #include <dlfcn.h>
  #include <pthread.h>
  #include <stdio.h>
  static void prepare(void) { puts("handler ran"); }
  int main(void) {
    if (HOST_REGISTERS) pthread_atfork(prepare, NULL, NULL);
    void *plugin = dlopen("./plugin.so", RTLD_NOW | MODE);
    if (!HOST_REGISTERS) ((void (*)(void))dlsym(plugin, "add_handler"))();
    return ((int (*)(void))dlsym(plugin, "spawn_child"))();
  }`;

for (const [title, flags] of Object.entries({
  'was registered before libgyre was loaded': ['-DHOST_REGISTERS=1', '-DMODE=0'],
  'belongs to a library that binds to the C library first': [
    ...['-DHOST_REGISTERS=0', '-DMODE=RTLD_DEEPBIND', '-Wl,--no-as-needed'],
    ...shared,
  ],
})) {
  test(`a fork handler runs that ${title}`, async (t) => {
    const cwd = scratch(t, { 'host.c': HOST });
    const plugin = ['-shared', '-fPIC', '-o', 'plugin.so', '-Wl,--no-as-needed', '-lc'];
    await succeed([...cc, source, ...plugin, ...shared], { cwd });
    await succeed([...cc, 'host.c', ...flags], { cwd });
    assert.equal(await succeed(['./a.out'], { cwd }), 'handler ran\n');
  });
}

for (const { title, command } of [
  { title: 'the runtime', command: [gyre] },
  ...nodes.map((each) => ({ title: each.title, command: [gyre, 'exec', '--', each.path] })),
]) {
  test(`${title} starts a child without copying its memory`, async (t) => {
    const cwd = scratch(t, { 'no-fork.c': 'int fork(void) { __builtin_trap(); }' });
    await succeed(['cc', '-shared', '-fPIC', 'no-fork.c', '-o', 'no-fork.so'], { cwd });
    const script = `require('child_process').spawn('echo', ['started'], { stdio: 'inherit' })`;
    const env = { LD_PRELOAD: path.join(cwd, 'no-fork.so') };
    assert.equal(await succeed([...command, '-e', script], { env }), 'started\n');
  });
}
