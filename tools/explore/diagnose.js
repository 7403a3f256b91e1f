'use strict';
// Turns a failure that a search met into the smallest schedule that repeats it, and finds what it needs.
const { scratchFolder } = require('../launch/cleanup');
const { RecordFolder } = require('../record/file');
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
 * @typedef {Diagnosis & { schedule: Schedule }} Reduced
 */

const CONFIRMATIONS = 2;
const STARTS_TRIED = 3;
const TRIALS_ALONE = 8;
const OTHER_STARTS_MS = [337, 671];

/** @param {Schedule} schedule @param {number} ms */
const later = (schedule, ms) =>
  schedule.startMs === undefined
    ? schedule
    : { ...schedule, startMs: (schedule.startMs + ms) % 1000 };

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
    // With one test alone, a coverage threshold fails the command anyway.
    const failsAnyway = endingsOf(natural).some((each) => hasFailed(each) && each.test);
    if (this.runner.isStopped || failsAnyway) return undefined;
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

  /** Whether any of these runs does not fail. @param {Schedule[]} others */
  async #anyPasses(others) {
    for (const other of others) if (!(await this.runIfSame(other))) return !this.runner.isStopped;
    return false;
  }

  /** Which of the seed and the wall clock it needs. @param {Schedule} schedule @param {Set<string>} uses */
  async #chanceNeeded(schedule, uses) {
    const unseeded = { ...schedule, seed: undefined };
    const moved = OTHER_STARTS_MS.map((ms) => later(schedule, ms));
    return [
      ...(uses.has('random') && (await this.#anyPasses([unseeded, unseeded])) ? ['random'] : []),
      ...(uses.has('date') && schedule.skipsWaits && (await this.#anyPasses(moved))
        ? ['date']
        : []),
    ];
  }

  /** @param {Schedule} start @returns {Promise<Reduced | undefined>} Nothing if it does not fail that way. */
  async #reduce(start) {
    // Other numbers go first, since the same ones may name a folder that a run has left.
    const loose = { ...later(start, OTHER_STARTS_MS[0]), seed: undefined };
    const isLoose = (await this.runIfSame(loose)) !== undefined;
    if (!isLoose && !(await this.runIfSame(start))) return undefined;
    const met = /** @type {import('./runner').Result} */ (this.#latest);
    const { externals, uses } = scopeIn(met, start.isSuite ? scopeOf(start) : NO_TEST);
    const [hasExternals, hangs] = [externals.size > 0, met.hung];
    const { departures } = await shrink(isLoose ? loose : start, this.runIfSame, hasExternals);
    let schedule = { ...start, departures };
    const isSteady = hangs || hasExternals || (isLoose && departures.length > 0);
    const chance = isSteady ? [] : await this.#chanceNeeded(schedule, uses);
    const needs = [...new Set([...departures.flatMap(kindsOf), ...chance])];
    // It passed among the others, so it needs something of theirs, and not another order.
    if (schedule.test?.isAlone && needs.length === 0 && this.outcome.firstRun > 1 && !hasExternals)
      return undefined;
    let [repeats, attempts] = [0, 0];
    const wanted = hangs ? 1 : hasExternals ? 2 * CONFIRMATIONS : CONFIRMATIONS;
    /** @type {string[]} */
    let sentences = [];
    while (attempts < wanted) {
      const result = await this.runIfSame({ ...schedule, isVerbose: true });
      if (this.runner.isStopped) break;
      if (result) ({ schedule, sentences } = tellStory(schedule, result));
      if (!result && isLoose && !hasExternals && schedule.seed !== undefined) {
        schedule = { ...schedule, seed: undefined };
      } else {
        attempts++;
        repeats += Number(result !== undefined);
      }
    }
    return { schedule, from: start.departures.length, repeats, attempts, needs, sentences };
  }

  /** One more run, which is recorded, gives the story its lines. @param {Reduced} reduced @returns {Promise<Reduced>} */
  async #addLines(reduced) {
    const { schedule, repeats, attempts } = reduced;
    const recordFolder = scratchFolder();
    const result = await this.runner.run({ ...schedule, isVerbose: true }, recordFolder);
    if (this.runner.isStopped) return reduced;
    const story = tellStory(schedule, result, new RecordFolder(recordFolder).files());
    const counts = this.#endingLike(result) && { repeats: repeats + 1, attempts: attempts + 1 };
    return { ...reduced, ...story, ...counts, recordFolder };
  }

  /** @returns {Promise<Reduced | undefined>} Nothing if it was stopped before it had got anywhere. */
  async diagnose() {
    await this.#learnWhetherOutputVaries();
    /** @type {Reduced | undefined} */
    let best;
    let tried = 0;
    for await (const start of this.#starts()) {
      const reduced = await this.#reduce(start);
      if (this.runner.isStopped) return best?.repeats ? best : reduced;
      if (reduced === undefined) continue;
      if (!best || reduced.repeats / reduced.attempts > best.repeats / best.attempts)
        best = reduced;
      if (best.repeats === best.attempts || ++tried === STARTS_TRIED) break;
    }
    const { plan } = this.outcome;
    if (this.runner.isStopped) return best;
    if (!best?.repeats)
      return { schedule: plan, from: 0, repeats: 0, attempts: 1, needs: [], sentences: [] };
    // Runs that are grouped by their error may print other things, and this is what a replay prints.
    const ending = this.#latest && this.#endingLike(this.#latest);
    if (ending?.error) Object.assign(this.outcome, { stdout: ending.stdout, error: ending.error });
    return best.schedule.departures.length > 0 || best.schedule.test ? this.#addLines(best) : best;
  }
}

/** Also gives the outcome its smallest schedule. @param {import('./survey').Survey} survey @param {import('./outcomes').Outcome} outcome */
async function diagnose(survey, outcome) {
  const reduced = await new Diagnoser(survey, outcome).diagnose();
  if (reduced === undefined) return;
  const { schedule, ...diagnosis } = reduced;
  outcome.plan = schedule;
  outcome.diagnosis = diagnosis;
}

module.exports = { diagnose };
