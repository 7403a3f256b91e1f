'use strict';
// Puts what one loop did in order of time, and ties each thing that was queued to its run.
const { stackOf, isOwn } = require('../record/names');
const { programsThreads } = require('../record/threads');
const { FOLLOW_BY_NOW } = require('./roles');

/**
 * @template {import('../record/file').Event['type']} Type
 * @typedef {import('../record/file').EventOf<Type>} EventOf
 */
/**
 * @typedef {object} Run A callback, a tick, a microtask or a script.
 * @property {string} queue
 * @property {number} task
 * @property {number} name
 * @property {number} origin
 * @property {number} startUs
 * @property {number} endUs Infinity if it never ended.
 * @property {EventOf<'call'>} [call] The loop's callback that it is part of.
 * @property {Wait} [wait]
 * @property {boolean} [isModule] Whether it is the microtask in which an ES module starts.
 * @property {import('../record/names').Frame} [outermost] Of the program's own, in a stack seen during it.
 *
 * @typedef {object} Wait A stay in a queue. An interval has one for each round.
 * @property {EventOf<'scheduled'>} event
 * @property {boolean} isAgain
 * @property {Run} [run]
 *
 * @typedef {{ sent: EventOf<'jobSent'>, work?: EventOf<'job'> }} Job
 * @typedef {{ atUs: number, phase: string } & (
 *   | { type: 'enter' | 'leave', run: Run }
 *   | { type: 'queue', wait: Wait, stack: number }
 *   | { type: 'cancel', wait?: Wait, task: number, stack: number }
 *   | { type: 'print', offset: number, length: number, stack: number }
 *   | { type: 'send', job: Job, stack: number }
 *   | { type: 'take' | 'finish' | 'return', job: Job }
 *   | { type: 'sleep', durationUs: number, turn: number })} Moment
 */

const MAX_EVENTS = 60_000;
/** A job's time in the queue is kept in whole microseconds. */
const ROUNDING_US = 2;
const A_MOMENT_US = 0.01;

/** @param {import('../record/file').RecordFile} record @param {number} thread */
function readEvents(record, thread) {
  /** @type {import('../record/file').Event[]} */
  const events = [];
  /** @type {EventOf<'job'>[]} */
  const jobs = [];
  const pool = new Set(programsThreads(record.status().threads).workers.map(({ index }) => index));
  let endUs = Infinity;
  for (const chunk of record.chunks()) {
    if (pool.has(chunk.thread) && jobs.length < MAX_EVENTS)
      jobs.push(...record.eventsOf(chunk).filter((event) => event.type === 'job'));
    if (chunk.thread !== thread || endUs !== Infinity) continue;
    for (const event of record.eventsOf(chunk)) {
      if (event.type === 'stepsEnd' || events.length >= MAX_EVENTS)
        endUs = Math.min(endUs, event.endUs);
      if (endUs === Infinity) events.push(event);
    }
  }
  return { events, jobs, endUs };
}

/** @param {import('../record/file').Event[]} events @param {boolean} hasEngine @returns {Moment[]} */
function runMoments(events, hasEngine) {
  const ends = new Set(events.filter(({ type }) => type === 'run').map(({ startUs }) => startUs));
  const calls = events.filter((event) => event.type === 'call');
  let next = 0;
  return events
    .flatMap((event) => {
      const isOpen = event.type === 'begun' && !ends.has(event.startUs);
      if (event.type === 'run' || isOpen)
        return { ...event, endUs: isOpen ? Infinity : event.endUs };
      return event.type === 'call' && !hasEngine ? { ...event, queue: 'callback', task: 0 } : [];
    })
    .sort((a, b) => a.startUs - b.startUs)
    .flatMap(({ queue, task, name, origin, startUs, endUs, phase }) => {
      while (calls[next]?.endUs < startUs) next++;
      const call = calls[next]?.startUs <= startUs ? calls[next] : undefined;
      const run = { queue, task, name, origin, startUs, endUs, call };
      return [
        { type: /** @type {const} */ ('enter'), atUs: startUs, phase, run },
        { type: /** @type {const} */ ('leave'), atUs: endUs, phase, run },
      ];
    });
}

/** @param {import('../record/file').Event[]} events @param {EventOf<'job'>[]} works @returns {Moment[]} */
function jobMoments(events, works) {
  const byTime = Map.groupBy(works, (work) => Math.round(work.startUs - work.queuedUs));
  /** @type {Map<number, Job>} */
  const sent = new Map();
  return events.flatMap(
    /** @returns {Moment[]} */ (event) => {
      const { startUs: atUs, phase } = event;
      const back = event.type === 'jobBack' && sent.get(event.id);
      if (back) return [{ type: 'return', atUs, phase, job: back }];
      if (event.type !== 'jobSent') return [];
      let work;
      for (let off = 0; !work && off <= ROUNDING_US; off++)
        work = byTime.get(Math.round(atUs) + off)?.shift();
      const job = { sent: event, work };
      sent.set(event.id, job);
      /** @type {Moment} */
      const send = { type: 'send', atUs, phase, job, stack: event.stack };
      if (work === undefined) return [send];
      return [
        send,
        { type: 'take', atUs: work.startUs, phase, job },
        { type: 'finish', atUs: work.endUs, phase, job },
      ];
    },
  );
}

/** Output that no write accounts for, as that of a C program or a child. @param {import('../record/file').Event[]} events @returns {Moment[]} */
function printMoments(events) {
  let toldUpTo = 0;
  return events.flatMap(
    /** @returns {Moment[]} */ (event) => {
      const { startUs: atUs, phase } = event;
      if (event.type !== 'print' && event.type !== 'output') return [];
      const end = event.offset + event.length;
      const offset = event.type === 'print' ? event.offset : Math.max(event.offset, toldUpTo);
      if (event.type === 'output' && end <= offset) return [];
      toldUpTo = Math.max(toldUpTo, end);
      const stack = event.type === 'print' ? event.origin : 0;
      return [{ type: 'print', atUs, phase, offset, length: end - offset, stack }];
    },
  );
}

/** @param {import('../record/file').Event} event @returns {Moment[]} */
function otherMoments(event) {
  const { startUs: atUs, phase } = event;
  if (event.type === 'wait')
    return [{ type: 'sleep', atUs, phase, durationUs: event.durationUs, turn: event.turn }];
  if (event.type === 'cancelled')
    return [{ type: 'cancel', atUs, phase, task: event.task, stack: event.origin }];
  if (event.type !== 'scheduled' || event.queue === 'callback') return [];
  return [{ type: 'queue', atUs, phase, wait: { event, isAgain: false }, stack: event.stack ?? 0 }];
}

/** The queue keeps its order, so a microtask joined it before any that ran later. @param {import('../record/file').RecordFile} record @param {Moment[]} moments As they were recorded. */
function boundJoinings(record, moments) {
  let latestUs = Infinity;
  for (const moment of moments.toReversed()) {
    if (moment.type !== 'queue' || moment.wait.event.queue !== 'microtask') continue;
    if (record.text(moment.wait.event.name) === FOLLOW_BY_NOW)
      moment.atUs = Math.min(moment.atUs, latestUs - A_MOMENT_US);
    latestUs = Math.min(latestUs, moment.atUs);
  }
  return moments;
}

/** Older records have no numbers for tasks. @param {{ queue: string, task: number, origin: number }} each */
const keyOf = ({ queue, task, origin }) => (task ? String(task) : `${queue} ${origin}`);

/** @param {import('../record/file').RecordFile} record @param {Moment[]} moments */
function tieTogether(record, moments) {
  /** @type {Map<string, Wait[]>} */
  const waiting = new Map();
  /** @type {Run[]} */
  const open = [];
  for (const moment of moments) {
    if (moment.type === 'queue') {
      const { wait } = moment;
      const earlier = waiting.get(keyOf(wait.event));
      wait.isAgain = wait.event.queue === 'timer' && wait.event.task > 0 && earlier !== undefined;
      waiting.set(keyOf(wait.event), wait.event.task ? [wait] : [...(earlier ?? []), wait]);
    } else if (moment.type === 'cancel') {
      moment.wait = waiting.get(String(moment.task))?.[0];
    } else if (moment.type === 'enter') {
      const { run } = moment;
      run.wait = waiting.get(keyOf(run))?.find((each) => each.run === undefined);
      if (run.wait) run.wait.run = run;
      open.push(run);
    } else if (moment.type === 'leave') {
      open.splice(open.indexOf(moment.run), 1);
    }
    const inner = open.at(-1);
    if (inner && 'stack' in moment && !/^\d+ more$/m.test(record.text(moment.stack)))
      inner.outermost ??= stackOf(record, moment.stack).frames.findLast(isOwn);
  }
}

/** @param {import('../record/file').RecordFile} record @param {number} thread */
function readMoments(record, thread) {
  const { events, jobs, endUs } = readEvents(record, thread);
  const hasEngine = events.some(({ type }) => type === 'run' || type === 'begun');
  const moments = [
    ...runMoments(events, hasEngine),
    ...jobMoments(events, jobs),
    ...printMoments(events),
    ...boundJoinings(record, events.flatMap(otherMoments)),
  ]
    .filter(({ atUs }) => atUs < endUs)
    .sort((a, b) => a.atUs - b.atUs);
  tieTogether(record, moments);
  const isCoarse = hasEngine && !events.some(({ type }) => type === 'begun');
  return { moments, hasEngine, isCoarse, isCut: endUs !== Infinity };
}

module.exports = { readMoments };
