'use strict';
// What findings are made from: the recent events of one record, and what is pending in it now.
const { CHUNK_FLAG, THREAD_FLAG } = require('../record/layout');
const { readStops } = require('../record/stops');
const { programsThreads } = require('../record/threads');

/**
 * @typedef {import('../record/file').Event} Event
 * @typedef {ReturnType<EventWindow['evidence']>} Evidence
 * @typedef {object} Finding
 * @property {number} atUs
 * @property {number} costUs What ranks it.
 * @property {string} cause Equal for findings that only repeat each other.
 * @property {string} summary
 * @property {string[]} details
 * @property {import('../record/names').Frame[]} culprit
 * @property {number} [thread]
 * @property {string} [route] Such as "GET /orders".
 */
/**
 * @template {Event['type']} Type
 * @typedef {import('../record/file').EventOf<Type>} EventOf
 */

const REMEMBERED_US = 5_000_000;
const MOST_REMEMBERED = 5000; // of one kind and thread

/** @param {Event} event */
const keyOf = ({ type, thread }) => `${type} ${thread}`;

/** Reads a record bit by bit, and holds only what recent findings may need. */
class EventWindow {
  /** @type {Map<string, Event[]>} */
  #groups = new Map();
  /** @type {Event[]} Those that no finder has seen yet. */
  #unseen = [];
  /** @type {Set<string>} */
  #done = new Set();
  /** The time in stalls for which the program was stopped, by thread. @type {number[]} */
  #stoppedStallsUs = [];

  /** @param {import('../record/file').RecordFile} record */
  constructor(record) {
    this.record = record;
    this.lastUs = record.startedUs;
  }

  /** @param {Event[]} events */
  add(events) {
    const { record } = this;
    const { threads } = record.status();
    const main = threads.find(({ id }) => id === record.pid)?.index ?? 0;
    const stoppedUs = readStops(record);
    const changed = new Set();
    for (const event of events) {
      if (event.type === 'sample' && event.isOfMainThread) event.thread = main;
      else if (threads[event.thread]?.flags & THREAD_FLAG.isTools) continue;
      if (event.type === 'output' || event.type === 'scheduled') continue;
      this.lastUs = Math.max(this.lastUs, event.endUs);
      const lostUs = stoppedUs(event.startUs, event.endUs);
      event.durationUs -= lostUs;
      if (event.type === 'stall' && lostUs > 0) {
        this.#stoppedStallsUs[event.thread] = (this.#stoppedStallsUs[event.thread] ?? 0) + lostUs;
        if (event.durationUs < record.stallUs) continue;
      }
      const key = keyOf(event);
      if (!this.#groups.get(key)?.push(event)) this.#groups.set(key, [event]);
      changed.add(this.#groups.get(key));
      this.#unseen.push(event);
    }
    for (const group of changed) group.sort(byStart);
  }

  get hasUnseen() {
    return this.#unseen.length > 0;
  }

  /** @param {number} untilUs @param {import('../record/file').Thread[]} threads */
  forget(untilUs, threads) {
    let sinceUs = untilUs - REMEMBERED_US;
    for (const { startUs } of this.#unseen) sinceUs = Math.min(sinceUs, startUs);
    for (const { busySinceUs, flags } of threads) {
      if (flags & THREAD_FLAG.hasLoop && !(flags & THREAD_FLAG.hasEnded)) {
        const hasBegun = flags & THREAD_FLAG.hasPolled;
        sinceUs = Math.min(
          sinceUs,
          busySinceUs || (hasBegun || !(flags & THREAD_FLAG.hasEngine) ? Infinity : 0),
        );
      }
    }
    for (const [key, events] of this.#groups) {
      const left = events.filter(({ type, endUs }) => endUs >= sinceUs || type === 'child');
      if (left.length === 0) this.#groups.delete(key);
      else this.#groups.set(key, left.slice(-MOST_REMEMBERED));
    }
  }

  /**
   * @param {number} freshUntilUs The events that have ended by then count as seen from now on.
   * @param {number} [nowUs] Given if the process is still running.
   */
  evidence(freshUntilUs, nowUs) {
    const { record } = this;
    const status = record.status();
    for (const thread of status.threads) thread.busyUs -= this.#stoppedStallsUs[thread.index] ?? 0;
    const fresh = Map.groupBy(
      this.#unseen.filter(({ endUs }) => endUs <= freshUntilUs),
      keyOf,
    );
    this.#unseen = this.#unseen.filter(({ endUs }) => endUs > freshUntilUs);
    /** @type {Event[] | undefined} */
    let present;
    return {
      record,
      status,
      endUs: Math.max(nowUs ?? 0, this.lastUs),
      isRunning: nowUs !== undefined,
      /** Nothing more will be read. */
      isLast: freshUntilUs === Infinity,
      stoppedUs: readStops(record),
      ...programsThreads(status.threads),
      /** In order of their start. @type {<Type extends Event['type']>(type: Type, thread: number) => EventOf<Type>[]} */
      eventsOf: (type, thread) => /** @type {any} */ (this.#groups.get(`${type} ${thread}`) ?? []),
      /** Those among them that no finder has seen. @type {<Type extends Event['type']>(type: Type, thread: number) => EventOf<Type>[]} */
      fresh: (type, thread) => /** @type {any} */ (fresh.get(`${type} ${thread}`) ?? []),
      /** From the tables of every thread. @type {<Type extends Event['type']>(type: Type) => EventOf<Type>[]} */
      pending: (type) => {
        present ??= record
          .presentChunks()
          .filter(
            ({ flags, thread }) =>
              flags & CHUNK_FLAG.table && !(status.threads[thread]?.flags & THREAD_FLAG.isTools),
          )
          .flatMap((chunk) => record.eventsOf(chunk));
        return /** @type {any} */ (present.filter((each) => each.type === type));
      },
      /** True the first time that it is given that word. */
      once: (/** @type {string} */ word) => !this.#done.has(word) && Boolean(this.#done.add(word)),
    };
  }
}

/** @param {Event} a @param {Event} b */
const byStart = (a, b) => a.startUs - b.startUs;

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

module.exports = { EventWindow, firstFrom, startingWithin, rank, greatest };
