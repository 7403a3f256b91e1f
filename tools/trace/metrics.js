'use strict';
// Serves the records' totals to Prometheus. They are read from the files, so a blocked loop still answers.
const http = require('node:http');
const { ToolError } = require('../errors');
const { HISTOGRAM_FIRST_US, HISTOGRAM_SIZE, PHASE_NAMES } = require('../record/layout');
const { HANDLES } = require('../record/names');
const { programsThreads } = require('../record/threads');
const { KINDS } = require('./findings');
const { nowUs } = require('./live');

/** @typedef {import('../record/file').RecordFile} RecordFile */
/** @typedef {Map<string, number>} Samples By the whole of a sample's name, with its labels. */

/** @type {[name: string, type: string, help: string][]} */
const FAMILIES = [
  ['gyre_loop_phase_seconds_total', 'counter', "Time in the main loops' callbacks, by phase."],
  [
    'gyre_loop_waiting_seconds_total',
    'counter',
    'Time for which the main loops had nothing to do.',
  ],
  ['gyre_loop_turns_total', 'counter', 'Turns of the main loops.'],
  [
    'gyre_loop_stalls_total',
    'counter',
    'Times that a main loop was held for the threshold or longer.',
  ],
  ['gyre_loop_delay_seconds', 'histogram', 'Time from one poll of a main loop to the next.'],
  ['gyre_loop_held_seconds', 'gauge', 'The longest that any loop has now gone without polling.'],
  ['gyre_timer_lateness_seconds', 'histogram', "How late the main loops' timers came due."],
  ['gyre_pool_queue_seconds', 'histogram', 'Time that jobs waited for a pool thread.'],
  ['gyre_pool_run_seconds', 'histogram', 'Time that jobs ran on a pool thread.'],
  ['gyre_pool_jobs', 'gauge', 'Jobs in the pool now, by state.'],
  ['gyre_handles', 'gauge', 'Open handles, by type.'],
  ['gyre_findings_total', 'counter', 'Findings that have come to an end, by kind.'],
  ['gyre_processes', 'gauge', 'Traced processes that are running.'],
];

/** @param {Samples} samples @param {string} name @param {number} value */
const add = (samples, name, value) => samples.set(name, (samples.get(name) ?? 0) + value);

/** @param {Samples} samples @param {string} name @param {number[]} histogram */
function addHistogram(samples, name, histogram) {
  let count = 0;
  for (let bucket = 0; bucket < HISTOGRAM_SIZE - 1; bucket++) {
    const bound = bucket < HISTOGRAM_SIZE - 2 ? (HISTOGRAM_FIRST_US * 2 ** bucket) / 1e6 : '+Inf';
    add(samples, `${name}_bucket{le="${bound}"}`, (count += histogram[bucket]));
  }
  add(samples, `${name}_sum`, histogram[HISTOGRAM_SIZE - 1] / 1e6);
  add(samples, `${name}_count`, count);
}

/** @param {Samples} samples @param {RecordFile} record */
function addCounters(samples, record) {
  const totals = record.totals();
  const main = record.status().threads.find(({ id }) => id === record.pid);
  for (const [index, phase] of PHASE_NAMES.entries())
    add(samples, `gyre_loop_phase_seconds_total{phase="${phase}"}`, totals.phaseUs[index] / 1e6);
  add(samples, 'gyre_loop_waiting_seconds_total', (main?.waitingUs ?? 0) / 1e6);
  add(samples, 'gyre_loop_turns_total', main?.turns ?? 0);
  add(samples, 'gyre_loop_stalls_total', totals.stalls);
  addHistogram(samples, 'gyre_loop_delay_seconds', totals.loopDelay);
  addHistogram(samples, 'gyre_timer_lateness_seconds', totals.timerLateness);
  addHistogram(samples, 'gyre_pool_queue_seconds', totals.poolQueue);
  addHistogram(samples, 'gyre_pool_run_seconds', totals.poolRun);
}

/** @param {Samples} samples @param {RecordFile} record */
function addGauges(samples, record) {
  const { threads, queuedJobs } = record.status();
  const { loops, workers } = programsThreads(threads);
  const held = loops.map(({ busySinceUs }) =>
    busySinceUs > 0 ? (nowUs() - busySinceUs) / 1e6 : 0,
  );
  samples.set(
    'gyre_loop_held_seconds',
    Math.max(samples.get('gyre_loop_held_seconds') ?? 0, ...held),
  );
  add(samples, 'gyre_pool_jobs{state="queued"}', queuedJobs);
  add(
    samples,
    'gyre_pool_jobs{state="running"}',
    workers.filter(({ busySinceUs }) => busySinceUs > 0).length,
  );
  const { handles, timers } = record.totals();
  for (const [index, type] of HANDLES.entries())
    if (type) add(samples, `gyre_handles{type="${type}"}`, Math.max(0, handles[index]));
  add(samples, 'gyre_handles{type="script timer"}', timers);
  add(samples, 'gyre_processes', 1);
}

class Metrics {
  /** @type {Samples} Counters that no record holds, or holds any longer. */
  #kept = new Map(KINDS.map(({ name }) => [`gyre_findings_total{kind="${name}"}`, 0]));
  #server = http.createServer((request, response) => {
    const isKnown = request.url?.split('?')[0] === '/metrics';
    response.writeHead(isKnown ? 200 : 404, {
      'content-type': 'text/plain; version=0.0.4; charset=utf-8',
    });
    response.end(isKnown ? this.#text() : 'The metrics are at /metrics.\n');
  });

  /** @param {import('../record/file').RecordFolder} records */
  constructor(records) {
    this.records = records;
  }

  /** @param {{ host: string, port: number }} address */
  async listen({ host, port }) {
    await new Promise((resolve, reject) => {
      this.#server.on('error', (error) =>
        reject(new ToolError(`--metrics cannot listen: ${error.message}`)),
      );
      this.#server.listen(port, host, () => resolve(undefined));
    });
    const chosen = /** @type {import('node:net').AddressInfo} */ (this.#server.address()).port;
    const name = host.includes(':') ? `[${host}]` : host;
    if (port === 0)
      process.stderr.write(`gyre: the metrics are at http://${name}:${chosen}/metrics\n`);
  }

  /** @param {string} kind */
  countFinding(kind) {
    add(this.#kept, `gyre_findings_total{kind="${kind}"}`, 1);
  }

  /** For a record that is about to be removed, since a counter must not fall. @param {RecordFile} record */
  keep(record) {
    addCounters(this.#kept, record);
  }

  #text() {
    const samples = new Map(this.#kept).set('gyre_processes', 0);
    for (const record of this.records.files()) {
      addCounters(samples, record);
      if (record.isRunning()) addGauges(samples, record);
    }
    const lines = FAMILIES.flatMap(([name, type, help]) => [
      `# HELP ${name} ${help}`,
      `# TYPE ${name} ${type}`,
      ...[...samples].filter(([sample]) => sample.startsWith(name)).map((pair) => pair.join(' ')),
    ]);
    return `${lines.join('\n')}\n`;
  }

  close() {
    this.#server.close().closeAllConnections();
  }
}

module.exports = { Metrics };
