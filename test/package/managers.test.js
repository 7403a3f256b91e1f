'use strict';
// The released npm package under pnpm and Yarn.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { run, scratch } = require('../support/programs');
const project = require('../support/npm-project');
const { released, officialNode } = require('./released');

const MANAGERS = [
  {
    title: 'pnpm',
    name: 'pnpm',
    file: `@pnpm/exe.linux-${process.arch}/pnpm`,
    add: 'add -D --offline --ignore-scripts ../gyre.tgz',
  },
  {
    title: 'Yarn 1',
    name: 'yarn',
    file: 'yarn-1/bin/yarn.js',
    add: 'add -D --offline --ignore-scripts file:../gyre.tgz',
  },
  {
    title: "Yarn 4, with Plug'n'Play",
    name: 'yarn',
    file: 'yarn-4/bin/yarn.js',
    add: 'add -D --mode skip-build gyre@file:../gyre.tgz',
  },
];

for (const { title, name, file, add } of MANAGERS) {
  test(title, async (t) => {
    const top = scratch(t);
    const cwd = project.writeProject(top);
    project.installNode(top, officialNode(process.arch));
    fs.symlinkSync(path.join(__dirname, 'node_modules', file), path.join(top, 'bin', name));
    fs.copyFileSync(released('.tgz'), path.join(top, 'gyre.tgz'));
    const env = [
      ...project.cleanEnvironment(top, `${top}/bin:/usr/bin:/bin`),
      'YARN_ENABLE_TELEMETRY=0',
      // As root, Yarn 1 would use a cache of the system's, which knows a tarball by its name.
      ...(title === 'Yarn 1' ? [`YARN_CACHE_FOLDER=${top}/cache`] : []),
    ];
    const shell = (line) => run([...env, 'sh', '-c', line], { cwd, timeoutMs: 300_000 });

    const added = await shell(`${name} ${add}`);
    assert.equal(added.code, 0, added.stdout + added.stderr);
    await project.checkJobs(shell, { gyre: `${name} gyre`, test: `${name} test` });
    await shell(`${name} gyre trace --json report.json -- node -e 0`);
    assert.ok(fs.existsSync(path.join(cwd, 'report.json')));
    await project.checkEndings(shell, `${name} gyre`);
    await project.checkEndings(shell, `${name} run loop`);
  });
}
