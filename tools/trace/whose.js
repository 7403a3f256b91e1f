'use strict';
// Says which process and thread something belongs to.
const path = require('node:path');
const { withSite } = require('../record/names');

/** @typedef {import('./evidence').Evidence} Evidence */

/** Such as "node server.js". @param {Pick<Evidence, 'record' | 'status'>} evidence */
function processName({ record, status }) {
  const script = record.text(status.threads.find(({ id }) => id === record.pid)?.script ?? 0);
  return `${record.program} ${path.basename(script)}`.trim();
}

/** @param {Pick<Evidence, 'loops' | 'eventsOf'>} evidence @param {number} id @param {boolean} isWorker */
const findChild = ({ loops, eventsOf }, id, isWorker) =>
  loops
    .flatMap(({ index }) => eventsOf('child', index))
    .findLast((child) => child.id === id && child.isWorker === isWorker);

/** Undefined for any thread but a Worker's. @param {Pick<Evidence, 'record' | 'status' | 'loops' | 'eventsOf'>} evidence @param {number} [index] */
function describeWorker(evidence, index = -1) {
  const { record, status } = evidence;
  const { engineId = 0, script = 0 } = status.threads[index] ?? {};
  if (engineId === 0) return undefined;
  return {
    name: `worker ${path.basename(record.text(script)).replace('worker ', '') || engineId}`,
    site: withSite(record, findChild(evidence, engineId, true)?.origin ?? 0, 'made at').trim(),
  };
}

module.exports = { processName, findChild, describeWorker };
