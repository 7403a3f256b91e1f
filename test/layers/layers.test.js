'use strict';

// Every #include and require() of the source points down the table of layers, and none in a circle.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { dependenciesOf } = require('./dependencies');
const { findCircles, findViolations } = require('./rules');
const table = require('./table');

const root = path.resolve(__dirname, '../..');

/** The folders that hold no part of the product. Any other needs a row in the table. */
const OUTSIDE = /^(bench|cmake|docs|examples|packaging|scripts|test)\/|^[^/]*$/;
/** Scripts that the engine's self-check runs, some of them malformed on purpose. */
const ENGINE_CHECKS = /\.probe\.m?js$|^engine\/check\/modules\//;

function trackedSource() {
  const files = execFileSync('git', ['ls-files', '-z'], { cwd: root, encoding: 'utf8' })
    .split('\0')
    .filter((file) => !OUTSIDE.test(file) && !ENGINE_CHECKS.test(file))
    .filter((file) => fs.existsSync(path.join(root, file)));
  return new Map(files.map((file) => [file, fs.readFileSync(path.join(root, file), 'utf8')]));
}

/** @param {Record<string, string>} files */
const planted = (files) => dependenciesOf(new Map(Object.entries(files)));

const source = trackedSource();
const dependencies = dependenciesOf(source);

test('each folder depends only on the layers below it', () => {
  assert.deepEqual(findViolations(dependencies, table), []);
});

test('no files depend on each other in a circle', () => {
  assert.deepEqual(findCircles(dependencies), []);
});

test('every row of the table names source that was read', () => {
  const users = [...source.keys()].map((file) => `${file}/`);
  for (const layer of table.LAYERS) {
    assert.ok(
      users.some((user) => user.startsWith(`${layer.path}/`)),
      layer.path,
    );
  }
  for (const file of Object.keys({ ...table.PRIVATE, ...table.UNTRACKED }))
    assert.ok(source.has(file), file);
});

test('finds an include that points up, sideways or behind a public header', () => {
  const found = planted({
    'include/uv.h': '',
    'engine/include/engine.h': '',
    'engine/patches/private.h': '',
    'src/base/list.h': '#include "uv.h"\n#include "loop/state.h"',
    'src/loop/state.h': '#include <stdio.h>',
    'src/net/socket.h': '#include "base/list.h"',
    'src/fs/file.c': '#  include "../net/socket.h"',
    'runtime/bind/timers.h': '#include <engine.h>\n#include <uv.h>\n#include <loop/state.h>',
    'runtime/core/heap.c': '#include "bind/timers.h"\n#include "../../engine/patches/private.h"',
  });
  assert.deepEqual(findViolations(found, table), [
    'src/base/list.h may not use src/loop/state.h',
    'src/fs/file.c may not use src/net/socket.h',
    'runtime/bind/timers.h may not use src/loop/state.h',
    'runtime/core/heap.c may not use runtime/bind/timers.h',
    'runtime/core/heap.c may not use engine/patches/private.h',
  ]);
});

test('finds a require that points up, is private, is computed or is in no layer', () => {
  const found = planted({
    'cli/tool.js': '',
    'runtime/lib/stream/readable.js': '',
    'runtime/lib/a.js': "const later = () => require('../../cli/tool');",
    'runtime/lib/b.js': "require('./stream/readable'); require(`./${name}`);",
    'runtime/lib/c.js': "// require('../../cli/tool')\nconst text = \"require('./gone')\";",
    'stray/d.js': "require('../cli/tool');",
  });
  assert.deepEqual(findViolations(found, table), [
    'runtime/lib/a.js may not use cli/tool.js',
    'runtime/lib/b.js must use classes.js in place of runtime/lib/stream/readable.js',
    'runtime/lib/b.js uses `./${name}`, which is no known file',
    'stray/d.js is in no layer',
  ]);
});

test("finds a circle of headers, and one through a lazy require and a Node module's name", () => {
  const found = planted({
    'src/os/a.h': '#include "b.h"\n#include "c.h"',
    'src/os/b.h': '#include "os/a.h"\n#include "c.h"',
    'src/os/c.h': '',
    'runtime/lib/net/index.js':
      "module.exports = { get Socket() { return require('./socket'); } };",
    'runtime/lib/net/socket.js': "require('node:net');",
  });
  assert.deepEqual(findCircles(found), [
    'src/os/a.h -> src/os/b.h -> src/os/a.h',
    'runtime/lib/net/index.js -> runtime/lib/net/socket.js -> runtime/lib/net/index.js',
  ]);
});
