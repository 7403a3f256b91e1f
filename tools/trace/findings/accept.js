'use strict';
// Listeners that could not accept.
const { getSystemErrorName } = require('node:util');
const { withSite } = require('../../record/names');
const { counted } = require('../../words');
const { rank } = require('../evidence');

/** @param {import('../evidence').Evidence} evidence @returns {import('../evidence').Finding[]} */
function findAcceptErrors({ record, loops, fresh }) {
  const errors = loops.flatMap(({ index }) => fresh('acceptError', index));
  return rank(errors, ({ origin, error }) => `${origin} ${error}`).map(({ members }) => {
    const [first, last] = [members[0], members[members.length - 1]];
    return {
      atUs: first.startUs,
      costUs: last.startUs - first.startUs,
      cause: `${first.origin} ${first.error}`,
      summary: `A listener could not accept (${getSystemErrorName(-(first.error || 1))}) in ${counted(members.length, 'attempt')}; its clients waited`,
      details: [
        withSite(record, first.origin, 'made at').trim(),
        'Raise the limit on open files (ulimit -n), or close some.',
      ].filter(Boolean),
      culprit: [],
    };
  });
}

/** @type {import('.').Kind} */
const kind = { name: 'accept', find: findAcceptErrors };

module.exports = { kind };
