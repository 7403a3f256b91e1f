'use strict';
// `gyre replay`: repeats a run that `gyre explore` found.
const { parseArguments } = require('../arguments');
const { scratchFolder } = require('../launch/cleanup');
const { ToolError } = require('../errors');
const { statusOf, endLike, passSignals } = require('../launch/signals');
const { noLoop, startTarget, checkTarget } = require('../launch/target');
const { readUnseen, printUnseen } = require('../launch/unseen');
const { takeLogs, findDivergence } = require('./log');
const { writePlan } = require('./plan');
const { readSchedule } = require('./schedule');

/** @type {import('../arguments').Syntax} */
const SYNTAX = {
  usage: 'gyre replay SCHEDULE TARGET',
  about:
    'Repeats one run that `gyre explore` found. Exits with 2 if the program no longer fits it.',
  options: [],
  operands: 1,
};

/** Prepares a run in a schedule's order. Afterwards `check` throws if it diverged. @param {string} file @param {string} folder */
function followSchedule(file, folder) {
  const schedule = readSchedule(file);
  writePlan(folder, schedule);
  /** @param {import('../launch/signals').Ending} ending @param {import('../launch/unseen').Unseen[]} unseen */
  function check(ending, unseen) {
    const log = takeLogs(folder);
    if (log.pids.size === 0) throw noLoop(ending.code, unseen);
    const divergence = findDivergence(schedule, log);
    if (divergence) {
      printUnseen(unseen);
      throw new ToolError(`${divergence}. This run says nothing about the schedule's order.`);
    }
    if (schedule.exit !== undefined && schedule.exit !== statusOf(ending)) {
      process.stderr.write(
        `gyre: the run followed the schedule, and exited with ${statusOf(ending)} where it once gave ${Number(schedule.exit)}\n`,
      );
    }
  }
  return { plan: { folder, seed: schedule.seed }, check };
}

/** @param {string[]} args */
async function replay(args) {
  const { operands, target } = parseArguments(args, SYNTAX);
  if (operands.length === 0) throw new ToolError(`no schedule. Usage: ${SYNTAX.usage}`);
  checkTarget(target);
  const { plan, check } = followSchedule(operands[0], scratchFolder());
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
