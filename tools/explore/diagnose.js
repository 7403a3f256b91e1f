'use strict';
// Turns a failure that a search met into the smallest schedule that repeats it, and finds what it needs.
const { endingsOf, hasFailed } = require('./endings');
const { scopeIn, departuresIn } = require('./log');
const { NO_TEST, scopeOf } = require('./schedule');
const { Search } = require('./search');
const { shrink } = require('./shrink');
const { tellStory } = require('./story');
const { kindsOf } = require('./variations');

/**
 * @typedef {import('./schedule').Schedule} Schedule
 * @typedef {object} Diagnosis
 * @property {number} from How many departures it had before it was shrunk.
 * @property {number} repeats
 * @property {number} attempts 0 if it was stopped.
 * @property {string[]} needs Keys of KINDS, or "faults".
 * @property {string[]} sentences One for each departure.
 * @property {string} [recordFolder] Has the source maps of a run of it.
 */

const CONFIRMATIONS = 3;
const TRIALS_ALONE = 8;
const OTHER_STARTS_MS = [337, 671];

class Diagnoser {
  /** @type {import('./runner').Result | undefined} The latest that failed in the same way. */
  #latest;
  #outputVaries = false;

  /** @param {import('./survey').Survey} survey @param {import('./outcomes').Outcome} outcome */
  constructor(survey, outcome) {
    this.survey = survey;
    this.runner = survey.runner;
    this.outcome = outcome;
  }

  /** @param {import('./runner').Result} result */
  #endingLike(result) {
    const { signature, verdict, exit } = this.outcome;
    return endingsOf(result, this.survey.natural).find((each) =>
      this.#outputVaries
        ? each.verdict === verdict && each.exit === exit
        : each.signature === signature,
    );
  }

  /** @param {import('./plan').Plan} plan */
  runIfSame = async (plan) => {
    const result = this.runner.isStopped ? undefined : await this.runner.run(plan);
    if (result === undefined || this.runner.isStopped || !this.#endingLike(result))
      return undefined;
    return (this.#latest = result);
  };

  /** Ports and temporary names in a program's output would make every run look like another failure. */
  async #learnWhetherOutputVaries() {
    const { count, verdict, test, error, plan, exit, stdout } = this.outcome;
    if (count > 1 || verdict === 'hung' || test || error || plan.isSuite) return;
    const again = await this.runner.run(plan);
    this.#outputVaries = again.exit === exit && again.stdout !== stdout;
  }

  /** A search of the test alone, for a failure that first needed its neighbours' timing. @param {Schedule} alone */
  async #searchAlone(alone) {
    const key = scopeOf(alone);
    const { faults } = this.survey.plan;
    const natural = await this.runner.run({ ...alone, departures: [], faults, isVerbose: true });
    if (this.runner.isStopped || endingsOf(natural).some(hasFailed)) return undefined;
    const settings = { ...this.survey.settings, shard: { index: 1, count: 1 } };
    const search = new Search(key, scopeIn(natural, key), settings);
    for (let tries = 0, trial; tries < TRIALS_ALONE && (trial = search.next()); tries++) {
      const trials = new Map([[key, trial]]);
      const result = await this.runIfSame({ ...alone, departures: [], faults, trials });
      if (result) return { ...alone, departures: departuresIn(scopeIn(result, key)) };
    }
    return undefined;
  }

  /** The schedules to start from, those that run the least first. */
  async *#starts() {
    const { test, plans, follows } = this.outcome;
    if (test === undefined) return yield* plans;
    /** @param {Schedule} plan */
    const ownOf = (plan) => plan.departures.filter((each) => each.test === test.scope);
    const alone = plans.map((plan) => ({
      ...plan,
      test: { file: test.file, title: test.title, isAlone: true },
      realTime: plan.realTime.includes(test.scope) ? [test.key] : [],
      departures: ownOf(plan).map((each) => ({ ...each, test: test.key })),
    }));
    yield* alone;
    // Most likely it failed on what the other left behind.
    if (follows !== undefined) return;
    const found = await this.#searchAlone(alone[0]);
    if (found) yield found;
    yield { ...plans[0], startMs: undefined, departures: ownOf(plans[0]) };
    yield { ...plans[0], startMs: undefined };
  }

  /** Whether a run with other random numbers, or at other milliseconds, does not fail. @param {Schedule[]} others */
  async #isNeeded(others) {
    for (const other of others) if (!(await this.runIfSame(other))) return !this.runner.isStopped;
    return false;
  }

  /** @param {Schedule} start @returns {Promise<Omit<Diagnosis, 'sentences'> & { schedule: Schedule } | undefined>} */
  async #reduce(start) {
    // Other numbers are tried first, since the same ones may name a folder that a run has left.
    const unseeded = { ...start, seed: undefined };
    const first = (await this.runIfSame(unseeded)) ?? undefined;
    if (first === undefined && !(await this.runIfSame(start))) return undefined;
    const met = /** @type {import('./runner').Result} */ (this.#latest);
    const { externals, uses } = scopeIn(met, start.isSuite ? scopeOf(start) : NO_TEST);
    const [hasExternals, hangs] = [externals.size > 0, met.hung];
    const needsSeed =
      uses.has('random') && !hangs && (!first || (await this.#isNeeded([unseeded])));
    let schedule = await shrink(
      needsSeed || !first ? start : unseeded,
      this.runIfSame,
      hasExternals,
    );
    if (
      schedule.seed === undefined &&
      (!uses.has('random') || hangs || (await this.runIfSame({ ...schedule, seed: start.seed })))
    )
      schedule = { ...schedule, seed: start.seed };
    const starts = OTHER_STARTS_MS.map((ms) => ({
      ...schedule,
      startMs: ((schedule.startMs ?? 0) + ms) % 1000,
    }));
    const mayNeedDate = uses.has('date') && !hasExternals && !hangs && schedule.skipsWaits;
    const needs = new Set([
      ...schedule.departures.flatMap(kindsOf),
      ...(needsSeed ? ['random'] : []),
      ...(mayNeedDate && (await this.#isNeeded(starts)) ? ['date'] : []),
    ]);
    // It passed among the others, so it needs something of theirs, and not another order.
    const passedNaturally = this.outcome.firstRun > 1;
    if (schedule.test?.isAlone && needs.size === 0 && passedNaturally && !hasExternals)
      return undefined;
    let repeats = 0;
    const attempts = hangs ? 1 : hasExternals ? 2 * CONFIRMATIONS : CONFIRMATIONS;
    for (let i = 0; i < attempts; i++) repeats += Number(Boolean(await this.runIfSame(schedule)));
    return { schedule, from: start.departures.length, repeats, attempts, needs: [...needs] };
  }

  /** @returns {Promise<Diagnosis & { schedule: Schedule }>} */
  async diagnose() {
    await this.#learnWhetherOutputVaries();
    const { plan } = this.outcome;
    const from = plan.departures.length;
    let best = {
      schedule: plan,
      from,
      repeats: 0,
      attempts: 1,
      needs: /** @type {string[]} */ ([]),
    };
    let tried = 0;
    for await (const start of this.#starts()) {
      const reduced = await this.#reduce(start);
      // What was shrunk before the time ran out still fails.
      if (this.runner.isStopped) {
        const kept = reduced && best.repeats === 0 ? reduced : best;
        return { ...kept, attempts: best.repeats > 0 ? best.attempts : 0, sentences: [] };
      }
      if (reduced && reduced.repeats / reduced.attempts > best.repeats / best.attempts)
        best = reduced;
      if (best.repeats === best.attempts || (reduced && ++tried === CONFIRMATIONS)) break;
    }
    if (best.repeats === 0) return { ...best, sentences: [] };
    // Runs that are grouped by their error may print other things, and this is what a replay prints.
    const ending = this.#latest && this.#endingLike(this.#latest);
    if (ending?.error) this.outcome.stdout = ending.stdout;
    return { ...best, ...(await tellStory(this.runner, best.schedule)) };
  }
}

/** Also gives the outcome its smallest schedule. @param {import('./survey').Survey} survey @param {import('./outcomes').Outcome} outcome */
async function diagnose(survey, outcome) {
  const { schedule, ...diagnosis } = await new Diagnoser(survey, outcome).diagnose();
  outcome.plan = schedule;
  outcome.diagnosis = diagnosis;
}

module.exports = { diagnose };
