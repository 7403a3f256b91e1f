'use strict';
// Writes records in the Trace Event format, which Perfetto and Chrome's tools open.
const fs = require('node:fs');
const { threadNames } = require('../record/threads');
const { readSpans } = require('./spans');

const EVENTS_PER_WRITE = 10_000;

/** @param {string} file @param {import('../record/file').RecordFile[]} records */
function writePerfetto(file, records) {
  const fd = fs.openSync(file, 'w', 0o600);
  let pieces = ['{"displayTimeUnit":"ms","traceEvents":['];
  let separator = '\n';
  /** @param {object} event */
  const add = (event) => {
    pieces.push(separator + JSON.stringify(event));
    separator = ',\n';
    if (pieces.length < EVENTS_PER_WRITE) return;
    fs.writeFileSync(fd, pieces.join(''));
    pieces = [];
  };
  for (const record of records) {
    const { pid } = record;
    const ids = record.status().threads.map(({ id }) => id);
    add({ ph: 'M', name: 'process_name', pid, args: { name: record.program } });
    for (const [index, name] of threadNames(record).entries())
      if (name) add({ ph: 'M', name: 'thread_name', pid, tid: ids[index], args: { name } });
    readSpans(record, (event, { name, site, category }) => {
      const args = {
        site: site || undefined,
        cpuUs: event.type === 'wait' ? undefined : event.cpuUs,
        queuedUs: event.type === 'job' ? event.queuedUs : undefined,
      };
      add({
        ph: 'X',
        name,
        cat: category,
        pid,
        tid: ids[event.thread],
        ts: event.startUs - records[0].startedUs,
        dur: event.durationUs,
        args,
      });
    });
  }
  fs.writeFileSync(fd, `${pieces.join('')}\n]}\n`);
  fs.closeSync(fd);
}

module.exports = { writePerfetto };
