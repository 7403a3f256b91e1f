'use strict';
// Runs a tool for its report.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { gyre, run } = require('./programs');

async function explore(cwd, words, options) {
  const result = await run([gyre, 'explore', '--json', 'report.json', ...words], {
    cwd,
    timeoutMs: 240_000,
    ...options,
  });
  assert.ok(result.code < 2 && !/Sanitizer|runtime error/.test(result.stderr), result.stderr);
  return { ...result, ...JSON.parse(fs.readFileSync(path.join(cwd, 'report.json'), 'utf8')) };
}

module.exports = { explore };
