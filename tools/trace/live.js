'use strict';
// Reports at once while the loop is stuck, since it may never turn again.
const { THREAD_FLAG } = require('../record/layout');
const { hasStarted, programsThreads } = require('../record/threads');
const { printable } = require('../words');
const { gatherEvidence } = require('./evidence');
const { KINDS } = require('./findings');

const LOOK_MS = 100;
const STARVED_AFTER_US = 250_000;
const STUCK_AFTER_US = 1_000_000;

const nowUs = () => Number(process.hrtime.bigint()) / 1000;

/** @param {import('../record/file').RecordFolder} records @returns {() => void} What stops it. */
function watchLive(records) {
  const told = new Set();
  /** @param {import('../record/file').RecordFile} record @param {import('../record/file').Thread} thread */
  function look(record, thread) {
    const sinceUs = hasStarted(thread) ? thread.busySinceUs : record.startedUs;
    const key = `${record.file} ${sinceUs}`;
    if (sinceUs === 0 || nowUs() - sinceUs < STARVED_AFTER_US || told.has(key)) return;
    const evidence = gatherEvidence(record, nowUs());
    const loop = evidence.status.threads[thread.index];
    const [finding] = KINDS.flatMap(({ findOngoing }) => findOngoing?.(evidence, loop) ?? []);
    if (!finding) return;
    // The names may still be on their way.
    if (finding.culprit.length === 0 && finding.costUs < STUCK_AFTER_US) return;
    told.add(key);
    const time = ((nowUs() - records.files()[0].startedUs) / 1e6).toFixed(2);
    const details = finding.details.map((detail) => `     ${printable(detail)}\n`);
    process.stderr.write(`gyre: +${time} s  ${printable(finding.summary)}.\n${details.join('')}`);
  }
  const timer = setInterval(() => {
    for (const record of records.files().filter((each) => each.isRunning())) {
      for (const thread of programsThreads(record.status().threads).loops)
        if (!(thread.flags & THREAD_FLAG.hasEnded)) look(record, thread);
    }
  }, LOOK_MS);
  return () => clearInterval(timer);
}

module.exports = { watchLive, nowUs };
