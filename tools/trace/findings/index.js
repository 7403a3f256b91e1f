'use strict';
// Every kind of finding. Each has all its parts in the file of its name.

/**
 * @typedef {import('../evidence').Evidence} Evidence
 * @typedef {import('../evidence').Finding} Finding
 *
 * @typedef {object} Kind
 * @property {string} name As in the JSON report.
 * @property {(evidence: Evidence) => Finding[]} find
 * @property {boolean} [isStall] Whether --fail-on-stall counts it.
 * @property {(evidence: Evidence, loop: import('../../record/file').Thread) => Finding | undefined} [findOngoing]
 *   For a loop that is held right now. The finding is told at once.
 */

/** @type {Kind[]} */
const KINDS = [
  require('./start').kind,
  require('./starvation').kind,
  require('./stall').kind,
  require('./pool').kind,
  require('./accept').kind,
];

module.exports = { KINDS };
