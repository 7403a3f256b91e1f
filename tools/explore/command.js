'use strict';
// `gyre explore`: runs a program under other legal orders of its events.
const fs = require('node:fs');
const path = require('node:path');
const { parseArguments } = require('../arguments');
const { ToolError } = require('../errors');
const { onSignal, takeSignals } = require('../launch/signals');
const { checkTarget } = require('../launch/target');
const { hasFailed, signature } = require('./outcomes');
const { showProgress, printReport, reportAsData } = require('./report');
const { Runner } = require('./runner');
const { writeSchedule } = require('./schedule');
const { shrinkSteadiest } = require('./shrink');
const { tellStory } = require('./story');
const { Survey } = require('./survey');

/** @typedef {import('./outcomes').Outcome} Outcome */

const FAILURES_SHRUNK = 3;
const DEFAULTS = {
  runs: 100,
  time: Infinity,
  hangs: 3, // each takes the whole timeout
  timeout: 10_000,
  seed: 1,
  jobs: 1,
  out: 'gyre-schedules',
  'max-delay': 500,
  shard: { index: 1, count: 1 },
};

/** @type {import('../arguments').Syntax} */
const SYNTAX = {
  usage: 'gyre explore [OPTION...] TARGET',
  about: 'Runs a program under other legal orders of its events. Exits with 1 if any run fails.',
  options: [
    ['runs', 'N', 'the most runs to make; default 100'],
    ['time', 'DURATION', 'stop searching after this long'],
    ['timeout', 'DURATION', 'a run that takes longer has hung; default 10s'],
    ['max-delay', 'DURATION', 'the most delay to inject into one run; default 500ms'],
    ['real-time', '', "really wait for the program's timers"],
    ['first', '', 'stop at the first failure'],
    ['seed', 'N', 'for the search and for Math.random; default 1'],
    ['jobs', 'N', 'runs at a time; default 1, since tests share ports and files'],
    ['shard', 'I/N', 'do only this share of the search'],
    ['out', 'OUTPUTS', 'where schedules go; default gyre-schedules'],
    ['json', 'OUTPUT', 'write the outcomes as JSON, each with a schedule'],
  ],
};

/** @param {Runner} runner @param {Outcome} outcome */
async function explainFailure(runner, outcome) {
  // Ports and temporary names in the output would make every run look like another failure.
  const mayVary = outcome.count === 1 && !outcome.hung && !runner.isStopped;
  const again = mayVary ? await runner.run(outcome.plan) : outcome;
  const outputVaries = again.exit === outcome.exit && again.stdout !== outcome.stdout;
  /** @param {import('./schedule').Schedule} plan */
  const runIfSame = async (plan) => {
    if (runner.isStopped) return undefined;
    const result = await runner.run(plan);
    const isSame = outputVaries
      ? result.exit === outcome.exit && result.hung === outcome.hung
      : signature(result) === signature(outcome);
    return isSame ? result : undefined;
  };
  const { schedule, from, repeats, attempts } = await shrinkSteadiest(outcome.plans, runIfSame);
  const { sentences, reasons } = runner.isStopped
    ? { sentences: [], reasons: [] }
    : await tellStory(runner, schedule);
  outcome.plan = {
    ...schedule,
    departures: schedule.departures.map((departure, index) => ({
      ...departure,
      note: sentences[index]?.replaceAll('\n', ' '),
    })),
  };
  outcome.shrunk = { from, repeats, attempts: runner.isStopped ? 0 : attempts, sentences, reasons };
}

/** Never replaces a schedule that an earlier search left. @param {string} folder @param {Outcome[]} outcomes */
function saveSchedules(folder, outcomes) {
  let number = 1;
  for (const outcome of outcomes) {
    fs.mkdirSync(folder, { recursive: true });
    while (outcome.schedule === undefined) {
      const file = path.join(folder, `${hasFailed(outcome) ? 'race' : 'pass'}-${number++}.json`);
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

/** @param {Runner} runner @param {typeof DEFAULTS & Record<string, any>} options */
async function surveyWithSoundClock(runner, options) {
  const { seed, runs, jobs, shard } = options;
  const settings = {
    seed,
    maxDelayMs: Math.round(options['max-delay']),
    skipsWaits: !options['real-time'],
  };
  const limits = {
    runs,
    jobs,
    shard,
    endMs: performance.now() + options.time,
    failures: options.first ? 1 : Infinity,
    hangs: options.hangs,
  };
  const survey = await new Survey(runner, settings, limits).run();
  if (!survey.needsRealTime) return survey;
  process.stderr.write(
    'gyre: the program depends on real time, so the search starts again with --real-time\n',
  );
  return new Survey(runner, { ...settings, skipsWaits: false }, limits).run();
}

/** @param {string[]} args */
async function explore(args) {
  const { values, target } = parseArguments(args, SYNTAX);
  const hasBudget = values.runs !== undefined || values.time !== undefined;
  /** @type {typeof DEFAULTS & Record<string, any>} */
  const options = { ...DEFAULTS, ...(hasBudget && { runs: Infinity, hangs: Infinity }), ...values };
  for (const name of ['runs', 'jobs', 'timeout'])
    if (options[name] === 0) throw new ToolError(`--${name} must be more than 0`);
  checkTarget(target);
  const runner = new Runner(target, options.timeout);
  takeSignals();
  onSignal((signal) => runner.takeSignal(signal));

  const survey = await surveyWithSoundClock(runner, options);
  const summary = survey.summary();
  const outcomes = survey.outcomes.sorted();
  const failures = outcomes.filter(hasFailed).slice(0, FAILURES_SHRUNK);
  showProgress('shrinking');
  for (const failure of failures) await explainFailure(runner, failure);
  showProgress('');
  saveSchedules(options.out, options.json ? outcomes : failures);
  printReport(summary, outcomes, target);
  if (options.json)
    fs.writeFileSync(options.json, `${JSON.stringify(reportAsData(summary, outcomes), null, 2)}\n`);
  process.exitCode = failures.length > 0 ? 1 : summary.runs === 0 ? 2 : 0;
}

module.exports = { explore };
