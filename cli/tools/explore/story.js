'use strict';
// Tells a schedule in words, from a run of it that was also recorded.
const { RecordFolder } = require('../record/file');
const { EVENT, QUEUES } = require('../record/format');
const { nameOf, stackOf, withSite } = require('../record/names');
const { scratchFolder } = require('../target');
const { keyOf } = require('./plan');
const { HOLD, isClock } = require('./schedule');

/** @typedef {import('./plan').Step} Step */

const OTHERS_NAMED = 3;
const WHY = {
  run: 'a pool job may take effect at any time after it is queued',
  done: 'separate pool requests may finish in any order, and take any time',
  io: 'independent descriptors and children become ready in any order, and at any time',
  clock: 'time may pass anywhere, since the process may lose its CPU or collect garbage',
};

/** @param {{ event: string }} step */
const typeOf = ({ event }) =>
  /** @type {keyof WHY} */ (/^(run|done|io):/.exec(event)?.[1] ?? 'clock');

/** @param {import('../record/file').RecordFile | undefined} record @param {Step} step */
function describeEvent(record, step) {
  const site = record ? withSite(record, step.origin, 'at') : '';
  const called = (record && stackOf(record, step.origin).api) || step.kind;
  const operation =
    called === step.kind || step.kind === 'work' ? called : `${step.kind} of ${called}`;
  if (typeOf(step) === 'run') return `the ${operation}${site}`;
  if (typeOf(step) === 'done') return `the result of the ${operation}${site}`;
  return step.kind === 'signal'
    ? "a signal or a child's exit"
    : `an event on the ${step.kind} handle${site && ` made${site}`}`;
}

/** What ran while `held` waited. @param {import('../record/file').RecordFile | undefined} record @param {Step[]} steps @param {Step} held */
function describeOvertakers(record, steps, held) {
  const own = steps.filter(({ process, kind }) => process === held.process && kind !== 'clock');
  const place = own.indexOf(held);
  const passed = own.slice(Math.max(0, place - (held.waited ?? held.value)), place);
  const timers = [...(record?.events() ?? [])].filter(
    ({ type, kind, startUs }) =>
      type === EVENT.run &&
      QUEUES[kind] === 'timer' &&
      startUs >= passed[0]?.atUs &&
      startUs <= held.atUs,
  );
  const told = [
    ...passed
      .filter((step) => step.kind !== 'pass' && step.waited === undefined && typeOf(step) !== 'run')
      .map((step) => ({ atUs: step.atUs, text: describeEvent(record, step) })),
    ...timers.map(({ startUs, name, origin }) => ({
      atUs: startUs,
      text: record
        ? `the timer ${nameOf(record, name)}`.trim() + withSite(record, origin, 'set at')
        : '',
    })),
  ];
  const texts = [...new Set(told.sort((a, b) => a.atUs - b.atUs).map(({ text }) => text))];
  if (texts.length === 0)
    return passed.some(({ event }) => event === 'timer')
      ? 'the next timer'
      : passed.some(({ event }) => event === 'turn')
        ? 'the rest of the turn, with its immediates'
        : 'other pool jobs';
  const named =
    texts.length > OTHERS_NAMED + 1
      ? [texts[0], `${texts.length - OTHERS_NAMED} other things`, ...texts.slice(1 - OTHERS_NAMED)]
      : texts;
  return named.join('\nand ');
}

/**
 * One sentence for each departure, and the rules that allow them.
 * @param {import('./runner').Runner} runner
 * @param {import('./schedule').Schedule} schedule
 */
async function tellStory(runner, schedule) {
  if (schedule.departures.length === 0) return { sentences: [], reasons: [] };
  const folder = scratchFolder();
  const { steps, pids } = await runner.run(schedule, folder);
  const records = new RecordFolder(folder).files();
  const sentences = schedule.departures.map((departure) => {
    const step = steps.find((each) => keyOf(each) === keyOf(departure));
    const record = records.findLast(({ pid }) => pid === pids.get(departure.process));
    if (isClock(departure)) {
      const place =
        (record && step && withSite(record, step.origin, 'just before')) ||
        (departure.event.startsWith('turn') ? ' before a timers phase' : ' within a callback');
      return departure.value === 0
        ? 'the loop starts in less than a millisecond'
        : `${departure.value} ms pass${place}`;
    }
    if (step === undefined) return `the ${departure.kind} event ${departure.event} comes late`;
    if (departure.value === HOLD.early)
      return `${describeEvent(record, step)} takes effect before the next line runs`;
    const late =
      step.atUs === Infinity ? 'is still to come when the program ends, after' : 'comes after';
    return `${describeEvent(record, step)}\n${late} ${describeOvertakers(record, steps, step)}`;
  });
  for (const record of records) record.close();
  return {
    sentences,
    reasons: [...new Set(schedule.departures.map((departure) => WHY[typeOf(departure)]))],
  };
}

module.exports = { tellStory };
