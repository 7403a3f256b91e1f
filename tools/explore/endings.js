'use strict';
// Tells how a run ended: which tests failed and with what, or else how the program did.
const { packageAt } = require('../record/ownership');
const { scopeIn } = require('./log');
const { NO_TEST } = require('./schedule');
const { isFault } = require('./variations');

/**
 * @typedef {import('./runner').Result} Result
 * @typedef {import('./log').TestRun} TestRun
 * @typedef {object} Ending
 * @property {'ok' | 'handled' | 'failed' | 'crashed' | 'hung'} verdict "handled" is any end but a crash
 *   or a hang, after a fault.
 * @property {string} signature The same for endings that are the same failure.
 * @property {TestRun} [test]
 * @property {import('./log').Thrown & { origin?: string }} [error]
 * @property {string} stdout
 * @property {string} stderr
 * @property {number} exit
 * @property {string | null} signal
 */

const SLOWNESS_SLACK_MS = 20;

/** @param {Pick<Ending, 'verdict'>} ending */
const hasFailed = ({ verdict }) => verdict !== 'ok' && verdict !== 'handled';

/** Without the ports, times and temporary names that differ in every run. @param {{ message: string }} [error] */
const gistOf = (error) =>
  (error?.message ?? '')
    .split('\n', 1)[0]
    .replace(/[^\s'"`]*\/[^\s'"`]*/g, '/')
    .replace(/\w*\d[\w.]*/g, '0')
    .slice(0, 120);

/** The line of the program's own that threw, since many assertions fail in the same words. @param {{ stack: string }} [error] */
const lineOf = (error) =>
  [...(error?.stack ?? '').matchAll(/^\s+at (?!.*node:)(.*):(\d+):\d+\)?$/gm)].find(
    ([, place]) => packageAt(place) === undefined,
  )?.[2] ?? '';

/** One call that nobody handles is one failure, whichever error it was given. @param {Pick<Ending, 'verdict' | 'error'>} ending */
const causeOf = ({ verdict, error }) =>
  `${verdict} ${verdict === 'crashed' && error?.syscall ? `${error.syscall} ${error.emitter}` : `${gistOf(error)} ${error?.isTimeout ? '' : lineOf(error)}`}`;

/** @param {import('./log').Scope} scope */
const hasFault = ({ departures }) => [...departures.values()].some(isFault);

/** The delay that was injected is all that kept it from finishing in time. @param {TestRun} test @param {number | undefined} usualMs */
const wasOnlySlow = ({ error, elapsedMs = 0, delayMs = 0 }, usualMs) =>
  error?.isTimeout &&
  delayMs > 0 &&
  usualMs !== undefined &&
  elapsedMs - delayMs <= usualMs + Math.min(usualMs / 2, delayMs) + SLOWNESS_SLACK_MS;

/** @param {Result} result @param {TestRun} test @param {number | undefined} usualMs @returns {Pick<Ending, 'verdict' | 'error'>} */
function judgeTest(result, test, usualMs) {
  const crash = result.crashes.findLast(
    (each) => each.scope === test.scope && !each.isOfChild && !each.isAssertion,
  );
  if (test.elapsedMs === undefined) {
    if (result.hung) return { verdict: 'hung' };
    // Another's failure may have ended the run, as with --bail.
    const error = result.crashes.findLast(({ thread }) => thread === test.thread);
    return result.exit !== 0 && error ? { verdict: 'crashed', error } : { verdict: 'ok' };
  }
  const { error } = test;
  if (error === undefined || wasOnlySlow(test, usualMs)) return { verdict: 'ok' };
  if (!hasFault(scopeIn(result, test.scope))) return { verdict: 'failed', error };
  if (crash) return { verdict: 'crashed', error: crash };
  return { verdict: error.isTimeout ? 'hung' : 'handled', error };
}

/**
 * A child may be meant to crash, and then it does so in the natural order too.
 * @param {Result} result @param {import('./log').Log | undefined} natural
 */
function fatalCrashOf({ crashes, tests }, natural) {
  const fatal = crashes.filter((each) =>
    tests.size > 0 ? each.scope === NO_TEST : !each.isCaught,
  );
  const usual = new Set((natural?.crashes ?? crashes).map(gistOf));
  return (
    fatal.findLast((each) => !each.isOfChild) ?? fatal.findLast((each) => !usual.has(gistOf(each)))
  );
}

/** @param {Result} result @param {import('./log').Log | undefined} natural @returns {Pick<Ending, 'verdict' | 'error'>} */
function judgeProgram(result, natural) {
  const { hung, signal, exit, scopes } = result;
  if (hung) return { verdict: 'hung' };
  const error = exit === 0 ? undefined : fatalCrashOf(result, natural);
  if (signal) return { verdict: 'crashed', error };
  if ([...scopes.values()].some(hasFault)) return { verdict: error ? 'crashed' : 'handled', error };
  return { verdict: exit === 0 ? 'ok' : 'failed', error };
}

/**
 * One for each test that failed, or else one for the run.
 * @param {Result} result
 * @param {import('./log').Log} [natural] How it went in the natural order.
 * @returns {Ending[]}
 */
function endingsOf(result, natural) {
  const { stdout, stderr, exit, signal, tests } = result;
  /** @type {Ending[]} */
  const failures = [];
  for (const test of tests.values()) {
    const judged = judgeTest(result, test, natural?.tests.get(test.key)?.elapsedMs);
    if (!hasFailed(judged)) continue;
    const signature = `${test.key} ${judged.error?.subtest} ${causeOf(judged)}`;
    failures.push({ ...judged, signature, test, stdout: '', stderr: '', exit: exit || 1, signal });
  }
  if (failures.length > 0) return failures;
  // These are the errors that were just excused, and a test that fails often leaves a server open.
  const isExcused = [...tests.values()].some(({ error }) => error);
  const judged = judgeProgram(isExcused ? { ...result, exit: 0, hung: false } : result, natural);
  const isByOutput = tests.size === 0 && judged.error === undefined && judged.verdict !== 'handled';
  // A runner that we do not know prints how long it took, which does not make another outcome.
  const output = isByOutput ? stdout.replace(/(duration_ms:? )[\d.]+| \([\d.]+ ?m?s\)/g, '$1') : '';
  const status = isExcused ? 0 : exit;
  const signature = `${status} ${causeOf(judged)} ${output}`;
  return [{ ...judged, signature, stdout, stderr, exit: status, signal }];
}

module.exports = { endingsOf, hasFailed };
