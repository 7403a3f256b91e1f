'use strict';
// The events that pictures show, each with its lane and a label.
const { describeSpan, withSite } = require('../record/names');
const { threadNames } = require('../record/threads');

/** @typedef {import('../record/file').EventOf<'wait' | 'call' | 'run' | 'job' | 'stall'>} Span */
/** @typedef {{ name: string, site: string, category: string }} Label Shared by equal events. */

const SHOWN = new Set(['wait', 'call', 'run', 'job', 'stall']);

/** @param {import('../record/file').Event} event @returns {event is Span} */
const isSpan = (event) => SHOWN.has(event.type);

/** @param {import('../record/file').RecordFile} record @param {Span} event @returns {Label} */
function labelOf(record, event) {
  if (event.type === 'wait') return { name: 'waiting', site: '', category: 'waiting' };
  if (event.type === 'stall') return { name: 'stall', site: '', category: 'stall' };
  const category =
    event.type === 'job' ? 'pool' : event.type === 'run' ? 'JavaScript' : event.phase;
  return {
    name: describeSpan(record, event, false),
    site: withSite(record, event.origin, 'from').trim(),
    category,
  };
}

/** @param {import('../record/file').RecordFile} record @param {(event: Span, label: Label) => void} visit */
function eachSpan(record, visit) {
  const threads = threadNames(record);
  /** @type {Map<string, Label>} */
  const labels = new Map();
  for (const event of record.events()) {
    if (!isSpan(event) || !threads[event.thread]) continue;
    const what = event.type === 'call' ? event.call : event.type === 'run' ? event.queue : '';
    const key = `${event.type} ${what} ${event.phase} ${event.name} ${event.origin}`;
    let label = labels.get(key);
    if (label === undefined) labels.set(key, (label = labelOf(record, event)));
    visit(event, label);
  }
}

module.exports = { eachSpan };
