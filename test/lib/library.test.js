'use strict';
// libgyre from outside: its ABI, its exports, and the model's verdict.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { root, build, gyre, needsLibuv, run, scratch, succeed } = require('../support/programs');

const libuv = path.join(build, 'libuv');
const library = path.join(build, 'lib/libgyre.so');

async function exportsOf(file) {
  const listing = await succeed(['nm', '-D', '--defined-only', file]);
  return listing.match(/(?<= [A-Z] )\S+/g).sort();
}

// Through this one it learns of fork handlers.
const INTERPOSED = '__register_atfork';

test(
  'it exports exactly what libuv does, gyre_ names and one of the C library',
  needsLibuv,
  async () => {
    const [ours, theirs] = await Promise.all(
      [library, path.join(libuv, 'lib/libuv.so.1')].map(exportsOf),
    );
    assert.deepEqual(
      ours.filter((name) => !name.startsWith('gyre_')),
      [INTERPOSED, ...theirs.filter((name) => name.startsWith('uv_'))],
    );
    assert.equal(ours.filter((name) => name.startsWith('uv_')).length, 318);
  },
);

test('the tests call every exported function', async () => {
  const imported = await succeed([
    'nm',
    '-D',
    '--undefined-only',
    path.join(build, 'test/lib-tests'),
  ]);
  const called = new Set(imported.match(/\b(uv|gyre|_)_\w+/g));
  assert.deepEqual(
    (await exportsOf(library)).filter((name) => !called.has(name)),
    [],
  );
});

test('it needs only the C library', async () => {
  assert.deepEqual(
    (await succeed(['readelf', '-d', library])).match(/(?<=NEEDED.*\[)lib.*(?=\])/g),
    ['libc.so.6'],
  );
});

// libuv's documented fields, and the private ones that real programs read.
const FIELDS = {
  uv_loop_t: 'data active_handles active_reqs.count',
  uv_handle_t: 'data loop type close_cb flags u.fd',
  uv_req_t: 'data type',
  uv_stream_t: 'write_queue_size alloc_cb read_cb io_watcher.fd',
  uv_pipe_t: 'ipc pipe_fname',
  uv_udp_t: 'send_queue_size send_queue_count io_watcher.fd',
  uv_poll_t: 'poll_cb io_watcher.fd',
  uv_timer_t: 'timeout',
  uv_signal_t: 'signal_cb signum',
  uv_process_t: 'exit_cb pid',
  uv_fs_event_t: 'path',
  uv_connect_t: 'cb handle',
  uv_write_t: 'cb send_handle handle',
  uv_shutdown_t: 'cb handle',
  uv_udp_send_t: 'cb handle',
  uv_work_t: 'loop work_cb after_work_cb',
  uv_random_t: 'loop',
  uv_getaddrinfo_t: 'loop addrinfo',
  uv_getnameinfo_t: 'loop host service',
  uv_fs_t: 'fs_type loop cb result ptr path statbuf new_path bufs',
  uv_dir_t: 'dirents nentries',
  uv_dirent_t: 'name type',
  uv_stat_t:
    'st_dev st_mode st_nlink st_uid st_gid st_rdev st_ino st_size st_blksize st_blocks st_flags st_gen st_atim st_mtim st_ctim st_birthtim',
  uv_statfs_t: 'f_type f_bsize f_blocks f_bfree f_bavail f_files f_ffree f_frsize',
  uv_process_options_t: 'exit_cb file args env cwd flags stdio_count stdio uid gid',
  uv_stdio_container_t: 'flags data',
  uv_interface_address_t: 'name phys_addr is_internal address netmask',
  uv_cpu_info_t: 'model speed cpu_times.user cpu_times.irq',
  uv_passwd_t: 'username uid gid shell homedir',
  uv_group_t: 'groupname gid members',
  uv_rusage_t: 'ru_stime ru_maxrss ru_nivcsw',
  uv_metrics_t: 'loop_count events events_waiting',
  uv_utsname_t: 'release version machine',
  uv_thread_options_t: 'flags stack_size',
  uv_timespec64_t: 'tv_nsec',
  uv_timeval64_t: 'tv_usec',
  uv_lib_t: 'handle errmsg',
};

test("sizes, offsets and constants equal the installed libuv's", needsLibuv, async (t) => {
  const header = await succeed([
    'cc',
    '-E',
    '-dD',
    '-P',
    path.join(libuv, 'include/uv.h'),
    `-I${libuv}/include`,
  ]);
  const numbers = [
    ...header.matchAll(/^#define (UV_[A-Z]\w+) [(\dO_]|^\s+(UV_[A-Z]\w+)(?: =|,|$)/gm),
  ].map((match) => match[1] ?? match[2]);
  const errors = header.match(/(?<=\b)UV_(E[A-Z0-9_]+|UNKNOWN)(?= =)/g);
  const constants = [...new Set([...numbers, ...errors])].filter(
    (name) => !/^UV_(VERSION_|FS_UTIME_|EXTERN)|_FIELDS$/.test(name),
  );
  assert.ok(constants.length > 150);
  const types = [...new Set(header.match(/(?<=^(?:typedef .*|\}) )uv_\w+_t(?=;)/gm))].filter(
    (name) => !name.startsWith('uv__'),
  );
  const facts = [
    ...constants,
    ...types.map((type) => `sizeof(${type})`),
    ...Object.entries(FIELDS).flatMap(([type, fields]) =>
      fields.split(' ').map((field) => `offsetof(${type}, ${field})`),
    ),
  ];
  const lines = facts.map((fact) => `printf("${fact} %ld\\n", (long)${fact});`);
  const cwd = scratch(t, {
    'abi.c': `#include <uv.h>\nint main(void) {\n${lines.join('\n')}\n}\n`,
  });
  const [ours, theirs] = await Promise.all(
    [root, libuv].map(async (prefix, index) => {
      await succeed(['cc', '-D_GNU_SOURCE', 'abi.c', `-I${prefix}/include`, '-o', `abi${index}`], {
        cwd,
      });
      return (await succeed([`./abi${index}`], { cwd })).split('\n');
    }),
  );
  assert.deepEqual(ours, theirs);
});

test('a program written for libuv builds as C or C++ with only its flags changed', async (t) => {
  const cwd = scratch(t);
  const flags = [
    `-I${root}/include`,
    `-L${build}/lib`,
    `-Wl,-rpath,${build}/lib`,
    '-lgyre',
    '-Wall',
    '-Werror',
  ];
  for (const compiler of [
    ['cc', '-std=gnu99'],
    ['c++', '-x', 'c++'],
  ]) {
    await succeed([...compiler, path.join(root, 'test/programs/version.c'), ...flags], { cwd });
    assert.equal(await succeed(['./a.out'], { cwd }), '1.52.1-gyre\n');
  }
});

test(
  'random sequences of operations look the same on both pollers and on libuv',
  needsLibuv,
  async () => {
    const model = (program, GYRE_POLLER) =>
      succeed([path.join(build, program), '--child', 'model'], { env: { GYRE_POLLER } });
    const expected = (await model('test/lib-tests-libuv')).split('\n');
    assert.ok(expected.length > 1000);
    const hasRing =
      (await run([gyre, '-e', 'setImmediate(() => {})'], { env: { GYRE_POLLER: 'uring' } }))
        .code === 0;
    for (const [program, poller] of [
      ['test/lib-tests', 'epoll'],
      ['test/lib-tests', hasRing ? 'uring' : ''],
      ['asan/test/lib-tests', ''],
    ]) {
      if (!fs.existsSync(path.join(build, program))) continue;
      const lines = (await model(program, poller)).split('\n');
      for (const [seed, line] of expected.entries()) assert.equal(lines[seed], line);
    }
  },
);

test('with io_uring refused, a busy server runs on epoll unprompted', async () => {
  const script = `
    const http = require('http');
    const server = http.createServer((req, res) => res.end('hello')).listen(0, '127.0.0.1', async () => {
      for (let i = 0; i < 2000; i++) await new Promise(setImmediate);
      http.get({ port: server.address().port, host: '127.0.0.1', agent: false }, (res) => res.pipe(process.stdout));
      server.once('request', () => server.close());
    });`;
  assert.equal(
    await succeed([
      path.join(build, 'test/lib-tests'),
      '--child',
      'without_io_uring',
      gyre,
      '-e',
      script,
    ]),
    'hello',
  );
});
