'use strict';
// Usage: node bench/run.js [--rounds N] [--quick] [SUITE|WORKLOAD...]
// Prints a Markdown table for each suite, and saves the figures as build/bench/SUITE.json.
// --quick skips the extra rounds that a difference under 10% needs.
// The suite `growth` is in growth/, and is not a comparison.
const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { checkGrowth } = require('./growth/run');
const { compare } = require('./runner/compare');
const suites = require('./runner/suites');

const number = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 }).format;
const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

async function runSuite(suite, workloads, rounds) {
  const [baseline, ...rivals] = suite.contenders.map(({ name }) => name);
  if (suite.checksNoise) rivals.push(`${baseline} again`);
  const heading = [suite.name, baseline, ...rivals, 'Rounds'];
  printRow(heading);
  printRow(heading.map(() => '---'));

  const rows = [];
  for (const workload of workloads) {
    for (const row of await compare(suite, workload, rounds)) {
      const describe = ({ value, ratio }) =>
        suite.showsValues ? number(value) : `${number(ratio)}×`;
      printRow([
        row.name,
        `${number(row.cells[baseline].value)} ${row.unit}`,
        ...rivals.map((name) => (row.cells[name] ? describe(row.cells[name]) : '')),
        row.rounds,
      ]);
      rows.push(row);
    }
  }
  if (suite.showsMean) {
    const product = (name) => rows.reduce((all, { cells }) => all * cells[name].ratio, 1);
    const means = rivals.map((name) => `${number(product(name) ** (1 / rows.length))}×`);
    printRow(['geometric mean', '', ...means, '']);
  }
  console.log();
  return rows;
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { rounds: { type: 'string', default: '5' }, quick: { type: 'boolean' } },
  });
  const known = suites.flatMap((suite) => [suite, ...suite.workloads]).map(({ name }) => name);
  known.push('growth');
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) {
    console.error(`No benchmark is named ${unknown}. Choose from: ${known.join(' ')}`);
    process.exit(2);
  }

  const isChosen = ({ name }) => positionals.length === 0 || positionals.includes(name);
  for (const suite of suites) {
    if (values.quick) suite.checksNoise = false;
    const workloads = isChosen(suite) ? suite.workloads : suite.workloads.filter(isChosen);
    if (workloads.length === 0) continue;
    const rows = await runSuite(suite, workloads, Number(values.rounds));
    const file = path.join(__dirname, `../build/bench/${suite.name}.json`);
    if (isChosen(suite)) fs.writeFileSync(file, JSON.stringify(rows));
  }
  if (isChosen({ name: 'growth' }) && !checkGrowth()) process.exitCode = 1;
}

main();
