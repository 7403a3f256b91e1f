'use strict';
// The events that pictures show, each with its lane and a label.
const { EVENT, PHASES } = require('../record/format');
const { describeSpan, withSite } = require('../record/names');
const { threadNames } = require('../record/threads');

const SHOWN = new Set([EVENT.wait, EVENT.call, EVENT.run, EVENT.job, EVENT.stall]);

/** @typedef {{ name: string, site: string, category: string }} Label Shared by equal events. */

/** @param {import('../record/file').RecordFile} record @param {import('../record/file').Event} event @returns {Label} */
function labelOf(record, event) {
  if (event.type === EVENT.wait) return { name: 'waiting', site: '', category: 'waiting' };
  if (event.type === EVENT.stall) return { name: 'stall', site: '', category: 'stall' };
  const category =
    event.type === EVENT.job
      ? 'pool'
      : event.type === EVENT.run
        ? 'JavaScript'
        : String(PHASES[event.phase]);
  return {
    name: describeSpan(record, { ...event, subject: 0 }),
    site: withSite(record, event.origin, 'from').trim(),
    category,
  };
}

/** @param {import('../record/file').RecordFile} record @param {(event: import('../record/file').Event, label: Label) => void} visit */
function eachSpan(record, visit) {
  const threads = threadNames(record);
  /** @type {Map<number | string, Label>} */
  const labels = new Map();
  for (const event of record.events()) {
    if (!SHOWN.has(event.type) || !threads[event.thread]) continue;
    const codes = event.type | (event.kind << 8) | (event.phase << 16);
    const key =
      event.name === 0 && event.origin === 0 ? codes : `${codes} ${event.name} ${event.origin}`;
    let label = labels.get(key);
    if (label === undefined) labels.set(key, (label = labelOf(record, event)));
    visit(event, label);
  }
}

module.exports = { eachSpan };
