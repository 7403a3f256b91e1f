'use strict';
// Prints the table of docs/explore.md: how soon `gyre explore` finds each sample race on this Node,
// and how often plain runs meet it.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const PLAIN_RUNS = 100;
const gyre = path.join(__dirname, '../build/bin/gyre');
const folder = path.join(__dirname, '../test/cases/races');

/** @param {string} script */
function runsToFind(script) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-races-'));
  const words = ['explore', '--first', '--json', 'report.json', '--', process.execPath, script];
  spawnSync(gyre, words, { cwd });
  const [outcome] = JSON.parse(fs.readFileSync(path.join(cwd, 'report.json'), 'utf8')).outcomes;
  fs.rmSync(cwd, { recursive: true });
  return outcome.exit === 0 ? 'not found' : outcome.firstRun;
}

/** @param {string} script */
const plainFailures = (script) =>
  Array.from({ length: PLAIN_RUNS }, () => spawnSync(process.execPath, [script])).filter(
    ({ status }) => status !== 0,
  ).length;

console.log('| Race | Runs to find | Plain failures |\n| --- | --: | --: |');
for (const file of fs.readdirSync(folder).filter((name) => /^(?!safe-).*\.js$/.test(name))) {
  const script = path.join(folder, file);
  const link = `[${path.basename(file, '.js')}](../test/cases/races/${file})`;
  console.log(`| ${link} | ${runsToFind(script)} | ${plainFailures(script)} |`);
}
