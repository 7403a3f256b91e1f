'use strict';
// Explains long waits for a pool thread.
const { jobName, stackOf, withSite } = require('../../record/names');
const { duration, serving } = require('../../words');
const { firstFrom, rank, greatest } = require('../evidence');
const { isBlocked, runningJobs } = require('../jobs');

/**
 * @typedef {import('../evidence').Evidence} Evidence
 * @typedef {import('../jobs').Job} Job
 * @typedef {import('../evidence').Finding} Finding
 */

const BLOCKER_SHARE = 0.2;

/** The jobs that held the threads while `victim` queued, grouped by where they came from. @param {Evidence} evidence @param {Job} victim */
function blockersOf(evidence, victim) {
  const { eventsOf, workers } = evidence;
  const askedUs = victim.startUs - victim.queuedUs;
  const overlap = (/** @type {Job} */ job) =>
    Math.min(job.endUs, victim.startUs) - Math.max(job.startUs, askedUs);
  const jobs = workers.flatMap(({ index }) => {
    const own = eventsOf('job', index);
    return own
      .slice(Math.max(firstFrom(own, askedUs) - 1, 0), firstFrom(own, victim.startUs))
      .filter((job) => overlap(job) > 0);
  });
  const running = runningJobs(evidence).filter((job) => overlap(job) > 0);
  const groups = rank(
    [...jobs, ...running],
    ({ origin, name }) => origin || `name ${name}`,
    overlap,
  );
  return groups
    .filter(({ weight }) => weight >= BLOCKER_SHARE * groups[0].weight)
    .map(({ members }) => members);
}

/** @param {Evidence} evidence @param {Job[]} jobs */
function describeBlockers({ record }, jobs) {
  const meanUs = jobs.reduce((sum, { durationUs }) => sum + durationUs, 0) / jobs.length;
  const state =
    jobs.filter(isBlocked).length > jobs.length / 2 ? 'blocked and using no CPU' : 'computing';
  return `behind ${jobs.length} x ${jobName(record, jobs[0])}, ${duration(meanUs)} each, ${state}${withSite(record, jobs[0].origin, '- from')}${serving(record.text(jobs[0].route))}`;
}

/** @param {Evidence} evidence @param {Job[]} victims Those from one place. @returns {Finding} */
function explainWait(evidence, victims, isOngoing = false) {
  const { record } = evidence;
  const worst = greatest(victims, ({ queuedUs }) => queuedUs);
  const blockers = blockersOf(evidence, worst);
  const [first] = blockers[0] ?? [];
  const others = victims.length > 1 ? ` (the worst of ${victims.length})` : '';
  const advice =
    first && isBlocked(first)
      ? 'A blocked job holds its thread all the while.'
      : 'More threads would shorten the wait, but not the computing.';
  const route = record.text(worst.route);
  const wait = `${duration(worst.queuedUs)} for the thread pool${serving(route)}`;
  const placeOf = (/** @type {Job} */ job) => job && record.text(job.origin || job.name);
  return {
    route,
    atUs: worst.startUs - worst.queuedUs,
    costUs: worst.queuedUs,
    cause: `${placeOf(worst)} ${placeOf(first)}`,
    summary: isOngoing
      ? `${jobName(record, worst)} has waited ${wait}, and is still queued${others}`
      : `${jobName(record, worst)} queued ${wait}, then ran ${duration(worst.durationUs)}${others}`,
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
      evidence.fresh('job', index).filter(({ queuedUs }) => queuedUs >= evidence.record.stallUs),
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

/** @param {Evidence} evidence */
function findQueued(evidence) {
  const { record, endUs, pending, stoppedUs } = evidence;
  const victims = pending('queuedJob')
    .map((job) => {
      const queuedUs = endUs - job.startUs - stoppedUs(job.startUs, endUs);
      return { ...job, startUs: endUs, endUs, queuedUs, slept: false, cpuUs: 0 };
    })
    .filter(({ queuedUs }) => queuedUs >= record.stallUs);
  const groups = Map.groupBy(victims, ({ origin }) => origin);
  return [...groups.values()].map((jobs) => explainWait(evidence, jobs, true));
}

/** @type {import('.').Kind} */
const kind = { name: 'pool', toldAfterUs: 2_000_000, find: findPoolWaits, findPresent: findQueued };

module.exports = { kind };
