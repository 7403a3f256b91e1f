'use strict';
// Every kind of finding. Each has all its parts in the file of its name.

/**
 * @typedef {import('../evidence').Evidence} Evidence
 * @typedef {import('../evidence').Finding} Finding
 *
 * @typedef {object} Kind
 * @property {string} name As in the JSON report.
 * @property {(evidence: Evidence) => Finding[]} [find] Among the fresh events.
 * @property {(evidence: Evidence) => Finding[]} [findPresent] In what is pending. It is asked again and again.
 * @property {number} [toldAfterUs] How long a present one must have lasted to be told live.
 * @property {boolean} [isStall] Whether --fail-on-stall counts it.
 * @property {boolean} [isFatal] Whether it comes before all others.
 */

/** @type {Kind[]} */
const KINDS = [
  require('./start').kind,
  require('./starvation').kind,
  require('./stall').kind,
  require('./collection').kind,
  require('./pool').kind,
  require('./job').kind,
  require('./request').kind,
  require('./pile-up').kind,
  require('./await').kind,
  require('./crash').kind,
  require('./accept').kind,
];

module.exports = { KINDS };
