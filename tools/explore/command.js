'use strict';
// `gyre explore`: runs a program or a test suite under other legal orders of its events.
const fs = require('node:fs');
const path = require('node:path');
const { parseArguments } = require('../arguments');
const { ToolError } = require('../errors');
const { onSignal, takeSignals } = require('../launch/signals');
const { checkTarget } = require('../launch/target');
const { counted } = require('../words');
const { diagnose } = require('./diagnose');
const { hasFailed } = require('./endings');
const { reportAsJunit } = require('./junit');
const { alwaysFails } = require('./outcomes');
const { BEFORE_EACH } = require('./prepare');
const { Progress } = require('./progress');
const { printReport, reportAsData } = require('./report');
const { Runner } = require('./runner');
const { writeSchedule } = require('./schedule');
const { Survey } = require('./survey');
const { KINDS, FAULTS } = require('./variations');

/**
 * @typedef {import('./outcomes').Outcome} Outcome
 * @typedef {typeof DEFAULTS & Record<string, any>} Options
 */

/** A program's outcomes may be one failure with many outputs. A suite's are each a test's. */
const FAILURES_SHRUNK = { program: 3, suite: 50 };
const MAX_NAME_LENGTH = 60;
const DEFAULTS = {
  runs: 100,
  time: Infinity,
  hangs: 3, // each takes the whole timeout
  jobs: 1,
  out: 'gyre-schedules',
  'max-delay': 500,
  shard: { index: 1, count: 1 },
  without: /** @type {string[]} */ ([]),
  faults: /** @type {string[]} */ ([]),
};

/** @type {import('../arguments').Syntax} */
const SYNTAX = {
  usage: 'gyre explore [OPTION...] TARGET',
  about:
    'Runs a program or a test suite under other legal orders of its events. Exits with 1 if any run fails.',
  options: [
    ['runs', 'N', 'the most runs to make; default 100'],
    ['time', 'DURATION', 'end after this long, shrinking included'],
    ['first', '', 'stop at the first failure'],
    ['faults', '[=KINDS]', 'also make calls fail, in all these ways or some:', Object.keys(FAULTS)],
    ['without', 'KINDS', 'do not vary these:', Object.keys(KINDS)],
    ['timeout', 'DURATION', 'a run that takes longer has hung; default by the first run'],
    ['max-delay', 'DURATION', 'the most delay to inject into one test or run; default 500ms'],
    ['real-time', '', "really wait for the program's timers"],
    BEFORE_EACH,
    ['seed', 'N', 'for the search, where the default is 1, and for Math.random'],
    ['jobs', 'N', 'runs at a time; default 1, since tests share ports and files'],
    ['shard', 'I/N', 'do only this share of the search'],
    ['out', 'OUTPUTS', 'where schedules go; default gyre-schedules'],
    ['json', 'OUTPUT', 'write the outcomes as JSON, each with a schedule'],
    ['junit', 'OUTPUT', 'write the tests and their failures as JUnit XML'],
  ],
};

/** @param {Outcome} outcome @param {number} number */
function fileNameOf(outcome, number) {
  const words = outcome.test?.title.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  // The end of a long title is what tells it from its neighbours.
  while (words.length > 1 && words.join('-').length > MAX_NAME_LENGTH) words.shift();
  const name = words.join('-').slice(0, MAX_NAME_LENGTH);
  if (name === '') return `${hasFailed(outcome) ? 'race' : 'pass'}-${number}.json`;
  return `${name}${number > 1 ? `-${number}` : ''}.json`;
}

/** Never replaces a schedule that an earlier search left. @param {string} folder @param {Outcome[]} outcomes */
function saveSchedules(folder, outcomes) {
  let next = 1;
  for (const outcome of outcomes) {
    fs.mkdirSync(folder, { recursive: true });
    for (let own = 1; outcome.schedule === undefined;) {
      const file = path.join(folder, fileNameOf(outcome, outcome.test ? own++ : next++));
      try {
        fs.closeSync(fs.openSync(file, 'wx'));
        outcome.schedule = file;
      } catch (error) {
        if (error.code !== 'EEXIST') throw error;
      }
    }
    writeSchedule(outcome.schedule, outcome.plan);
  }
}

/** @param {Runner} runner @param {Options} options @param {Progress} progress @param {boolean} skipsWaits @returns {Promise<Survey>} */
async function search(runner, options, progress, skipsWaits) {
  const { seed = 1, runs, jobs, shard, without, hangs } = options;
  const maxDelayMs = Math.round(options['max-delay']);
  const faults = options.faults.flatMap((kind) => FAULTS[kind]);
  const plan = {
    maxDelayMs,
    skipsWaits,
    without,
    faults,
    isSuite: false,
    realTime: [],
    departures: [],
  };
  const survey = new Survey(
    runner,
    plan,
    { seed, shard, maxDelayMs, without },
    {
      runs,
      jobs,
      hangs,
      timeMs: options.time,
      stopsAtFailure: options.first,
      hasFixedSeed: 'seed' in options,
    },
  );
  const total = Number.isFinite(runs) ? ` of ${runs}` : '';
  progress.describe = () =>
    `run ${survey.runs + 1}${total}, ${counted(survey.outcomes.failures.length, 'failure')}`;
  await survey.run(() =>
    progress.tell('the program depends on real time, so the search starts again with --real-time'),
  );
  return survey.needsRealTime ? search(runner, options, progress, false) : survey;
}

/** @param {Runner} runner @param {Options} options */
async function searchAndDiagnose(runner, options) {
  const progress = new Progress();
  try {
    const survey = await search(runner, options, progress, !options['real-time']);
    const failures = survey.outcomes
      .sorted()
      .filter((each) => hasFailed(each) && !alwaysFails(each))
      .slice(0, FAILURES_SHRUNK[survey.plan.isSuite ? 'suite' : 'program']);
    for (const [index, failure] of failures.entries()) {
      progress.describe = () => `shrinking failure ${index + 1} of ${failures.length}`;
      if (!runner.isStopped) await diagnose(survey, failure);
    }
    return survey;
  } finally {
    progress.end();
  }
}

/** @param {string[]} args */
async function explore(args) {
  const { values, target } = parseArguments(args, SYNTAX);
  const hasBudget = values.runs !== undefined || values.time !== undefined;
  /** @type {Options} */
  const options = { ...DEFAULTS, ...(hasBudget && { runs: Infinity, hangs: Infinity }), ...values };
  for (const name of ['runs', 'jobs', 'timeout'])
    if (options[name] === 0) throw new ToolError(`--${name} must be more than 0`);
  checkTarget(target);
  const beforeEach = options['before-each'];
  const runner = new Runner(target, {
    timeoutMs: options.timeout,
    timeMs: options.time,
    beforeEach,
  });
  takeSignals();
  onSignal((signal) => runner.takeSignal(signal));

  const survey = await searchAndDiagnose(runner, options);
  const outcomes = survey.outcomes.sorted();
  const failures = outcomes.filter(hasFailed);
  const shown = failures.filter((each) => !alwaysFails(each)).slice(0, FAILURES_SHRUNK.suite);
  saveSchedules(options.out, options.json ? outcomes : shown);
  printReport(survey, outcomes, { target, beforeEach });
  if (options.json)
    fs.writeFileSync(options.json, `${JSON.stringify(reportAsData(survey, outcomes), null, 2)}\n`);
  if (options.junit)
    fs.writeFileSync(options.junit, reportAsJunit(survey, outcomes, { target, beforeEach }));
  process.exitCode = failures.length > 0 ? 1 : survey.runs === 0 ? 2 : 0;
}

module.exports = { explore };
