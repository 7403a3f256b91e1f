'use strict';
// For --fail-on-leak: ends a process that outlives its tests, and notes what kept it alive.
const fs = require('node:fs');
const path = require('node:path');
const { GRACE_MS, signalIfAlive } = require('../launch/processes');
const { nowUs } = require('./live');
const { holdersIn } = require('./report');

const LOOK_MS = 200;
/** For the last hooks, the reporters and whatever is closing. */
const LINGER_MS = 2000;

/** @param {import('./diagnosis').Diagnosis} diagnosis */
function watchForLeaks(diagnosis) {
  /** @type {ReturnType<typeof holdersIn>} */
  const holders = [];
  const ended = new Set();
  const timer = setInterval(() => {
    for (const subject of diagnosis.subjects()) {
      const { record } = subject.reader;
      // tools/probe/agent/test-runners.js leaves it.
      const marker = path.join(diagnosis.records.folder, `${record.pid}.tests-ended`);
      const { mtimeMs = Infinity } = fs.statSync(marker, { throwIfNoEntry: false }) ?? {};
      if (Date.now() - mtimeMs < LINGER_MS || ended.has(record) || !record.isRunning()) continue;
      const evidence = subject.window.evidence(0, nowUs());
      // A loop that is at work, as on a coverage report, is not being kept alive.
      if (
        evidence.loops.some(
          ({ id, busySinceUs }) =>
            id === record.pid && busySinceUs > 0 && nowUs() - busySinceUs > record.stallUs,
        )
      )
        continue;
      ended.add(record);
      holders.push(...holdersIn(evidence));
      signalIfAlive(record.pid, 'SIGTERM');
      setTimeout(
        () => record.isRunning() && signalIfAlive(record.pid, 'SIGKILL'),
        GRACE_MS,
      ).unref();
    }
  }, LOOK_MS);
  /** Returns what leaked, or undefined if nothing did. */
  return () => {
    clearInterval(timer);
    return ended.size > 0 ? holders : undefined;
  };
}

module.exports = { watchForLeaks };
