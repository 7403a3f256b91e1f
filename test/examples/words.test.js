'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { gyre, root, run, scratch, succeed } = require('../support/programs');

const example = path.join(root, 'examples/words');
const texts = { 'a.txt': 'Turning and turning in the widening gyre', 'b.txt': 'The turning, the' };
const commonest = '3 the\n3 turning\n1 and\n';

const canChroot = spawnSync('unshare', ['-r', '--root=/', 'true']).status === 0;

test('the TypeScript runs as it is', async (t) => {
  const command = [gyre, path.join(example, 'words.ts'), '--top', '3', 'a.txt', 'b.txt'];
  assert.equal(await succeed(command, { cwd: scratch(t, texts) }), commonest);
});

test(
  'compiled, it runs in a root that has only the libraries that were named',
  { skip: !canChroot && 'this needs user namespaces' },
  async (t) => {
    const top = scratch(t, texts);
    const program = path.join(top, 'words');
    const compile = [gyre, 'compile', 'words.ts', '--asset', 'schema.sql', '-o', program];
    const { stdout, stderr } = await run(compile, { cwd: example, env: { PATH: '' } });
    assert.equal(stderr, '');
    const named = stdout.match(/lib\S+\.so\S*/g);
    assert.match(
      named.join(' '),
      /^libc.so.6 (libdl.so.2 )?libm.so.6 (libpthread.so.0 )?libsqlite3.so.0$/,
    );

    const install = (file) =>
      fs.cpSync(file, path.join(top, file), { dereference: true, recursive: true });
    const linked = await succeed(['ldd', program]);
    const folder = path.dirname(/libc\.so\.6 => (\S+)/.exec(linked)[1]);
    // The dynamic loader is part of the C library.
    install(/^\t(\/\S+)/m.exec(linked)[1]);
    const inRoot = (...args) => run(['unshare', '-r', `--root=${top}`, '/words', ...args]);
    for (const name of named.slice(0, -1)) install(path.join(folder, name));
    assert.match((await inRoot()).stderr, /libsqlite3/);

    install(path.join(folder, named.at(-1)));
    assert.equal((await inRoot('--top', '1', 'a.txt')).stdout, '2 turning\n');
    const second = await inRoot('--top', '3', 'b.txt');
    assert.deepEqual([second.stdout, second.stderr, second.code], [commonest, '', 0]);
  },
);
