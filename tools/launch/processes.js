'use strict';
// Finds and ends the processes of one run of a program, and no others.
const fs = require('node:fs');

/**
 * @typedef {{ pid: number, startTime: number }} Identity The time tells it from a later process with its pid.
 * @typedef {object} Family A run's processes.
 * @property {string} mark A word that they inherit in GYRE_RUNS, and that no other running program has.
 * @property {Identity[]} known Those found so far, which may since have changed their environment.
 */

const GRACE_MS = 1000;
const LOOK_MS = 10;
const MAX_SWEEPS = 100;

/** @param {number} pid @param {NodeJS.Signals | number} signal */
function signalIfAlive(pid, signal) {
  try {
    process.kill(pid, signal);
  } catch (error) {
    // It may also have become another user's, as under sudo.
    if (error.code !== 'ESRCH' && error.code !== 'EPERM') throw error;
  }
}

/** Empty if the process is gone, or another user's. @param {number} pid @param {string} name */
function readProcFile(pid, name) {
  try {
    return fs.readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    return '';
  }
}

/** Undefined if it has ended. @param {number} pid */
function describeProcess(pid) {
  const text = readProcFile(pid, 'stat');
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
  // A process whose main thread alone has ended shows as a zombie too.
  if (text === '' || (fields[0] === 'Z' && fields[17] === '1')) return undefined;
  return {
    pid,
    state: fields[0],
    parent: Number(fields[1]),
    group: Number(fields[2]),
    // Its own and its ended children's, in hundredths of a second.
    cpuTicks: fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0),
    startTime: Number(fields[19]),
  };
}

/** @param {number} pid */
const isStopped = (pid) => describeProcess(pid)?.state === 'T';

/** @param {number} pid */
const sharesOurGroup = (pid) => describeProcess(pid)?.group === describeProcess(process.pid)?.group;

/** @param {number} pid */
function marksOf(pid) {
  const [, marks = ''] = /(?:^|\0)GYRE_RUNS=([^\0]*)/.exec(readProcFile(pid, 'environ')) ?? [];
  return marks.split(' ');
}

/** Those that were there before the tool. Explore searches after every run, and need not read them again. */
let olderPids = new Set();

/** The living processes that can have been started by the tool. */
function listYounger() {
  const { startTime = 0 } = describeProcess(process.pid) ?? {};
  const older = new Set();
  const younger = [];
  for (const pid of fs.readdirSync('/proc').map(Number).filter(Boolean)) {
    const found = olderPids.has(pid) ? undefined : describeProcess(pid);
    if (found && found.startTime >= startTime) younger.push(found);
    else if (found || olderPids.has(pid)) older.add(pid);
  }
  olderPids = older;
  return younger;
}

/** The living: those that have the mark or are known, and their descendants. @param {Family} family */
function findMembers(family) {
  const all = listYounger();
  const startTimes = new Map(family.known.map(({ pid, startTime }) => [pid, startTime]));
  const members = new Set(
    all.filter(
      ({ pid, startTime }) =>
        startTimes.get(pid) === startTime || marksOf(pid).includes(family.mark),
    ),
  );
  const children = Map.groupBy(all, ({ parent }) => parent);
  for (const { pid } of members) for (const child of children.get(pid) ?? []) members.add(child);
  family.known = [...members];
  return [...members];
}

/** @param {Family} family */
const cpuTicksOf = (family) => findMembers(family).reduce((sum, { cpuTicks }) => sum + cpuTicks, 0);

/** @param {Family} family @param {NodeJS.Signals} signal */
function signalFamily(family, signal) {
  const members = findMembers(family);
  for (const { pid } of members) signalIfAlive(pid, signal);
  return members.length;
}

/** @param {number} ms */
const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** Looks again until none is left, since one may start another meanwhile. @param {Family} family */
function killFamily(family) {
  for (let sweep = 0; sweep < MAX_SWEEPS && signalFamily(family, 'SIGKILL') > 0; sweep++) sleep(1);
}

/** Asks them to end, and kills those that do not. It blocks, so it can run at exit. @param {Family[]} families */
function endFamilies(families) {
  for (const family of families) signalFamily(family, 'SIGTERM');
  const endMs = performance.now() + GRACE_MS;
  while (performance.now() < endMs && families.some((family) => findMembers(family).length > 0))
    sleep(LOOK_MS);
  families.forEach(killFamily);
}

module.exports = {
  GRACE_MS,
  signalIfAlive,
  describeProcess,
  isStopped,
  sharesOurGroup,
  cpuTicksOf,
  signalFamily,
  killFamily,
  endFamilies,
};
