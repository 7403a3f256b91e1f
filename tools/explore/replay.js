'use strict';
// `gyre replay`: repeats a run that `gyre explore` found.
const { parseArguments } = require('../arguments');
const { scratchFolder } = require('../launch/cleanup');
const { ToolError } = require('../errors');
const { statusOf, endLike, passSignals } = require('../launch/signals');
const { noLoop, startTarget, checkTarget } = require('../launch/target');
const { readUnseen, printUnseen } = require('../launch/unseen');
const { printable } = require('../words');
const { findDivergence, findImpossible } = require('./fit');
const { readLog } = require('./log');
const { writePlan } = require('./plan');
const { BEFORE_EACH, startPreparing } = require('./prepare');
const { readSchedule, scopeOf } = require('./schedule');

/** @type {import('../arguments').Syntax} */
const SYNTAX = {
  usage: 'gyre replay [OPTION...] SCHEDULE TARGET',
  about:
    'Repeats one run that `gyre explore` found. Exits as the program does, or with 2 if the schedule is not for it.',
  options: [BEFORE_EACH],
  operands: 1,
};

/** Whether the schedule's test ran to its end, and none failed. @param {import('./schedule').Schedule} schedule @param {import('./log').Log} log */
const testHasPassed = (schedule, { tests }) =>
  schedule.test !== undefined &&
  tests.get(scopeOf(schedule))?.elapsedMs !== undefined &&
  ![...tests.values()].some(({ error }) => error);

/** What the user should know of the run; throws if it says nothing. @param {import('./schedule').Schedule} schedule @param {import('./log').Log} log @param {number} status */
function judge(schedule, log, status) {
  const { departures, test, exit } = schedule;
  /** @param {string} problem */
  const misfit = (problem) =>
    new ToolError(`${printable(problem)}. This run says nothing about the schedule's order.`);
  const divergence = schedule.isVersion1 && findDivergence(departures, log);
  if (divergence) throw misfit(divergence);
  if (test && !log.tests.has(scopeOf(schedule)))
    throw misfit(`the test "${test.title}" of ${test.file} did not run`);
  const { departure, hasCome } = findImpossible(departures, log) ?? {};
  const hasPassed = testHasPassed(schedule, log);
  // A fix may have removed the call, but so may a new name for its function have hidden it.
  if (departure && !hasCome && (status === 0 || hasPassed || !schedule.isSuite))
    throw misfit(
      `diverged at step ${departures.indexOf(departure) + 1}: the order can no longer happen as recorded, since ${departure.event} never came. It was removed or moved to another file; explore again to learn whether the race is gone`,
    );
  // The status stays, since it may also tell of a crash after the test, or of a later command.
  if (test && hasPassed && status !== 0) {
    const passed = `the test "${test.title}" passed${departure ? ', and the order can no longer happen' : ''}. Status ${status} is the command's own`;
    return test.isAlone
      ? `${passed}. The other tests were skipped, which would fail a coverage threshold: replay without coverage.`
      : `${passed}.`;
  }
  // A runner may exit with the number of tests that failed, and the replay leaves some out.
  const isSame = test ? log.tests.get(scopeOf(schedule))?.error && status !== 0 : exit === status;
  if (exit === undefined || isSame || exit === status) return undefined;
  if (departure === undefined || status !== 0)
    return `the run ${departure ? 'left' : 'followed'} the schedule, and exited with ${status} where it once gave ${Number(exit)}`;
  return `the order can no longer happen, and the run passes. It needed that ${departure.note ?? departure.event}. What came first now waits for it.`;
}

/** Prepares a run in a schedule's order. Afterwards `check` throws if it says nothing. @param {string} file @param {string} folder */
function followSchedule(file, folder) {
  const schedule = readSchedule(file);
  const trials = new Map(
    schedule.departures.map(({ test }) => [test, { departures: [], isVerbose: true }]),
  );
  const plan = writePlan(folder, { ...schedule, trials, mayHaveChanged: !schedule.isVersion1 });
  /** @param {import('../launch/signals').Ending} ending @param {import('../launch/unseen').Unseen[]} unseen */
  function check(ending, unseen) {
    const log = readLog(folder);
    if (!log.hasLoop) throw noLoop(ending.code, unseen);
    try {
      const remark = judge(schedule, log, statusOf(ending));
      if (remark) process.stderr.write(`gyre: ${printable(remark)}\n`);
    } catch (error) {
      printUnseen(unseen);
      throw error;
    }
  }
  return { plan, check };
}

/** @param {string[]} args */
async function replay(args) {
  const { values, operands, target } = parseArguments(args, SYNTAX);
  if (operands.length === 0) throw new ToolError(`no schedule. Usage: ${SYNTAX.usage}`);
  checkTarget(target);
  const { plan, check } = followSchedule(operands[0], scratchFolder());
  const error = values['before-each'] && (await startPreparing(values['before-each']).done);
  if (error) throw error;
  const run = startTarget(target, { plan }, { stdio: [0, 1, 2] });
  passSignals(run);
  const ending = await run.ended;
  run.release();
  const unseen = readUnseen(plan.folder);
  check(ending, unseen);
  printUnseen(unseen);
  endLike(ending);
}

module.exports = { replay, followSchedule };
