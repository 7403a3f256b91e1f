'use strict';
// Explains long waits for a pool thread, and listeners that could not accept.
const { getSystemErrorName } = require('node:util');
const { EVENT, EVENT_FLAG } = require('../record/format');
const { jobName, stackOf, withSite } = require('../record/names');
const { duration, counted } = require('../words');
const { firstFrom, rank, greatest } = require('./evidence');

/**
 * @typedef {import('./evidence').Evidence} Evidence
 * @typedef {import('./evidence').Event} Event
 * @typedef {import('./evidence').Finding} Finding
 */

const BLOCKED_CPU_SHARE = 0.1;
const BLOCKER_SHARE = 0.2;

/** @param {Event} job */
const isBlocked = ({ flags, amount, durationUs }) =>
  Boolean(flags & EVENT_FLAG.slept) && amount < BLOCKED_CPU_SHARE * durationUs;

/** The jobs that held the threads while `victim` queued, grouped by where they came from. @param {Evidence} evidence @param {Event} victim */
function blockersOf({ eventsOf, workers }, victim) {
  const queuedUs = victim.startUs - victim.subject;
  const overlap = (/** @type {Event} */ job) =>
    Math.min(job.endUs, victim.startUs) - Math.max(job.startUs, queuedUs);
  const jobs = workers.flatMap(({ index }) => {
    const own = eventsOf(EVENT.job, index);
    return own
      .slice(Math.max(firstFrom(own, queuedUs) - 1, 0), firstFrom(own, victim.startUs))
      .filter((job) => overlap(job) > 0);
  });
  const groups = rank(jobs, ({ origin, name }) => origin || `name ${name}`, overlap);
  return groups
    .filter(({ weight }) => weight >= BLOCKER_SHARE * groups[0].weight)
    .map(({ members }) => members);
}

/** @param {Evidence} evidence @param {Event[]} jobs */
function describeBlockers({ record }, jobs) {
  const meanUs = jobs.reduce((sum, { durationUs }) => sum + durationUs, 0) / jobs.length;
  const state =
    jobs.filter(isBlocked).length > jobs.length / 2 ? 'blocked and using no CPU' : 'computing';
  return `behind ${jobs.length} x ${jobName(record, jobs[0])}, ${duration(meanUs)} each, ${state}${withSite(record, jobs[0].origin, '- from')}`;
}

/** @param {Evidence} evidence @param {Event[]} victims Those from one place. @returns {Finding} */
function explainWait(evidence, victims) {
  const { record } = evidence;
  const worst = greatest(victims, ({ subject }) => subject);
  const blockers = blockersOf(evidence, worst);
  const [first] = blockers[0] ?? [];
  const others = victims.length > 1 ? ` (the worst of ${victims.length})` : '';
  const advice =
    first && isBlocked(first)
      ? 'A blocked job holds its thread all the while.'
      : 'More threads would shorten the wait, but not the computing.';
  return {
    kind: 'pool',
    atUs: worst.startUs - worst.subject,
    costUs: worst.subject,
    cause: `${worst.origin} ${worst.name} ${first?.origin} ${first?.name}`,
    summary: `${jobName(record, worst)} queued ${duration(worst.subject)} for the thread pool, then ran ${duration(worst.durationUs)}${others}`,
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
      evidence
        .eventsOf(EVENT.job, index)
        .filter(({ subject }) => subject >= evidence.record.stallUs),
    )
    .sort((a, b) => a.startUs - a.subject - (b.startUs - b.subject));
  // Waits that overlap belong to one episode.
  let [episode, episodeEndUs] = [0, 0];
  const groups = Map.groupBy(victims, (job) => {
    if (job.startUs - job.subject > episodeEndUs) episode++;
    episodeEndUs = Math.max(episodeEndUs, job.startUs);
    return `${episode} ${job.origin || `name ${job.name}`}`;
  });
  return [...groups.values()].map((jobs) => explainWait(evidence, jobs));
}

/** @param {Evidence} evidence @returns {Finding[]} */
function findAcceptErrors({ record, loops, eventsOf }) {
  const errors = loops.flatMap(({ index }) => eventsOf(EVENT.acceptError, index));
  return rank(errors, ({ origin, subject }) => `${origin} ${subject}`).map(({ members }) => {
    const [first, last] = [members[0], members[members.length - 1]];
    return {
      kind: 'accept',
      atUs: first.startUs,
      costUs: last.startUs - first.startUs,
      cause: `${first.origin} ${first.subject}`,
      summary: `A listener could not accept (${getSystemErrorName(-(first.subject || 1))}) in ${counted(members.length, 'attempt')}; its clients waited`,
      details: [
        withSite(record, first.origin, 'made at').trim(),
        'Raise the limit on open files (ulimit -n), or close some.',
      ].filter(Boolean),
      culprit: [],
    };
  });
}

module.exports = { findPoolWaits, findAcceptErrors };
