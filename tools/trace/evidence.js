'use strict';
// Loads what findings are made from: the events that a record has kept for them.
const { CHUNK_FLAG, THREAD_FLAG } = require('../record/layout');
const { readStops } = require('../record/stops');
const { programsThreads } = require('../record/threads');

/**
 * @typedef {import('../record/file').Event} Event
 * @typedef {ReturnType<typeof gatherEvidence>} Evidence
 * @typedef {object} Finding
 * @property {number} atUs
 * @property {number} costUs What ranks it.
 * @property {string} cause Equal for findings that only repeat each other.
 * @property {string} summary
 * @property {string[]} details
 * @property {import('../record/names').Frame[]} culprit
 */
/**
 * @template {Event['type']} Type
 * @typedef {import('../record/file').EventOf<Type>} EventOf
 */

const CHUNKS_READ_IN_FULL = 200;

/**
 * @param {import('../record/file').RecordFile} record
 * @param {number} [nowUs] Given if the process is still running.
 */
function gatherEvidence(record, nowUs) {
  const status = record.status();
  const chunks = record.chunks().filter(({ flags }) => !(flags & CHUNK_FLAG.snapshot));
  const readsAll = chunks.length <= CHUNKS_READ_IN_FULL || status.hasUnkeptFindings;
  const main = status.threads.find(({ id }) => id === record.pid)?.index ?? 0;
  /** @type {Map<string, Event[]>} */
  const groups = new Map();
  const stoppedUs = readStops(record);
  let endUs = nowUs ?? record.startedUs;
  for (const [index, chunk] of chunks.entries()) {
    // The newest may hold a stall that has not ended.
    if (!readsAll && chunk.flags === 0 && index < chunks.length - CHUNKS_READ_IN_FULL / 4) continue;
    for (const event of record.eventsOf(chunk)) {
      if (event.type === 'sample' && event.isOfMainThread) event.thread = main;
      else if (status.threads[event.thread]?.flags & THREAD_FLAG.isTools) continue;
      if (event.type !== 'output') endUs = Math.max(endUs, event.endUs);
      const lostUs = stoppedUs(event.startUs, event.endUs);
      if (lostUs > 0) {
        event.durationUs -= lostUs;
        if (event.type === 'stall' && status.threads[event.thread]) {
          status.threads[event.thread].busyUs -= lostUs;
          if (event.durationUs < record.stallUs) continue;
        }
      }
      const key = `${event.type} ${event.thread}`;
      if (!groups.get(key)?.push(event)) groups.set(key, [event]);
    }
  }
  for (const events of groups.values()) events.sort((a, b) => a.startUs - b.startUs);

  /**
   * In order of their start.
   * @template {Event['type']} Type
   * @param {Type} type
   * @param {number} thread
   */
  const eventsOf = (type, thread) =>
    /** @type {EventOf<Type>[]} */ (groups.get(`${type} ${thread}`) ?? []);
  return {
    record,
    status,
    endUs,
    isRunning: nowUs !== undefined,
    eventsOf,
    stoppedUs,
    ...programsThreads(status.threads),
  };
}

/** The index of the first event that starts at or after that time. @param {Event[]} events @param {number} timeUs */
function firstFrom(events, timeUs) {
  let [low, high] = [0, events.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (events[middle].startUs < timeUs) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @template {Event} T @param {T[]} events @param {{ startUs: number, endUs: number }} span */
const startingWithin = (events, { startUs, endUs }) =>
  events.slice(firstFrom(events, startUs), firstFrom(events, endUs));

/**
 * Groups items, heaviest group first.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => unknown} keyOf
 * @param {(item: T) => number} [weigh]
 */
function rank(items, keyOf, weigh = () => 1) {
  return [...Map.groupBy(items, keyOf).values()]
    .map((members) => ({
      members,
      weight: members.reduce((sum, member) => sum + weigh(member), 0),
    }))
    .sort((a, b) => b.weight - a.weight);
}

/** @template T @param {T[]} items @param {(item: T) => number} measure */
const greatest = (items, measure) =>
  items.reduce((best, item) => (measure(item) > measure(best) ? item : best));

module.exports = { gatherEvidence, firstFrom, startingWithin, rank, greatest };
