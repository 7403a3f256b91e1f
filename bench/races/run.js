'use strict';
// Prints the figures of docs/explore.md: how soon `gyre explore` finds each published race on this
// Node, whether its fix passes, and what a run costs. Each driver takes the name of a package.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { dependencies } = require('./package.json');

const SEEDS = [1, 2, 3];
const RUNS = { broken: 40, fixed: 30 };
const gyre = path.join(__dirname, '../../build/bin/gyre');

/** That of the children that have ended. Linux counts it in hundredths of a second. */
function childrenCpuTicks() {
  const fields = fs.readFileSync('/proc/self/stat', 'latin1').split(') ')[1].split(' ');
  return Number(fields[13]) + Number(fields[14]);
}

/** @param {string} name @param {string} version */
const commandFor = (name, version) => [
  process.execPath,
  path.join(__dirname, `${name}.js`),
  `${name}-${version}`,
];

/** @param {string[]} command @param {(string | number)[]} options @returns {{ runs: number, outcomes: { exit: number, stdout: string, firstRun: number }[] }} */
function explore(command, options) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-races-'));
  spawnSync(gyre, ['explore', ...options.map(String), '--json', 'report.json', '--', ...command], {
    cwd,
  });
  const report = JSON.parse(fs.readFileSync(path.join(cwd, 'report.json'), 'utf8'));
  fs.rmSync(cwd, { recursive: true });
  return report;
}

/** @param {string} name @param {number} seed */
function runsToFind(name, seed) {
  const options = ['--first', '--runs', RUNS.broken, '--seed', seed];
  const { outcomes } = explore(commandFor(name, 'broken'), options);
  return outcomes.find(({ stdout }) => stdout.includes('RACE:'))?.firstRun ?? Infinity;
}

/** @param {string} name */
function checkFix(name) {
  if (!(`${name}-fixed` in dependencies)) return 'none | ';
  const [program, ...args] = commandFor(name, 'fixed');
  const before = childrenCpuTicks();
  const { runs, outcomes } = explore([program, ...args], ['--runs', RUNS.fixed]);
  const explored = childrenCpuTicks();
  for (let run = 0; run < runs; run++) spawnSync(program, args);
  const cost = (explored - before) / (childrenCpuTicks() - explored);
  const passes = outcomes.every(({ exit }) => exit === 0);
  if (!passes) process.exitCode = 1;
  return `${passes ? 'passes' : 'FAILS'} | ${cost.toFixed(2)}×`;
}

const names = Object.keys(dependencies).flatMap((each) => /^(.*)-broken$/.exec(each)?.[1] ?? []);
const firsts = [];
console.log('| Race | First failing run | The fix | CPU of a run |\n| --- | --- | --- | --: |');
for (const name of names) {
  const runs = SEEDS.map((seed) => runsToFind(name, seed));
  firsts.push(...runs);
  console.log(
    `| [${name}](../bench/races/${name}.js) | ${runs.join(', ').replaceAll('Infinity', 'missed')} | ${checkFix(name)} |`,
  );
}
console.log(`\nMedian: ${firsts.sort((a, b) => a - b)[firsts.length >> 1]}`);
if (firsts.includes(Infinity)) process.exitCode = 1;
