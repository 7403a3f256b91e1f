'use strict';
// `gyre explore`: runs a program under other legal orders of its events.
const fs = require('node:fs');
const path = require('node:path');
const { parseArguments } = require('../arguments');
const { ToolError } = require('../errors');
const { NO_LOOP, checkTarget } = require('../target');
const { printReport, hasFailed } = require('./report');
const { Runner } = require('./runner');
const { writeSchedule } = require('./schedule');
const { Search, departuresOf } = require('./search');
const { shrinkSteadiest } = require('./shrink');
const { tellStory } = require('./story');

/** @typedef {import('./report').Outcome} Outcome */

const FAILURES_SHRUNK = 3;
const PLANS_KEPT = 6;
const MAX_OUTCOMES = 1000;
const PROGRESS_MS = 100;
const DEFAULTS = {
  runs: 100,
  time: Infinity,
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
    ['out', 'FOLDER', 'where schedules go; default gyre-schedules'],
    ['json', 'FILE', 'write the outcomes as JSON, each with a schedule'],
  ],
};

/** @type {Record<string, string>} */
const OUTSIDERS = { process: 'the speed of child processes', async: 'worker threads' };

/** Test runners print how long they took, which does not make another outcome. @param {import('./runner').Result | Outcome} result */
const signature = ({ stdout, exit, hung }) =>
  `${exit} ${hung} ${stdout.replace(/(duration_ms:? )[\d.]+| \([\d.]+ ?m?s\)/g, '$1')}`;

/** @param {Runner} runner @param {typeof DEFAULTS & Record<string, any>} options */
async function runSearch(runner, options) {
  const settings = {
    seed: options.seed,
    maxDelayMs: Math.round(options['max-delay']),
    skipsWaits: !options['real-time'],
  };
  const search = new Search(options.seed, options.shard);
  /** @type {Map<string, Outcome>} */
  const outcomes = new Map();
  const orders = new Set();
  const notVaried = new Set(['inputs', 'Math.random', 'how bytes are split between reads']);
  const endMs = performance.now() + options.time;
  let [started, runs, failures] = [0, 0, 0];

  /** @param {import('./search').Trial} trial */
  async function attempt(trial) {
    started++;
    const result = await runner.run({ ...settings, ...trial });
    if (runner.isStopped) return;
    if (result.pids.size === 0 && runs === 0)
      throw new ToolError(`${NO_LOOP}\n${result.stderr}`.trim());
    runs++;
    search.learn(trial, result);
    orders.add(
      result.steps.map(({ event, kind, value }) => (kind === 'clock' ? value : event)).join(),
    );
    for (const name of result.outsiders)
      notVaried.add(OUTSIDERS[name] ?? 'what other processes send, and when');
    const departures = trial.random ? departuresOf(result) : trial.departures;
    const { stdout, stderr, exit, hung } = result;
    const plan = { ...settings, exit, departures };
    const key =
      outcomes.size < MAX_OUTCOMES || outcomes.has(signature(result))
        ? signature(result)
        : `${exit} ${hung}`;
    const outcome = outcomes.get(key) ?? {
      stdout,
      stderr,
      exit,
      hung,
      count: 0,
      firstRun: runs,
      plan,
      plans: [],
    };
    outcome.plans = [...outcome.plans, plan]
      .sort((a, b) => a.departures.length - b.departures.length)
      .slice(0, PLANS_KEPT);
    [outcome.plan] = outcome.plans;
    outcomes.set(key, outcome);
    outcome.count++;
    failures += Number(hasFailed(outcome));
  }

  const progress =
    process.stderr.isTTY &&
    setInterval(
      () => process.stderr.write(`\r\x1b[Krun ${runs} of ${options.runs}, ${failures} failed`),
      PROGRESS_MS,
    ).unref();
  const mayGoOn = () =>
    started < options.runs &&
    performance.now() < endMs &&
    !runner.isStopped &&
    !(options.first && failures > 0);
  await attempt({ departures: [] });
  const active = new Set();
  do {
    for (
      let trial;
      active.size < options.jobs && mayGoOn() && (trial = search.next(options.runs - started));
    ) {
      /** @type {Promise<boolean>} */
      const done = attempt(trial).then(() => active.delete(done));
      active.add(done);
    }
  } while (active.size > 0 && (await Promise.race(active)));
  if (progress) {
    clearInterval(progress);
    process.stderr.write('\r\x1b[K');
  }
  const stoppedBy = runner.isStopped
    ? 'a signal'
    : performance.now() >= endMs
      ? '--time'
      : undefined;
  const summary = {
    runs,
    orders: orders.size,
    covered: search.covered,
    randomRuns: search.randomRuns,
    notVaried: [...notVaried],
    ...settings,
    shard: options.shard,
    stoppedBy,
  };
  return { summary, outcomes: [...outcomes.values()] };
}

/** @param {Runner} runner @param {Outcome} outcome @param {boolean} outputVaries */
async function explainFailure(runner, outcome, outputVaries) {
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

/** @param {string[]} args */
async function explore(args) {
  const { values, target } = parseArguments(args, SYNTAX);
  /** @type {typeof DEFAULTS & Record<string, any>} */
  const options = { ...DEFAULTS, ...(values.time !== undefined && { runs: Infinity }), ...values };
  if (options.runs < 1 || options.jobs < 1)
    throw new ToolError('--runs and --jobs must be at least 1');
  if (options.json) fs.accessSync(path.dirname(options.json), fs.constants.W_OK);
  checkTarget(target);
  const runner = new Runner(target, options.timeout);
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']))
    process.on(signal, () => runner.stop());

  const { summary, outcomes } = await runSearch(runner, options);
  outcomes.sort(
    (a, b) =>
      Number(hasFailed(b)) - Number(hasFailed(a)) ||
      a.plan.departures.length - b.plan.departures.length ||
      b.count - a.count,
  );
  const failures = outcomes.filter(hasFailed).slice(0, FAILURES_SHRUNK);
  for (const failure of failures) {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[Kshrinking a failure');
    // Ports and temporary names in the output would make every run look like another failure.
    const again =
      failure.count === 1 && !failure.hung && !runner.isStopped
        ? await runner.run(failure.plan)
        : failure;
    const outputVaries = again.exit === failure.exit && again.stdout !== failure.stdout;
    await explainFailure(runner, failure, outputVaries);
  }
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  saveSchedules(options.out, options.json ? outcomes : failures);
  printReport(summary, outcomes, target);
  if (options.json) {
    const listed = outcomes.map(
      ({ stdout, exit, hung, count, firstRun, schedule, plan, shrunk }) => ({
        stdout,
        exit,
        hung,
        count,
        firstRun,
        schedule,
        reorderings: plan.departures.length,
        story: shrunk && plan.departures.map(({ note }) => note),
      }),
    );
    const { runs, orders, covered, notVaried } = summary;
    fs.writeFileSync(
      options.json,
      `${JSON.stringify({ version: 1, runs, orders, complete: covered === Infinity, notVaried, outcomes: listed }, null, 2)}\n`,
    );
  }
  process.exitCode = failures.length > 0 ? 1 : summary.runs === 0 ? 2 : 0;
}

module.exports = { explore };
