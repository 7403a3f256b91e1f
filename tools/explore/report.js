'use strict';
// The report of a search, as text and as data.
const { describeUnseen } = require('../launch/unseen');
const { counted, printable, styles, shellWord } = require('../words');
const { hasFailed } = require('./outcomes');

/** @typedef {import('./outcomes').Outcome} Outcome */

const OUTCOMES_PRINTED = 10;
const EXCERPT_LENGTH = 90;

/** @param {Outcome} outcome */
const linesOf = ({ stdout, stderr }) =>
  (stdout.trim() || stderr.trim()).split('\n').map((line) => line.trim());

/** What tells this output from those of its kind: an error, or where it first differs. @param {Outcome} outcome @param {Outcome[]} all */
function excerptOf(outcome, all) {
  const lines = linesOf(outcome);
  const error = hasFailed(outcome) && lines.find((line) => /\w*Error\b|^not ok|\bFAIL/.test(line));
  const others = all
    .filter((other) => other !== outcome && other.exit === outcome.exit)
    .map(linesOf);
  const parting = lines.findIndex((line, index) => others.some((other) => other[index] !== line));
  if (error || parting < 0) return error || lines[lines.length - 1];
  return (parting > 0 ? '... ' : '') + lines.slice(parting, parting + EXCERPT_LENGTH).join(' / ');
}

/** @param {Outcome} outcome */
function verdictOn({ hung, signal, exit }) {
  if (hung) return 'HUNG';
  if (signal) return `CRASHED, ${signal}`;
  return exit === 0 ? 'ok' : `FAILED, exit ${exit}`;
}

/** @param {Outcome} outcome @param {Outcome[]} all */
function describe(outcome, all) {
  const excerpt = excerptOf(outcome, all);
  const shown =
    excerpt.length > EXCERPT_LENGTH ? `${excerpt.slice(0, EXCERPT_LENGTH)}...` : excerpt;
  return `${verdictOn(outcome)}${shown && `: "${printable(shown)}"`}`;
}

/** @param {Outcome} outcome @param {import('../arguments').Target} target */
function describeFailure({ shrunk, plan, schedule }, { command, isProgram }) {
  if (shrunk === undefined) return [];
  const count = plan.departures.length;
  const words = ['gyre', 'replay', String(schedule), ...(isProgram ? ['--'] : []), ...command];
  const replay = printable(words.map(shellWord).join(' '));
  if (shrunk.attempts === 0) return [`Stopped before it was shrunk. Replay: ${replay}`];
  if (shrunk.repeats === 0) {
    return [
      'It did not fail again, so it depends on something that a schedule does not hold.',
      `Replay (failed 0 of ${shrunk.attempts}): ${replay}`,
    ];
  }
  const reorderings = counted(count, 'reordering');
  return [
    count === 0
      ? 'It fails in the natural order, with no reordering.'
      : shrunk.from > count
        ? `Shrunk from ${shrunk.from} to ${reorderings}:`
        : `It takes ${reorderings}:`,
    ...shrunk.sentences.flatMap((sentence) =>
      sentence
        .split('\n')
        .map((part, index) => `  ${index === 0 ? '-' : '   '} ${printable(part)}`),
    ),
    ...shrunk.reasons.map((reason) => `Why this is legal: ${reason}.`),
    `Replay (failed ${shrunk.repeats} of ${shrunk.attempts}): ${replay}`,
  ];
}

/** @param {number} covered @param {number} systematicRuns */
function describeCoverage(covered, systematicRuns) {
  if (covered === Infinity) return 'every order that Gyre can make';
  if (covered > 0) return `every order with up to ${counted(covered, 'reordering')}`;
  return systematicRuns > 1 ? 'some orders with one reordering' : 'the natural order';
}

/**
 * @param {import('./survey').Summary} summary
 * @param {Outcome[]} outcomes Failures first.
 * @param {import('../arguments').Target} target
 */
function printReport(
  { runs, orders, covered, randomRuns, notVaried, unseen, seed, maxDelayMs, shard, stoppedBy },
  outcomes,
  target,
) {
  const { bold } = styles(process.stdout);
  const failures = outcomes.filter(hasFailed).reduce((sum, { count }) => sum + count, 0);
  const verdict = failures > 0 ? `${failures} failed` : 'no failure';
  const lines = [
    bold(
      `${counted(runs, 'run')}, ${counted(orders, 'distinct order')}, ${verdict}${stoppedBy ? ` (stopped by ${stoppedBy})` : ''}.`,
    ),
    ...unseen.map(describeUnseen),
  ];
  const printed = outcomes.slice(0, OUTCOMES_PRINTED);
  for (const outcome of printed) {
    lines.push(
      '',
      `${counted(outcome.count, 'run')} ${bold(describe(outcome, printed))} (first: run ${outcome.firstRun})`,
    );
    lines.push(...describeFailure(outcome, target).map((line) => `    ${line}`));
  }
  if (outcomes.length > OUTCOMES_PRINTED)
    lines.push(
      '',
      `...and ${counted(outcomes.length - OUTCOMES_PRINTED, 'other output')}; --json lists all.`,
    );
  const systematic = describeCoverage(covered, runs - randomRuns);
  const share = shard.count > 1 ? `shard ${shard.index}/${shard.count} of ` : '';
  lines.push(
    '',
    `Tried ${share}${systematic}${randomRuns > 0 ? `, and ${randomRuns} at random (--seed ${seed})` : ''}, within ${maxDelayMs} ms of delay.`,
    `Not varied: ${notVaried.join(', ')}.${failures > 0 ? '' : ' This is not a proof.'}`,
  );
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** @param {import('./survey').Summary} summary @param {Outcome[]} outcomes */
function reportAsData({ runs, orders, covered, notVaried, unseen }, outcomes) {
  const listed = outcomes.map(
    ({ stdout, exit, hung, count, firstRun, schedule, plan, shrunk }) => ({
      stdout,
      exit,
      hung,
      count,
      firstRun,
      schedule,
      reorderings: plan.departures.length,
      story: shrunk && plan.departures.map(({ note }) => note),
    }),
  );
  const complete = covered === Infinity && unseen.length === 0;
  return { version: 1, runs, orders, complete, notVaried, unseen, outcomes: listed };
}

/** Replaces the line of progress, which only a terminal gets. @param {string} text */
function showProgress(text) {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

module.exports = { printReport, reportAsData, showProgress };
