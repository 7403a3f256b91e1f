'use strict';
// Tells a schedule in words, from a run of it. If that was also recorded, the words have lines.
const { nameOf, stackOf, withSite } = require('../record/names');
const { keyOf, scopeIn, traceOf } = require('./log');
const { NO_TEST } = require('./schedule');
const { isTaken } = require('./systematic');
const { VARIATIONS, isHold } = require('./variations');

/**
 * @typedef {import('./log').Step} Step
 * @typedef {import('../record/file').RecordFile | undefined} Recorded
 * @typedef {(loop: string) => Recorded} Records
 */

const OTHERS_NAMED = 3;
const NOTABLE_MS = 2;
const RUNNER_FILE = /node_modules\/(jest[\w-]*|@jest|vitest|@vitest|vite|mocha|ava)\//;
/** Functions that make one job. Another that has their origin was started by a dependency, afterwards. */
const ONE_JOB =
  /^([fl]?(stat|chmod|chown|utimes)|open|close|read|write|access|rename|unlink|mkdir|rmdir|link|symlink|readlink)$/;

/** @param {import('../record/names').Stack} stack */
const isRunners = ({ frames }) => frames.length === 0 || RUNNER_FILE.test(frames[0].file);

/** From the event's name alone. @param {string} event */
function siteInName(event) {
  const [, file, name] = /@([^#:]+)(?:#([^:]+))?:\d/.exec(event) ?? [];
  return file ? ` at ${name ? `${name} (${file})` : file}` : '';
}

/** @param {string} kind The job's. @param {string} called */
function nameOperation(kind, called) {
  if (called === kind || called === `${kind}s` || kind === 'work') return called;
  return `${kind} ${ONE_JOB.test(called) ? 'that follows the' : 'of'} ${called}`;
}

/** @param {Recorded} record @param {Pick<Step, 'variation' | 'event' | 'kind' | 'origin'>} step @param {string} [value] */
function describeStep(record, { variation, event, kind, origin }, value = '') {
  const site = (record && withSite(record, origin, 'at')) || siteInName(event);
  const operation = nameOperation(kind, (record && stackOf(record, origin).api) || kind);
  const number = Number(/:(\d+)[^:]*$/.exec(event)?.[1] ?? 1);
  return VARIATIONS[variation].describe({ kind, operation, site, value, number });
}

/** For one that no run has shown by itself. @param {import('./schedule').Departure} departure */
function describeUntraced(departure) {
  const { variation, event, value, loop } = departure;
  const what = describeStep(
    undefined,
    { variation, event, kind: event.split(/[@:]/, 1)[0], origin: 0 },
    value,
  );
  const wait =
    value === 'early' ? 'comes early' : `waits${value.endsWith('ms') ? ` up to ${value}` : ''}`;
  return whereIn(loop) + (isHold(departure) ? `${what} ${wait}` : what);
}

/** @param {Recorded} record @param {number} fromUs @param {number} toUs */
function timersRun(record, fromUs, toUs) {
  if (record === undefined) return [];
  return [...record.events()]
    .filter(
      (event) =>
        event.type === 'run' &&
        event.queue === 'timer' &&
        event.startUs >= fromUs &&
        event.startUs <= toUs &&
        !isRunners(stackOf(record, event.origin)),
    )
    .map(({ startUs, name, origin }) => ({
      atUs: startUs,
      text: `the timer ${nameOf(record, name)}`.trim() + withSite(record, origin, 'set at'),
    }));
}

/** Whether the program is called back at this step. @param {Step} step */
const isDelivery = (step) => VARIATIONS[step.variation]?.callsBack && step.hint !== 'gone';

/** @param {Recorded} record @param {Step[]} steps @param {Step} delay */
function describeLateness(record, steps, delay) {
  if (delay.waited === 0) return 'the loop starts in less than a millisecond';
  const site =
    record && delay.variation === 'clock' && withSite(record, delay.origin, 'just before');
  if (site) return `${delay.waited} ms pass${site}`;
  const later = steps.slice(steps.indexOf(delay)).filter(({ loop }) => loop === delay.loop);
  const next = later.find(isDelivery);
  const turnEnd = later.find(({ variation }) => variation === 'pass');
  const timers = timersRun(record, delay.atUs, turnEnd?.atUs ?? Infinity).map(({ text }) => text);
  const told = describeStep(record, delay, String(delay.waited));
  if (timers.length > 1)
    return `${told}, and so\n${timers[0]} and ${timers.at(-1)}\nfire in one turn`;
  const overtaken = next ? `\nbefore ${describeStep(record, next)}` : '';
  return timers.length > 0 ? `${told}, and so\n${timers[0]} fires${overtaken}` : told;
}

/** What ran while an event waited. @param {Recorded} record @param {Step[]} passed @param {number} untilUs */
function describeOvertakers(record, passed, untilUs) {
  const told = [
    ...passed
      .filter(isDelivery)
      .map((step) => ({ atUs: step.atUs, text: describeStep(record, step) })),
    ...timersRun(record, passed[0]?.atUs, untilUs),
  ];
  const texts = [...new Set(told.sort((a, b) => a.atUs - b.atUs).map(({ text }) => text))];
  if (texts.length > OTHERS_NAMED + 1)
    texts.splice(1, texts.length - OTHERS_NAMED, `${texts.length - OTHERS_NAMED} other things`);
  if (texts.length > 0) return `after ${texts.join('\nand ')}`;
  if (passed.some(({ event }) => event === 'timer')) return 'after the next timer';
  if (passed.some(({ event }) => event === 'turn'))
    return 'after the rest of the turn, with its immediates';
  const effect = passed.findLast(isTaken);
  return effect && `after ${describeStep(record, effect)}`;
}

/** What another thread or process did meanwhile. @param {Records} recordOf @param {Step[]} steps @param {Step} held */
function describeOtherLoops(recordOf, steps, held) {
  const fromMs = steps.find((step) => keyOf(step) === keyOf(held))?.ms ?? held.ms;
  const others = steps.filter(
    (step) => step.loop !== held.loop && isTaken(step) && step.ms >= fromMs && step.ms <= held.ms,
  );
  const other = others.findLast(({ event }) => event === held.event) ?? others.at(-1);
  if (other === undefined) return 'late';
  return `after, ${whereIn(other.loop) || 'in the main loop, '}${describeStep(recordOf(other.loop), other)}`;
}

/** @param {Records} recordOf @param {NonNullable<ReturnType<typeof traceOf>>} trace @param {import('./schedule').Departure} departure */
function describeDeparture(recordOf, { step, passed, steps }, departure) {
  const record = recordOf(departure.loop);
  const { variation, event, value } = departure;
  const what = step ? describeStep(record, step, value) : `the event ${event}`;
  if (step && VARIATIONS[variation].kind === 'lateness')
    return describeLateness(record, steps, step);
  if (!isHold(departure)) return what;
  if (value === 'early') return `${what} takes effect before the next line runs`;
  const hasCome = step !== undefined && step.hint !== 'offered';
  const when =
    describeOvertakers(record, passed, hasCome ? step.atUs : Infinity) ??
    (hasCome ? describeOtherLoops(recordOf, steps, step) : 'with others done');
  const whole = departure.test === NO_TEST ? 'program' : 'test';
  const lateMs = hasCome
    ? step.ms - Number(steps.find((each) => keyOf(each) === keyOf(step))?.ms)
    : 0;
  const comes = lateMs >= NOTABLE_MS ? `comes ${lateMs} ms late,` : 'comes';
  if (when === 'late') return `${what}\n${lateMs > 0 ? `comes ${lateMs} ms late` : 'comes late'}`;
  return `${what}\n${hasCome ? comes : `is still to come when the ${whole} ends,`} ${when}`;
}

/** @param {string} loop */
function whereIn(loop) {
  const kind = /(?:^|\/)(process|worker)[@:][^/]*$/.exec(loop)?.[1];
  if (kind === undefined) return '';
  return `in ${kind === 'worker' ? 'worker' : 'child process'} ${/:(\d+)[^:]*$/.exec(loop)?.[1]}, `;
}

/**
 * A sentence for each departure, and the schedule with those and with what went by each hold.
 * @param {import('./schedule').Schedule} schedule
 * @param {import('./log').Log} log Of a run of it, with every step.
 * @param {import('../record/file').RecordFile[]} records Of the same run.
 */
function tellStory(schedule, log, records = []) {
  // A process that executes another, as the npm package's command does, leaves PID-0 and PID-1. Their
  // times do not tell which came last, since the virtual clock starts again.
  const byName = records.toSorted((a, b) => (a.file < b.file ? -1 : 1));
  const sentences = schedule.departures.map((departure) => {
    const trace = traceOf(log, departure);
    const { pids } = scopeIn(log, departure.test);
    /** @type {Records} */
    const recordOf = (loop) => byName.findLast(({ pid }) => pid === pids.get(loop));
    if (trace === undefined) return describeUntraced(departure);
    return whereIn(departure.loop) + describeDeparture(recordOf, trace, departure);
  });
  const departures = schedule.departures.map((departure, index) => {
    const passed = isHold(departure) ? (traceOf(log, departure)?.passed ?? []) : [];
    const last = passed.findLast(isTaken) ?? passed.findLast((each) => each.variation === 'pass');
    const after = last && `${last.variation} ${last.event}`;
    return { ...departure, after, note: sentences[index].replaceAll('\n', ' ') };
  });
  return { sentences, schedule: { ...schedule, departures } };
}

module.exports = { tellStory, describeUntraced };
