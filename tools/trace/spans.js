'use strict';
// The events that pictures show, each with a label. What Gyre itself made the loop do is left out.
const { THREAD_FLAG } = require('../record/layout');
const { isOwn, stackOf } = require('../record/names');
const { threadNames } = require('../record/threads');
const { Labels } = require('./labels');

/**
 * @typedef {import('../record/file').Event} Event
 * @typedef {import('../record/file').RecordFile} RecordFile
 * @typedef {import('../record/file').EventOf<'wait' | 'call' | 'run' | 'job' | 'stall' | 'collection'>} Span
 * @typedef {(event: Span, label: import('./labels').Label) => void} Visit
 */
/**
 * @template {Event['type']} Type
 * @typedef {import('../record/file').EventOf<Type>} EventOf
 */

const AGENTS_TIMER = 'node:gyre/moment'; // as in tools/probe/agent/timers.js
const SHORTEST_SLEEP_US = 1000;
const BRIEF_US = 2000; // CPU time is read once a millisecond

/** Time spent waiting for a CPU does not count. @param {EventOf<'call'>} call */
const isBrief = ({ durationUs, cpuUs, slept }, lessUs = 0) =>
  (slept ? durationUs : Math.min(cpuUs, durationUs)) - lessUs < BRIEF_US;

/** Follows one thread, whose events come as they end: those within a callback before it. */
class ThreadReader {
  /** @type {EventOf<'sample'>[]} */
  samples = [];
  /** When the latest callback or wait ended. */
  settledUs = 0;
  /** When the latest run of the main script ended. */
  mainEndUs = 0;
  /** When the last wait began, if nothing of the program's ran after it. */
  idleSinceUs = 0;
  /** @type {EventOf<'begun'>[]} The runs in progress, while their starts are recorded. */
  begun = [];
  /** @type {EventOf<'run'>[]} Since the last callback of the loop. */
  #runs = [];
  /** @type {EventOf<'run'> | undefined} */
  #agentsRun;
  /** @type {EventOf<'wait'> | undefined} Held back, to be joined with the next if nothing ran. */
  #wait;
  /** @type {EventOf<'call'>[]} Node's checks in every turn, held back with it. */
  #checks = [];
  /** @type {EventOf<'call'> | undefined} */
  #lastCall;
  #hasEveryRun = false;

  /** @param {Labels} labels @param {boolean} hasEngine @param {Visit} visit */
  constructor(labels, hasEngine, visit) {
    this.labels = labels;
    this.hasEngine = hasEngine;
    this.visit = visit;
  }

  /** For the end of the record. */
  finish() {
    if (this.#wait && this.#wait.durationUs >= SHORTEST_SLEEP_US) {
      this.idleSinceUs = this.#wait.startUs;
      this.#checks.length = 0;
    }
    this.#flush();
  }

  /** Gives out what has been held back. */
  #flush() {
    if (this.#wait === undefined) return;
    this.visit(this.#wait, this.labels.ofEvent(this.#wait));
    for (const check of this.#checks) this.visit(check, this.labels.ofEvent(check));
    this.#wait = undefined;
    this.#checks.length = 0;
  }

  /** @param {number} startUs */
  #firstSampleSince(startUs) {
    let first = this.samples.length;
    while (first > 0 && this.samples[first - 1].startUs >= startUs) first--;
    return first;
  }

  /** The stack of the middle one of the samples since then. @param {number} startUs */
  sampleSince(startUs) {
    return this.samples[(this.#firstSampleSince(startUs) + this.samples.length) >> 1]?.origin ?? 0;
  }

  /** @param {EventOf<'wait'>} wait */
  #onWait(wait) {
    const earlier = this.#wait;
    this.settledUs = wait.endUs;
    // Had an immediate been waiting for one of the checks, the loop would not have slept.
    if (earlier && earlier.durationUs >= SHORTEST_SLEEP_US) {
      Object.assign(earlier, { endUs: wait.endUs, durationUs: wait.endUs - earlier.startUs });
      this.#checks.length = 0;
      return;
    }
    this.#flush();
    this.#wait = wait;
  }

  /** @param {EventOf<'run'>} run */
  #onRun(run) {
    this.#hasEveryRun = this.begun.at(-1)?.startUs === run.startUs;
    if (this.#hasEveryRun) this.begun.pop();
    if (run.queue === 'callback' && run.origin === 0) {
      if (this.labels.record.text(run.name) === AGENTS_TIMER) {
        this.samples.length = this.#firstSampleSince(run.startUs);
        this.#agentsRun = run;
      }
      // That is the agent's timer, or the hook's view of it.
      if (this.#agentsRun && this.#agentsRun.startUs >= run.startUs) return;
    }
    this.#flush();
    this.#runs.push(run);
    // Listeners for the end run as the script does, outside the loop.
    const isEnding = this.mainEndUs > 0 && this.settledUs > 0;
    if (run.queue === 'main') {
      // Before the script, it was the agent that was loading.
      if (this.mainEndUs === 0 && this.settledUs === 0)
        this.samples.splice(0, this.#firstSampleSince(run.startUs));
      this.mainEndUs = run.endUs;
    }
    const sample = run.name === 0 ? this.sampleSince(run.startUs) : 0;
    this.visit(run, this.labels.ofEvent(run, { name: 0, origin: 0, sample, isEnding }));
  }

  /** The run that best tells what a callback was: the longest, of the program's if any is. @param {EventOf<'run'>[]} runs */
  #chiefOf(runs) {
    if (runs.length < 2) return runs[0];
    const { record } = this.labels;
    const own = runs.filter(({ origin }) => stackOf(record, origin).frames.some(isOwn));
    return (own.length > 0 ? own : runs).reduce((a, b) => (b.durationUs > a.durationUs ? b : a));
  }

  /** Whether a callback in which nothing of the program's was seen is Gyre's, or the engine's own. @param {EventOf<'call'>} call */
  #isOverhead(call) {
    const agents = this.#agentsRun;
    // A timer of the program's may have shared that callback, unrecorded.
    if (agents && agents.startUs >= call.startUs) return isBrief(call, agents.durationUs);
    // An engine's timer may fire a moment early, and find nothing due.
    if (call.call === 'timer') return this.#hasEveryRun && isBrief(call);
    return (
      (call.call === 'prepare' || call.call === 'idle' || call.phase === 'outside') && isBrief(call)
    );
  }

  /** @param {EventOf<'call'>} call */
  #onCall(call) {
    const runs = this.#runs.filter(({ startUs }) => startUs >= call.startUs);
    const inner = Number(this.#lastCall?.startUs) > call.startUs ? this.#lastCall : undefined;
    this.#runs.length = 0;
    this.#lastCall = call;
    this.settledUs = call.endUs;
    // Pool results come within the wake-up that announces them, and a child's exit within a signal.
    if (inner && (call.call === 'wake-up' || inner.durationUs > call.durationUs / 2)) return;
    if (this.hasEngine && runs.length === 0) {
      if (this.#isOverhead(call)) return;
      if (call.call === 'check' && this.#wait && isBrief(call)) return void this.#checks.push(call);
    }
    this.#flush();
    const first = this.#firstSampleSince(call.startUs);
    for (let i = first; i < this.samples.length; i++) this.samples[i].route ||= call.route;
    const { name = 0, origin = 0 } = this.#chiefOf(runs) ?? {};
    const sample = this.sampleSince(call.startUs);
    this.visit(call, this.labels.ofEvent(call, { name, origin, sample }));
  }

  /** @param {Event} event */
  add(event) {
    switch (event.type) {
      case 'wait':
        return this.#onWait(event);
      case 'run':
        return this.#onRun(event);
      case 'call':
        return this.#onCall(event);
      case 'begun':
        return void this.begun.push(event);
      case 'sample':
        return void this.samples.push(event);
      case 'stall':
        this.#flush();
        return this.visit(event, this.labels.ofEvent(event));
      case 'job':
      case 'collection':
        return this.visit(event, this.labels.ofEvent(event));
    }
  }
}

/**
 * Visits every span of the program's threads, and returns what else it came across.
 * @param {RecordFile} record
 * @param {Visit} visit
 * @param {(event: Event) => void} [onEvent] Gets every event of those threads.
 */
function readSpans(record, visit, onEvent) {
  const { threads } = record.status();
  const main = threads.find(({ id }) => id === record.pid)?.index ?? 0;
  const labels = new Labels(record);
  const readers = threadNames(record).map((name, index) =>
    name
      ? new ThreadReader(labels, (threads[index]?.flags & THREAD_FLAG.hasEngine) !== 0, visit)
      : undefined,
  );
  for (const chunk of record.chunks()) {
    for (const event of record.eventsOf(chunk)) {
      if (event.type === 'sample' && event.isOfMainThread) event.thread = main;
      const reader = readers[event.thread];
      if (reader === undefined) continue;
      onEvent?.(event);
      reader.add(event);
    }
  }
  for (const reader of readers) reader?.finish();
  return { labels, readers };
}

module.exports = { readSpans, ThreadReader };
