'use strict';
// Writes the self-contained page. All that comes from the program travels as JSON, and is shown as text.
const fs = require('node:fs');
const { PHASE_NAMES } = require('../record/layout');
const { threadNames } = require('../record/threads');
const { shared } = require('../launch/target');
const { describeUnseen } = require('../launch/unseen');
const { headline } = require('./report');
const { eachSpan } = require('./spans');
const { buildStepThrough } = require('../steps');

const LANE_ORDER = ['stall', 'waiting', ...PHASE_NAMES, 'JavaScript', 'pool'];
/** @type {import('../arguments').Option} */
const LEAVE_OUT = ['leave-out', 'KINDS', 'keep these out of the page:', ['source', 'output']];

/** @param {Float64Array | Float32Array | Uint32Array} numbers */
const packed = (numbers) => Buffer.from(numbers.buffer).toString('base64');

/** @param {import('../record/file').RecordFile[]} records */
function buildTimeline(records) {
  /** @type {Map<import('./spans').Label, number>} */
  const labels = new Map();
  const lanes = records.flatMap((record) => {
    const threads = threadNames(record);
    /** @type {Record<string, { starts: number[], durations: number[], labels: number[] }>[]} */
    const byThread = threads.map(() => ({}));
    eachSpan(record, (event, label) => {
      const lane = (byThread[event.thread][label.category] ??= {
        starts: [],
        durations: [],
        labels: [],
      });
      if (!labels.has(label)) labels.set(label, labels.size);
      lane.starts.push((event.startUs - records[0].startedUs) / 1000);
      lane.durations.push(event.durationUs / 1000);
      lane.labels.push(Number(labels.get(label)));
    });
    const process = records.length > 1 ? `${record.pid} ` : '';
    return byThread.flatMap((own, thread) =>
      LANE_ORDER.filter((category) => own[category]).map((category) => ({
        name:
          process +
          (category === 'pool'
            ? threads[thread]
            : threads[thread] === 'main thread'
              ? category
              : `${threads[thread]} ${category}`),
        category,
        startsMs: packed(Float64Array.from(own[category].starts)),
        durationsMs: packed(Float32Array.from(own[category].durations)),
        labels: packed(Uint32Array.from(own[category].labels)),
      })),
    );
  });
  return { lanes, labels: [...labels.keys()].map(({ name, site }) => `${name} ${site}`.trim()) };
}

/**
 * @param {string} file
 * @param {{ title: string, records: import('../record/file').RecordFile[], report: import('./report').Report,
 *   output?: Buffer, orders?: import('../steps').Orders, isForSteps?: boolean, leavesOut?: string[] }} contents `output` is the start of the program's.
 */
function writePage(file, { title, records, report, output, orders, leavesOut }) {
  const loops = [{ name: title, record: records[0], thread: 0 }];
  /** @type {import('../page/data').PageData} */
  const data = {
    title,
    headline: [headline(report), ...report.unseen.map(describeUnseen)].join(' '),
    findings: report.findings,
    alive: report.alive,
    ...buildTimeline(records),
    stepThrough: buildStepThrough(loops, { output, orders, leavesOut }),
  };
  const asset = (/** @type {string} */ name) => fs.readFileSync(shared(name), 'utf8');
  /** @type {Record<string, string>} */
  const parts = {
    styles: `<style>${asset('uplot/uPlot.min.css')}\n${asset('tools/page/page.css')}\n${asset('tools/page/stepper.css')}</style>`,
    data: `<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>`,
    scripts: [
      'uplot/uPlot.iife.min.js',
      'tools/page/elements.js',
      'tools/page/timeline.js',
      'tools/page/stepper-panels.js',
      'tools/page/stepper.js',
      'tools/page/page.js',
    ]
      .map((name) => `<script>${asset(name)}</script>`)
      .join('\n'),
  };
  fs.writeFileSync(
    file,
    asset('tools/page/page.html').replace(/<!-- (\w+) -->/g, (_, name) => parts[name]),
    { mode: 0o600 },
  );
}

module.exports = { LEAVE_OUT, writePage };
