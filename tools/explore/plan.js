'use strict';
// Writes the plan that the scheduler in tools/schedule follows in one run. Each line is a key, a tab
// and a value.
const fs = require('node:fs');
const path = require('node:path');
const { LAUNCHERS } = require('../record/ownership');
const { keyOf, aliasOf } = require('./log');
const { NO_TEST, scopeOf } = require('./schedule');
const { isFault } = require('./variations');

/**
 * @typedef {object} Trial What one run tries in one test, or in a program that has none.
 * @property {import('./schedule').Departure[]} departures
 * @property {number} [seed] For `odds` and `priorities`.
 * @property {Record<string, number>} [odds] By variation: it departs at one chance in so many.
 * @property {{ steps: number, changes: number }} [priorities]
 * @property {boolean} [isVerbose] Whether every step is logged.
 * @property {string} [strategy]
 * @typedef {object} Extras
 * @property {Map<string, Trial>} [trials]
 * @property {string[]} [skipped] Tests.
 * @property {string[]} [faults] The errors that may be injected.
 * @property {boolean} [isVerbose]
 * @property {boolean} [isHarmless] Whether the run ends, of SIGSYS, before it can change anything.
 * @property {boolean} [mayHaveChanged] Whether the program may have been edited since.
 * @property {boolean} [isOff] Whether the program is only watched.
 * @typedef {import('./schedule').Schedule & Extras} Plan
 */

const drawSeed = () => Math.floor(Math.random() * 2 ** 32);

/** @param {string} key @param {Trial} trial */
function linesOfTrial(key, { seed, odds = {}, priorities, isVerbose }) {
  return [
    ...(seed === undefined ? [] : [`seed ${key}\t${seed}`]),
    ...Object.entries(odds).map(([variation, each]) => `odds ${key} ${variation}\t${each}`),
    ...(priorities ? [`priorities ${key}\t${priorities.steps} ${priorities.changes}`] : []),
    ...(isVerbose ? [`verbose ${key}\t`] : []),
  ];
}

/** @param {Plan} plan @param {import('./schedule').Departure[]} departures @param {string[]} faults */
function linesOfChoices(plan, departures, faults) {
  const { test, startMs, without, realTime, skipped = [] } = plan;
  const switches = [
    ...(plan.isVerbose ? ['verbose'] : []),
    ...(plan.isHarmless ? ['harmless'] : []),
    ...(plan.isOff ? ['off all'] : []),
    ...(without.includes('children') ? ['off child'] : []),
    ...(without.includes('workers') ? ['off worker'] : []),
    ...(test?.isAlone ? ['only', `only ${scopeOf(plan)}`] : []),
    ...skipped.map((key) => `skip ${key}`),
    ...realTime.map((key) => `realTime ${key}`),
    ...faults.map((error) => `fault ${error}`),
  ];
  return [
    ...switches.map((each) => `${each}\t`),
    ...(startMs === undefined ? [] : [`startMs ${scopeOf(plan)}\t${startMs}`]),
    ...departures.map((each) => `depart ${each.test} ${keyOf(each)}\t${each.value}`),
    ...(plan.mayHaveChanged ? departures : []).map(
      (each) => `alias ${each.test} ${aliasOf(each)}\t${each.value}`,
    ),
  ];
}

/** Returns what tools/launch needs to start the run. @param {string} folder @param {Plan} plan */
function writePlan(folder, plan) {
  const trials = [...(plan.trials ?? [])];
  const departures = [...plan.departures, ...trials.flatMap(([, trial]) => trial.departures)];
  const faults = plan.faults ?? departures.filter(isFault).map(({ value }) => value);
  // The loops of a test share its budget. In version 1 each had its own.
  const budgeted = plan.isVersion1
    ? []
    : [...new Set([NO_TEST, ...trials.map(([key]) => key), ...departures.map(({ test }) => test)])];
  /** @param {string} name @param {string[]} lines */
  const write = (name, lines) => fs.writeFileSync(path.join(folder, name), `${lines.join('\n')}\n`);
  write('settings', [
    `tool\t${process.pid}`,
    `budget\t${plan.maxDelayMs}`,
    `skipsWaits\t${Number(plan.skipsWaits)}`,
    `isForTests\t${Number(plan.isSuite)}`,
    `isVersion1\t${Number(plan.isVersion1 === true)}`,
    `mayHaveChanged\t${Number(plan.mayHaveChanged === true)}`,
    `hasFaults\t${Number(faults.length > 0)}`,
    ...[...LAUNCHERS, ...(plan.isVersion1 ? ['--test'] : [])].map((name) => `launcher ${name}\t`),
  ]);
  write('trials', [
    ...linesOfChoices(plan, departures, faults),
    ...trials.flatMap(([key, trial]) => linesOfTrial(key, trial)),
    ...budgeted.map((key, index) => `place ${key}\t${index}`),
  ]);
  fs.writeFileSync(path.join(folder, 'delays'), new BigUint64Array(budgeted.length));
  const wishes = [
    `seed:${plan.seed ?? drawSeed()}`,
    ...(plan.isVersion1 ? ['version1'] : []),
    ...(faults.length > 0 ? ['faults'] : []),
  ];
  return { folder, wishes };
}

module.exports = { drawSeed, writePlan };
