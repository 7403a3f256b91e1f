'use strict';
// Runs the tools.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { root, gyre, run, scratch } = require('./programs');

const cases = path.join(root, 'test/cases/diagnose');
const SPIN = 'function spin(ms) { for (const end = Date.now() + ms; Date.now() < end; ); }';

async function trace(t, words, options) {
  const json = path.join(scratch(t), 'report.json');
  const result = await run([gyre, 'trace', '--json', json, ...words], { cwd: cases, ...options });
  assert.ok(fs.existsSync(json), result.stderr);
  const report = JSON.parse(fs.readFileSync(json, 'utf8'));
  const told = report.findings.map(({ summary, details }) => [summary, ...details].join('\n'));
  const blamed = report.findings.flatMap(({ culprit }) => culprit.map((frame) => frame.function));
  return {
    ...result,
    report,
    blamed,
    tells: (pattern) =>
      assert.ok(
        told.some((text) => pattern.test(text)),
        `${pattern} in\n${result.stderr}`,
      ),
  };
}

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

module.exports = { SPIN, TOOLS, cases, explore, trace, toolFolder };
