'use strict';
// The options of inner tools that stepped aside for this one. cli/nesting.c leaves lines of a
// tool's name, a tab and its options.
const fs = require('node:fs');
const path = require('node:path');
const { printable } = require('../words');

/** @type {Set<string>} */
const lines = new Set();

/** @param {string} folder A run's. */
function takeSteppedAside(folder) {
  const file = path.join(folder, 'stepped-aside');
  if (!fs.existsSync(file)) return;
  for (const line of fs.readFileSync(file, 'utf8').split('\n').slice(0, -1)) lines.add(line);
  fs.rmSync(file);
}

function printSteppedAside() {
  for (const [tool, options] of [...lines].map((line) => line.split('\t'))) {
    const text = `an inner \`gyre ${tool}\` stepped aside, so its ${options} had no effect`;
    process.stderr.write(`gyre: ${printable(text)}\n`);
  }
}

module.exports = { takeSteppedAside, printSteppedAside };
