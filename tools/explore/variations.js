'use strict';
// Every thing that a schedule varies. tools/schedule has the other half of each, under the same name.

/**
 * @typedef {object} Subject What the record knows of an event.
 * @property {string} kind Such as stat or tcp.
 * @property {string} operation The same, as the program asked for it.
 * @property {string} site " at FILE:LINE", or nothing.
 * @property {string} value The departure's.
 * @property {number} number Among those of its kind from that site.
 *
 * @typedef {object} Variation
 * @property {string} kind Which of KINDS it belongs to, or "faults".
 * @property {string} noun What a report counts it as.
 * @property {RegExp} values What a departure may ask for.
 * @property {string} why The rule that makes a departure legal.
 * @property {(subject: Subject) => string} describe The event that a hold delays; else the departure.
 * @property {boolean} [isHold] Whether a departure makes an event wait.
 * @property {boolean} [callsBack] Whether the program hears of that event.
 */

/** What `--without` can switch off, and what the report calls each. @type {Record<string, string>} */
const KINDS = {
  order: 'the order of pool jobs and of events',
  lateness: 'a late loop',
  pauses: 'pauses within a callback',
  syscalls: 'the calls within a pool job',
  splits: 'how bytes are split between reads',
  children: 'child processes',
  workers: 'worker threads',
  date: "the wall clock's milliseconds",
  random: 'Math.random',
};

/** What `--faults` can be narrowed to, and the errors of each. @type {Record<string, string[]>} */
const FAULTS = {
  reset: ['ECONNRESET'],
  refused: ['ECONNREFUSED'],
  epipe: ['EPIPE'],
  enospc: ['ENOSPC'],
  eio: ['EIO'],
  emfile: ['EMFILE'],
  lookup: ['EAI_AGAIN', 'EAI_NONAME'],
};

const HOLD = { isHold: true, noun: 'reordering', values: /^(\d{1,9}(ms)?|longest)$/ };
const DELAY = {
  noun: 'delay',
  values: /^\d{1,10}ms$/,
  why: 'time may pass anywhere, since the process may lose its CPU or collect garbage',
};

/** @param {Subject} subject */
const ms = ({ value }) => `${parseInt(value, 10)} ms`;
/** @param {Subject} subject */
const made = ({ site, number }) => `${number > 1 ? ` no. ${number}` : ''}${site && ` made${site}`}`;

/** @type {Record<string, (subject: Subject) => string>} */
const CONTACTS = {
  spawn: ({ site }) => `after the spawn${site}`,
  kill: ({ site }) => `after the kill${site}`,
  send: ({ site }) => `after a write to a stream${site}`,
  post: ({ site }) => `before a message to another thread${site}`,
  posted: ({ site }) => `after a message to another thread${site}`,
};

/** @type {Record<string, string>} */
const TRANSFERS = { receive: 'a read from the stream', send: 'a write to the stream' };

/** @type {Record<string, Variation>} */
const VARIATIONS = {
  run: {
    ...HOLD,
    kind: 'order',
    values: /^(\d{1,9}(ms)?|longest|early)$/,
    why: 'a pool job may take effect at any time after it is queued',
    describe: ({ operation, site }) => `the ${operation}${site}`,
  },
  done: {
    ...HOLD,
    kind: 'order',
    why: 'separate pool requests may finish in any order, and take any time',
    describe: ({ operation, site }) => `the result of the ${operation}${site}`,
    callsBack: true,
  },
  io: {
    ...HOLD,
    kind: 'order',
    why: 'independent descriptors and children become ready in any order, and at any time',
    describe: (subject) =>
      subject.kind === 'signal'
        ? "a signal or a child's exit"
        : `an event on the ${subject.kind} handle${made(subject)}`,
    callsBack: true,
  },
  call: {
    ...HOLD,
    kind: 'syscalls',
    why: 'a pool job makes several system calls, and others may come between them',
    describe: ({ operation, site }) => `the rest of the ${operation}${site}, which has begun,`,
  },
  clock: { ...DELAY, kind: 'lateness', describe: (each) => `${ms(each)} pass within a callback` },
  turn: {
    ...DELAY,
    kind: 'lateness',
    describe: (each) => `${ms(each)} pass before a timers phase`,
  },
  pause: {
    ...DELAY,
    kind: 'pauses',
    describe: (each) =>
      `${ms(each)} pass ${CONTACTS[each.kind]?.(each) ?? `before the ${each.operation}${each.site}`}`,
  },
  start: {
    ...DELAY,
    kind: 'pauses',
    why: 'a process or a thread may take any time to start',
    describe: (each) => `the ${each.kind}${made(each)} starts ${ms(each)} late`,
  },
  split: {
    kind: 'splits',
    noun: 'split',
    values: /^\d{1,9}$/,
    why: 'a stream keeps the order of its bytes, but not where one write ends and the next begins',
    describe: (each) =>
      `a read on the ${each.kind} handle${made(each)} gets only the first ${each.value} bytes`,
  },
  fault: {
    kind: 'faults',
    noun: 'fault',
    values: new RegExp(`^(${Object.values(FAULTS).flat().join('|')})$`),
    why: 'that call can really fail in that way',
    describe: (each) =>
      `${TRANSFERS[each.kind]?.concat(made(each)) ?? `the ${each.operation}${each.site}`} fails with ${each.value}`,
  },
};

/** @param {{ variation: string }} each A step or a departure. */
const isHold = ({ variation }) => VARIATIONS[variation]?.isHold === true;
/** @param {{ variation: string }} each */
const isFault = ({ variation }) => variation === 'fault';

/** The kinds without which it could not be made. @param {{ variation: string, loop: string, event: string }} departure */
function kindsOf({ variation, loop, event }) {
  const names = `/${loop}/${variation === 'start' ? event : ''}`;
  return [
    VARIATIONS[variation].kind,
    ...(/\/process[@:]/.test(names) ? ['children'] : []),
    ...(/\/worker[@:]/.test(names) ? ['workers'] : []),
  ];
}

module.exports = { KINDS, FAULTS, VARIATIONS, isHold, isFault, kindsOf };
