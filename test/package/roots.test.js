'use strict';
// The released packages in a root that has only glibc 2.28, a shell and the official Node.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { root, run, scratch, succeed } = require('../support/programs');
const project = require('../support/npm-project');
const { released, officialNode } = require('./released');

const SYSTEMS = [
  { arch: 'x64', processor: 'x86_64', debian: 'amd64' },
  { arch: 'arm64', processor: 'aarch64', debian: 'arm64' },
];
const NODES_LIBRARIES = ['libstdc++.so.6', 'libgcc_s.so.1'];

function makeRoot(top, { arch, processor }) {
  const deps = path.join(root, '.deps', arch);
  const glibc = `${deps}/${processor}-conda-linux-gnu/sysroot/lib64`;
  fs.cpSync(glibc, `${top}/lib64`, { recursive: true, verbatimSymlinks: true });
  for (const name of NODES_LIBRARIES)
    fs.copyFileSync(`${deps}/lib/${name}`, `${top}/lib64/${name}`);
  for (const name of ['dev', 'proc', 'tmp']) fs.mkdirSync(`${top}/${name}`);
  project.installNode(`${top}/usr`, officialNode(arch));
  fs.symlinkSync('lib64', `${top}/lib`);
  fs.symlinkSync('usr/bin', `${top}/bin`);
  for (const name of ['sh', 'env'])
    fs.copyFileSync(`${deps}/debian/bin/busybox`, `${top}/usr/bin/${name}`);
}

for (const system of SYSTEMS) {
  const { arch, processor, debian } = system;

  test(`glibc 2.28 on ${arch}`, async (t) => {
    const top = scratch(t);
    makeRoot(top, system);
    const folder = path.basename(project.writeProject(top));
    fs.copyFileSync(released('.tgz'), `${top}/gyre.tgz`);
    const inRoot = [
      ...['unshare', '-Urmn', path.join(__dirname, 'enter-root'), top, processor],
      ...project.cleanEnvironment('/tmp', '/usr/bin'),
    ];
    const shell = (line) =>
      run([...inRoot, 'sh', '-c', `cd '/${folder}' && ${line}`], { timeoutMs: 600_000 });
    const binary = `node_modules/gyre/${arch}/bin/gyre`;

    await t.test('the npm package finds a race, names a stall and runs TypeScript', async () => {
      const glibc = await shell('node -p "process.report.getReport().header.glibcVersionRuntime"');
      assert.equal(glibc.stdout, '2.28\n', glibc.stderr);
      const { code, stderr } = await shell('npm install -D --ignore-scripts /gyre.tgz');
      assert.equal(code, 0, stderr);
      await project.checkJobs(shell, { arch });
    });

    await t.test('the runtime names each library that it misses', async () => {
      for (const [program, named] of [
        ['crypto.createHash("md5")', /OpenSSL 3.*libcrypto\.so\.3/],
        ['new Intl.NumberFormat()', /ICU 60 or later/],
        ['require("node:sqlite")', /libsqlite3/],
      ])
        assert.match((await shell(`${binary} -e '${program}'`)).stderr, named);
    });

    await t.test('a compiled program runs', async () => {
      const { stdout, stderr } = await shell(`${binary} compile app.ts -o app && ./app`);
      assert.match(stdout, /libc.so.6 libdl.so.2 libm.so.6 libpthread.so.0 +libc6/);
      assert.match(stdout, new RegExp(`^hello, ${arch} true$`, 'm'), stderr);
    });

    await t.test('the .deb and the tarball take over Node', async () => {
      const deb = released(`_${debian}.deb`);
      assert.equal(await succeed(['dpkg-deb', '-f', deb, 'Depends']), 'libc6 (>= 2.28)\n');
      await succeed(['dpkg-deb', '-x', deb, `${top}/deb`]);
      fs.mkdirSync(`${top}/tar`);
      const tarball = released(`${processor}.tar.gz`);
      await succeed(['tar', 'xf', tarball, '-C', `${top}/tar`, '--strip-components=1']);
      for (const prefix of ['/deb/usr', '/tar']) {
        const { stdout, stderr } = await shell(
          `LD_PRELOAD=${prefix}/lib/libgyre.so.1 node -e 0 &&
           ${prefix}/bin/gyre exec -- node -p process.versions.uv`,
        );
        assert.deepEqual([stdout, stderr], ['1.52.1-gyre\n', '']);
      }
    });
  });
}
