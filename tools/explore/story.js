'use strict';
// Tells a schedule in words, from a run of it that was also recorded.
const { scratchFolder } = require('../launch/cleanup');
const { RecordFolder } = require('../record/file');
const { nameOf, stackOf, withSite } = require('../record/names');
const { keyOf } = require('./log');
const { HOLD } = require('./schedule');
const { VARIATIONS, asDelay, asHold } = require('./variations');

/** @typedef {import('./log').Step} Step */

const OTHERS_NAMED = 3;

/** @param {import('../record/file').RecordFile | undefined} record @param {Step} step */
function describeEvent(record, step) {
  const site = record ? withSite(record, step.origin, 'at') : '';
  const called = (record && stackOf(record, step.origin).api) || step.kind;
  const operation =
    called === step.kind || step.kind === 'work' ? called : `${step.kind} of ${called}`;
  return asHold(step)?.describe({ kind: step.kind, operation, site }) ?? step.kind;
}

/** @param {import('../record/file').RecordFile | undefined} record @param {number} fromUs @param {number} toUs */
function timersRun(record, fromUs, toUs) {
  if (record === undefined) return [];
  return [...record.events()]
    .filter(
      (event) =>
        event.type === 'run' &&
        event.queue === 'timer' &&
        event.startUs >= fromUs &&
        event.startUs <= toUs,
    )
    .map(({ startUs, name, origin }) => ({
      atUs: startUs,
      text: `the timer ${nameOf(record, name)}`.trim() + withSite(record, origin, 'set at'),
    }));
}

/** Whether the program is called back at this step. @param {Step} step */
const isDelivery = (step) => asHold(step)?.callsBack && step.waited === undefined;

/** @param {import('../record/file').RecordFile | undefined} record @param {Step[]} steps @param {Step} delay */
function describeDelay(record, steps, delay) {
  const site = record ? withSite(record, delay.origin, 'just before') : '';
  if (site) return `${delay.value} ms pass${site}`;
  const place = asDelay(delay)?.place;
  const next = steps
    .slice(steps.indexOf(delay))
    .find((step) => step.process === delay.process && isDelivery(step));
  const [timer] = timersRun(record, delay.atUs, next?.atUs ?? Infinity);
  const overtaken = next ? `\nbefore ${describeEvent(record, next)}` : '';
  return `${delay.value} ms pass ${place}${timer ? `, and so\n${timer.text} fires${overtaken}` : ''}`;
}

/** What ran while `held` waited. @param {import('../record/file').RecordFile | undefined} record @param {Step[]} steps @param {Step} held */
function describeOvertakers(record, steps, held) {
  const own = steps.filter((step) => step.process === held.process && !asDelay(step));
  const place = own.indexOf(held);
  const passed = own.slice(Math.max(0, place - (held.waited ?? held.value)), place);
  const told = [
    ...passed
      .filter(isDelivery)
      .map((step) => ({ atUs: step.atUs, text: describeEvent(record, step) })),
    ...timersRun(record, passed[0]?.atUs, held.atUs),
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
    if (asDelay(departure)) {
      if (departure.value === 0) return 'the loop starts in less than a millisecond';
      return step ? describeDelay(record, steps, step) : `${departure.value} ms pass`;
    }
    if (step === undefined) return `the ${departure.kind} event ${departure.event} comes late`;
    if (departure.value === HOLD.early)
      return `${describeEvent(record, step)} takes effect before the next line runs`;
    const late =
      step.atUs === Infinity ? 'is still to come when the program ends, after' : 'comes after';
    return `${describeEvent(record, step)}\n${late} ${describeOvertakers(record, steps, step)}`;
  });
  return {
    sentences,
    reasons: [
      ...new Set(schedule.departures.map((departure) => VARIATIONS[departure.variation].why)),
    ],
  };
}

module.exports = { tellStory };
