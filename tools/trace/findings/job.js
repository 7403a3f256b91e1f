'use strict';
// Pool jobs that blocked for long. One that computes is doing what the pool is for.
const { jobName, stackOf, withSite } = require('../../record/names');
const { duration, serving } = require('../../words');
const { isBlocked, runningJobs } = require('../jobs');

/** @typedef {import('../evidence').Evidence} Evidence */

const SLOW_US = 500_000;

/** @param {Evidence} evidence @param {import('../jobs').Job[]} jobs @param {string} verb @returns {import('../evidence').Finding[]} */
const explain = ({ record }, jobs, verb) =>
  jobs
    .filter((job) => job.durationUs >= Math.max(SLOW_US, record.stallUs) && isBlocked(job))
    .map((job) => ({
      route: record.text(job.route),
      atUs: job.startUs,
      costUs: job.durationUs,
      cause: record.text(job.origin || job.name),
      summary: `${jobName(record, job)} ${verb} a pool thread for ${duration(job.durationUs)}${serving(record.text(job.route))}, using no CPU`,
      details: [withSite(record, job.origin, 'asked for at').trim()],
      culprit: stackOf(record, job.origin).frames,
    }));

/** @type {import('.').Kind} */
const kind = {
  name: 'job',
  toldAfterUs: 5_000_000,
  find: (evidence) =>
    explain(
      evidence,
      evidence.workers.flatMap(({ index }) => evidence.fresh('job', index)),
      'blocked',
    ),
  findPresent: (evidence) => explain(evidence, runningJobs(evidence), 'has blocked'),
};

module.exports = { kind };
