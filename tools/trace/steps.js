'use strict';
// The step-through of a small program: the state of its loop after each thing that happened.
const { nameOf, stackOf, describeFrames, describeSite, describeSpan } = require('../record/names');

/**
 * @typedef {import('../record/file').Event} Event
 * @typedef {import('../record/file').EventOf<'scheduled'>} Scheduling
 * @typedef {import('../record/file').EventOf<'call' | 'run'>} Span
 */

const MAX_EVENTS = 5000;
const MAX_STEPS = 2000;
const MAX_QUEUED_SHOWN = 12;

/** @param {import('../record/file').RecordFile} record */
function firstEvents(record) {
  const main = record.status().threads.find(({ id }) => id === record.pid)?.index;
  const events = [];
  for (const event of record.events()) {
    if (event.thread === main && events.push(event) === MAX_EVENTS) break;
  }
  return events;
}

/** Pairs each run with its scheduling. A cleared timer never runs, and is left out. @param {Event[]} events */
function pairUp(events) {
  const keyOf = (/** @type {{ queue: string, origin: number }} */ { queue, origin }) =>
    `${queue} ${origin}`;
  const waiting = Map.groupBy(
    events.filter((event) => event.type === 'scheduled'),
    keyOf,
  );
  /** @type {Map<Event, Scheduling>} */
  const schedulingOf = new Map();
  for (const run of events.filter((event) => event.type === 'run')) {
    const scheduling = waiting.get(keyOf(run))?.shift();
    if (scheduling) schedulingOf.set(run, scheduling);
  }
  return schedulingOf;
}

/**
 * @param {import('../record/file').RecordFile} record
 * @param {(start: number, end: number) => string} readOutput
 * @returns {import('../page/data').Step[]}
 */
function buildSteps(record, readOutput) {
  const events = firstEvents(record);
  const schedulingOf = pairUp(events);
  const willRun = new Set(schedulingOf.values());
  const siteOf = (/** @type {Event} */ { origin }) => describeSite(stackOf(record, origin));
  const titleOf = (/** @type {Span | Scheduling} */ event) =>
    [nameOf(record, event.name), siteOf(event)].filter(Boolean).join(', from ') ||
    describeSpan(record, event);
  const hasEngine = events.some(({ type }) => type === 'run');

  /** @type {import('../page/data').Step[]} */
  const steps = [];
  /** @type {Set<Scheduling>} */
  const queued = new Set();
  /** @type {Span[]} */
  let open = [];
  let turn = 0;
  for (const event of events.sort((a, b) => a.startUs - b.startUs)) {
    open = open.filter(({ endUs }) => endUs >= event.startUs);
    const queue = 'queue' in event ? event.queue : 'callback';
    let [text, output, frames] = ['', '', /** @type {string[]} */ ([])];
    if (event.type === 'wait') {
      turn = event.turn;
    } else if (event.type === 'run' || (event.type === 'call' && !hasEngine)) {
      open.push(event);
      const scheduling = schedulingOf.get(event);
      if (scheduling) queued.delete(scheduling);
      // The engine's internal tasks would hide the program's.
      if (queue === 'main')
        text = turn === 0 && steps.length === 0 ? 'The main script starts.' : '';
      else if (!hasEngine || siteOf(event)) text = `Runs the ${queue}: ${titleOf(event)}`;
    } else if (event.type === 'scheduled' && willRun.has(event) && siteOf(event)) {
      queued.add(event);
      text = `Queues ${queue === 'immediate' ? 'an' : 'a'} ${queue}: ${titleOf(event)}`;
      frames = stackOf(record, event.origin).frames.map((frame) => describeFrames([frame]));
    } else if (event.type === 'output') {
      output = readOutput(event.offset, event.offset + event.length);
      text = 'Writes output.';
    }
    if (text === '') continue;
    const inner = open.at(-1);
    const queues = Object.groupBy(queued, (each) => each.queue);
    steps.push({
      text,
      output,
      turn,
      phase: event.phase,
      queue: inner?.type === 'run' ? inner.queue : '',
      stack: frames.length > 0 ? frames : open.map(titleOf).reverse(),
      queues: Object.fromEntries(
        Object.entries(queues).map(([name, items = []]) => [
          name,
          items.slice(0, MAX_QUEUED_SHOWN).map(titleOf),
        ]),
      ),
    });
    if (steps.length === MAX_STEPS) break;
  }
  return steps;
}

module.exports = { buildSteps };
