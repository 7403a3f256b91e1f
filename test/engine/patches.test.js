'use strict';
// Each patch of the engine works, does what V8 does, and is still needed. When only "is still
// needed" fails, upstream has caught up, and the patch can go.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { PATCHES, readPatches } = require('../../engine/patcher');
const { root, build, node26, needsNode26, run, succeed } = require('../support/programs');

const prelude = path.join(root, 'engine/check/prelude.js');
const source = /^QUICKJS_SOURCE:PATH=(.*)$/m.exec(
  fs.readFileSync(`${build}/CMakeCache.txt`, 'utf8'),
)[1];

// A probe of cost does in a moment what would take the stock engine minutes.
const STOCK_CPU_SECONDS = 1;
const stock = ['prlimit', `--cpu=${STOCK_CPU_SECONDS}`, '--core=0', `${build}/engine/stock-shell`];

for (const { name, needlessIf, isOptional } of readPatches()) {
  const probe = ['js', 'mjs'].map((type) => `${PATCHES}/${name}.probe.${type}`).find(fs.existsSync);

  test(`${name} is still needed`, async () => {
    if (needlessIf !== undefined) {
      assert.doesNotMatch(fs.readFileSync(`${source}/quickjs.h`, 'utf8'), new RegExp(needlessIf));
    } else {
      assert.ok(probe ?? isOptional, 'a patch needs a probe, or a needless-if line');
      if (!isOptional) assert.notEqual((await run([...stock, prelude, probe])).code, 0);
    }
  });
  if (probe === undefined) continue;

  test(`${name} works`, async () => {
    for (const shell of [`${build}/engine/engine-shell`, `${build}/asan/engine/engine-shell`])
      if (fs.existsSync(shell)) await succeed([shell, prelude, probe]);
  });

  const isForV8 = !fs.readFileSync(probe, 'utf8').includes('// Not for V8');
  if (isForV8)
    test(`${name} agrees with Node`, needsNode26, () =>
      succeed([node26, '--expose-gc', '-r', prelude, probe]),
    );
}
