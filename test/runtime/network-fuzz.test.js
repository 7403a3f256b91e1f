'use strict';
// Short seeded runs. For a long one: gyre test/runtime/fixtures/fuzz-http.js SEED ROUNDS
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { gyre, run } = require('../support/programs');

for (const [parser, rounds] of Object.entries({ http: 1500, ipc: 80 })) {
  test(`the ${parser} parser survives damaged messages`, async () => {
    const script = path.join(__dirname, `fixtures/fuzz-${parser}.js`);
    const { code, stdout, stderr } = await run([gyre, script, '1', `${rounds}`]);
    assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
    const { accepted, refused } = JSON.parse(stdout);
    assert.equal(accepted + refused, rounds);
    assert.ok(Math.min(accepted, refused) > rounds / 10, stdout);
  });
}
