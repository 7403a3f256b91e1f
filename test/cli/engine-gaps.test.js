'use strict';
// Each folder of runtime/gaps mends something in QuickJS. When one of these fails, the bare engine
// has gained what it lacked, and that folder can go. test/cases/engine checks the mended behaviour.
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { gyre, root, run } = require('../support/programs');

const engine = path.join(root, '.deps/conda/bin/qjs');
const env = { TZ: 'EST5EDT,M3.2.0,M11.1.0' };

const probes = {
  'async-name': 'class A { async; } console.log(true)',
  bigint: 'let x = 2n ** 64n; console.log(--x < 2n ** 64n && -5n < -0.5)',
  'date-text': 'console.log(Date.parse("1970-01-01t00:00:01z") === 1000)',
  'for-await': `async function* g() { try { yield } finally { await 0; await 0; closed = true } }
    let closed = false;
    (async () => { for await (const _ of g()) break; console.log(closed) })()`,
  'for-of-yield': 'function* g() { for (const _ of yield); } console.log(true)',
  'local-time': 'console.log(new Date(2024, 2, 10, 5).getHours() === 5)',
  'missing-builtins': 'console.log(!!(Symbol.dispose && Array.fromAsync && Uint8Array.fromHex))',
  'native-text': 'console.log(!String(parseInt).includes("\\n"))',
  'regexp-statics': '/(a)/.test("a"); console.log(RegExp.$1 === "a")',
  'stack-depth': 'const f = (n) => n === 0 || f(n - 1) === true; console.log(f(9000))',
  'stacked-labels': 'a: b: for (const _ of [1]) continue a; console.log(true)',
  'stack-trace':
    'console.log(new Error("x").stack.startsWith("Error: x") && !!Error.captureStackTrace)',
  'weak-map-cycles': `const map = new WeakMap();
    const watch = (key) => (map.set(key, { key }), new WeakRef(key));
    const reference = watch({});
    const churn = () => Array.from({ length: 300000 }, () => ({})).length;
    churn(); churn(); console.log(reference.deref() === undefined)`,
};

for (const [folder, probe] of Object.entries(probes)) {
  test(`gaps/${folder} works and is still needed`, async () => {
    assert.equal((await run([gyre, '-e', probe], { env })).stdout, 'true\n');
    assert.notEqual((await run([engine, '-e', probe], { env })).stdout, 'true\n');
  });
}

test('gaps/young-cycles frees cycles long before the engine would', async () => {
  const probe = `const before = process.memoryUsage().heapUsed;
    let most = 0;
    (function turn(left) {
      const cycle = { padding: 'x'.repeat(10000) };
      cycle.self = cycle;
      most = Math.max(most, process.memoryUsage().heapUsed - before);
      if (left > 0) setImmediate(turn, left - 1);
      else console.log(most);
    })(500)`;
  const { stdout } = await run([gyre, '-e', probe]);
  assert.ok(Number(stdout) > 10000 && Number(stdout) < 500000, stdout);
});
