'use strict';
// Says which process and thread something belongs to.
const path = require('node:path');
const { withSite } = require('../record/names');
const { isLauncher } = require('../record/ownership');

/** @typedef {import('./evidence').Evidence} Evidence */

/** @param {Pick<Evidence, 'record' | 'status'>} evidence */
const scriptOf = ({ record, status }) =>
  record.text(status.threads.find(({ id }) => id === record.pid)?.script ?? 0);

/** Such as "node server.js". @param {Pick<Evidence, 'record' | 'status'>} evidence */
const processName = (evidence) =>
  `${evidence.record.program} ${path.basename(scriptOf(evidence))}`.trim();

/** @param {Evidence} evidence */
const isPackageManager = (evidence) => isLauncher(scriptOf(evidence));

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

module.exports = { processName, isPackageManager, findChild, describeWorker };
