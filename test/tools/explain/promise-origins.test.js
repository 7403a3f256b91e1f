'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { gyre, run, scratch } = require('../../support/programs');

test("explain traces a promise's reaction to its then() or await", async (t) => {
  const lines = [
    'const later = new Promise((resolve) => setTimeout(resolve, 1));',
    'later.then(() => console.log("then"));',
    '(async () => { await later;',
    '  console.log("await"); })();',
    '(async function* () { await later;',
    '  console.log("generator"); })().next();',
  ];
  const cwd = scratch(t, { 'app.js': lines.join('\n') });
  const { stdout } = await run([gyre, 'explain', 'app.js'], { cwd });
  assert.match(stdout, /app\.js:2 +then\n.*app\.js:3 +await\n.*app\.js:5 +generator\n/);
});
