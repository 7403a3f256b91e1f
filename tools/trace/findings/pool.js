'use strict';
// Explains long waits for a pool thread.
const { jobName, stackOf, withSite } = require('../../record/names');
const { duration } = require('../../words');
const { firstFrom, rank, greatest } = require('../evidence');

/**
 * @typedef {import('../evidence').Evidence} Evidence
 * @typedef {import('../evidence').EventOf<'job'>} Job
 * @typedef {import('../evidence').Finding} Finding
 */

const BLOCKED_CPU_SHARE = 0.1;
const BLOCKER_SHARE = 0.2;

/** @param {Job} job */
const isBlocked = ({ slept, cpuUs, durationUs }) => slept && cpuUs < BLOCKED_CPU_SHARE * durationUs;

/** The jobs that held the threads while `victim` queued, grouped by where they came from. @param {Evidence} evidence @param {Job} victim */
function blockersOf({ eventsOf, workers }, victim) {
  const askedUs = victim.startUs - victim.queuedUs;
  const overlap = (/** @type {Job} */ job) =>
    Math.min(job.endUs, victim.startUs) - Math.max(job.startUs, askedUs);
  const jobs = workers.flatMap(({ index }) => {
    const own = eventsOf('job', index);
    return own
      .slice(Math.max(firstFrom(own, askedUs) - 1, 0), firstFrom(own, victim.startUs))
      .filter((job) => overlap(job) > 0);
  });
  const groups = rank(jobs, ({ origin, name }) => origin || `name ${name}`, overlap);
  return groups
    .filter(({ weight }) => weight >= BLOCKER_SHARE * groups[0].weight)
    .map(({ members }) => members);
}

/** @param {Evidence} evidence @param {Job[]} jobs */
function describeBlockers({ record }, jobs) {
  const meanUs = jobs.reduce((sum, { durationUs }) => sum + durationUs, 0) / jobs.length;
  const state =
    jobs.filter(isBlocked).length > jobs.length / 2 ? 'blocked and using no CPU' : 'computing';
  return `behind ${jobs.length} x ${jobName(record, jobs[0])}, ${duration(meanUs)} each, ${state}${withSite(record, jobs[0].origin, '- from')}`;
}

/** @param {Evidence} evidence @param {Job[]} victims Those from one place. @returns {Finding} */
function explainWait(evidence, victims) {
  const { record } = evidence;
  const worst = greatest(victims, ({ queuedUs }) => queuedUs);
  const blockers = blockersOf(evidence, worst);
  const [first] = blockers[0] ?? [];
  const others = victims.length > 1 ? ` (the worst of ${victims.length})` : '';
  const advice =
    first && isBlocked(first)
      ? 'A blocked job holds its thread all the while.'
      : 'More threads would shorten the wait, but not the computing.';
  return {
    atUs: worst.startUs - worst.queuedUs,
    costUs: worst.queuedUs,
    cause: `${worst.origin} ${worst.name} ${first?.origin} ${first?.name}`,
    summary: `${jobName(record, worst)} queued ${duration(worst.queuedUs)} for the thread pool, then ran ${duration(worst.durationUs)}${others}`,
    details: [
      withSite(record, worst.origin, 'asked for at').trim(),
      ...blockers.map((jobs) => describeBlockers(evidence, jobs)),
      first ? advice : '',
    ].filter(Boolean),
    culprit: first ? stackOf(record, first.origin).frames : [],
  };
}

/** @param {Evidence} evidence */
function findPoolWaits(evidence) {
  const victims = evidence.workers
    .flatMap(({ index }) =>
      evidence.eventsOf('job', index).filter(({ queuedUs }) => queuedUs >= evidence.record.stallUs),
    )
    .sort((a, b) => a.startUs - a.queuedUs - (b.startUs - b.queuedUs));
  // Waits that overlap belong to one episode.
  let [episode, episodeEndUs] = [0, 0];
  const groups = Map.groupBy(victims, (job) => {
    if (job.startUs - job.queuedUs > episodeEndUs) episode++;
    episodeEndUs = Math.max(episodeEndUs, job.startUs);
    return `${episode} ${job.origin || `name ${job.name}`}`;
  });
  return [...groups.values()].map((jobs) => explainWait(evidence, jobs));
}

/** @type {import('.').Kind} */
const kind = { name: 'pool', find: findPoolWaits };

module.exports = { kind };
