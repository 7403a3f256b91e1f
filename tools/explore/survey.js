'use strict';
// Makes the runs that a search asks for, within the user's limits.
const { ToolError } = require('../errors');
const { noLoop } = require('../launch/target');
const { isOldNode, describeUnseen } = require('../launch/unseen');
const { Outcomes, hasFailed } = require('./outcomes');
const { showProgress } = require('./report');
const { Search, departuresOf } = require('./search');
const { asDelay } = require('./variations');

/**
 * @typedef {object} Limits
 * @property {number} runs
 * @property {number} jobs
 * @property {number} endMs By performance.now().
 * @property {number} failures
 * @property {number} hangs
 * @property {{ index: number, count: number }} shard
 * @typedef {Omit<import('./schedule').Schedule, 'departures'>} Settings
 * @typedef {ReturnType<Survey['summary']>} Summary
 */

const PROGRESS_MS = 100;
const FAILURES_DOUBTED = 3;
/** @type {Record<string, string>} */
const EXTERNALS = { process: 'the speed of child processes', async: 'worker threads' };

class Survey {
  outcomes = new Outcomes();
  /** Whether a run failed only because of the virtual clock, which voids the survey. */
  needsRealTime = false;
  #orders = new Set();
  #notVaried = new Set(['inputs', 'Math.random', 'how bytes are split between reads']);
  /** @type {Map<string, import('../launch/unseen').Unseen>} */
  #unseen = new Map();
  #started = 0;
  #doubted = 0;

  /** @param {import('./runner').Runner} runner @param {Settings} settings @param {Limits} limits */
  constructor(runner, settings, limits) {
    this.runner = runner;
    this.settings = settings;
    this.limits = limits;
    this.search = new Search(settings.seed, limits.shard);
  }

  /**
   * Other threads and processes keep real time, and the program may depend on theirs. That shows
   * as a failure that comes and goes with the virtual clock.
   * @param {import('./outcomes').Outcome} failure
   * @param {import('./runner').Result} result
   */
  async #isClocksFault({ plan, count }, { hung, externals }) {
    const isDoubtful = count === 1 && !hung && (plan.departures.length === 0 || externals.size > 0);
    if (!plan.skipsWaits || !isDoubtful || this.#doubted++ >= FAILURES_DOUBTED) return false;
    const inRealTime = await this.runner.run({ ...plan, skipsWaits: false });
    return (
      !hasFailed(inRealTime) && hasFailed(await this.runner.run(plan)) && !this.runner.isStopped
    );
  }

  /** @param {import('./search').Trial} trial */
  async #attempt(trial) {
    this.#started++;
    const result = await this.runner.run({ ...this.settings, ...trial });
    if (this.runner.isStopped) return;
    if (result.pids.size === 0 && this.outcomes.runs === 0)
      throw noLoop(result.exit, result.unseen, result.stderr);
    for (const each of result.unseen) this.#unseen.set(describeUnseen(each), each);
    const oldNode = result.unseen.find(isOldNode);
    if (oldNode && hasFailed(result))
      throw new ToolError(`a run failed, and the fault may be Gyre's.\n${describeUnseen(oldNode)}`);
    this.search.learn(trial, result);
    this.#orders.add(result.steps.map((step) => (asDelay(step) ? step.value : step.event)).join());
    for (const name of result.externals)
      this.#notVaried.add(EXTERNALS[name] ?? 'what other processes send, and when');
    const departures = trial.random ? departuresOf(result) : trial.departures;
    const outcome = this.outcomes.add(result, { ...this.settings, exit: result.exit, departures });
    if (hasFailed(outcome) && (await this.#isClocksFault(outcome, result)))
      this.needsRealTime = true;
  }

  #nextTrial() {
    const { runs, endMs, failures, hangs } = this.limits;
    const isOver =
      this.#started >= runs ||
      performance.now() >= endMs ||
      this.runner.isStopped ||
      this.needsRealTime ||
      this.outcomes.failures >= failures ||
      this.outcomes.hangs >= hangs;
    return isOver ? undefined : this.search.next(runs - this.#started);
  }

  async run() {
    const { outcomes, limits } = this;
    const total = Number.isFinite(limits.runs) ? ` of ${limits.runs}` : '';
    const progress = setInterval(
      () => showProgress(`run ${outcomes.runs}${total}, ${outcomes.failures} failed`),
      PROGRESS_MS,
    );
    const active = new Set();
    try {
      await this.#attempt({ departures: [] });
      do {
        for (let trial; active.size < limits.jobs && (trial = this.#nextTrial());) {
          /** @type {Promise<boolean>} */
          const done = this.#attempt(trial).then(() => active.delete(done));
          active.add(done);
        }
      } while (active.size > 0 && (await Promise.race(active)));
    } finally {
      clearInterval(progress);
      showProgress('');
    }
    return this;
  }

  #stoppedBy() {
    if (this.runner.isStopped) return 'a signal';
    if (this.outcomes.hangs >= this.limits.hangs) return `${this.limits.hangs} hangs`;
    return performance.now() >= this.limits.endMs ? '--time' : undefined;
  }

  summary() {
    return {
      ...this.settings,
      runs: this.outcomes.runs,
      orders: this.#orders.size,
      covered: this.search.covered,
      randomRuns: this.search.randomRuns,
      notVaried: [...this.#notVaried],
      unseen: [...this.#unseen.values()],
      shard: this.limits.shard,
      stoppedBy: this.#stoppedBy(),
    };
  }
}

module.exports = { Survey };
