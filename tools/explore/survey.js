'use strict';
// Makes the runs of a search, within the user's limits. In a suite every test has a search of its
// own, and each run gives each of them one trial.
const { hash } = require('../probe/agent/random');
const { describeUnseen } = require('../launch/unseen');
const { findBaseline, subjectOf, failuresOf, refuseOldNode } = require('./baseline');
const { endingsOf, hasFailed } = require('./endings');
const { scopeIn, departuresIn } = require('./log');
const { Outcomes } = require('./outcomes');
const { drawSeed } = require('./plan');
const { NO_TEST } = require('./schedule');
const { Search } = require('./search');

/**
 * @typedef {import('./plan').Plan} Plan
 * @typedef {import('./runner').Result} Result
 * @typedef {import('./endings').Ending} Ending
 * @typedef {object} Limits
 * @property {number} runs
 * @property {number} jobs
 * @property {number} timeMs
 * @property {boolean} stopsAtFailure
 * @property {number} hangs
 * @property {boolean} hasFixedSeed
 */

const LEAST_TIMEOUT_MS = 10_000;
const TIMEOUT_IN_RUNS = 3;
/** A test that goes on failing only hides the others' failures. Tests that overlap share a search, which goes on. */
const FAILURES_PER_TEST = 2;
/** How much of --time is kept for shrinking: so many runs for each failure, up to that share. */
const SHRINKING = { runs: 10, share: 0.4 };

class Survey {
  outcomes = new Outcomes();
  runs = 0;
  hangs = 0;
  /** @type {Map<string, Search>} */
  searches = new Map();
  /** @type {Map<string, import('./log').TestRun>} As they went in the natural order. */
  tests = new Map();
  /** @type {Map<string, number>} How many runs used each strategy; in a suite, how many trials. */
  strategies = new Map();
  /** @type {Map<string, import('../launch/unseen').Unseen>} */
  unseen = new Map();
  /** @type {Set<string>} */
  externals = new Set();
  /** @type {string[]} Tests that later runs leave out. */
  skipped = [];
  faultsHandled = 0;
  /** @type {import('./log').Log | undefined} */
  natural;
  /** @type {string | undefined} */
  stoppedBy;
  /** Whether a run failed only because of the virtual clock, which voids the survey. */
  needsRealTime = false;
  #isSkippingChecked = false;
  /** @type {Map<string, number>} By test. */
  #failures = new Map();
  #failsAnyway = new Set();
  #started = 0;
  #runMs = 0;
  #ranOutOfTime = false;

  /** @param {import('./runner').Runner} runner @param {Plan} plan What every run has. @param {import('./search').Settings} settings @param {Limits} limits */
  constructor(runner, plan, settings, limits) {
    this.runner = runner;
    this.plan = plan;
    this.settings = settings;
    this.limits = limits;
  }

  /** The seed and the wall clock of the next run. @param {boolean} followsNatural Whether it counts on the first run's timing. */
  #drawStart(followsNatural) {
    const { seed, shard, without } = this.settings;
    const number = this.#started++;
    const drawn = hash(hash(seed, `${number} ${shard.index}`), String(seed));
    const keepsSeed = without.includes('random');
    const startMs = followsNatural || without.includes('date') ? 0 : (drawn >>> 8) % 1000;
    return {
      // Unless it is given, a seed is new, since names drawn in an earlier search may still be taken.
      seed: keepsSeed ? seed : this.limits.hasFixedSeed ? drawn : drawSeed(),
      startMs: this.plan.isSuite ? undefined : startMs,
    };
  }

  /** The schedule that repeats what a run did. @param {Plan} plan @param {Result} result @param {Ending} ending @returns {import('./schedule').Schedule} */
  #scheduleOf(
    { seed, startMs, maxDelayMs, skipsWaits, without, isSuite, realTime },
    result,
    ending,
  ) {
    const { test, exit } = ending;
    const scopes = [...result.scopes.values()];
    return {
      ...{ seed, maxDelayMs, skipsWaits, without, isSuite, realTime, exit },
      test: test && { file: test.file, title: test.title, isAlone: false },
      startMs: test ? test.startMs : startMs,
      departures: isSuite && !hasFailed(ending) ? [] : scopes.flatMap(departuresIn),
    };
  }

  /** @param {Plan} plan @param {Result} result @param {Ending[]} endings */
  #record(plan, result, endings) {
    this.runs++;
    this.#runMs = result.elapsedMs;
    this.hangs += Number(result.hung && endings.some(({ verdict }) => verdict === 'hung'));
    for (const each of result.unseen) this.unseen.set(describeUnseen(each), each);
    for (const [key, { externals }] of result.scopes)
      if (key !== NO_TEST || !plan.isSuite) externals.forEach((each) => this.externals.add(each));
    const tests = [...result.tests.values()];
    // A timeout that a delay excuses leaves its work running too.
    const broken = tests.filter(({ key, error }) => error && !this.#failsAnyway.has(key));
    return endings.map((ending) => {
      const { test } = ending;
      const first = broken.find(({ thread }) => thread === test?.thread);
      const earlier =
        test && first && tests.indexOf(first) < tests.indexOf(test) ? first : undefined;
      const isAlone = tests.filter(({ scope }) => scope === test?.scope).length === 1;
      if (test && isAlone)
        this.#failures.set(test.scope, (this.#failures.get(test.scope) ?? 0) + 1);
      const schedule = this.#scheduleOf(plan, result, ending);
      return this.outcomes.add(ending, schedule, this.runs, earlier?.title);
    });
  }

  /** @param {import('./baseline').Baseline} baseline */
  #begin({ plan, result, failsUnscheduled, comeAndGo }) {
    this.plan = plan;
    this.tests = result.tests;
    this.natural = result;
    for (const outcome of this.#record(plan, result, endingsOf(result))) {
      outcome.failsUnscheduled = hasFailed(outcome) && failsUnscheduled.has(subjectOf(outcome));
      if (hasFailed(outcome) && plan.isSuite && !comeAndGo.has(subjectOf(outcome)))
        this.#failsAnyway.add(subjectOf(outcome));
    }
    const scopes = new Set([...this.tests.values()].map(({ scope }) => scope));
    for (const key of plan.isSuite ? scopes : [NO_TEST]) {
      const search = new Search(key, scopeIn(result, key), this.settings);
      if (search.isConcurrent || !plan.isSuite) this.searches.set(key, search);
    }
    this.skipped = [...this.tests.values()]
      .filter(({ key, scope }) => !this.searches.has(scope) || this.#failsAnyway.has(key))
      .map(({ key }) => key);
    // A test that others overlap gives them its key.
    this.skipped = this.skipped.filter(
      (key) => ![...this.tests.values()].some((each) => each.scope === key && each.key !== key),
    );
    const delaysMs = this.searches.size * plan.maxDelayMs;
    const usualMs = result.hung ? 0 : result.elapsedMs * this.limits.jobs;
    this.runner.timeoutMs ??= Math.max(LEAST_TIMEOUT_MS, TIMEOUT_IN_RUNS * usualMs + delaysMs);
  }

  /** A test may need what a skipped one leaves, or a runner may ask for coverage. Returns whether that was so. */
  async #stopHarmfulSkipping() {
    if (this.#isSkippingChecked || this.skipped.length === 0) return false;
    const result = await this.runner.run({ ...this.plan, seed: undefined, skipped: this.skipped });
    const failures = failuresOf(result).filter((each) => !this.#failsAnyway.has(subjectOf(each)));
    this.#isSkippingChecked = failures.length === 0;
    if (failures.length === 0 || this.runner.isStopped) return false;
    const files = new Set(failures.map(({ test }) => test?.file));
    const rest = this.skipped.filter((key) => !files.has(this.tests.get(key)?.file));
    this.skipped = rest.length < this.skipped.length ? rest : [];
    return true;
  }

  /**
   * Another machine, or a program without our clock, keeps real time. A program that depends on it
   * shows a failure that comes and goes with the virtual clock.
   * @param {Plan} plan @param {Result} result @param {Ending} failure
   */
  async #isClocksFault(plan, result, failure) {
    const scope = failure.test?.scope ?? NO_TEST;
    const { externals } = scopeIn(result, scope);
    if (!plan.skipsWaits || plan.realTime.includes(scope) || externals.size === 0 || result.hung)
      return false;
    const schedule = this.#scheduleOf(plan, result, failure);
    if (failure.test) {
      schedule.test = { ...failure.test, isAlone: true };
      schedule.departures = departuresIn(scopeIn(result, scope));
    }
    /** With one test alone, a coverage threshold fails the command anyway. @param {boolean} skipsWaits */
    const fails = async (skipsWaits) =>
      failuresOf(await this.runner.run({ ...schedule, skipsWaits })).some(
        ({ test }) => test || !failure.test,
      );
    const isSo =
      !(await fails(false)) && (await fails(true)) && !(await fails(false)) && (await fails(true));
    if (!isSo || this.runner.isStopped) return false;
    if (failure.test) this.plan = { ...this.plan, realTime: [...this.plan.realTime, scope] };
    else this.needsRealTime = true;
    return true;
  }

  /** Leaves out the failures that are the search's own doing. @param {Plan} plan @param {Result} result */
  async #soundEndings(plan, result) {
    const endings = endingsOf(result, this.natural).filter(
      (each) => !hasFailed(each) || !this.#failsAnyway.has(subjectOf(each)),
    );
    const isNew = (/** @type {Ending} */ each) => hasFailed(each) && !this.outcomes.has(each);
    if (!endings.some(isNew)) return endings;
    if (plan.skipped !== this.skipped || (await this.#stopHarmfulSkipping())) return [];
    const sound = [];
    for (const each of endings)
      if (!isNew(each) || !(await this.#isClocksFault(plan, result, each))) sound.push(each);
    return sound;
  }

  /** @param {Map<string, import('./plan').Trial>} trials */
  async #attempt(trials) {
    const plan = {
      ...this.plan,
      ...this.#drawStart(trials.get(NO_TEST)?.seed === undefined),
      trials,
      skipped: this.skipped,
    };
    const result = await this.runner.run(plan);
    if (this.runner.isStopped) return;
    refuseOldNode(result);
    const endings = await this.#soundEndings(plan, result);
    const failed = new Set(endings.filter(hasFailed).map(({ test }) => test?.scope ?? NO_TEST));
    for (const [key, trial] of trials) {
      const scope = scopeIn(result, key);
      this.searches.get(key)?.learn(trial, scope);
      this.strategies.set(
        String(trial.strategy),
        (this.strategies.get(String(trial.strategy)) ?? 0) + 1,
      );
      const hasFault = departuresIn(scope).some(({ variation }) => variation === 'fault');
      this.faultsHandled += Number(hasFault && !failed.has(key));
    }
    this.#record(plan, result, endings);
  }

  #isOver() {
    const { runs, timeMs, stopsAtFailure, hangs } = this.limits;
    const failures = this.outcomes.failures.filter((each) => !each.failsUnscheduled);
    const keptMs = Math.min(
      failures.length * SHRINKING.runs * this.#runMs,
      timeMs * SHRINKING.share,
    );
    if (this.plan.isHarmless && failures.some(({ signal }) => signal === 'SIGSYS')) return true;
    if (this.#started >= runs || this.runner.isStopped || this.needsRealTime) return true;
    if (this.hangs >= hangs || (stopsAtFailure && this.outcomes.failures.length > 0)) return true;
    return (this.#ranOutOfTime = performance.now() + this.#runMs + keptMs > this.runner.endMs);
  }

  #nextTrials() {
    /** @type {Map<string, import('./plan').Trial>} */
    const trials = new Map();
    for (const [key, search] of this.#isOver() ? [] : this.searches) {
      const isRetired = (this.#failures.get(key) ?? 0) >= FAILURES_PER_TEST;
      const trial = isRetired ? undefined : search.next();
      if (trial) trials.set(key, trial);
    }
    return trials;
  }

  /** @param {() => void} onRealTime Is called if the virtual clock has to be given up. */
  async run(onRealTime) {
    const baseline = await findBaseline(this.runner, { ...this.plan, ...this.#drawStart(true) });
    this.stoppedBy = this.runner.stoppedBy;
    if (baseline === undefined) return this;
    if (baseline.plan.skipsWaits !== this.plan.skipsWaits) onRealTime();
    this.#begin(baseline);
    const active = new Set();
    do {
      for (let trials; active.size < this.limits.jobs && (trials = this.#nextTrials()).size > 0;) {
        /** @type {Promise<boolean>} */
        const done = this.#attempt(trials).then(() => active.delete(done));
        active.add(done);
      }
    } while (active.size > 0 && (await Promise.race(active)));
    if (this.needsRealTime) onRealTime();
    this.stoppedBy = this.runner.stoppedBy ?? (this.#ranOutOfTime ? '--time' : undefined);
    if (this.hangs >= this.limits.hangs) this.stoppedBy ??= `${this.limits.hangs} hangs`;
    return this;
  }
}

module.exports = { Survey };
