'use strict';
// Writes the plan that the scheduler in tools/schedule follows in one run.
const fs = require('node:fs');
const path = require('node:path');

/**
 * @typedef {import('./schedule').Schedule & { random?: { seed: number, steps: number, changes: number } }} Plan
 */

// These only start the program that is meant.
const LAUNCHERS = [
  'npm',
  'npm-cli.js',
  'npx',
  'npx-cli.js',
  'npm-prefix.js',
  'yarn',
  'yarn.js',
  'pnpm',
  'pnpm.cjs',
  '--test',
];

/** @param {string} folder @param {Plan} plan */
function writePlan(folder, { maxDelayMs, skipsWaits, random, departures }) {
  const lines = [
    `tool ${process.pid}`,
    `budget ${Math.round(maxDelayMs)}`,
    skipsWaits ? 'skip' : '',
    random ? `random ${random.seed} ${random.steps} ${random.changes}` : '',
    ...LAUNCHERS.map((name) => `launcher ${name}`),
    ...departures.map(({ process, event, value }) => `depart ${process} ${event} ${value}`),
  ];
  fs.writeFileSync(path.join(folder, 'plan'), `${lines.join('\n')}\n`);
}

module.exports = { writePlan };
