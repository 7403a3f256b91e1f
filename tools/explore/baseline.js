'use strict';
// The first run, in the natural order. If it fails, finds out whether the virtual clock is to blame.
const { ToolError } = require('../errors');
const { noLoop } = require('../launch/target');
const { isOldNode, describeUnseen } = require('../launch/unseen');
const { endingsOf, hasFailed } = require('./endings');

/**
 * @typedef {import('./plan').Plan} Plan
 * @typedef {import('./endings').Ending} Ending
 * @typedef {object} Baseline
 * @property {Plan} plan With the clock that the search is to use.
 * @property {import('./runner').Result} result
 * @property {Set<string>} failsUnscheduled Of `subjectOf`.
 * @property {Set<string>} comeAndGo Likewise: failures that the same order did not give again.
 */

/** What failed, whatever its error was. @param {Ending} ending */
const subjectOf = ({ test }) => test?.key ?? '';

/** @param {import('./runner').Result} result */
const failuresOf = (result) => endingsOf(result).filter(hasFailed);

/** @param {import('./runner').Result} result */
function refuseOldNode(result) {
  const oldNode = result.unseen.find(isOldNode);
  if (oldNode && failuresOf(result).length > 0)
    throw new ToolError(`a run failed, and the fault may be Gyre's.\n${describeUnseen(oldNode)}`);
}

/** The clocks to try in its place, the quicker first. @param {Plan} plan @param {Ending[]} failures @returns {Plan[]} */
function otherClocks(plan, failures) {
  if (!plan.skipsWaits) return [];
  const realTime = failures.flatMap(({ test }) => (test ? [test.scope] : []));
  return [...(realTime.length > 0 ? [{ ...plan, realTime }] : []), { ...plan, skipsWaits: false }];
}

/** @param {import('./runner').Runner} runner @param {Plan} first @returns {Promise<Baseline | undefined>} Nothing if it was stopped. */
async function findBaseline(runner, first) {
  const result = await runner.run({ ...first, isVerbose: true });
  if (runner.isStopped) return undefined;
  if (!result.hasLoop) throw noLoop(result.exit, result.unseen, result.stderr);
  refuseOldNode(result);
  const isSuite = result.tests.size > 0;
  const plan = { ...first, isSuite, startMs: isSuite ? undefined : first.startMs };
  /** @type {Baseline} */
  let best = { plan, result, failsUnscheduled: new Set(), comeAndGo: new Set() };
  if (failuresOf(result).length === 0 || (result.hung && !isSuite) || first.isHarmless) return best;

  // The seed, the wall clock's milliseconds or a busy machine may be all that it takes. Each run
  // draws other numbers, since the same ones may name a folder that the run before has left.
  const again = await runner.run({ ...plan, seed: undefined, startMs: isSuite ? undefined : 507 });
  const steady = new Set(failuresOf(again).map(subjectOf));
  if (runner.isStopped) return best;
  best.comeAndGo = new Set(failuresOf(result).map(subjectOf)).difference(steady);
  if (steady.size === 0) return best;
  const unscheduled = await runner.run({ ...plan, seed: undefined, isOff: true });
  if (runner.isStopped) return best;
  best.failsUnscheduled = new Set(failuresOf(unscheduled).map(subjectOf)).intersection(steady);
  const explained = best.failsUnscheduled.union(best.comeAndGo);
  /** @param {import('./runner').Result} each */
  const doubtful = (each) =>
    failuresOf(each).filter((failure) => !explained.has(subjectOf(failure)));
  for (const other of otherClocks(plan, doubtful(result))) {
    if (doubtful(best.result).length === 0) break;
    const retried = await runner.run({ ...other, seed: undefined, isVerbose: true });
    if (runner.isStopped) break;
    if (doubtful(retried).length < doubtful(best.result).length)
      best = { ...best, plan: other, result: retried };
  }
  return best;
}

module.exports = { findBaseline, subjectOf, failuresOf, refuseOldNode };
