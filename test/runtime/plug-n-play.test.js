'use strict';
// Yarn's Plug'n'Play, with a stand-in for its hooks. test/package/managers.test.js has the real ones.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { gyre, run, scratch, succeed } = require('../support/programs');

// Only the patched node:fs can see into cache.zip, whose files are really in `unzipped`.
const HOOKS = `const fs = require('fs'), Module = require('module');
  const folders = { modern: 'modern', alias: 'old' };
  function resolveToUnqualified(request) {
    const [name, ...rest] = request.split('/');
    if (!folders[name])
      throw Object.assign(new Error(name + ' is not declared'), { code: 'MODULE_NOT_FOUND' });
    return [__dirname, 'cache.zip/node_modules', folders[name], ...rest].join('/');
  }
  if (module.parent.id === 'internal/preload') {
    for (const name of ['readFileSync', 'statSync', 'lstatSync', 'readdirSync']) {
      const original = fs[name];
      fs[name] = (file, ...rest) => original(file.replace?.('cache.zip', 'unzipped') ?? file, ...rest);
    }
    fs.realpathSync = (file) => file;
    Module.findPnpApi = () => ({ resolveToUnqualified });
    const resolve = Module._resolveFilename;
    Module._resolveFilename = (request, ...rest) =>
      resolve(request === 'alias' ? resolveToUnqualified(request) : request, ...rest);
  }`;

function project(t) {
  const cwd = scratch(t, {
    '.pnp.cjs': HOOKS,
    'package.json': '{}',
    'unzipped/node_modules/modern/package.json': '{ "type": "module", "exports": "./main.js" }',
    'unzipped/node_modules/modern/main.js': 'export { answer } from "alias";',
    'unzipped/node_modules/old/package.json': '{ "main": "lib" }',
    'unzipped/node_modules/old/lib.js': 'exports.answer = 42;',
    'app.js': `import('modern').then(({ answer }) => console.log(answer, require('alias').answer));`,
  });
  const NODE_OPTIONS = `--require ${cwd}/.pnp.cjs --experimental-loader file://${cwd}/.pnp.loader.mjs`;
  return { cwd, env: { NODE_OPTIONS } };
}

test('require and import find what the hooks know', async (t) => {
  const underYarn = project(t);
  assert.equal(await succeed([gyre, 'app.js'], underYarn), '42 42\n');
  assert.match((await run([gyre, '-e', 'import("x")'], underYarn)).stderr, /x is not declared/);
});

test('a compiled program has its packages, and leaves the hooks alone', async (t) => {
  const underYarn = project(t);
  const program = path.join(scratch(t), 'app');
  const command = [gyre, 'compile', 'app.js', '-o', program];
  const refused = await run(command, { cwd: underYarn.cwd });
  assert.equal(refused.code, 2);
  assert.match(refused.stderr, /cannot find '\w+'.*Plug'n'Play/);
  await succeed(command, underYarn);
  fs.rmSync(underYarn.cwd, { recursive: true });
  assert.equal(await succeed([program], { env: underYarn.env }), '42 42\n');
});

test('any other loader is refused, but not by --help or --version', async () => {
  const env = { NODE_OPTIONS: '--experimental-loader ./other.mjs' };
  assert.equal((await run([gyre, '-e', '0'], { env })).code, 9);
  for (const option of ['--help', '--version'])
    assert.match(await succeed([gyre, option], { env }), /gyre/);
});
