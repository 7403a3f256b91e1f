'use strict';
// The report of a search, as text and as data.
const { stripVTControlCharacters } = require('node:util');
const { describeUnseen } = require('../launch/unseen');
const { counted, printable, styles } = require('../words');
const { accountOf, placeOfTest } = require('./account');
const { coverageOf, describeCoverage } = require('./coverage');
const { hasFailed } = require('./endings');

/** @typedef {import('./outcomes').Outcome} Outcome */

const OUTCOMES_PRINTED = 10;
const FAILED_TESTS_PRINTED = 50;
const EXCERPT_LENGTH = 90;
/** The words of cli/nesting.c, which are no output of the program's. */
const STEPPED_ASIDE = /^gyre \w+: another Gyre tool is watching.*\n/gm;
const TEST_COMMAND = /^(--)?test$|(^|\/)(mocha|jest|vitest|ava|tap|jasmine)$/;

/** @param {string} text */
const linesIn = (text) =>
  stripVTControlCharacters(text)
    .trim()
    .split('\n')
    .map((line) => line.trim());
/** @param {Outcome} outcome */
const linesOf = ({ stdout, stderr }) => linesIn(stdout.trim() || stderr.replace(STEPPED_ASIDE, ''));

/** What tells this output from those of its kind: an error, or where it first differs. @param {Outcome} outcome @param {Outcome[]} all */
function excerptOf(outcome, all) {
  const lines = linesOf(outcome);
  const error =
    hasFailed(outcome) &&
    [...lines, ...linesIn(outcome.stderr)].find((line) =>
      /^(?!#|ok |✔|✓)(.*Error[: ]|not ok|✖ (?!failing)|.*\bFAIL)/.test(line),
    );
  const others = all
    .filter((other) => other !== outcome && other.exit === outcome.exit && !other.test)
    .map(linesOf);
  const parting = lines.findIndex((line, index) => others.some((other) => other[index] !== line));
  if (error || parting < 0) return error || lines[lines.length - 1];
  return (parting > 0 ? '... ' : '') + lines.slice(parting, parting + EXCERPT_LENGTH).join(' / ');
}

/** @param {Outcome} outcome */
function verdictOn({ verdict, signal, exit, test }) {
  if (verdict === 'ok') return 'ok';
  if (verdict === 'handled') return `handled a fault, exit ${exit}`;
  const word = verdict.toUpperCase();
  return test || verdict === 'hung' ? word : `${word}, ${signal ?? `exit ${exit}`}`;
}

/** @param {Outcome} outcome @param {Outcome[]} all @param {(text: string) => string} bold */
function headlineOf(outcome, all, bold) {
  const { test, count, firstRun, error, verdict, plan } = outcome;
  if (test) {
    const title = bold(
      printable(
        `${verdictOn(outcome)}  ${[test.title, error?.subtest].filter(Boolean).join(' > ')}`,
      ),
    );
    return `${title}  (${printable(placeOfTest(outcome))}), in ${counted(count, 'run')} from run ${firstRun}`;
  }
  const isQuiet = error || verdict === 'handled' || (plan.isSuite && verdict === 'ok');
  const excerpt = isQuiet ? '' : excerptOf(outcome, all);
  const shown =
    excerpt.length > EXCERPT_LENGTH ? `${excerpt.slice(0, EXCERPT_LENGTH)}...` : excerpt;
  const text = `${verdictOn(outcome)}${shown && `: "${printable(shown)}"`}`;
  return `${counted(count, 'run')} ${bold(text)} (first: run ${firstRun})`;
}

/** @param {Outcome} outcome */
const needsSplit = ({ diagnosis }) => diagnosis?.needs.includes('splits') === true;
/** Another test's failure came before it, and it does not fail alone. @param {Outcome} outcome */
const isKnockOn = ({ follows, diagnosis }) => follows !== undefined && diagnosis?.repeats === 0;

/**
 * @param {import('./survey').Survey} survey
 * @param {Outcome[]} outcomes Failures first.
 * @param {import('./account').Invocation} invocation
 */
function printReport(survey, outcomes, invocation) {
  const { bold } = styles(process.stdout);
  const { runs, plan, tests } = survey;
  const stoppedBy = survey.runner.stoppedBy ?? survey.stoppedBy;
  const failures = outcomes.filter((each) => hasFailed(each) && !isKnockOn(each));
  const failedRuns = failures.reduce((sum, { count }) => sum + count, 0);
  let verdict = plan.isSuite ? counted(failures.length, 'failure') : `${failedRuns} failed`;
  if (failures.length === 0)
    verdict = survey.unseen.size > 0 ? 'no failure in what Gyre saw' : 'no failure';
  const subject = plan.isSuite ? ` of ${counted(tests.size, 'test')}` : '';
  const printed = outcomes
    .filter((each) => !isKnockOn(each) && (hasFailed(each) || !plan.isSuite))
    .slice(0, plan.isSuite ? FAILED_TESTS_PRINTED : OUTCOMES_PRINTED);
  /** @param {Outcome} outcome */
  const describe = (outcome) => [
    '',
    headlineOf(outcome, printed, bold),
    ...(hasFailed(outcome) ? accountOf(outcome, invocation) : []).map((line) => `    ${line}`),
  ];
  const knockOns = outcomes.filter(isKnockOn).length;
  const others = (plan.isSuite ? failures.length : outcomes.length) - printed.length;
  const lines = [
    bold(
      `${counted(runs, 'run')}${subject}, ${verdict}${stoppedBy ? ` (stopped by ${stoppedBy})` : ''}.`,
    ),
    ...[...survey.unseen.values()].map(describeUnseen),
    ...(runs > 0 &&
    !plan.isSuite &&
    invocation.target.command.some((word) => TEST_COMMAND.test(word))
      ? ['No test ran under a runner that Gyre knows, so this was explored as one program.']
      : []),
    ...printed.filter((each) => hasFailed(each) && !needsSplit(each)).flatMap(describe),
    ...(printed.some(needsSplit)
      ? [
          '',
          bold(
            'These need bytes to be split between reads, as a network does and loopback seldom:',
          ),
        ]
      : []),
    ...printed.filter(needsSplit).flatMap(describe),
    ...printed.filter((each) => !hasFailed(each)).flatMap(describe),
    ...(others > 0 ? ['', `...and ${counted(others, 'other outcome')}; --json lists all.`] : []),
    ...(knockOns > 0
      ? ['', `${counted(knockOns, 'more test')} failed only after one of these had, and not alone.`]
      : []),
    '',
    ...describeCoverage(survey),
  ];
  process.stdout.write(
    `${lines.join('\n')}${failures.length > 0 || runs === 0 ? '' : ' This is not a proof.'}\n`,
  );
}

/** @param {import('./survey').Survey} survey @param {Outcome[]} outcomes */
function reportAsData(survey, outcomes) {
  const listed = outcomes.map((outcome) => {
    const { verdict, test, error, stdout, exit, count, firstRun, schedule, plan, diagnosis } =
      outcome;
    return {
      verdict,
      test: test && { file: test.file, title: test.title },
      error: error?.message,
      stdout,
      stderr: outcome.stderr,
      exit,
      hung: verdict === 'hung',
      count,
      firstRun,
      follows: isKnockOn(outcome) ? outcome.follows : undefined,
      failsUnscheduled: outcome.failsUnscheduled,
      schedule,
      reorderings: plan.departures.length,
      needs: diagnosis?.needs,
      story: diagnosis && plan.departures.map(({ note }) => note),
    };
  });
  const { isComplete, notVaried } = coverageOf(survey);
  const { runs, unseen } = survey;
  return {
    version: 1,
    runs,
    complete: isComplete,
    notVaried,
    unseen: [...unseen.values()],
    outcomes: listed,
  };
}

module.exports = { printReport, reportAsData, isKnockOn };
