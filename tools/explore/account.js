'use strict';
// The account of one failure: where it was thrown, what it takes, and how to repeat it.
const { gyreAsTyped } = require('./own-command');
const { parseStack, isOwn, describeFrames } = require('../record/names');
const { counted, printable, shellWord } = require('../words');
const { alwaysFails } = require('./outcomes');
const { describeUntraced } = require('./story');
const { KINDS, VARIATIONS } = require('./variations');

/**
 * @typedef {import('./outcomes').Outcome} Outcome
 * @typedef {{ target: import('../arguments').Target, beforeEach?: string }} Invocation
 */

const MESSAGE_LINES = 6;
const UNSHRUNK_SHOWN = 5;
const LINE_LENGTH = 200;
/** @type {Record<string, string>} */
const UNHANDLED = { uncaughtException: 'Uncaught ', unhandledRejection: 'Unhandled rejection: ' };

/** The program's own frames in the error's stack. @param {Outcome} outcome */
function framesOf({ error, diagnosis }) {
  if (error === undefined) return [];
  const { frames } = parseStack(error.stack, diagnosis?.recordFolder ?? '', error.isMapped);
  return frames.filter(isOwn);
}

/** The test's line, if its error tells it, or else its file. @param {Outcome} outcome */
function placeOfTest(outcome) {
  const file = outcome.test?.file;
  const line = framesOf(outcome).find((frame) => frame.file === file)?.line;
  return line ? `${file}:${line}` : String(file);
}

/** @param {Outcome} outcome */
function describeError(outcome) {
  const { error, test, verdict, plan } = outcome;
  if (error === undefined) {
    const hasFault = plan.departures.some(({ variation }) => variation === 'fault');
    if (plan.isSuite && !test && verdict === 'failed')
      return ['No test failed, but the command did, as when a file cannot be loaded.'];
    return verdict === 'hung' && hasFault ? ['After the fault it never ended.'] : [];
  }
  const lines = `${UNHANDLED[error.origin ?? ''] ?? ''}${error.message}`
    .split('\n')
    .filter((line) => line.trim() !== '');
  const frames = framesOf(outcome);
  const isElsewhere = frames.length > 0 && frames[0].file !== test?.file;
  return [
    ...lines.slice(0, MESSAGE_LINES).map((line) => line.slice(0, LINE_LENGTH)),
    ...(lines.length > MESSAGE_LINES ? ['...'] : []),
    ...(error.emitter ? [`Nothing listens for 'error' on that ${error.emitter}.`] : []),
    ...(isElsewhere ? [`at ${describeFrames(frames)}`] : []),
  ];
}

/** Such as "1 reordering and 2 delays". @param {import('./schedule').Departure[]} departures */
const countDepartures = (departures) =>
  [...Map.groupBy(departures, ({ variation }) => VARIATIONS[variation].noun)]
    .map(([noun, all]) => counted(all.length, noun))
    .join(' and ');

/** @param {Outcome} outcome @param {Invocation} invocation */
function replayCommand({ schedule }, { target: { command, isProgram }, beforeEach }) {
  const options = beforeEach === undefined ? [] : ['--before-each', beforeEach];
  const words = [...options, String(schedule), ...(isProgram ? ['--'] : []), ...command];
  return `${gyreAsTyped()} replay ${words.map(shellWord).join(' ')}`;
}

/** @param {Outcome} outcome @param {import('./diagnose').Diagnosis} diagnosis */
function describeCause(
  { plan: { departures, test }, failsUnscheduled },
  { from, needs, sentences },
) {
  const shrunk = from > departures.length ? ` (shrunk from ${from})` : '';
  const reasons = new Set(departures.map(({ variation }) => VARIATIONS[variation].why));
  const named = needs.map((kind) => (kind in KINDS ? `${kind} (${KINDS[kind]})` : kind));
  return [
    departures.length === 0
      ? 'It fails in the natural order, with no reordering.'
      : `It takes ${countDepartures(departures)}${shrunk}:`,
    ...(departures.length + needs.length === 0 && !failsUnscheduled
      ? [
          'There a pool job takes no time, and takes effect once the callback that queued it has returned.',
        ]
      : []),
    ...sentences.flatMap((sentence) =>
      sentence.split('\n').map((part, index) => `  ${index === 0 ? '-' : '   '} ${part}`),
    ),
    ...[...reasons].map((reason) => `Why this is legal: ${reason}.`),
    ...(needs.length > 0 ? [`Needs: ${named.join(', ')}.`] : []),
    ...(test?.isAlone === false
      ? ['It did not fail by itself, so the replay runs every test.']
      : []),
  ];
}

/** @param {Outcome} outcome @param {Invocation} invocation */
function accountOf(outcome, invocation) {
  const { diagnosis, failsUnscheduled } = outcome;
  const replay = replayCommand(outcome, invocation);
  /** @type {string[]} */
  let rest;
  if (alwaysFails(outcome)) {
    rest = [];
  } else if (diagnosis === undefined || diagnosis.attempts === 0) {
    const own = outcome.plan.departures.filter(
      ({ test }) => !outcome.test || [outcome.test.scope, outcome.test.key].includes(test),
    );
    rest = [
      `The search ended before this was shrunk and confirmed. It had ${countDepartures(own) || 'the natural order'}${own.length > 0 ? ':' : '.'}`,
      ...own.slice(0, UNSHRUNK_SHOWN).map((each) => `  - ${describeUntraced(each)}`),
      ...(own.length > UNSHRUNK_SHOWN ? ['  - ...'] : []),
      `Replay: ${replay}`,
    ];
  } else if (diagnosis.repeats === 0) {
    rest = [
      'It did not fail again, so it depends on something that a schedule does not hold.',
      ...(outcome.error?.isTimeout
        ? ['A busy machine can cause a timeout, since computing takes real time.']
        : []),
      `Replay (did not repeat it): ${replay}`,
    ];
  } else {
    const { repeats, attempts } = diagnosis;
    rest = [
      ...describeCause(outcome, diagnosis),
      `Replay (failed ${repeats} of ${attempts}): ${replay}`,
    ];
  }
  const remark = failsUnscheduled ? ['It also fails when Gyre changes nothing.'] : [];
  return [...describeError(outcome), ...remark, ...rest].map(printable);
}

module.exports = { accountOf, placeOfTest };
