'use strict';
// Uncaught errors, in any process or worker.
const { serving } = require('../../words');

/** @param {import('../evidence').Evidence} evidence @returns {import('../evidence').Finding[]} */
const findCrashes = ({ record, loops, fresh }) =>
  loops
    .flatMap(({ index }) => fresh('crash', index))
    .map(({ thread, name, route, startUs }) => ({
      thread,
      route: record.text(route),
      atUs: startUs,
      costUs: 0,
      cause: record.text(name),
      summary: `It crashed of an uncaught ${record.text(name) || 'exception'}${serving(record.text(route))}`,
      details: [],
      culprit: [],
    }));

/** @type {import('.').Kind} */
const kind = { name: 'crash', isFatal: true, find: findCrashes };

module.exports = { kind };
