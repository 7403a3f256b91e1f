'use strict';
// What a bar is called: the program's own function or route wherever one is known.
const { describeSpan, isOwn, nameOf, stackOf, withSite } = require('../record/names');
const { shapeOf } = require('../words');

/**
 * @typedef {import('./spans').Span} Span
 * @typedef {{ name: string, site: string, category: string, id: number }} Label Shared by equal events.
 * @typedef {object} Hints What was seen within a callback that has no name of its own.
 * @property {boolean} [isEnding] Whether the loop has run already.
 * @property {number} name Of its longest run that has one.
 * @property {number} origin Of its longest run that has one.
 * @property {number} sample The stack of a sample.
 */

/** @type {Hints} */
const NO_HINTS = { name: 0, origin: 0, sample: 0 };

/** @type {Record<string, string>} */
const PLAIN_NAMES = { wait: 'waiting', stall: 'stall', collection: 'garbage collection' };

class Labels {
  /** @type {Label[]} By id. */
  all = [];
  /** @type {Map<string, Label>} */
  #byWords = new Map();
  /** @type {Map<string, Label>} */
  #byNumbers = new Map();

  /** @param {import('../record/file').RecordFile} record */
  constructor(record) {
    this.record = record;
  }

  /** @param {string} name @param {string} site @param {string} category */
  of(name, site, category) {
    const key = `${category}\n${name}\n${site}`;
    let label = this.#byWords.get(key);
    if (label === undefined) {
      this.#byWords.set(key, (label = { name, site, category, id: this.all.length }));
      this.all.push(label);
    }
    return label;
  }

  /** The outermost of the program's functions in a sample, which is the callback. @param {number} sample */
  functionIn(sample) {
    const own = stackOf(this.record, sample).frames.filter(isOwn);
    const frame = own.findLast((each) => each.function) ?? own.at(-1);
    return frame ? frame.function || `${frame.file}:${frame.line}` : '';
  }

  /** @param {Extract<Span, { type: 'call' | 'run' }>} event @param {Hints} hints */
  #ofCallback(event, hints) {
    const { record } = this;
    const [kind, category] =
      event.type === 'call' ? [event.call, event.phase] : [event.queue, 'JavaScript'];
    const site = withSite(record, hints.origin || event.origin, 'from').trim();
    if (kind === 'main')
      return this.of(hints.isEnding ? 'the end of the program' : 'main script', '', category);
    const route = event.type === 'call' ? shapeOf(record.text(event.route)) : '';
    const sampled = this.functionIn(hints.sample);
    const named = nameOf(record, event.name || hints.name);
    // Within a request, the named runs are mostly the ticks of Node's streams.
    const who = route ? [route, sampled].filter(Boolean).join(': ') : named || sampled;
    if (who) return this.of(`${who} (${kind})`, site, category);
    return this.of(site ? `${kind} ${site}` : kind, '', category);
  }

  /** @param {Span} event @param {Hints} hints */
  #make(event, hints) {
    if (event.type === 'call' || event.type === 'run') return this.#ofCallback(event, hints);
    if (event.type !== 'job') return this.of(PLAIN_NAMES[event.type], '', PLAIN_NAMES[event.type]);
    const { record } = this;
    const site = withSite(record, event.origin, 'from').trim();
    return this.of(describeSpan(record, event), site, 'pool');
  }

  /** @param {Span} event */
  ofEvent(event, hints = NO_HINTS) {
    const what =
      event.type === 'call' ? event.call + event.route : event.type === 'run' ? event.queue : '';
    const key = `${event.type}${what}${event.phase}${event.name} ${event.origin} ${hints.name} ${hints.origin} ${hints.sample}`;
    let label = this.#byNumbers.get(key);
    if (label === undefined) this.#byNumbers.set(key, (label = this.#make(event, hints)));
    return label;
  }
}

module.exports = { Labels };
