'use strict';
// Runs the tools.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { gyre, run, scratch } = require('./programs');

async function explore(cwd, words, options) {
  const result = await run([gyre, 'explore', '--json', 'report.json', ...words], {
    cwd,
    timeoutMs: 240_000,
    ...options,
  });
  assert.ok(result.code < 2 && !/Sanitizer|runtime error/.test(result.stderr), result.stderr);
  return { ...result, ...JSON.parse(fs.readFileSync(path.join(cwd, 'report.json'), 'utf8')) };
}

// Each way of running a program under a tool, for the rules that hold for them all.
const TOOLS = {
  trace: ['trace'],
  'trace --html': ['trace', '--html', 'page.html'],
  explain: ['explain'],
  explore: ['explore', '--runs', '1', '--real-time', '--timeout', '50s'],
  replay: ['replay', 'schedule.json'],
};

// Options that run any of TOOLS in a new folder with `files`, and with an empty TMPDIR in it.
function toolFolder(t, files) {
  const schedule = {
    format: 'gyre-schedule',
    version: 1,
    seed: 1,
    maxDelayMs: 0,
    skipsWaits: false,
    departures: [],
  };
  const cwd = scratch(t, { 'schedule.json': JSON.stringify(schedule), ...files });
  fs.mkdirSync(path.join(cwd, 'tmp'));
  return { cwd, env: { TMPDIR: path.join(cwd, 'tmp') } };
}

module.exports = { TOOLS, explore, toolFolder };
