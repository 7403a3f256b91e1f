'use strict';
// A package manager's files are not the program's own.
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { build, gyre, scratch, succeed } = require('../../support/programs');

const { isLauncher, packageAt } = require(path.join(build, 'share/gyre/tools/record/ownership'));

const PACKAGES = {
  '.pnp.cjs': 'yarn',
  '.yarn/releases/yarn-4.9.1.cjs': 'yarn',
  '.yarn/cache/ms.zip/node_modules/ms/index.js': 'ms',
  '.yarn/__virtual__/a/0/cache/a.zip/node_modules/@b/a/index.js': '@b/a',
  '.cache/node/corepack/v1/pnpm/10.0.0/dist/pnpm.cjs': 'pnpm',
  'node_modules/.pnpm/ms@2/node_modules/ms/index.js': 'ms',
  '.yarn/__virtual__/ui/1/packages/ui/index.js': undefined,
  'src/yarn/pnp.js': undefined,
};

test('files and scripts are known by their paths', () => {
  for (const [file, name] of Object.entries(PACKAGES))
    assert.deepEqual([packageAt(file), packageAt(`/app/${file}`)], [name, name], file);
  const scripts = ['/app/.yarn/releases/yarn-4.9.1.cjs', '/usr/bin/pnpm', '/app/yarn/main.js'];
  assert.deepEqual(scripts.map(isLauncher), [true, true, false]);
});

test("the program's line is found beneath any number of their frames", async (t) => {
  const files = Object.keys(PACKAGES).filter((file) => PACKAGES[file]);
  const relay = 'module.exports = function relay(n, then) { n ? relay(n - 1, then) : then(); };';
  const print = `setImmediate.bind(null, console.log, 'printed')`;
  const cwd = scratch(t, {
    ...Object.fromEntries(files.map((file) => [file, relay])),
    'app.js': files.map((file) => `require('./${file}')(8, ${print});`).join('\n'),
  });
  const lines = (await succeed([gyre, 'explain', 'app.js'], { cwd })).match(/\S+(?= +printed)/g);
  assert.deepEqual(
    lines,
    files.map((_, index) => `app.js:${index + 1}`),
  );
});
