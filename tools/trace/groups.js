'use strict';
// The timeline's groups: one for each loop, with its lanes and samples. A process's pool goes with
// its first loop.
const { PHASE_NAMES, RECORD_CHUNKS } = require('../record/layout');
const { withSite } = require('../record/names');
const { programsThreads, threadNames } = require('../record/threads');
const { counted, duration } = require('../words');
const { Lane } = require('./lanes');
const { buildProfile } = require('./profile');
const { readSpans } = require('./spans');
const { stillQueued, unfinishedOnLoop, unfinishedOnPool } = require('./unfinished');
const { describeWorker, processName } = require('./whose');

/**
 * @typedef {import('../record/file').RecordFile} RecordFile
 * @typedef {import('./report').Report} Report
 * @typedef {import('./labels').Label} Label
 * @typedef {{ startUs: number, durationUs: number, label: Label }} Bar
 * @typedef {{ report: Report, zeroUs: number, detailedRuns: number }} Run
 * @typedef {ReturnType<Picture['groups']>[0]} Group
 */

const LANE_ORDER = ['stall', 'waiting', ...PHASE_NAMES, 'JavaScript', 'garbage collection', 'pool'];
/** @type {Record<string, string>} */
const LANE_NAMES = { outside: 'outside loop', 'garbage collection': 'collection' };
const NESTED_ROWS = 3;
const QUEUE_ROWS = 6;
const SHORTEST_QUEUE_SHARE = 0.1; // of the threshold

/** All that is drawn of one process. */
class Picture {
  /** @type {Record<string, Lane>[]} By thread, then category. */
  #lanes = [];
  /** @type {Bar[]} The waits of jobs for a thread. */
  #queued = [];
  /** @type {import('../record/file').EventOf<'child'>[]} */
  children = [];
  #runs = 0;
  /** When single runs ceased to be recorded. @type {number | undefined} */
  #cutUs;

  /** @param {RecordFile} record @param {Run} run */
  constructor(record, run) {
    this.record = record;
    this.run = run;
    this.status = record.status();
    this.names = threadNames(record);
    this.threads = programsThreads(this.status.threads);
    this.findings = run.report.findings.filter(({ pid }) => pid === record.pid);
    this.endUs = record.startedUs;
    const { labels, readers } = readSpans(
      record,
      (event, label) => this.#addSpan(event, label),
      (event) => this.#note(event),
    );
    this.labels = labels;
    this.readers = readers;
    this.#addUnfinished();
  }

  /** @param {number} timeUs */
  #toMs(timeUs) {
    return (timeUs - this.run.zeroUs) / 1000;
  }

  /** @param {import('../record/file').Event} event */
  #note(event) {
    if (event.endUs > this.endUs) this.endUs = event.endUs;
    if (event.type === 'child') this.children.push(event);
    if (event.type === 'run' && ++this.#runs === this.run.detailedRuns) this.#cutUs = event.endUs;
  }

  /** @param {number} thread @param {number} startUs @param {number} durationUs @param {Label} label */
  #add(thread, startUs, durationUs, { category, id }) {
    const lane = ((this.#lanes[thread] ??= {})[category] ??= new Lane(
      category === 'pool' ? this.names[thread] : (LANE_NAMES[category] ?? category),
      category,
      NESTED_ROWS,
    ));
    const startMs = (startUs - this.run.zeroUs) / 1000;
    // A loop that runs within a callback, as for execSync, is just a part of that.
    if (category !== 'JavaScript') lane.clearFrom(startMs);
    lane.add(startMs, durationUs / 1000, id);
  }

  /** @param {import('./spans').Span} event @param {Label} label */
  #addSpan(event, label) {
    this.#add(event.thread, event.startUs, event.durationUs, label);
    if (event.type !== 'job') return;
    const { startUs, queuedUs } = event;
    if (queuedUs >= SHORTEST_QUEUE_SHARE * this.record.stallUs)
      this.#queued.push({ startUs: startUs - queuedUs, durationUs: queuedUs, label });
  }

  #addUnfinished() {
    const { report, zeroUs } = this.run;
    // A blocked process writes nothing, but the report knows how long it lasted.
    const endsMs = this.findings.map(({ atMs, durationMs }) => atMs + durationMs);
    if (report.alive.some(({ pid }) => pid === this.record.pid)) endsMs.push(report.durationMs);
    const lastUs = zeroUs + 1000 * Math.min(Math.max(0, ...endsMs), report.durationMs);
    const endUs = (this.endUs = Math.max(this.endUs, lastUs));
    /** @param {import('./unfinished').Unfinished[]} list @returns {Bar[]} */
    const toEnd = (list) =>
      list
        .map((each) => ({ ...each, durationUs: endUs - each.startUs }))
        .filter(({ durationUs }) => durationUs > 0);
    for (const thread of [...this.threads.loops, ...this.threads.workers]) {
      const reader = this.readers[thread.index];
      if (reader === undefined) continue;
      const list = this.threads.loops.includes(thread)
        ? unfinishedOnLoop(thread, reader, endUs)
        : unfinishedOnPool(thread, this.labels);
      for (const { startUs, durationUs, label } of toEnd(list))
        this.#add(thread.index, startUs, durationUs, label);
    }
    this.#queued.push(...toEnd(stillQueued(this.labels)));
  }

  /** The waits that findings are about have rows of their own, so that no crowd can hide them. */
  #queueLanes() {
    const asked = this.findings.filter(({ kind }) => kind === 'pool').map(({ atMs }) => atMs);
    const starved = new Lane('queued', 'starved', asked.length);
    const others = new Lane('queued', 'queued', QUEUE_ROWS);
    for (const { startUs, durationUs, label } of this.#queued.sort(
      (a, b) => a.startUs - b.startUs,
    )) {
      const startMs = this.#toMs(startUs);
      const index = asked.findIndex((atMs) => Math.abs(atMs - startMs) < 0.001);
      if (index >= 0) asked.splice(index, 1);
      const site = label.site.replace(/^from/, '- asked for at');
      const { id } = this.labels.of(`${label.name} waits for a thread`, site, 'queued');
      (index >= 0 ? starved : others).add(startMs, durationUs / 1000, id);
    }
    return [starved, others];
  }

  /** @param {number} thread */
  #lanesOf(thread) {
    return LANE_ORDER.flatMap((category) => this.#lanes[thread]?.[category] ?? []);
  }

  /** When the JavaScript lane ceases to be whole, if it does. */
  #cutMs() {
    if (this.#cutUs === undefined) return undefined;
    // Once old events have given way, the runs that were counted are not the first.
    const isWhole = this.status.chunkCount < RECORD_CHUNKS;
    return isWhole ? this.#toMs(this.#cutUs) : 0;
  }

  /** What a group's lanes lack. @param {Lane[]} lanes @param {number | undefined} cutMs @param {boolean} isFirst */
  #notes(lanes, cutMs, isFirst) {
    const { droppedEvents } = this.status;
    const runs = String(this.run.detailedRuns).replace(/\B(?=(\d{3})+$)/g, ',');
    return [
      cutMs !== undefined &&
        `The JavaScript lane has every run only for the first ${runs}${cutMs > 0 ? `, which took until ${duration(cutMs * 1000)}` : ''}. Later ticks and promises are within the bars of their phases.`,
      isFirst &&
        droppedEvents > 0 &&
        `${counted(droppedEvents, 'event was', 'events were')} dropped: the oldest once the record was full, and short callbacks after 512 in one turn.`,
      ...lanes.map(
        ({ name, leftOut }) =>
          leftOut > 0 && `${counted(leftOut, 'more bar')} did not fit in the rows of "${name}".`,
      ),
    ].filter((note) => typeof note === 'string');
  }

  /** @param {string} origin Where this process was started. */
  groups(origin) {
    const { record, status, threads, run } = this;
    const loops = threads.loops.toSorted((a, b) => +(b.id === record.pid) - +(a.id === record.pid));
    const evidence = { record, status, loops, eventsOf: () => /** @type {any} */ (this.children) };
    const process = processName(evidence);
    const pool = [
      ...this.#queueLanes(),
      ...threads.workers.flatMap(({ index }) => this.#lanesOf(index)),
    ];
    const labels = this.labels.all.map(({ name, site }) => `${name} ${site}`.trim());
    const cutMs = this.#cutMs();
    return loops.map(({ index, turns }, place) => {
      const worker = describeWorker(evidence, index);
      const lanes = [...this.#lanesOf(index), ...(place === 0 ? pool : [])];
      const ownCutMs = this.#lanes[index]?.JavaScript && cutMs;
      const facts = [
        place > 0 ? `in ${process}` : `process ${record.pid}`,
        worker ? worker.site : place === 0 && origin,
        counted(turns, 'turn'),
      ];
      const name = worker?.name ?? (place === 0 ? process : this.names[index]);
      /** @type {import('../page/data').Group} */
      const data = {
        name,
        about: facts.filter(Boolean).join(', '),
        rows: lanes.flatMap((lane) => lane.rows()),
        labels: place === 0 ? labels : place,
        cutMs: ownCutMs,
        notes: this.#notes(lanes, ownCutMs, place === 0),
        profile: buildProfile(record, this.readers[index]?.samples ?? [], run.zeroUs),
      };
      const endMs = this.#toMs(this.endUs);
      return { name, record, thread: index, worker: worker?.name, endMs, data };
    });
  }
}

/** The program's main loop comes first. @param {RecordFile[]} records @param {Report} report @param {number} detailedRuns */
function buildGroups(records, report, detailedRuns) {
  const run = { report, zeroUs: records[0].startedUs, detailedRuns };
  /** @type {Map<number, string>} By pid. A parent's record starts before its child's. */
  const origins = new Map();
  return records.flatMap((record) => {
    const picture = new Picture(record, run);
    for (const { id, origin, isWorker } of picture.children)
      if (!isWorker) origins.set(id, withSite(record, origin, 'started at').trim());
    return picture.groups(origins.get(record.pid) ?? '');
  });
}

module.exports = { buildGroups };
