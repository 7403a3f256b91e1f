'use strict';
// Turns the records of a run into findings as they grow, and folds repeats. What it holds is bounded,
// however long the run.
const { THREAD_FLAG } = require('../record/layout');
const { withSite } = require('../record/names');
const { shapeOf } = require('../words');
const { EventWindow, greatest } = require('./evidence');
const { KINDS } = require('./findings');
const { Reader } = require('./reader');
const { describeWorker, findChild, isPackageManager, processName } = require('./whose');

/**
 * @typedef {import('./evidence').Evidence} Evidence
 * @typedef {import('../record/file').RecordFile} RecordFile
 * @typedef {import('./evidence').Finding & { kind: string, key: string, count: number, pid: number,
 *   program: string, process: string, worker?: string }} Folded
 * @typedef {{ reader: Reader, window: EventWindow, last?: Evidence, endedUs?: number }} Subject
 */

const MOST_FINDINGS = 500;
/** For the timers that a stall made late to have run. */
const SETTLE_US = 100_000;

/** @param {Map<string, Folded>} table @param {Folded} finding @returns {Folded} */
function fold(table, finding) {
  const known = table.get(finding.key);
  const worst = known && known.costUs >= finding.costUs ? known : finding;
  // A summary may count the victims of its own episode, which would clash with this count.
  const summary = known ? worst.summary.replace(/ \(the worst of \d+\)$/, '') : worst.summary;
  const folded = { ...worst, summary, count: (known?.count ?? 0) + finding.count };
  table.set(finding.key, folded);
  if (table.size > MOST_FINDINGS)
    table.delete(greatest([...table.values()], ({ costUs }) => -costUs).key);
  return folded;
}

class Diagnosis {
  /** @type {Map<RecordFile, Subject>} */
  #subjects = new Map();
  /** @type {Map<string, Folded>} */
  #past = new Map();
  processes = 0;
  /** The sums over the processes that have ended and been let go. */
  gone = {
    turns: 0,
    busyUs: 0,
    waitingUs: 0,
    droppedEvents: 0,
    droppedTexts: 0,
    endUs: 0,
    isSampled: false,
    mayLackFindings: false,
  };
  /** @type {(latest: Folded, folded: Folded) => void} */
  onFinding = () => {};

  /** @param {{ folder: string, files(): RecordFile[] }} records */
  constructor(records) {
    this.records = records;
    this.startedUs = Infinity;
    this.stallUs = 0;
  }

  subjects() {
    for (const record of this.records.files().filter((each) => !this.#subjects.has(each))) {
      this.#subjects.set(record, { reader: new Reader(record), window: new EventWindow(record) });
      this.processes++;
      this.startedUs = Math.min(this.startedUs, record.startedUs);
      this.stallUs = record.stallUs;
    }
    return [...this.#subjects.values()];
  }

  /** Where a traced parent started that process. @param {number} pid */
  #startOf(pid) {
    for (const { last } of this.#subjects.values()) {
      const child = last && findChild(last, pid, false);
      if (child) return withSite(last.record, child.origin, 'this child was started at').trim();
    }
    return '';
  }

  /** @param {Evidence} evidence @param {'find' | 'findPresent'} finder @returns {Folded[]} */
  #findings(evidence, finder) {
    const { pid, program } = evidence.record;
    // Nothing of the user's waits for a package manager's loop.
    const kinds = isPackageManager(evidence) ? KINDS.filter(({ isFatal }) => isFatal) : KINDS;
    return kinds.flatMap((kind) =>
      (kind[finder]?.(evidence) ?? []).map((finding) => {
        const [process, worker] = [processName(evidence), describeWorker(evidence, finding.thread)];
        const origin = worker
          ? worker.site && `this worker was ${worker.site}`
          : this.#startOf(pid);
        return {
          ...finding,
          details: [...finding.details, origin].filter(Boolean),
          kind: kind.name,
          key: [kind.name, process, worker?.name, shapeOf(finding.route), finding.cause].join('\n'),
          count: 1,
          pid,
          program,
          process,
          worker: worker?.name,
        };
      }),
    );
  }

  /** @param {Subject} subject @param {number} untilUs @param {number} [nowUs] */
  #examine(subject, untilUs, nowUs) {
    const evidence = (subject.last = subject.window.evidence(untilUs, nowUs));
    for (const finding of this.#findings(evidence, 'find'))
      this.onFinding(finding, fold(this.#past, finding));
    if (untilUs !== Infinity) subject.window.forget(untilUs, evidence.status.threads);
    return evidence;
  }

  /** Reads what a running process has added. @param {Subject} subject @param {number} nowUs */
  look(subject, nowUs) {
    subject.window.add(subject.reader.latest());
    if (subject.window.hasUnseen) this.#examine(subject, nowUs - SETTLE_US, nowUs);
  }

  /** Reads all the rest. @param {Subject} subject @param {number} [nowUs] Given if it is still running. */
  finish(subject, nowUs) {
    for (const { events, untilUs } of subject.reader.rest()) {
      subject.window.add(events);
      this.#examine(subject, untilUs, nowUs);
    }
    return /** @type {Evidence} */ (subject.last);
  }

  /** What is wrong right now, and may yet end. @param {Evidence} evidence */
  present(evidence) {
    const table = new Map();
    for (const finding of this.#findings(evidence, 'findPresent')) fold(table, finding);
    return /** @type {Folded[]} */ ([...table.values()]);
  }

  /** All findings, the worst first. @param {Evidence[]} last Of each process. */
  findings(last) {
    const table = new Map(this.#past);
    for (const finding of last.flatMap((evidence) => this.present(evidence))) fold(table, finding);
    const urgency = (/** @type {Folded} */ { kind }) =>
      Number(KINDS.some(({ name, isFatal }) => name === kind && isFatal));
    return [...table.values()].sort((a, b) => urgency(b) - urgency(a) || b.costUs - a.costUs);
  }

  /** Adds a process's figures to `sums`. @param {Diagnosis['gone']} sums @param {Evidence} evidence */
  addUp(sums, evidence) {
    const { record, status, loops, endUs, isRunning, stoppedUs } = evidence;
    const { reader } = /** @type {Subject} */ (this.#subjects.get(record));
    for (const { flags, phase, turns, busyUs, waitingUs, busySinceUs } of loops) {
      const isWaiting = isRunning && phase === 'poll' && busySinceUs === 0;
      sums.turns += turns;
      sums.busyUs +=
        busyUs + (busySinceUs > 0 ? endUs - busySinceUs - stoppedUs(busySinceUs, endUs) : 0);
      sums.waitingUs += isWaiting
        ? Math.max(waitingUs, endUs - record.startedUs - busyUs)
        : waitingUs;
      sums.isSampled ||= (flags & THREAD_FLAG.isSampled) !== 0;
    }
    sums.droppedEvents += status.droppedEvents;
    sums.droppedTexts += status.droppedTexts;
    sums.endUs = Math.max(sums.endUs, endUs);
    sums.mayLackFindings ||=
      reader.hasSkipped ||
      (!reader.hasLooked && status.hasUnkeptFindings && status.droppedEvents > 0);
  }

  /** For a process that has ended, and whose record is about to be removed. @param {Subject} subject */
  letGo(subject) {
    const evidence = this.finish(subject);
    for (const finding of this.present(evidence))
      this.onFinding(finding, fold(this.#past, finding));
    this.addUp(this.gone, evidence);
    this.#subjects.delete(evidence.record);
  }
}

module.exports = { Diagnosis };
