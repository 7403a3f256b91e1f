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

test('Yarn 4, with ES modules and a package in a zip archive', async (t) => {
  const top = scratch(t, {
    'package/package.json': JSON.stringify({
      name: 'sum',
      version: '1.0.0',
      type: 'module',
      exports: './sum.js',
    }),
    'package/sum.js': 'export const sum = (a, b) => a + b;',
    'shop/package.json': JSON.stringify({
      type: 'module',
      scripts: { test: 'node --test read.test.js' },
    }),
    'shop/app.ts': `import { sum } from 'sum'; console.log(sum(1, 2) as number);`,
    'shop/app.cjs': `console.log(require('sum').sum(1, 2));`,
    'shop/read.test.js': `import assert from 'node:assert';
      import fs from 'node:fs';
      import { test } from 'node:test';
      test('reads in time', async () => {
        let isRead = false;
        fs.readFile('app.ts', () => (isRead = true));
        await new Promise((resolve) => setTimeout(resolve, 200));
        assert.ok(isRead);
      });`,
  });
  project.installNode(top, officialNode(process.arch));
  fs.symlinkSync(path.join(__dirname, 'node_modules/yarn-4/bin/yarn.js'), `${top}/bin/yarn`);
  fs.copyFileSync(released('.tgz'), path.join(top, 'gyre.tgz'));
  const env = [
    ...project.cleanEnvironment(top, `${top}/bin:/usr/bin:/bin`),
    'YARN_ENABLE_TELEMETRY=0',
  ];
  const shell = (line) =>
    run([...env, 'sh', '-c', line], { cwd: `${top}/shop`, timeoutMs: 300_000 });
  async function check(line, expected, status = 0) {
    const { code, stdout, stderr } = await shell(line);
    assert.equal(code, status, `${line}\n${stdout}${stderr}`);
    assert.match(stdout, expected);
    return stdout + stderr;
  }

  await check('tar -C .. -czf ../sum.tgz package', /^$/);
  await check('yarn add --mode skip-build gyre@file:../gyre.tgz sum@file:../sum.tgz', /Done/);
  await check('yarn gyre --version', /^gyre \d/);
  await check('yarn gyre explain app.ts', /microtask +3/);
  for (const file of ['app.ts', 'app.cjs']) {
    await check(`yarn gyre ${file}`, /^3\n$/);
    await check(`yarn gyre compile ${file} -o app`, /with 1 package/);
    await check('./app && yarn exec ./app', /^3\n3\n$/);
  }
  await check('yarn gyre explore --first --seed 1 -- yarn test', / at read\.test\.js:6/, 1);
  const report = await check('yarn gyre trace --threshold 10ms -- yarn test', /reads in time/);
  assert.doesNotMatch(report, /\.pnp\.|\[node yarn/);
});
