'use strict';
// The step-through of a small program: the state of its loop after each thing that happened.
const { EVENT, PHASES, QUEUES } = require('../record/format');
const { nameOf, stackOf, describeFrames, describeSite, describeSpan } = require('../record/names');

/** @typedef {import('../record/file').Event} Event */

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
  const keyOf = (/** @type {Event} */ { kind, origin }) => `${kind} ${origin}`;
  const waiting = Map.groupBy(
    events.filter(({ type }) => type === EVENT.scheduled),
    keyOf,
  );
  /** @type {Map<Event, Event>} */
  const schedulingOf = new Map();
  for (const run of events.filter(({ type }) => type === EVENT.run)) {
    const scheduling = waiting.get(keyOf(run))?.shift();
    if (scheduling) schedulingOf.set(run, scheduling);
  }
  return schedulingOf;
}

/**
 * @param {import('../record/file').RecordFile} record
 * @param {(start: number, end: number) => string} readOutput
 * @returns {import('../../page/data').Step[]}
 */
function buildSteps(record, readOutput) {
  const events = firstEvents(record);
  const schedulingOf = pairUp(events);
  const willRun = new Set(schedulingOf.values());
  const siteOf = (/** @type {Event} */ { origin }) => describeSite(stackOf(record, origin));
  const titleOf = (/** @type {Event} */ event) =>
    [nameOf(record, event.name), siteOf(event)].filter(Boolean).join(', from ') ||
    describeSpan(record, event);
  const hasEngine = events.some(({ type }) => type === EVENT.run);
  const spanType = hasEngine ? EVENT.run : EVENT.call;

  /** @type {import('../../page/data').Step[]} */
  const steps = [];
  /** @type {Set<Event>} */
  const queued = new Set();
  /** @type {Event[]} */
  let open = [];
  let turn = 0;
  for (const event of events.sort((a, b) => a.startUs - b.startUs)) {
    open = open.filter(({ endUs }) => endUs >= event.startUs);
    const queue = hasEngine ? QUEUES[event.kind] : 'callback';
    let [text, output, frames] = ['', '', /** @type {string[]} */ ([])];
    if (event.type === EVENT.wait) {
      turn = event.subject;
    } else if (event.type === spanType) {
      open.push(event);
      queued.delete(schedulingOf.get(event) ?? event);
      // The engine's own errands would drown the program's.
      if (queue === 'main')
        text = turn === 0 && steps.length === 0 ? 'The main script starts.' : '';
      else if (!hasEngine || siteOf(event)) text = `Runs the ${queue}: ${titleOf(event)}`;
    } else if (event.type === EVENT.scheduled && willRun.has(event) && siteOf(event)) {
      queued.add(event);
      text = `Queues ${queue === 'immediate' ? 'an' : 'a'} ${queue}: ${titleOf(event)}`;
      frames = stackOf(record, event.origin).frames.map((frame) => describeFrames([frame]));
    } else if (event.type === EVENT.output) {
      output = readOutput(event.subject, event.subject + event.durationUs);
      text = 'Writes output.';
    }
    if (text === '') continue;
    const inner = open.at(-1);
    const queues = Object.groupBy(queued, ({ kind }) => QUEUES[kind]);
    steps.push({
      text,
      output,
      turn,
      phase: PHASES[event.phase],
      queue: inner && hasEngine ? QUEUES[inner.kind] : '',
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
