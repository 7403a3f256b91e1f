'use strict';
// Decides when a run has hung.
const fs = require('node:fs');
const path = require('node:path');
const { cpuTicksOf } = require('../launch/processes');
const { readNotes } = require('./log');

const LOOK_MS = 1000;
/** A first run has no measure but whether it gets anywhere. */
const FIRST_RUN = { idleMs: 30_000, mostMs: 600_000 };
/** A test that fails often leaves a server open, and its runner waits. */
const LINGER_MS = 2000;
const BUSY_TICKS = 3;
/** A loop that has logged this much is spinning through its timers. */
const SPINNING_LOG_BYTES = 8 << 20;

/** @param {string} folder @param {(name: string) => boolean} isCounted */
const bytesIn = (folder, isCounted) =>
  fs
    .readdirSync(folder)
    .filter(isCounted)
    .reduce((sum, name) => sum + fs.statSync(path.join(folder, name)).size, 0);

/** @param {string} folder */
function lingersAfterFailure(folder) {
  const tests = [...readNotes(folder).tests.values()];
  return tests.some(({ error }) => error) && tests.every((each) => each.elapsedMs !== undefined);
}

/**
 * Calls `onHang` if the run does, and returns a function that ends the watch.
 * @param {{ folder: string, family: import('../launch/processes').Family, outputBytes: () => number }} run
 * @param {number | undefined} timeoutMs Undefined until a run has shown how long one takes.
 * @param {() => void} onHang
 */
function watchForHang({ folder, family, outputBytes }, timeoutMs, onHang) {
  let idleMs = 0;
  let last = { ticks: 0, bytes: 0 };
  const looking = setInterval(() => {
    const bytes = outputBytes() + bytesIn(folder, (name) => name === 'notes');
    const ticks = cpuTicksOf(family);
    const isSpinning = bytesIn(folder, (name) => name.endsWith('.log')) > SPINNING_LOG_BYTES;
    const isBusy = Math.abs(ticks - last.ticks) >= BUSY_TICKS && !isSpinning;
    idleMs = isBusy || bytes !== last.bytes ? 0 : idleMs + LOOK_MS;
    last = { ticks, bytes };
    const isStuck = timeoutMs === undefined && idleMs >= FIRST_RUN.idleMs;
    if (isStuck || (idleMs === LINGER_MS && lingersAfterFailure(folder))) onHang();
  }, LOOK_MS);
  const limit = setTimeout(onHang, timeoutMs ?? FIRST_RUN.mostMs);
  return () => {
    clearInterval(looking);
    clearTimeout(limit);
  };
}

module.exports = { watchForHang };
