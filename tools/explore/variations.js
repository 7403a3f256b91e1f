'use strict';
// Every thing that a schedule varies. tools/schedule has the other half of each, under the same name.

/**
 * @typedef {object} Subject What the record knows of an event.
 * @property {string} kind Such as stat or tcp.
 * @property {string} operation The same, as the program asked for it.
 * @property {string} site " at FILE:LINE", or nothing.
 *
 * @typedef {object} Hold An event, which a departure makes wait for a number of other steps.
 * @property {false} [isDelay]
 * @property {string} why The rule that makes a departure legal.
 * @property {(subject: Subject) => string} describe
 * @property {boolean} [callsBack] Whether the program hears of it.
 * @property {boolean} [canBeEarly] Whether it may come before the call that asks for it returns.
 *
 * @typedef {object} Delay A place at which a departure lets a number of milliseconds pass.
 * @property {true} isDelay
 * @property {string} why
 * @property {string} place
 */

const TIME_PASSES = 'time may pass anywhere, since the process may lose its CPU or collect garbage';

/** @type {Record<string, Hold | Delay>} */
const VARIATIONS = {
  run: {
    why: 'a pool job may take effect at any time after it is queued',
    describe: ({ operation, site }) => `the ${operation}${site}`,
    canBeEarly: true,
  },
  done: {
    why: 'separate pool requests may finish in any order, and take any time',
    describe: ({ operation, site }) => `the result of the ${operation}${site}`,
    callsBack: true,
  },
  io: {
    why: 'independent descriptors and children become ready in any order, and at any time',
    describe: ({ kind, site }) =>
      kind === 'signal'
        ? "a signal or a child's exit"
        : `an event on the ${kind} handle${site && ` made${site}`}`,
    callsBack: true,
  },
  clock: { isDelay: true, why: TIME_PASSES, place: 'within a callback' },
  turn: { isDelay: true, why: TIME_PASSES, place: 'before a timers phase' },
};

/** @typedef {{ variation: string }} Varied A step or a departure. */

/** @param {Varied} each */
function asHold({ variation }) {
  const found = VARIATIONS[variation];
  return found?.isDelay ? undefined : found;
}

/** @param {Varied} each */
function asDelay({ variation }) {
  const found = VARIATIONS[variation];
  return found?.isDelay ? found : undefined;
}

module.exports = { VARIATIONS, asHold, asDelay };
