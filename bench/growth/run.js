'use strict';
// Usage: node bench/growth/run.js [--runtime PROGRAM] [ROW...]
// Runs each row at sizes N and 10 N. Linear work then costs 10 times as much and quadratic work 100
// times, so a row fails if its cost grows more than 20 times. The cost is CPU time or kept memory,
// which other load on the machine hardly changes.
const path = require('node:path');
const { parseArgs } = require('node:util');
const { output, script } = require('../runner/measure');
const rows = require('./rows');

const MOST_GROWTH = 20;
const RUNS = 3;
// Less than a millisecond or a mebibyte is noise.
const LEAST_COST = 1;
const GYRE = path.join(__dirname, '../../build/bin/gyre');

function cost(runtime, name, scale) {
  const args = ['--expose-gc', script('growth/measure.js'), name, String(scale)];
  const run = () => Number(output({ command: [runtime] }, args));
  return Math.min(...Array.from({ length: RUNS }, run));
}

// Prints a Markdown table, and returns whether every row passed.
function checkGrowth(runtime = GYRE, names = Object.keys(rows)) {
  console.log('| growth | N | 10 N | Ratio |\n| --- | --- | --- | --- |');
  const failures = names.filter((name) => {
    const [small, large] = [1, 10].map((scale) => cost(runtime, name, scale));
    const growth = large / Math.max(small, LEAST_COST);
    const fails = growth > MOST_GROWTH;
    const show = (value) => `${value.toFixed(1)} ${rows[name].memory ? 'MiB' : 'ms'}`;
    const ratio = `${growth.toFixed(1)}×${fails ? ', too much' : ''}`;
    console.log(`| ${name} | ${show(small)} | ${show(large)} | ${ratio} |`);
    return fails;
  });
  return failures.length === 0;
}

function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { runtime: { type: 'string' } },
  });
  const unknown = positionals.find((name) => !Object.hasOwn(rows, name));
  if (unknown) {
    console.error(`No row is named ${unknown}. Choose from: ${Object.keys(rows).join(' ')}`);
    process.exit(2);
  }
  if (!checkGrowth(values.runtime, positionals.length > 0 ? positionals : undefined))
    process.exitCode = 1;
}

if (require.main === module) main();

module.exports = { checkGrowth };
